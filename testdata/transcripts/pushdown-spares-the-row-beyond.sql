-- SELECT sees the end of the range on the entry; UPDATE only once it has locked the row.
CREATE TABLE t (id INT PRIMARY KEY, k INT, u INT, v INT, KEY k (k), UNIQUE KEY u (u));
INSERT INTO t VALUES (1, 10, 100, 0), (2, 20, 200, 0), (3, 20, 300, 0), (4, 30, 400, 0);

A: BEGIN;
A: SELECT * FROM t FORCE INDEX (k) WHERE k < 15 FOR UPDATE;
--   = rows ["1","10","100","0"]
--   + A t IX
--   + A t.PRIMARY X,REC_NOT_GAP 1
--   + A t.k X 10, 1
--   + A t.k X 20, 2
A: UPDATE t FORCE INDEX (k) SET v = 1 WHERE k < 15;
--   = affected 1
--   + A t.PRIMARY X,REC_NOT_GAP 2
