-- A deleted record takes locks until it is purged, and then passes them on.
CREATE TABLE t (id INT PRIMARY KEY, v INT);
INSERT INTO t VALUES (1, 0), (5, 0), (10, 0);

A: BEGIN;
A: SELECT * FROM t;
--   = rows ["1","0"] ["10","0"] ["5","0"]
B: DELETE FROM t WHERE id = 5;
--   = affected 1
C: BEGIN;
C: SELECT * FROM t WHERE id = 5 FOR UPDATE;
--   + C t IX
--   + C t.PRIMARY X,REC_NOT_GAP 5
A: COMMIT;
--   - C t.PRIMARY X,REC_NOT_GAP 5
--   + C t.PRIMARY X,GAP 10
