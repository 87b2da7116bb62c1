-- A hash join returns the rows with one key from the last to the first.
CREATE TABLE a (id INT PRIMARY KEY, k INT);
INSERT INTO a VALUES (1, 7), (2, 7);
CREATE TABLE b (id INT PRIMARY KEY, k INT);
INSERT INTO b VALUES (1, 7), (2, 8), (3, 9);

A: BEGIN;
A: SELECT a.id FROM a JOIN b ON b.k = a.k LIMIT 1 FOR UPDATE;
--   = rows ["2"]
--   + A a IX
--   + A a.PRIMARY X 1
--   + A a.PRIMARY X 2
--   + A a.PRIMARY X supremum pseudo-record
--   + A b IX
--   + A b.PRIMARY X 1
A: ROLLBACK;
--   - A a IX
--   - A a.PRIMARY X 1
--   - A a.PRIMARY X 2
--   - A a.PRIMARY X supremum pseudo-record
--   - A b IX
--   - A b.PRIMARY X 1
