-- A shared read that the index can answer does not lock the rows.
CREATE TABLE t (id INT PRIMARY KEY, k INT, u INT, v INT, KEY k (k), UNIQUE KEY u (u));
INSERT INTO t VALUES (1, 10, 100, 0), (2, 20, 200, 0), (3, 20, 300, 0), (4, 30, 400, 0);

A: BEGIN;
A: SELECT id FROM t FORCE INDEX (k) WHERE k = 20 FOR SHARE;
--   = rows ["2"] ["3"]
--   + A t IS
--   + A t.k S 20, 2
--   + A t.k S 20, 3
--   + A t.k S,GAP 30, 4
B: UPDATE t SET v = 1 WHERE id = 2;
--   = affected 1
B: DELETE FROM t WHERE id = 2;
--   = waiting
--   + B t IX
--   + B t.PRIMARY X,REC_NOT_GAP 2
--   + B t.k X,REC_NOT_GAP 20, 2 WAITING
--   + B waits for A
