-- A child locks its parent in S, or the gap where it is missing.
CREATE TABLE p (id INT PRIMARY KEY);
CREATE TABLE c (id INT PRIMARY KEY, p INT, FOREIGN KEY (p) REFERENCES p (id) ON DELETE CASCADE);
INSERT INTO p VALUES (1), (5);
INSERT INTO c VALUES (1, 1), (2, 1);

A: BEGIN;
A: INSERT INTO c VALUES (3, 5);
--   = affected 1
--   + A c IX
--   + A p IS
--   + A p.PRIMARY S,REC_NOT_GAP 5
A: INSERT INTO c VALUES (4, 3);
--   = error 1452
--   + A c.PRIMARY X supremum pseudo-record
--   + A p.PRIMARY S,GAP 5
