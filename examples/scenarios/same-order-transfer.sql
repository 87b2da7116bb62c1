-- Both transfers take row 1 first. Exploring finds no order that deadlocks.
CREATE TABLE accounts (id INT PRIMARY KEY, balance INT NOT NULL);
INSERT INTO accounts VALUES (1, 500), (2, 500);

A: BEGIN;
A: UPDATE accounts SET balance = balance - 100 WHERE id = 1;
A: UPDATE accounts SET balance = balance + 100 WHERE id = 2;
A: COMMIT;
B: BEGIN;
B: UPDATE accounts SET balance = balance + 50 WHERE id = 1;
B: UPDATE accounts SET balance = balance - 50 WHERE id = 2;
B: COMMIT;
