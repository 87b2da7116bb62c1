-- A snapshot cannot read a table that was made anew after it.
CREATE TABLE t (id INT PRIMARY KEY, v INT);
INSERT INTO t VALUES (1, 0), (5, 0), (10, 0);

A: BEGIN;
A: START TRANSACTION WITH CONSISTENT SNAPSHOT;
B: TRUNCATE TABLE t;
A: SELECT * FROM t;
--   = error 1412
--   + A t metadata SHARED_READ
