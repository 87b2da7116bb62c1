-- expect: statement=deadlock lock=deadlock
-- Both inserts wait for the deleted row, and then each holds a share of it.
CREATE TABLE t (id INT PRIMARY KEY);
INSERT INTO t VALUES (1), (5);
A: BEGIN; DELETE FROM t WHERE id = 1; COMMIT;
B: INSERT INTO t VALUES (1);
C: INSERT INTO t VALUES (1);
