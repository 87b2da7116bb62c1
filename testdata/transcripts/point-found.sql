-- A unique search that finds its row needs no gap.
CREATE TABLE t (id INT PRIMARY KEY, v INT);
INSERT INTO t VALUES (1, 0), (5, 0), (10, 0);

A: BEGIN;
A: SELECT * FROM t WHERE id = 5 FOR UPDATE;
--   = rows ["5","0"]
--   + A t IX
--   + A t.PRIMARY X,REC_NOT_GAP 5
B: INSERT INTO t VALUES (4, 0);
--   = affected 1
