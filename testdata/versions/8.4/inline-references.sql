-- From 9.0, REFERENCES in a column's definition makes a foreign key. Before, it is ignored.
CREATE TABLE p (id INT PRIMARY KEY);
CREATE TABLE c (id INT PRIMARY KEY, p INT REFERENCES p (id));
INSERT INTO p VALUES (1);

A: BEGIN;
A: INSERT INTO c VALUES (1, 1);
--   = affected 1
--   + A c IX
--   + A c metadata SHARED_WRITE
A: INSERT INTO c VALUES (2, 2);
--   = affected 1
A: COMMIT;
--   - A c IX
--   - A c metadata SHARED_WRITE
B: CREATE TABLE d (id INT PRIMARY KEY);
B: ALTER TABLE d ADD p INT REFERENCES p;
B: INSERT INTO d VALUES (1, 2);
--   = affected 1
