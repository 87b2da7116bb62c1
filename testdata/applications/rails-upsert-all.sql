CREATE TABLE `prices` (`id` bigint NOT NULL AUTO_INCREMENT PRIMARY KEY, `sku` varchar(32) NOT NULL, `currency` char(3) NOT NULL, `cents` int NOT NULL, `updated_at` datetime(6) NOT NULL, UNIQUE INDEX `sku_currency` (`sku`, `currency`)) DEFAULT CHARSET=utf8mb4;
INSERT INTO `prices` (`sku`, `currency`, `cents`, `updated_at`) VALUES ('A-1', 'EUR', 100, '2026-01-01'), ('B_2', 'EUR', 200, '2026-01-01');

A: BEGIN;
A: INSERT INTO `prices` (`sku`,`currency`,`cents`,`updated_at`) VALUES ('A-1', 'EUR', 100, CURRENT_TIMESTAMP(6)), ('A-1', 'USD', 110, CURRENT_TIMESTAMP(6)) AS `prices_values` ON DUPLICATE KEY UPDATE updated_at=(CASE WHEN (`prices`.`cents`<=>`prices_values`.`cents`) THEN `prices`.updated_at ELSE CURRENT_TIMESTAMP(6) END),`cents`=`prices_values`.`cents`;
--   = affected 1
--   + A prices IX
--   + A prices.PRIMARY X supremum pseudo-record
--   + A prices.PRIMARY X,GAP 3
--   + A prices.PRIMARY X,REC_NOT_GAP 1
--   + A prices.sku_currency X 'A-1', 'EUR', 1
B: INSERT INTO `prices` (`sku`,`currency`,`cents`,`updated_at`) VALUES ('C-3', 'EUR', 300, CURRENT_TIMESTAMP(6)) AS `prices_values` ON DUPLICATE KEY UPDATE `cents`=`prices_values`.`cents`;
--   = waiting
--   + B prices IX
--   + B prices.PRIMARY X,INSERT_INTENTION supremum pseudo-record WAITING
--   + B waits for A
A: COMMIT;
--   = B resumes: affected 1
--   - A prices IX
--   - A prices.PRIMARY X supremum pseudo-record
--   - A prices.PRIMARY X,GAP 3
--   - A prices.PRIMARY X,REC_NOT_GAP 1
--   - A prices.sku_currency X 'A-1', 'EUR', 1
--   - B prices IX
--   - B prices.PRIMARY X,INSERT_INTENTION supremum pseudo-record WAITING
--   - B waits for A
A: SELECT id, sku, currency, cents FROM prices ORDER BY id;
--   = rows ["1","A-1","EUR","100"] ["2","B_2","EUR","200"] ["3","A-1","USD","110"] ["5","C-3","EUR","300"]
