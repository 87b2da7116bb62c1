-- A subquery whose range is empty is still read if it is looked up by the outer row.
CREATE TABLE users (id INT PRIMARY KEY, credit INT NOT NULL);
INSERT INTO users VALUES (2, 10), (4, 30), (6, 30);
CREATE TABLE orders (id INT PRIMARY KEY, user_id INT NOT NULL, gone INT, KEY gone (gone), KEY user_id (user_id));
INSERT INTO orders VALUES (1, 2, NULL), (2, 4, 1), (3, 6, NULL), (4, 8, 2);

A: BEGIN;
A: SELECT * FROM users WHERE credit = 10 AND EXISTS (SELECT 1 FROM orders WHERE user_id = users.id AND gone IS NULL AND gone IS NOT NULL FOR SHARE) FOR UPDATE;
--   + A orders IS
--   + A orders.PRIMARY S,REC_NOT_GAP 1
--   + A orders.user_id S 2, 1
--   + A orders.user_id S,GAP 4, 2
--   + A users IX
--   + A users.PRIMARY X 2
--   + A users.PRIMARY X 4
--   + A users.PRIMARY X 6
--   + A users.PRIMARY X supremum pseudo-record
A: ROLLBACK;
--   - A orders IS
--   - A orders.PRIMARY S,REC_NOT_GAP 1
--   - A orders.user_id S 2, 1
--   - A orders.user_id S,GAP 4, 2
--   - A users IX
--   - A users.PRIMARY X 2
--   - A users.PRIMARY X 4
--   - A users.PRIMARY X 6
--   - A users.PRIMARY X supremum pseudo-record
