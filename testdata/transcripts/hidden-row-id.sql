-- A table without a key is clustered by row ids.
CREATE TABLE t (k INT, KEY k (k));
INSERT INTO t VALUES (1), (2), (3);

A: BEGIN;
A: DELETE FROM t WHERE k = 2;
--   = affected 1
--   + A t IX
--   + A t.GEN_CLUST_INDEX X,REC_NOT_GAP 0x000000000201
--   + A t.k X 2, 0x000000000201
--   + A t.k X,GAP 3, 0x000000000202
