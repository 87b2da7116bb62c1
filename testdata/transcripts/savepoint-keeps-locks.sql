-- Rolling back to a savepoint undoes rows, not locks.
CREATE TABLE t (id INT PRIMARY KEY, v INT);
INSERT INTO t VALUES (1, 0), (5, 0), (10, 0);

A: BEGIN;
A: UPDATE t SET v = 1 WHERE id = 1;
--   = affected 1
--   + A t IX
--   + A t.PRIMARY X,REC_NOT_GAP 1
A: SAVEPOINT s;
A: UPDATE t SET v = 1 WHERE id = 5;
--   = affected 1
--   + A t.PRIMARY X,REC_NOT_GAP 5
A: ROLLBACK TO s;
A: SELECT * FROM t;
--   = rows ["1","1"] ["10","0"] ["5","0"]
