-- Once the upper bound itself is locked, the next gap is outside the range.
CREATE TABLE t (id INT PRIMARY KEY, v INT);
INSERT INTO t VALUES (1, 0), (5, 0), (10, 0);

A: BEGIN;
A: SELECT * FROM t WHERE id > 1 AND id <= 5 FOR UPDATE;
--   = rows ["5","0"]
--   + A t IX
--   + A t.PRIMARY X 5
