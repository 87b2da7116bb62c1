-- expect: statement=safe lock=safe
-- Inserts that hold the child and want the parent give way to LOCK TABLES, and try again without an error.
CREATE TABLE p (id INT PRIMARY KEY);
CREATE TABLE c (id INT PRIMARY KEY, parent INT, FOREIGN KEY (parent) REFERENCES p (id));
INSERT INTO p VALUES (1);
A: LOCK TABLES p WRITE; UNLOCK TABLES;
B: INSERT INTO c VALUES (1, 1);
C: INSERT INTO c VALUES (2, 1);
