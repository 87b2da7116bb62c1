-- The classic deadlocks, each followed by its cure. InnoDB rolls back the member that has done least, with error 1213.
CREATE TABLE accounts (id INT PRIMARY KEY, balance INT NOT NULL);
INSERT INTO accounts VALUES (1, 100), (2, 100), (50, 100);
CREATE TABLE payments (id INT PRIMARY KEY, account INT NOT NULL, FOREIGN KEY (account) REFERENCES accounts (id));

-- Two transfers take two rows in opposite order.
A: BEGIN;
B: BEGIN;
A: UPDATE accounts SET balance = balance - 10 WHERE id = 1;
B: UPDATE accounts SET balance = balance - 20 WHERE id = 2;
A: UPDATE accounts SET balance = balance + 10 WHERE id = 2;  -- => waits
B: UPDATE accounts SET balance = balance + 20 WHERE id = 1;  -- => fails with 1213; A goes on
A: COMMIT;

-- The cure: the lower id first, whichever way the money goes.
A: BEGIN;
B: BEGIN;
A: UPDATE accounts SET balance = balance - 10 WHERE id = 1;
B: UPDATE accounts SET balance = balance + 20 WHERE id = 1;  -- => waits
A: UPDATE accounts SET balance = balance + 10 WHERE id = 2;  -- => goes on
A: COMMIT;                                                   -- => B goes on
B: UPDATE accounts SET balance = balance - 20 WHERE id = 2;  -- => goes on
B: COMMIT;

-- Both read a row with a shared lock, and then neither can write it.
A: BEGIN;
B: BEGIN;
A: SELECT balance FROM accounts WHERE id = 1 FOR SHARE;
B: SELECT balance FROM accounts WHERE id = 1 FOR SHARE;
A: UPDATE accounts SET balance = 1 WHERE id = 1;             -- => waits
B: UPDATE accounts SET balance = 2 WHERE id = 1;             -- => fails with 1213; A goes on
A: COMMIT;

-- The cure: FOR UPDATE at the first read.
A: BEGIN;
B: BEGIN;
A: SELECT balance FROM accounts WHERE id = 1 FOR UPDATE;
B: SELECT balance FROM accounts WHERE id = 1 FOR UPDATE;     -- => waits
A: UPDATE accounts SET balance = 3 WHERE id = 1;             -- => goes on
A: COMMIT;                                                   -- => B goes on
B: COMMIT;

-- A foreign key does the same unseen: inserting a child takes a shared lock on its parent.
A: BEGIN;
B: BEGIN;
A: INSERT INTO payments VALUES (1, 2);                       -- => locks PRIMARY S,REC_NOT_GAP 2
B: INSERT INTO payments VALUES (2, 2);
A: UPDATE accounts SET balance = balance + 1 WHERE id = 2;   -- => waits
B: UPDATE accounts SET balance = balance + 1 WHERE id = 2;   -- => fails with 1213; A goes on
A: COMMIT;

-- The cure: the parent first.
A: BEGIN;
B: BEGIN;
A: UPDATE accounts SET balance = balance + 1 WHERE id = 2;
B: UPDATE accounts SET balance = balance + 1 WHERE id = 2;   -- => waits
A: INSERT INTO payments VALUES (3, 2);                       -- => goes on
A: COMMIT;                                                   -- => B goes on
B: INSERT INTO payments VALUES (4, 2);                       -- => goes on
B: COMMIT;

-- Each looks for a different missing row, and so locks the same gap. Each then keeps the other's insert out.
A: BEGIN;
B: BEGIN;
A: SELECT * FROM accounts WHERE id = 7 FOR UPDATE;           -- => locks PRIMARY X,GAP 50
B: SELECT * FROM accounts WHERE id = 8 FOR UPDATE;           -- => locks PRIMARY X,GAP 50
A: INSERT INTO accounts VALUES (7, 5);                       -- => waits
B: INSERT INTO accounts VALUES (8, 5);                       -- => fails with 1213; A goes on
A: COMMIT;

-- The cure: do not look first.
A: BEGIN;
B: BEGIN;
A: INSERT INTO accounts VALUES (17, 5) ON DUPLICATE KEY UPDATE balance = balance + 5;  -- => goes on
B: INSERT INTO accounts VALUES (18, 5) ON DUPLICATE KEY UPDATE balance = balance + 5;  -- => goes on
A: COMMIT;
B: COMMIT;
