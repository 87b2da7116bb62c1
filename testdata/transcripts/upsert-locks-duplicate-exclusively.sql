-- ON DUPLICATE KEY UPDATE takes X where INSERT takes S.
CREATE TABLE t (id INT PRIMARY KEY, k INT, u INT, v INT, KEY k (k), UNIQUE KEY u (u));
INSERT INTO t VALUES (1, 10, 100, 0), (2, 20, 200, 0), (3, 20, 300, 0), (4, 30, 400, 0);

A: BEGIN;
A: INSERT INTO t VALUES (9, 0, 200, 0) ON DUPLICATE KEY UPDATE v = 1;
--   = affected 2
--   + A t IX
--   + A t.PRIMARY X supremum pseudo-record
--   + A t.PRIMARY X,REC_NOT_GAP 2
--   + A t.u X 200, 2
