-- Mode 0, traditional: every insert holds the table's AUTO-INC lock to the end of its statement. Ids are drawn one by one.
SET GLOBAL innodb_autoinc_lock_mode = 0;
CREATE TABLE source (n INT PRIMARY KEY);
INSERT INTO source VALUES (10), (20);
CREATE TABLE log (id INT AUTO_INCREMENT PRIMARY KEY, n INT);

-- A bulk insert cannot know how many ids it needs. This one is held up after its first row.
Holder: BEGIN;
Holder: SELECT * FROM source WHERE n = 20 FOR UPDATE;
Bulk: INSERT INTO log (n) SELECT n FROM source;  -- => waits
Single: INSERT INTO log (n) VALUES (99);         -- => waits
Holder: COMMIT;                                  -- => Bulk goes on; Single goes on
Single: SELECT * FROM log;                       -- => sees (1, 10) (2, 20) (3, 99)
