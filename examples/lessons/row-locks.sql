-- InnoDB locks index records, in four ways. A gap has no name of its own: it is locked on the record after it.
CREATE TABLE t (id INT PRIMARY KEY, v INT);
INSERT INTO t VALUES (10, 0), (20, 0), (30, 0);

-- A record lock covers one row, and nothing around it.
A: BEGIN;
A: SELECT id FROM t WHERE id = 20 FOR UPDATE;  -- => locks PRIMARY X,REC_NOT_GAP 20
B: BEGIN;
B: INSERT INTO t VALUES (19, 0);               -- => goes on
B: UPDATE t SET v = 1 WHERE id = 20;           -- => waits
A: ROLLBACK;                                   -- => B goes on
B: ROLLBACK;

-- A gap lock covers the space where a missing row would be. It leaves the row after it free, and other gap locks too.
A: BEGIN;
A: SELECT id FROM t WHERE id = 15 FOR UPDATE;  -- => locks PRIMARY X,GAP 20
B: BEGIN;
B: SELECT id FROM t WHERE id = 16 FOR UPDATE;  -- => goes on; locks PRIMARY X,GAP 20
B: UPDATE t SET v = 1 WHERE id = 20;           -- => goes on
B: ROLLBACK;

-- An insert intention is what an insert waits in, while its gap is locked. Two in one gap do not wait for each other.
B: BEGIN;
B: INSERT INTO t VALUES (12, 0);               -- => waits; locks PRIMARY X,GAP,INSERT_INTENTION 20
A: ROLLBACK;                                   -- => B goes on
A: BEGIN;
A: INSERT INTO t VALUES (13, 0);               -- => goes on
A: ROLLBACK;
B: ROLLBACK;

-- A next-key lock, spelled plain X, is a record with the gap before it. The supremum stands for the gap after the last row.
A: BEGIN;
A: SELECT id FROM t WHERE id > 20 FOR UPDATE;  -- => locks PRIMARY X 30 and PRIMARY X supremum pseudo-record
B: INSERT INTO t VALUES (25, 0);               -- => waits
C: INSERT INTO t VALUES (99, 0);               -- => waits
A: ROLLBACK;                                   -- => B goes on; C goes on
