CREATE TABLE `accounts` (`id` bigint NOT NULL AUTO_INCREMENT PRIMARY KEY, `name` varchar(255));
CREATE TABLE `invoices` (`id` bigint NOT NULL AUTO_INCREMENT PRIMARY KEY, `account_id` bigint, `total` int);
INSERT INTO `accounts` (`name`) VALUES ('one');
INSERT INTO `invoices` (`account_id`, `total`) VALUES (1, 5);

Web: BEGIN;
Web: SELECT * FROM `accounts` WHERE `id` = 1;
M1: SELECT GET_LOCK('4183726591', 0);
M2: SELECT GET_LOCK('4183726591', 0);
M1: CREATE INDEX `index_invoices_on_account_id` ON `invoices` (`account_id`);
M1: ALTER TABLE `invoices` ADD CONSTRAINT `fk_rails_1` FOREIGN KEY (`account_id`) REFERENCES `accounts` (`id`);
Web: COMMIT;
M1: SELECT RELEASE_LOCK('4183726591');
Web: BEGIN;
Web: DELETE FROM `accounts` WHERE `id` = 1;
