-- What KILL QUERY and a timeout leave behind in the less common waits.
CREATE TABLE t (id INT PRIMARY KEY, k INT, v INT, KEY k (k));
INSERT INTO t VALUES (1, 1, 0), (5, 5, 0), (10, 10, 0);

A: BEGIN;
A: SELECT * FROM t WHERE id = 5 FOR SHARE;
--   = rows ["5","5","0"]
B: BEGIN;
B: DELETE FROM t WHERE id = 5;
--   = waiting
C: SELECT * FROM t WHERE id = 5 FOR SHARE;
--   = waiting
M: SELECT FIELD(waiting_pid, {A}, {B}, {C}), FIELD(blocking_pid, {A}, {B}, {C}), blocking_query FROM sys.innodb_lock_waits;
--   = rows ["2","1",null] ["3","2","DELETE FROM t WHERE id = 5"]
M: KILL QUERY {B};
--   = B resumes: error 1317
--   = C resumes: rows ["5","5","0"]
B: ROLLBACK;
B: LOCK TABLES t WRITE;
--   = waiting
C: SELECT COUNT(*) FROM t;
--   = waiting
M: KILL QUERY {B};
--   = B resumes: error 1317
--   = C resumes: rows ["3"]
B: SELECT COUNT(*) FROM t;
--   = rows ["3"]
A: SELECT * FROM t WHERE id = 7 FOR UPDATE;
B: BEGIN;
B: INSERT IGNORE INTO t VALUES (2, 2, 0), (7, 7, 0);
--   = waiting
M: KILL QUERY {B};
--   = B resumes: error 1317
B: SET innodb_lock_wait_timeout = 1;
B: INSERT IGNORE INTO t VALUES (2, 2, 0), (7, 7, 0);
--   = waiting
B: SELECT id FROM t;
--   = rows ["1"] ["10"] ["5"]
--   = B resumes: error 1205
B: UPDATE IGNORE t SET v = 1;
--   = waiting
B: SELECT v FROM t;
--   = rows ["0"] ["0"] ["0"]
--   = B resumes: error 1205
M: SELECT lock_mode, lock_data FROM performance_schema.data_locks WHERE thread_id = (SELECT thread_id FROM performance_schema.threads WHERE processlist_id = {B});
--   = rows ["IX",null] ["X","1"] ["X,GAP","5"] ["X,GAP","5, 5"]
B: ROLLBACK;
A: UPDATE t SET v = 9 WHERE id = 1;
--   = affected 1
C: FLUSH TABLES WITH READ LOCK;
A: SET lock_wait_timeout = 1;
A: COMMIT;
--   = waiting
A: SELECT v FROM t WHERE id = 1;
--   = rows ["0"]
--   = A resumes: error 1205
A: CREATE TEMPORARY TABLE scratch (id INT);
A: INSERT INTO scratch VALUES (1);
--   = affected 1
C: START TRANSACTION WITH CONSISTENT SNAPSHOT;
C: UNLOCK TABLES;
B: UPDATE t SET v = 8 WHERE id = 1;
--   = affected 1
C: SELECT v FROM t WHERE id = 1;
--   = rows ["0"]
