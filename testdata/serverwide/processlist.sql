-- The state of a session in each kind of wait.
CREATE TABLE t (id INT PRIMARY KEY, k INT, v INT, KEY k (k));
INSERT INTO t VALUES (1, 1, 0), (5, 5, 0), (10, 10, 0);

A: BEGIN;
A: SELECT * FROM t FOR UPDATE;
--   = rows ["1","1","0"] ["10","10","0"] ["5","5","0"]
A: SELECT GET_LOCK('job', 0);
--   = rows ["1"]
B: UPDATE t SET v = 1 WHERE id = 1;
--   = waiting
C: INSERT INTO t VALUES (7, 7, 0);
--   = waiting
D: SELECT * FROM t WHERE id = 5 FOR UPDATE;
--   = waiting
E: SELECT * FROM t WHERE id > 5 FOR SHARE;
--   = waiting
F: DELETE FROM t WHERE id = 10;
--   = waiting
G: SELECT GET_LOCK('job', 100);
--   = waiting
H: ALTER TABLE t ADD w INT;
--   = waiting
I: SELECT * FROM t;
--   = waiting
M: SELECT user, db, command, state, info FROM information_schema.processlist WHERE id IN ({A}, {B}, {C}, {D}, {E}, {F}, {G}, {H}, {I});
--   = rows ["root","test","Query","User lock","SELECT GET_LOCK('job', 100)"] ["root","test","Query","Waiting for table metadata lock","ALTER TABLE t ADD w INT"] ["root","test","Query","Waiting for table metadata lock","SELECT * FROM t"] ["root","test","Query","executing","SELECT * FROM t WHERE id \u003e 5 FOR SHARE"] ["root","test","Query","statistics","SELECT * FROM t WHERE id = 5 FOR UPDATE"] ["root","test","Query","update","INSERT INTO t VALUES (7, 7, 0)"] ["root","test","Query","updating","DELETE FROM t WHERE id = 10"] ["root","test","Query","updating","UPDATE t SET v = 1 WHERE id = 1"] ["root","test","Sleep","",null]
M: SELECT processlist_command, processlist_state, processlist_info, name, type FROM performance_schema.threads WHERE processlist_id IN ({A}, {B}, {H});
--   = rows ["Query","Waiting for table metadata lock","ALTER TABLE t ADD w INT","thread/sql/one_connection","FOREGROUND"] ["Query","updating","UPDATE t SET v = 1 WHERE id = 1","thread/sql/one_connection","FOREGROUND"] ["Sleep",null,null,"thread/sql/one_connection","FOREGROUND"]
M: SELECT command, state, info FROM performance_schema.processlist WHERE id IN ({A}, {B}, {H});
--   = rows ["Query","Waiting for table metadata lock","ALTER TABLE t ADD w INT"] ["Query","updating","UPDATE t SET v = 1 WHERE id = 1"] ["Sleep","",null]
M: SELECT state FROM information_schema.processlist WHERE id = CONNECTION_ID();
--   = rows ["executing"]
M: SELECT event_name, end_event_id IS NULL, rows_sent FROM performance_schema.events_statements_current JOIN performance_schema.threads USING (thread_id) WHERE processlist_id IN ({A}, {B}, {C}, {F}, {H});
--   = rows ["statement/sql/alter_table","1","0"] ["statement/sql/delete","1","0"] ["statement/sql/insert","1","0"] ["statement/sql/select","0","1"] ["statement/sql/update","1","0"]
M: KILL {I};
--   = I resumes: error 2013
M: KILL QUERY {H};
--   = H resumes: error 1317
M: KILL QUERY {G};
--   = G resumes: error 1317
M: KILL QUERY {F};
--   = F resumes: error 1317
M: KILL QUERY {E};
--   = E resumes: error 1317
M: KILL QUERY {D};
--   = D resumes: error 1317
M: KILL QUERY {C};
--   = C resumes: error 1317
M: KILL {A};
--   = B resumes: affected 1
