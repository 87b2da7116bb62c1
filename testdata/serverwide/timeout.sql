-- A timeout undoes the statement, and the transaction keeps all its locks.
CREATE TABLE t (id INT PRIMARY KEY, k INT, v INT, KEY k (k));
INSERT INTO t VALUES (1, 1, 0), (5, 5, 0), (10, 10, 0);

A: BEGIN;
A: UPDATE t SET v = 1 WHERE id = 5;
--   = affected 1
B: SET innodb_lock_wait_timeout = 1;
B: BEGIN;
B: UPDATE t SET v = 2 WHERE id = 10;
--   = affected 1
B: UPDATE t SET v = 3 WHERE id <= 5;
--   = waiting
B: SELECT * FROM t;
--   = rows ["1","1","0"] ["10","10","2"] ["5","5","0"]
--   = B resumes: error 1205
M: SELECT lock_mode, lock_data FROM performance_schema.data_locks;
--   = rows ["IX",null] ["IX",null] ["X","1"] ["X,REC_NOT_GAP","10"] ["X,REC_NOT_GAP","5"]
B: COMMIT;
C: SET lock_wait_timeout = 1;
C: ALTER TABLE t ADD w INT;
--   = waiting
D: SELECT * FROM t;
--   = waiting
C: SELECT 1;
--   = rows ["1"]
--   = C resumes: error 1205
--   = D resumes: rows ["1","1","0"] ["10","10","2"] ["5","5","0"]
