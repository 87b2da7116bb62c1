-- The row is locked although the rest of the condition fails.
CREATE TABLE t (id INT PRIMARY KEY, v INT);
INSERT INTO t VALUES (1, 0), (5, 0), (10, 0);

B: SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED;
B: BEGIN;
B: SELECT * FROM t WHERE id = 5 AND v = 9 FOR UPDATE;
--   + B t IX
--   + B t.PRIMARY X,REC_NOT_GAP 5
