CREATE TABLE counters (name VARCHAR(30) PRIMARY KEY, n BIGINT UNSIGNED NOT NULL);
CREATE TABLE tickets (id BIGINT UNSIGNED NOT NULL AUTO_INCREMENT PRIMARY KEY, stub CHAR(1) NOT NULL DEFAULT '', UNIQUE KEY stub (stub));
CREATE TABLE invoices (id INT AUTO_INCREMENT PRIMARY KEY, shop INT NOT NULL, number INT NOT NULL, UNIQUE KEY per_shop (shop, number));
INSERT INTO invoices (shop, number) VALUES (1, 1), (1, 2), (3, 1);

A: BEGIN;
A: INSERT INTO counters VALUES ('order', LAST_INSERT_ID(1)) ON DUPLICATE KEY UPDATE n = LAST_INSERT_ID(n + 1);
--   = affected 1
--   + A counters IX
A: REPLACE INTO tickets (stub) VALUES ('a');
--   = affected 1
--   + A tickets IX
A: REPLACE INTO tickets (stub) VALUES ('a');
--   = affected 2
--   + A tickets.PRIMARY X supremum pseudo-record
--   + A tickets.PRIMARY X,GAP 2
--   + A tickets.PRIMARY X,REC_NOT_GAP 1
--   + A tickets.stub X supremum pseudo-record
--   + A tickets.stub X,GAP 'a', 1
--   + A tickets.stub X,GAP 'a', 2
--   + A tickets.stub X,REC_NOT_GAP 'a', 1
A: SELECT LAST_INSERT_ID();
--   = rows ["2"]
B: BEGIN;
B: INSERT INTO invoices (shop, number) SELECT 2, COALESCE(MAX(number), 0) + 1 FROM invoices WHERE shop = 2;
--   = affected 1
--   + B invoices IS
--   + B invoices IX
--   + B invoices.per_shop S 1, 2, 2
--   + B invoices.per_shop S,GAP 2, 1, 4
--   + B invoices.per_shop S,GAP 3, 1, 3
A: INSERT INTO invoices (shop, number) SELECT 1, COALESCE(MAX(number), 0) + 1 FROM invoices WHERE shop = 1;
--   = waiting
--   + A invoices IS
--   + A invoices IX
--   + A invoices.per_shop S 1, 2, 2
--   + A invoices.per_shop S,GAP 2, 1, 4
--   + A invoices.per_shop X,GAP,INSERT_INTENTION 2, 1, 4 WAITING
--   + A waits for B
--   + B invoices.per_shop X,REC_NOT_GAP 2, 1, 4
B: COMMIT;
--   = A resumes: affected 1
--   - A invoices.per_shop X,GAP,INSERT_INTENTION 2, 1, 4 WAITING
--   - A waits for B
--   - B invoices IS
--   - B invoices IX
--   - B invoices.per_shop S 1, 2, 2
--   - B invoices.per_shop S,GAP 2, 1, 4
--   - B invoices.per_shop S,GAP 3, 1, 3
--   - B invoices.per_shop X,REC_NOT_GAP 2, 1, 4
--   + A invoices.per_shop S,GAP 1, 3, 5
--   + A invoices.per_shop X,GAP,INSERT_INTENTION 2, 1, 4
A: COMMIT;
--   - A counters IX
--   - A invoices IS
--   - A invoices IX
--   - A invoices.per_shop S 1, 2, 2
--   - A invoices.per_shop S,GAP 1, 3, 5
--   - A invoices.per_shop S,GAP 2, 1, 4
--   - A invoices.per_shop X,GAP,INSERT_INTENTION 2, 1, 4
--   - A tickets IX
--   - A tickets.PRIMARY X supremum pseudo-record
--   - A tickets.PRIMARY X,GAP 2
--   - A tickets.PRIMARY X,REC_NOT_GAP 1
--   - A tickets.stub X supremum pseudo-record
--   - A tickets.stub X,GAP 'a', 1
--   - A tickets.stub X,GAP 'a', 2
--   - A tickets.stub X,REC_NOT_GAP 'a', 1
