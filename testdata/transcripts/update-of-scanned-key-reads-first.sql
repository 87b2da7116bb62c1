-- All rows are found before any moves, so the new entries inherit the gap.
CREATE TABLE t (id INT PRIMARY KEY, k INT, u INT, v INT, KEY k (k), UNIQUE KEY u (u));
INSERT INTO t VALUES (1, 10, 100, 0), (2, 20, 200, 0), (3, 20, 300, 0), (4, 30, 400, 0);

A: BEGIN;
A: UPDATE t FORCE INDEX (k) SET k = 25 WHERE k = 20;
--   = affected 2
--   + A t IX
--   + A t.PRIMARY X,REC_NOT_GAP 2
--   + A t.PRIMARY X,REC_NOT_GAP 3
--   + A t.k X 20, 2
--   + A t.k X 20, 3
--   + A t.k X,GAP 25, 2
--   + A t.k X,GAP 25, 3
--   + A t.k X,GAP 30, 4
