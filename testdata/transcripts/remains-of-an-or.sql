-- What is left of two ORs is not seen to contradict itself, so the index is still read.
CREATE TABLE users (id INT PRIMARY KEY, credit INT NOT NULL);
INSERT INTO users VALUES (2, 10), (4, 30), (6, 30), (8, 10), (10, 30), (12, 30), (14, 10), (16, 30);
CREATE TABLE orders (id INT PRIMARY KEY, user_id INT NOT NULL, status VARCHAR(8) NOT NULL, total INT, KEY st (status), KEY us_st (user_id, status));
INSERT INTO orders VALUES (3, 16, 'sent', 0), (6, 12, 'new', 0), (9, 6, 'paid', 0), (12, 16, 'sent', 0);

A: BEGIN;
A: DELETE FROM orders WHERE user_id = 11 AND (user_id = 10 OR total = 1) AND (user_id = 2 OR total = 2);
--   + A orders IX
--   + A orders.us_st X,GAP 12, 'new', 6
A: ROLLBACK;
--   - A orders IX
--   - A orders.us_st X,GAP 12, 'new', 6
