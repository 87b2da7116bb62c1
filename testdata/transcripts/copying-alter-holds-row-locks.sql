-- The copy is done, with its shared locks, when the ALTER comes to wait.
CREATE TABLE t (id INT PRIMARY KEY, v INT);
INSERT INTO t VALUES (1, 0), (5, 0), (10, 0);

A: BEGIN;
A: SELECT * FROM t WHERE id = 1;
--   = rows ["1","0"]
--   + A t metadata SHARED_READ
B: ALTER TABLE t MODIFY v BIGINT;
--   = waiting
--   + B t IS
--   + B t metadata EXCLUSIVE PENDING
--   + B t metadata SHARED_UPGRADABLE
--   + B t.PRIMARY S 1
--   + B t.PRIMARY S 10
--   + B t.PRIMARY S 5
--   + B t.PRIMARY S supremum pseudo-record
A: COMMIT;
--   = B resumes: ok
--   - A t metadata SHARED_READ
--   - B t IS
--   - B t metadata EXCLUSIVE PENDING
--   - B t metadata SHARED_UPGRADABLE
--   - B t.PRIMARY S 1
--   - B t.PRIMARY S 10
--   - B t.PRIMARY S 5
--   - B t.PRIMARY S supremum pseudo-record
