-- A next-key request for a record in hand adds just the gap.
CREATE TABLE t (id INT PRIMARY KEY, v INT);
INSERT INTO t VALUES (1, 0), (5, 0), (10, 0);

A: BEGIN;
A: UPDATE t SET v = 1 WHERE id = 5;
--   = affected 1
--   + A t IX
--   + A t.PRIMARY X,REC_NOT_GAP 5
A: SELECT * FROM t WHERE id > 2 AND id < 7 FOR UPDATE;
--   = rows ["5","1"]
--   + A t.PRIMARY X,GAP 10
--   + A t.PRIMARY X,GAP 5
