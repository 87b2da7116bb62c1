-- 9.6 shows the present mode of a metadata lock that ALTER TABLE has upgraded, not its first.
CREATE TABLE t (id INT PRIMARY KEY, v INT);

A: BEGIN;
A: SELECT * FROM t;
--   + A t metadata SHARED_READ
B: ALTER TABLE t MODIFY v BIGINT;
--   = waiting
--   + B t IS
--   + B t metadata EXCLUSIVE PENDING
--   + B t metadata SHARED_UPGRADABLE
--   + B t.PRIMARY S supremum pseudo-record
