-- BETWEEN two strings that the collation takes as equal is a lookup of one value.
CREATE TABLE t (id INT PRIMARY KEY, c VARCHAR(20) NOT NULL, v INT, UNIQUE KEY c (c));
INSERT INTO t VALUES (1, 'anna', 0), (2, 'zoe', 0);

A: BEGIN;
A: SELECT * FROM t WHERE c BETWEEN 'Emile' AND 'emile' FOR SHARE;
--   + A t IS
--   + A t.c S,GAP 'zoe', 2
A: ROLLBACK;
--   - A t IS
--   - A t.c S,GAP 'zoe', 2
