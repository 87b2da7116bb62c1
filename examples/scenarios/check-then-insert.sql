-- One after the other, these two are fine. Exploring finds the order in which they deadlock.
CREATE TABLE t (id INT PRIMARY KEY, v INT);
INSERT INTO t VALUES (5, 0), (10, 0);

A: BEGIN;
A: SELECT * FROM t WHERE id = 7 FOR UPDATE;
A: INSERT INTO t VALUES (7, 1);
A: COMMIT;
B: BEGIN;
B: SELECT * FROM t WHERE id = 8 FOR UPDATE;
B: INSERT INTO t VALUES (8, 1);
B: COMMIT;
