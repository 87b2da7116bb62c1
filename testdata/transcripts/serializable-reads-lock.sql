-- Inside a transaction, a plain SELECT is FOR SHARE.
CREATE TABLE t (id INT PRIMARY KEY, v INT);
INSERT INTO t VALUES (1, 0), (5, 0), (10, 0);

A: BEGIN;
A: UPDATE t SET v = 1 WHERE id = 5;
--   = affected 1
--   + A t IX
--   + A t.PRIMARY X,REC_NOT_GAP 5
B: SET SESSION TRANSACTION ISOLATION LEVEL SERIALIZABLE;
B: SELECT * FROM t WHERE id = 5;
--   = rows ["5","0"]
B: BEGIN;
B: SELECT * FROM t WHERE id = 5;
--   = waiting
--   + B t IS
--   + B t.PRIMARY S,REC_NOT_GAP 5 WAITING
--   + B waits for A
