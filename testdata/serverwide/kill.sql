-- KILL QUERY ends a statement and keeps its transaction. KILL ends both.
CREATE TABLE t (id INT PRIMARY KEY, k INT, v INT, KEY k (k));
INSERT INTO t VALUES (1, 1, 0), (5, 5, 0), (10, 10, 0);

A: BEGIN;
A: UPDATE t SET v = 1 WHERE id = 5;
--   = affected 1
B: BEGIN;
B: UPDATE t SET v = 2 WHERE id = 10;
--   = affected 1
B: UPDATE t SET v = 3 WHERE id <= 5;
--   = waiting
M: KILL QUERY {A};
M: KILL QUERY {B};
--   = B resumes: error 1317
B: SELECT * FROM t;
--   = rows ["1","1","0"] ["10","10","2"] ["5","5","0"]
M: SELECT lock_mode, lock_data FROM performance_schema.data_locks;
--   = rows ["IX",null] ["IX",null] ["X","1"] ["X,REC_NOT_GAP","10"] ["X,REC_NOT_GAP","5"]
A: SELECT v FROM t WHERE id = 5;
--   = rows ["1"]
A: UPDATE t SET v = 1 WHERE id = 10;
--   = waiting
C: SELECT * FROM t WHERE id = 5 FOR SHARE;
--   = waiting
M: KILL CONNECTION {A};
--   = A resumes: error 2013
--   = C resumes: rows ["5","5","0"]
M: KILL {B};
M: SELECT * FROM t;
--   = rows ["1","1","0"] ["10","10","0"] ["5","5","0"]
M: KILL {B};
--   = error 1094
M: KILL QUERY {M};
--   = error 1317
