-- A transaction that only reads has no id of its own.
CREATE TABLE stock (id INT PRIMARY KEY, n INT);
INSERT INTO stock VALUES (1, 0), (2, 0);

A: BEGIN;
B: BEGIN;
A: UPDATE stock SET n = 1 WHERE id = 1;
B: SELECT * FROM stock WHERE id = 2 LOCK IN SHARE MODE;
B: SELECT * FROM stock WHERE id = 1 LOCK IN SHARE MODE;
A: UPDATE stock SET n = 1 WHERE id = 2;
