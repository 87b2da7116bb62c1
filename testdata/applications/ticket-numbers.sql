CREATE TABLE counters (name VARCHAR(30) PRIMARY KEY, n BIGINT UNSIGNED NOT NULL);
CREATE TABLE tickets (id BIGINT UNSIGNED NOT NULL AUTO_INCREMENT PRIMARY KEY, stub CHAR(1) NOT NULL DEFAULT '', UNIQUE KEY stub (stub));
CREATE TABLE invoices (id INT AUTO_INCREMENT PRIMARY KEY, shop INT NOT NULL, number INT NOT NULL, UNIQUE KEY per_shop (shop, number));
INSERT INTO invoices (shop, number) VALUES (1, 1), (1, 2), (3, 1);

A: BEGIN;
A: INSERT INTO counters VALUES ('order', LAST_INSERT_ID(1)) ON DUPLICATE KEY UPDATE n = LAST_INSERT_ID(n + 1);
A: REPLACE INTO tickets (stub) VALUES ('a');
A: REPLACE INTO tickets (stub) VALUES ('a');
A: SELECT LAST_INSERT_ID();
B: BEGIN;
B: INSERT INTO invoices (shop, number) SELECT 2, COALESCE(MAX(number), 0) + 1 FROM invoices WHERE shop = 2;
A: INSERT INTO invoices (shop, number) SELECT 1, COALESCE(MAX(number), 0) + 1 FROM invoices WHERE shop = 1;
B: COMMIT;
A: COMMIT;
