-- FLUSH TABLES WITH READ LOCK stops changes and commits, but not reads.
CREATE TABLE t (id INT PRIMARY KEY, k INT, v INT, KEY k (k));
INSERT INTO t VALUES (1, 1, 0), (5, 5, 0), (10, 10, 0);

A: BEGIN;
A: UPDATE t SET v = 1 WHERE id = 1;
--   = affected 1
R: BEGIN;
R: SELECT * FROM t WHERE id = 10 FOR SHARE;
--   = rows ["10","10","0"]
F: FLUSH TABLES WITH READ LOCK;
F: UPDATE t SET v = 9 WHERE id = 10;
--   = error 1223
F: SELECT * FROM t WHERE id = 10 FOR UPDATE;
--   = error 1223
F: CREATE TABLE u (id INT);
--   = error 1223
F: BEGIN;
F: COMMIT;
R: SELECT * FROM t;
--   = rows ["1","1","0"] ["10","10","0"] ["5","5","0"]
R: COMMIT;
A: COMMIT;
--   = waiting
B: INSERT INTO t VALUES (20, 20, 0);
--   = waiting
C: SELECT * FROM t WHERE id = 5 FOR UPDATE;
--   = waiting
D: CREATE TABLE u (id INT);
--   = waiting
R: SELECT * FROM t WHERE id = 10 FOR SHARE;
--   = rows ["10","10","0"]
M: SELECT state, info FROM information_schema.processlist WHERE id IN ({A}, {B}, {C}, {D});
--   = rows ["Waiting for commit lock","COMMIT"] ["Waiting for global read lock","CREATE TABLE u (id INT)"] ["Waiting for global read lock","INSERT INTO t VALUES (20, 20, 0)"] ["Waiting for global read lock","SELECT * FROM t WHERE id = 5 FOR UPDATE"]
M: SELECT object_type, lock_type, lock_duration, lock_status FROM performance_schema.metadata_locks WHERE object_type IN ('GLOBAL', 'COMMIT');
--   = rows ["COMMIT","INTENTION_EXCLUSIVE","EXPLICIT","PENDING"] ["COMMIT","SHARED","EXPLICIT","GRANTED"] ["GLOBAL","INTENTION_EXCLUSIVE","STATEMENT","PENDING"] ["GLOBAL","INTENTION_EXCLUSIVE","STATEMENT","PENDING"] ["GLOBAL","INTENTION_EXCLUSIVE","STATEMENT","PENDING"] ["GLOBAL","SHARED","EXPLICIT","GRANTED"]
R: FLUSH TABLES WITH READ LOCK;
F: UNLOCK TABLES;
M: KILL {R};
--   = A resumes: ok
--   = B resumes: affected 1
--   = C resumes: rows ["5","5","0"]
--   = D resumes: ok
