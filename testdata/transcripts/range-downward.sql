-- Going down locks the gap above the range, and the whole record below it.
CREATE TABLE t (id INT PRIMARY KEY, v INT);
INSERT INTO t VALUES (1, 0), (5, 0), (10, 0);

A: BEGIN;
A: SELECT * FROM t WHERE id > 2 AND id < 8 ORDER BY id DESC FOR UPDATE;
--   = rows ["5","0"]
--   + A t IX
--   + A t.PRIMARY X 1
--   + A t.PRIMARY X 5
--   + A t.PRIMARY X,GAP 10
