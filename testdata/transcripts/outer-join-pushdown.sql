-- The condition of an outer join is checked on the index entry only if all of it can be.
CREATE TABLE users (id INT PRIMARY KEY, credit INT NOT NULL);
INSERT INTO users VALUES (2, 10), (4, 30), (6, 30), (8, 10), (10, 30), (12, 30), (14, 10), (16, 30);
CREATE TABLE orders (id INT PRIMARY KEY, user_id INT NOT NULL, status VARCHAR(8) NOT NULL, total INT, KEY st (status), KEY us_st (user_id, status));
INSERT INTO orders VALUES (3, 16, 'sent', 0), (6, 12, 'new', 0), (9, 6, 'paid', 0), (12, 16, 'sent', 0);

A: BEGIN;
A: SELECT * FROM users u LEFT JOIN orders o FORCE INDEX (us_st) ON o.user_id = u.id AND o.status LIKE '%w' WHERE u.id = 16 FOR UPDATE;
--   = rows ["16","30",null,null,null,null]
--   + A orders IX
--   + A orders.us_st X 16, 'sent', 12
--   + A orders.us_st X 16, 'sent', 3
--   + A orders.us_st X supremum pseudo-record
--   + A users IX
--   + A users.PRIMARY X,REC_NOT_GAP 16
A: ROLLBACK;
--   - A orders IX
--   - A orders.us_st X 16, 'sent', 12
--   - A orders.us_st X 16, 'sent', 3
--   - A orders.us_st X supremum pseudo-record
--   - A users IX
--   - A users.PRIMARY X,REC_NOT_GAP 16
A: BEGIN;
A: SELECT * FROM users u LEFT JOIN orders o FORCE INDEX (us_st) ON o.user_id = u.id AND o.status LIKE '%w' AND o.total = 0 WHERE u.id = 16 FOR UPDATE;
--   = rows ["16","30",null,null,null,null]
--   + A orders IX
--   + A orders.PRIMARY X,REC_NOT_GAP 12
--   + A orders.PRIMARY X,REC_NOT_GAP 3
--   + A orders.us_st X 16, 'sent', 12
--   + A orders.us_st X 16, 'sent', 3
--   + A orders.us_st X supremum pseudo-record
--   + A users IX
--   + A users.PRIMARY X,REC_NOT_GAP 16
A: ROLLBACK;
--   - A orders IX
--   - A orders.PRIMARY X,REC_NOT_GAP 12
--   - A orders.PRIMARY X,REC_NOT_GAP 3
--   - A orders.us_st X 16, 'sent', 12
--   - A orders.us_st X 16, 'sent', 3
--   - A orders.us_st X supremum pseudo-record
--   - A users IX
--   - A users.PRIMARY X,REC_NOT_GAP 16
