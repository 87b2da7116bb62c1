-- A string longer than the prefix gives no range.
CREATE TABLE t (id INT PRIMARY KEY, s VARCHAR(9), KEY s (s(2))) DEFAULT CHARSET=utf8mb4;
INSERT INTO t VALUES (1, 'ann'), (2, 'bob');

A: BEGIN;
A: DELETE /*+ INDEX(t s) */ FROM t WHERE s = 'ann';
--   = affected 1
--   + A t IX
--   + A t.PRIMARY X 1
--   + A t.PRIMARY X 2
--   + A t.PRIMARY X supremum pseudo-record
