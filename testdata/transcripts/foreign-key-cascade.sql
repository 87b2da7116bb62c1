-- A delete finds its children in S and locks their rows in X.
CREATE TABLE p (id INT PRIMARY KEY);
CREATE TABLE c (id INT PRIMARY KEY, p INT, FOREIGN KEY (p) REFERENCES p (id) ON DELETE CASCADE);
INSERT INTO p VALUES (1), (5);
INSERT INTO c VALUES (1, 1), (2, 1);

A: BEGIN;
A: DELETE FROM p WHERE id = 1;
--   = affected 1
--   + A c IS
--   + A c IX
--   + A c.PRIMARY X,REC_NOT_GAP 1
--   + A c.PRIMARY X,REC_NOT_GAP 2
--   + A c.p S supremum pseudo-record
--   + A c.p S,REC_NOT_GAP 1, 1
--   + A c.p S,REC_NOT_GAP 1, 2
--   + A p IX
--   + A p.PRIMARY X,REC_NOT_GAP 1
