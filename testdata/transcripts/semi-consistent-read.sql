-- UPDATE passes a locked row whose committed version does not match; DELETE waits.
CREATE TABLE t (id INT PRIMARY KEY, v INT);
INSERT INTO t VALUES (1, 0), (5, 0), (10, 0);

A: BEGIN;
A: UPDATE t SET v = 1 WHERE id = 5;
--   = affected 1
--   + A t IX
--   + A t.PRIMARY X,REC_NOT_GAP 5
B: SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED;
B: UPDATE t SET v = 2 WHERE v = 1;
B: DELETE FROM t WHERE v = 1;
--   = waiting
--   + B t IX
--   + B t.PRIMARY X,REC_NOT_GAP 5 WAITING
--   + B waits for A
