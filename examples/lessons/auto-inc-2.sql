-- Mode 2, interleaved, is the default: nobody takes the AUTO-INC lock, so the ids of one statement need not be consecutive.
SET GLOBAL innodb_autoinc_lock_mode = 2;
CREATE TABLE source (n INT PRIMARY KEY);
INSERT INTO source VALUES (10), (20);
CREATE TABLE log (id INT AUTO_INCREMENT PRIMARY KEY, n INT);

-- A bulk insert cannot know how many ids it needs. This one is held up after its first row.
Holder: BEGIN;
Holder: SELECT * FROM source WHERE n = 20 FOR UPDATE;
Bulk: INSERT INTO log (n) SELECT n FROM source;  -- => waits
Single: INSERT INTO log (n) VALUES (99);         -- => goes on
Holder: COMMIT;                                  -- => Bulk goes on
Single: SELECT * FROM log;                       -- => sees (1, 10) (2, 99) (3, 20)
