-- A unique search that finds nothing locks the gap, on the next record.
CREATE TABLE t (id INT PRIMARY KEY, v INT);
INSERT INTO t VALUES (1, 0), (5, 0), (10, 0);

A: BEGIN;
A: SELECT * FROM t WHERE id = 7 FOR UPDATE;
--   + A t IX
--   + A t.PRIMARY X,GAP 10
B: UPDATE t SET v = 1 WHERE id = 10;
--   = affected 1
B: INSERT INTO t VALUES (8, 0);
--   = waiting
--   + B t IX
--   + B t.PRIMARY X,GAP,INSERT_INTENTION 10 WAITING
--   + B waits for A
