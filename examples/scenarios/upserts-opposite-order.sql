-- One statement locks its rows one by one, so two batches in opposite order can deadlock.
CREATE TABLE t (id INT PRIMARY KEY, v INT);
INSERT INTO t VALUES (1, 0), (2, 0), (3, 0);

A: INSERT INTO t VALUES (1, 1), (2, 1), (3, 1) ON DUPLICATE KEY UPDATE v = v + 1;
B: INSERT INTO t VALUES (3, 1), (2, 1), (1, 1) ON DUPLICATE KEY UPDATE v = v + 1;
