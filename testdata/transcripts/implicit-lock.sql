-- An insert leaves no lock until someone runs into its row.
CREATE TABLE t (id INT PRIMARY KEY, v INT);
INSERT INTO t VALUES (1, 0), (5, 0), (10, 0);

A: BEGIN;
A: INSERT INTO t VALUES (7, 0);
--   = affected 1
--   + A t IX
B: SELECT * FROM t WHERE id = 7 FOR SHARE;
--   = waiting
--   + A t.PRIMARY X,REC_NOT_GAP 7
--   + B t IS
--   + B t.PRIMARY S,REC_NOT_GAP 7 WAITING
--   + B waits for A
