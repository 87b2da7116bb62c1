-- LEFT JOIN ... IS NULL needs only one child to dismiss a parent.
CREATE TABLE p (id INT PRIMARY KEY);
CREATE TABLE c (id INT PRIMARY KEY, p INT, FOREIGN KEY (p) REFERENCES p (id) ON DELETE CASCADE);
INSERT INTO p VALUES (1), (5);
INSERT INTO c VALUES (1, 1), (2, 1);

A: BEGIN;
A: DELETE p FROM p LEFT JOIN c ON c.p = p.id WHERE c.id IS NULL;
--   = affected 1
--   + A c IS
--   + A c.p S 1, 1
--   + A c.p S supremum pseudo-record
--   + A p IX
--   + A p.PRIMARY X 1
--   + A p.PRIMARY X 5
--   + A p.PRIMARY X supremum pseudo-record
