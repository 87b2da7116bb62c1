-- An online schema change: build the new table beside the old one, copy in chunks, catch up, and swap the names.
CREATE TABLE orders (id INT PRIMARY KEY, total INT);
INSERT INTO orders VALUES (1, 0), (2, 0), (3, 0), (4, 0);

Copy: CREATE TABLE shadow (id INT PRIMARY KEY, total BIGINT);

-- A chunk holds up the writers of its own rows, and no others.
Copy: BEGIN;
Copy: INSERT IGNORE INTO shadow SELECT * FROM orders WHERE id BETWEEN 1 AND 2 FOR SHARE;
App: UPDATE orders SET total = 40 WHERE id = 4;  -- => goes on
App: UPDATE orders SET total = 10 WHERE id = 1;  -- => waits
Copy: COMMIT;                                    -- => App goes on
Copy: INSERT IGNORE INTO shadow SELECT * FROM orders WHERE id BETWEEN 3 AND 4 FOR SHARE;

-- Row 1 changed after it was copied. Tools learn that from the binary log or from triggers.
Copy: SELECT * FROM shadow;                      -- => sees (1, 0) (2, 0) (3, 0) (4, 40)

-- The cut-over: stop the writers, replay the last changes, and swap under the same lock.
-- It has to be one RENAME. Between two, the waiting write would wake and find no table.
Copy: LOCK TABLES orders WRITE, shadow WRITE;
App: INSERT INTO orders VALUES (5, 50);          -- => waits
Copy: REPLACE INTO shadow VALUES (1, 10);
Copy: RENAME TABLE orders TO old, shadow TO orders;
Copy: UNLOCK TABLES;                             -- => App goes on

-- The write that waited went to the new table, and nothing is lost.
App: SELECT * FROM orders;                       -- => sees (1, 10) (2, 0) (3, 0) (4, 40) (5, 50)
App: SELECT COUNT(*) FROM old;                   -- => sees (4)
