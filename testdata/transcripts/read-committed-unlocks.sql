-- Rows that do not match are given back, and no gap is locked.
CREATE TABLE t (id INT PRIMARY KEY, v INT);
INSERT INTO t VALUES (1, 0), (5, 0), (10, 0);

B: SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED;
B: BEGIN;
B: DELETE FROM t WHERE id + 0 = 5;
--   = affected 1
--   + B t IX
--   + B t.PRIMARY X,REC_NOT_GAP 5
