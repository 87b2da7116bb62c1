-- Both halves stay locked.
CREATE TABLE t (id INT PRIMARY KEY, v INT);
INSERT INTO t VALUES (1, 0), (5, 0), (10, 0);

A: BEGIN;
A: SELECT * FROM t WHERE id = 7 FOR UPDATE;
--   + A t IX
--   + A t.PRIMARY X,GAP 10
A: INSERT INTO t VALUES (7, 0);
--   = affected 1
--   + A t.PRIMARY X,GAP 7
