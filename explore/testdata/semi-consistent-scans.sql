-- expect: statement=safe lock=safe
-- Scans in READ COMMITTED pass each other on the rows that neither wants, in far too many ways to play.
SET GLOBAL transaction_isolation = 'READ-COMMITTED';
CREATE TABLE t (id INT PRIMARY KEY, k INT, v INT);
INSERT INTO t VALUES (1, 1, 0), (2, 2, 0), (3, 3, 0), (4, 4, 0), (5, 5, 0);
INSERT INTO t SELECT id + 5, k + 5, 0 FROM t;
INSERT INTO t SELECT id + 10, k + 10, 0 FROM t;
A: UPDATE t SET v = 1 WHERE k = 7;
B: UPDATE t SET v = 2 WHERE k = 15;
