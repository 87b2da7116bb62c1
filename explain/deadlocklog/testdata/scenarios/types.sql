CREATE TABLE kinds (
  tiny TINYINT, medium MEDIUMINT, big BIGINT UNSIGNED, price DECIMAL(14,4), name VARCHAR(60), code CHAR(4), latin VARCHAR(8) CHARSET latin1,
  raw VARBINARY(4), day DATE, at DATETIME(3), stamp TIMESTAMP(6) NULL, span TIME(1), yr YEAR, state ENUM('new', 'paid'), flags BIT(10),
  ratio DOUBLE, small FLOAT, body TEXT, id INT, PRIMARY KEY (id, code), KEY by_name (name(3), price)
) CHARSET utf8mb4 COLLATE utf8mb4_general_ci;
INSERT INTO kinds VALUES
  (-128, -70000, 18446744073709551615, -1234567890.0123, '张三 it''s \\', 'ab', 'café', 0x00FF, '2024-02-29', '1999-12-31 23:59:59.120', '2026-03-01 09:00:00.000001', '-100:02:03.5', 2026, 'paid', 513, -0.1, 1.5, '', -1),
  (NULL, 1, 0, 0.5, 'a name that is longer than thirty bytes', 'wxyz', '', '', '1000-01-01', '2027-01-01 00:00:00', NULL, '00:00:01', 1901, 'new', 0, 1e300, 0, NULL, 2);

A: BEGIN;
B: BEGIN;
A: SELECT id FROM kinds WHERE id = -1 AND code = 'ab' FOR UPDATE;
B: SELECT id FROM kinds WHERE id = 2 AND code = 'wxyz' FOR UPDATE;
A: DELETE FROM kinds WHERE id = 2 AND code = 'wxyz';
B: DELETE FROM kinds WHERE id = -1 AND code = 'ab';
