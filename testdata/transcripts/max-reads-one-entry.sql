-- MAX goes to the end of an index.
CREATE TABLE t (id INT PRIMARY KEY, k INT, u INT, v INT, KEY k (k), UNIQUE KEY u (u));
INSERT INTO t VALUES (1, 10, 100, 0), (2, 20, 200, 0), (3, 20, 300, 0), (4, 30, 400, 0);

A: BEGIN;
A: SELECT MAX(k) FROM t FOR UPDATE;
--   = rows ["30"]
--   + A t IX
--   + A t.PRIMARY X,REC_NOT_GAP 4
--   + A t.k X 30, 4
--   + A t.k X supremum pseudo-record
