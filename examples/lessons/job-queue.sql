-- Workers take jobs from a table.
CREATE TABLE jobs (id INT PRIMARY KEY, priority INT NOT NULL);
INSERT INTO jobs VALUES (1, 5), (2, 9), (3, 7);

-- With plain FOR UPDATE, all line up behind the first job. NOWAIT at least says so at once.
A: BEGIN;
A: SELECT id FROM jobs ORDER BY id LIMIT 1 FOR UPDATE;              -- => sees (1)
B: SELECT id FROM jobs ORDER BY id LIMIT 1 FOR UPDATE NOWAIT;       -- => fails with 3572
B: SELECT id FROM jobs ORDER BY id LIMIT 1 FOR UPDATE;              -- => waits
A: ROLLBACK;                                                        -- => B sees (1)

-- SKIP LOCKED gives each its own. The job of a worker that dies comes back with the rollback.
A: BEGIN;
B: BEGIN;
A: SELECT id FROM jobs ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED;  -- => sees (1)
B: SELECT id FROM jobs ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED;  -- => sees (2)
A: ROLLBACK;
C: SELECT id FROM jobs ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED;  -- => sees (1)
B: ROLLBACK;

-- The trap: an order that no index gives. The first worker locks every job to sort them, and the queue looks empty.
A: BEGIN;
A: SELECT id FROM jobs ORDER BY priority DESC LIMIT 1 FOR UPDATE SKIP LOCKED;  -- => sees (2)
B: SELECT id FROM jobs ORDER BY priority DESC LIMIT 1 FOR UPDATE SKIP LOCKED;  -- => sees nothing
A: ROLLBACK;

-- With the index, it stops at the first.
A: CREATE INDEX priority ON jobs (priority);
A: BEGIN;
A: SELECT id FROM jobs ORDER BY priority DESC LIMIT 1 FOR UPDATE SKIP LOCKED;  -- => sees (2)
B: SELECT id FROM jobs ORDER BY priority DESC LIMIT 1 FOR UPDATE SKIP LOCKED;  -- => sees (3)
A: ROLLBACK;
