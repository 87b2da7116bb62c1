-- Every table that a unique key settles is read, even when the row of an earlier one is missing.
CREATE TABLE users (id INT PRIMARY KEY, credit INT NOT NULL);
INSERT INTO users VALUES (2, 10), (4, 30), (6, 30), (8, 10), (10, 30), (12, 30), (14, 10), (16, 30);
CREATE TABLE orders (id INT PRIMARY KEY, user_id INT NOT NULL, status VARCHAR(8) NOT NULL, total INT, KEY st (status), KEY us_st (user_id, status));
INSERT INTO orders VALUES (3, 16, 'sent', 0), (6, 12, 'new', 0), (9, 6, 'paid', 0), (12, 16, 'sent', 0);

A: BEGIN;
A: SELECT * FROM orders o JOIN users u ON u.id = o.user_id WHERE o.id = 5 AND o.user_id = 2 FOR UPDATE;
--   + A orders IX
--   + A orders.PRIMARY X,GAP 6
--   + A users IX
--   + A users.PRIMARY X,REC_NOT_GAP 2
A: ROLLBACK;
--   - A orders IX
--   - A orders.PRIMARY X,GAP 6
--   - A users IX
--   - A users.PRIMARY X,REC_NOT_GAP 2
