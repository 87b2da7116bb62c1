-- Each entry, its row, and the gap after the last.
CREATE TABLE t (id INT PRIMARY KEY, k INT, u INT, v INT, KEY k (k), UNIQUE KEY u (u));
INSERT INTO t VALUES (1, 10, 100, 0), (2, 20, 200, 0), (3, 20, 300, 0), (4, 30, 400, 0);

A: BEGIN;
A: SELECT * FROM t FORCE INDEX (k) WHERE k = 20 FOR UPDATE;
--   = rows ["2","20","200","0"] ["3","20","300","0"]
--   + A t IX
--   + A t.PRIMARY X,REC_NOT_GAP 2
--   + A t.PRIMARY X,REC_NOT_GAP 3
--   + A t.k X 20, 2
--   + A t.k X 20, 3
--   + A t.k X,GAP 30, 4
