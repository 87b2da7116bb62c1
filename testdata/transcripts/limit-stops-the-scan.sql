-- Nothing after the last row wanted is locked.
CREATE TABLE t (id INT PRIMARY KEY, v INT);
INSERT INTO t VALUES (1, 0), (5, 0), (10, 0);

A: BEGIN;
A: SELECT * FROM t WHERE id > 0 LIMIT 1 FOR UPDATE;
--   = rows ["1","0"]
--   + A t IX
--   + A t.PRIMARY X 1
