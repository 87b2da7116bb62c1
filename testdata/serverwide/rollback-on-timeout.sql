-- With this start-up option a timeout undoes the whole transaction.
SET GLOBAL innodb_rollback_on_timeout = ON;
CREATE TABLE t (id INT PRIMARY KEY, k INT, v INT, KEY k (k));
INSERT INTO t VALUES (1, 1, 0), (5, 5, 0), (10, 10, 0);

A: BEGIN;
A: UPDATE t SET v = 1 WHERE id = 5;
--   = affected 1
B: SET innodb_lock_wait_timeout = 1, lock_wait_timeout = 1;
B: BEGIN;
B: UPDATE t SET v = 2 WHERE id = 10;
--   = affected 1
B: UPDATE t SET v = 3 WHERE id <= 5;
--   = waiting
B: SELECT * FROM t;
--   = rows ["1","1","0"] ["10","10","0"] ["5","5","0"]
--   = B resumes: error 1205
M: SELECT lock_mode, lock_data FROM performance_schema.data_locks;
--   = rows ["IX",null] ["X,REC_NOT_GAP","5"]
B: UPDATE t SET v = 4 WHERE id = 10;
--   = affected 1
M: SELECT v FROM t WHERE id = 10;
--   = rows ["4"]
B: BEGIN;
B: UPDATE t SET v = 5 WHERE id = 10;
--   = affected 1
B: SELECT * FROM t WHERE id = 5 FOR UPDATE NOWAIT;
--   = error 3572
B: SELECT v FROM t WHERE id = 10;
--   = rows ["5"]
B: COMMIT;
A: CREATE TABLE u (id INT PRIMARY KEY);
A: LOCK TABLES u WRITE;
B: BEGIN;
B: UPDATE t SET v = 6 WHERE id = 10;
--   = affected 1
B: SELECT * FROM u;
--   = waiting
B: SELECT v FROM t WHERE id = 10;
--   = rows ["6"]
--   = B resumes: error 1205
