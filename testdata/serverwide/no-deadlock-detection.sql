-- Without detection, a deadlock lasts until the first timeout.
SET GLOBAL innodb_deadlock_detect = OFF;
CREATE TABLE t (id INT PRIMARY KEY, k INT, v INT, KEY k (k));
INSERT INTO t VALUES (1, 1, 0), (5, 5, 0), (10, 10, 0);

A: SET innodb_lock_wait_timeout = 2;
A: BEGIN;
B: BEGIN;
A: UPDATE t SET v = 1 WHERE id = 1;
--   = affected 1
B: UPDATE t SET v = 2 WHERE id = 5;
--   = affected 1
A: UPDATE t SET v = 1 WHERE id = 5;
--   = waiting
B: UPDATE t SET v = 2 WHERE id = 1;
--   = waiting
M: SELECT COUNT(*) FROM performance_schema.data_lock_waits;
--   = rows ["2"]
A: SELECT * FROM t;
--   = rows ["1","1","1"] ["10","10","0"] ["5","5","0"]
--   = A resumes: error 1205
A: ROLLBACK;
--   = B resumes: affected 1
