-- The latest statement and transaction of a session.
CREATE TABLE t (id INT PRIMARY KEY, k INT, v INT, KEY k (k));
INSERT INTO t VALUES (1, 1, 0), (5, 5, 0), (10, 10, 0);

A: BEGIN;
A: UPDATE t SET v = 1 WHERE id < 6;
--   = affected 2
A: SAVEPOINT s;
B: INSERT INTO t VALUES (10, 0, 0);
--   = error 1062
C: SET SESSION TRANSACTION ISOLATION LEVEL SERIALIZABLE;
C: START TRANSACTION READ ONLY;
C: COMMIT;
D: UPDATE t SET v = 2 WHERE id = 10;
--   = affected 1
E: BEGIN;
M: SELECT FIELD(processlist_id, {A}, {B}, {C}, {D}, {E}), state, access_mode, isolation_level, autocommit, number_of_savepoints, timer_wait IS NULL FROM performance_schema.events_transactions_current JOIN performance_schema.threads USING (thread_id) WHERE processlist_id IN ({A}, {B}, {C}, {D}, {E});
--   = rows ["1","ACTIVE","READ WRITE","REPEATABLE READ","NO","1","0"] ["2","ROLLED BACK","READ WRITE","REPEATABLE READ","YES","0","0"] ["3","COMMITTED","READ ONLY","SERIALIZABLE","NO","0","0"] ["4","COMMITTED","READ WRITE","REPEATABLE READ","YES","0","0"] ["5","ACTIVE","READ WRITE","REPEATABLE READ","NO","0","0"]
M: SELECT event_name, sql_text, current_schema, mysql_errno, returned_sqlstate, errors, rows_affected FROM performance_schema.events_statements_current JOIN performance_schema.threads USING (thread_id) WHERE processlist_id IN ({A}, {B}, {C}, {D}, {E});
--   = rows ["statement/sql/begin","BEGIN","test","0","00000","0","0"] ["statement/sql/commit","COMMIT","test","0","00000","0","0"] ["statement/sql/insert","INSERT INTO t VALUES (10, 0, 0)","test","1062","23000","1","0"] ["statement/sql/savepoint","SAVEPOINT s","test","0","00000","0","0"] ["statement/sql/update","UPDATE t SET v = 2 WHERE id = 10","test","0","00000","0","1"]
M: SELECT COUNT(*) FROM performance_schema.threads WHERE thread_id = PS_CURRENT_THREAD_ID();
--   = rows ["1"]
