-- Two clerks each sell one item: read the stock, subtract in the application, write it back.
CREATE TABLE items (id INT PRIMARY KEY, stock INT NOT NULL, version INT NOT NULL);
INSERT INTO items VALUES (1, 10, 0), (2, 10, 0), (3, 10, 0), (4, 10, 0);

-- REPEATABLE READ does not help. Two are sold, and the stock falls by one.
A: BEGIN;
B: BEGIN;
A: SELECT stock FROM items WHERE id = 1;             -- => sees (10)
B: SELECT stock FROM items WHERE id = 1;             -- => sees (10)
A: UPDATE items SET stock = 9 WHERE id = 1;
A: COMMIT;
B: UPDATE items SET stock = 9 WHERE id = 1;          -- => goes on
B: COMMIT;
B: SELECT stock FROM items WHERE id = 1;             -- => sees (9)

-- The pessimistic cure: lock while reading. The second waits, and then sees the new value.
A: BEGIN;
B: BEGIN;
A: SELECT stock FROM items WHERE id = 2 FOR UPDATE;  -- => sees (10)
B: SELECT stock FROM items WHERE id = 2 FOR UPDATE;  -- => waits
A: UPDATE items SET stock = 9 WHERE id = 2;
A: COMMIT;                                           -- => B sees (9)
B: UPDATE items SET stock = 8 WHERE id = 2;
B: COMMIT;

-- The optimistic cure: write only if nobody else has. The second changes no row, and starts again.
-- It needs a new transaction for that, since the old snapshot would show the old version for ever.
A: SELECT stock, version FROM items WHERE id = 3;    -- => sees (10, 0)
B: BEGIN;
B: SELECT stock, version FROM items WHERE id = 3;    -- => sees (10, 0)
A: UPDATE items SET stock = 9, version = 1 WHERE id = 3 AND version = 0;  -- => changes 1
B: UPDATE items SET stock = 9, version = 1 WHERE id = 3 AND version = 0;  -- => changes 0
B: SELECT stock, version FROM items WHERE id = 3;    -- => sees (10, 0)
B: ROLLBACK;
B: SELECT stock, version FROM items WHERE id = 3;    -- => sees (9, 1)
B: UPDATE items SET stock = 8, version = 2 WHERE id = 3 AND version = 1;  -- => changes 1

-- The simplest cure, where it fits: let one statement read and write.
A: BEGIN;
A: UPDATE items SET stock = stock - 1 WHERE id = 4 AND stock > 0;
B: UPDATE items SET stock = stock - 1 WHERE id = 4 AND stock > 0;  -- => waits
A: COMMIT;                                           -- => B changes 1
B: SELECT stock FROM items WHERE id = 4;             -- => sees (8)
