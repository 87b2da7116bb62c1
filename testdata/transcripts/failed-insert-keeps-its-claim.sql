-- The undone row leaves a lock on the gap that it was in.
CREATE TABLE t (id INT PRIMARY KEY, k INT, u INT, v INT, KEY k (k), UNIQUE KEY u (u));
INSERT INTO t VALUES (1, 10, 100, 0), (2, 20, 200, 0), (3, 20, 300, 0), (4, 30, 400, 0);

A: BEGIN;
A: INSERT INTO t VALUES (9, 0, 100, 0);
--   = error 1062
--   + A t IX
--   + A t.PRIMARY X supremum pseudo-record
--   + A t.u S 100, 1
B: INSERT INTO t VALUES (8, 0, 800, 0);
--   = waiting
--   + B t IX
--   + B t.PRIMARY X,INSERT_INTENTION supremum pseudo-record WAITING
--   + B waits for A
