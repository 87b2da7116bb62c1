-- FLUSH TABLES WITH READ LOCK waits for a running change, and new ones queue behind it.
CREATE TABLE t (id INT PRIMARY KEY, k INT, v INT, KEY k (k));
INSERT INTO t VALUES (1, 1, 0), (5, 5, 0), (10, 10, 0);

A: BEGIN;
A: UPDATE t SET v = 1 WHERE id = 1;
--   = affected 1
B: BEGIN;
B: UPDATE t SET v = 2 WHERE id = 1;
--   = waiting
F: FLUSH TABLES WITH READ LOCK;
--   = waiting
C: INSERT INTO t VALUES (20, 20, 0);
--   = waiting
M: SELECT * FROM t;
--   = rows ["1","1","0"] ["10","10","0"] ["5","5","0"]
M: SELECT state, info FROM information_schema.processlist WHERE id IN ({B}, {C}, {F});
--   = rows ["Waiting for global read lock","FLUSH TABLES WITH READ LOCK"] ["Waiting for global read lock","INSERT INTO t VALUES (20, 20, 0)"] ["updating","UPDATE t SET v = 2 WHERE id = 1"]
A: COMMIT;
--   = B resumes: affected 1
--   = F resumes: ok
B: ROLLBACK;
F: UNLOCK TABLES;
--   = C resumes: affected 1
A: LOCK TABLES t WRITE;
A: FLUSH TABLES WITH READ LOCK;
--   = error 1192
F: SET lock_wait_timeout = 1;
F: FLUSH TABLES WITH READ LOCK;
--   = waiting
F: SELECT 1;
--   = rows ["1"]
--   = F resumes: error 1205
