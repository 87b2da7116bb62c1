-- A subquery's table goes first by a loose scan of its range, or is materialized and filtered before the join.
CREATE TABLE users (id INT PRIMARY KEY, credit INT NOT NULL);
INSERT INTO users VALUES (2, 10), (4, 30), (6, 30), (8, 10), (10, 30), (12, 30), (14, 10), (16, 30);
CREATE TABLE orders (id INT PRIMARY KEY, user_id INT NOT NULL, status VARCHAR(8) NOT NULL, total INT, KEY st (status), KEY us_st (user_id, status));
INSERT INTO orders VALUES (3, 16, 'sent', 0), (6, 12, 'new', 0), (9, 6, 'paid', 0), (12, 16, 'sent', 0);

A: BEGIN;
A: SELECT * FROM users WHERE id IN (16, 6) AND EXISTS (SELECT 1 FROM orders WHERE user_id = users.id AND status = 'paid' FOR SHARE) FOR UPDATE;
--   = rows ["6","30"]
--   + A orders IS
--   + A orders.us_st S 6, 'paid', 9
--   + A orders.us_st S,GAP 12, 'new', 6
--   + A orders.us_st S,GAP 16, 'sent', 3
--   + A users IX
--   + A users.PRIMARY X,REC_NOT_GAP 6
A: ROLLBACK;
--   - A orders IS
--   - A orders.us_st S 6, 'paid', 9
--   - A orders.us_st S,GAP 12, 'new', 6
--   - A orders.us_st S,GAP 16, 'sent', 3
--   - A users IX
--   - A users.PRIMARY X,REC_NOT_GAP 6
A: BEGIN;
A: SELECT * FROM users WHERE id IN (2, 4, 16) AND EXISTS (SELECT 1 FROM orders WHERE user_id = users.id AND orders.id > 9 AND total = 0 FOR SHARE) FOR UPDATE;
--   = rows ["16","30"]
--   + A orders IS
--   + A orders.PRIMARY S 12
--   + A orders.PRIMARY S supremum pseudo-record
--   + A users IX
--   + A users.PRIMARY X,REC_NOT_GAP 16
A: ROLLBACK;
--   - A orders IS
--   - A orders.PRIMARY S 12
--   - A orders.PRIMARY S supremum pseudo-record
--   - A users IX
--   - A users.PRIMARY X,REC_NOT_GAP 16
A: BEGIN;
A: UPDATE users SET credit = 0 WHERE id IN (SELECT user_id FROM orders WHERE user_id = 6 OR status = 'new');
--   = affected 2
--   + A orders IS
--   + A orders.us_st S 12, 'new', 6
--   + A orders.us_st S 16, 'sent', 12
--   + A orders.us_st S 16, 'sent', 3
--   + A orders.us_st S 6, 'paid', 9
--   + A orders.us_st S supremum pseudo-record
--   + A users IX
--   + A users.PRIMARY X,REC_NOT_GAP 12
--   + A users.PRIMARY X,REC_NOT_GAP 6
A: ROLLBACK;
--   - A orders IS
--   - A orders.us_st S 12, 'new', 6
--   - A orders.us_st S 16, 'sent', 12
--   - A orders.us_st S 16, 'sent', 3
--   - A orders.us_st S 6, 'paid', 9
--   - A orders.us_st S supremum pseudo-record
--   - A users IX
--   - A users.PRIMARY X,REC_NOT_GAP 12
--   - A users.PRIMARY X,REC_NOT_GAP 6
