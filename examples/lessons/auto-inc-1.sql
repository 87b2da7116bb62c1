-- Mode 1, consecutive: only a bulk insert takes the AUTO-INC lock, and others wait for it. It draws 1, 2, 4... ids at a time, and wastes the rest.
SET GLOBAL innodb_autoinc_lock_mode = 1;
CREATE TABLE source (n INT PRIMARY KEY);
INSERT INTO source VALUES (10), (20);
CREATE TABLE log (id INT AUTO_INCREMENT PRIMARY KEY, n INT);

-- A bulk insert cannot know how many ids it needs. This one is held up after its first row.
Holder: BEGIN;
Holder: SELECT * FROM source WHERE n = 20 FOR UPDATE;
Bulk: INSERT INTO log (n) SELECT n FROM source;  -- => waits
Single: INSERT INTO log (n) VALUES (99);         -- => waits
Holder: COMMIT;                                  -- => Bulk goes on; Single goes on
Single: SELECT * FROM log;                       -- => sees (1, 10) (2, 20) (4, 99)
