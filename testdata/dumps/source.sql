-- What the dumps were made of. Each was then written by its server's mysqldump, with
-- --databases shop_dump --routines --events, and --hex-blob for 8.0 only.
CREATE DATABASE shop_dump CHARACTER SET utf8mb4;
USE shop_dump;
CREATE TABLE customers (
  id BIGINT UNSIGNED AUTO_INCREMENT PRIMARY KEY,
  email VARCHAR(190) NOT NULL COMMENT 'it''s; unique',
  name VARCHAR(50) CHARACTER SET latin1,
  token BINARY(4), flags BIT(10) DEFAULT b'101', born DATE, since YEAR, settings JSON,
  domain VARCHAR(190) AS (SUBSTRING_INDEX(email, '@', -1)) STORED,
  secret INT INVISIBLE DEFAULT (1 + 1),
  UNIQUE (email), KEY (domain(10), born DESC)
);
CREATE TABLE `order lines` (
  customer BIGINT UNSIGNED NOT NULL, position SMALLINT NOT NULL,
  state ENUM('new', 'it''s paid') NOT NULL DEFAULT 'new', tags SET('a', 'b'),
  price DECIMAL(30,10), weight DOUBLE, took TIME(3), note TEXT, picture BLOB,
  made DATETIME(6) DEFAULT CURRENT_TIMESTAMP(6), changed TIMESTAMP NULL ON UPDATE CURRENT_TIMESTAMP,
  PRIMARY KEY (customer, position), KEY hidden (state) INVISIBLE, CHECK (position > -5),
  FOREIGN KEY (customer) REFERENCES customers (id) ON DELETE CASCADE
) ROW_FORMAT=DYNAMIC STATS_PERSISTENT=1;
CREATE TABLE articles (id INT PRIMARY KEY, body TEXT, place POINT NOT NULL SRID 0, FULLTEXT (body), SPATIAL INDEX (place));
CREATE TABLE visits (id INT PRIMARY KEY) PARTITION BY RANGE (id) (PARTITION p0 VALUES LESS THAN (10), PARTITION p1 VALUES LESS THAN MAXVALUE);
CREATE TABLE old (id INT) ENGINE=MyISAM;
CREATE TABLE lowered (s VARCHAR(9), KEY ((LOWER(s))));
CREATE TABLE audited (id INT PRIMARY KEY);
INSERT INTO customers (email, name, token, flags, born, since, settings) VALUES
  ('ann@example.com', 'Zoë', 0x00FF275C, 1023, '1999-12-31', 2020, '{"a": [1, "x\\"y"]}'), ('😀@example.org', NULL, 'abcd', 0, NULL, NULL, NULL);
INSERT INTO `order lines` VALUES
  (1, -1, 'it''s paid', 'a,b', -12345678901234567890.5, 1e-300, '-838:59:58.5', 'a;\n"b"\\ -- /* %\0', 0x80000D0A1A, '2024-02-29 01:02:03.000004', '2024-01-01'),
  (2, 1, 'new', '', 0.25, 1.5, '00:00:00', '', '', '2024-02-29', NULL);
INSERT INTO articles VALUES (1, 'x', POINT(1, 2));
INSERT INTO visits VALUES (1), (20);
INSERT INTO old VALUES (1);
INSERT INTO lowered VALUES ('A');
INSERT INTO audited VALUES (1);
CREATE VIEW totals AS SELECT customer, SUM(price) AS total FROM `order lines` GROUP BY customer;
CREATE EVENT sweep ON SCHEDULE EVERY 1 DAY DISABLE DO DELETE FROM visits;
DELIMITER //
CREATE TRIGGER audit BEFORE INSERT ON audited FOR EACH ROW BEGIN SET @n = 1; SET @m = 2; END//
CREATE PROCEDURE tidy() BEGIN again: LOOP LEAVE again; END LOOP; DELETE FROM old; END//
CREATE FUNCTION twice(n INT) RETURNS INT DETERMINISTIC RETURN 2 * n//
