-- A transaction keeps a metadata lock on every table that it has touched, even with a plain SELECT.
CREATE TABLE orders (id INT PRIMARY KEY, total INT);
INSERT INTO orders VALUES (1, 0);

-- Even an instant ALTER needs the table to itself for a moment. While it waits for that, everyone waits behind it.
Idle: BEGIN;
Idle: SELECT * FROM orders;
Alter: ALTER TABLE orders ADD COLUMN note TEXT;  -- => waits
App: SELECT total FROM orders WHERE id = 1;      -- => waits
Idle: COMMIT;                                    -- => Alter goes on; App sees (0)

-- The cure: let the ALTER give up soon, and try it again later. By default it would wait for a year.
Idle: BEGIN;
Idle: SELECT * FROM orders;
Alter: SET lock_wait_timeout = 1;
Alter: ALTER TABLE orders ADD COLUMN due DATE;   -- => waits
App: SELECT total FROM orders WHERE id = 1;      -- => waits
Clock: DO SLEEP(2);                              -- => Alter fails with 1205; App sees (0)
Idle: COMMIT;
Alter: ALTER TABLE orders ADD COLUMN due DATE;   -- => goes on
