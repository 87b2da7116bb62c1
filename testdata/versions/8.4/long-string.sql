-- From 8.4, a string that is longer than an index prefix gives no range, so the whole table is locked.
CREATE TABLE t (id INT PRIMARY KEY, s VARCHAR(9), KEY s (s(2))) DEFAULT CHARSET=utf8mb4;
INSERT INTO t VALUES (1, 'ann'), (2, 'bob');

A: BEGIN;
A: DELETE /*+ INDEX(t s) */ FROM t WHERE s = 'ann';
--   = affected 1
--   + A t IX
--   + A t.PRIMARY X 1
--   + A t.PRIMARY X 2
--   + A t.PRIMARY X supremum pseudo-record
