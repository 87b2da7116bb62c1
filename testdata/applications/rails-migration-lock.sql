CREATE TABLE `accounts` (`id` bigint NOT NULL AUTO_INCREMENT PRIMARY KEY, `name` varchar(255));
CREATE TABLE `invoices` (`id` bigint NOT NULL AUTO_INCREMENT PRIMARY KEY, `account_id` bigint, `total` int);
INSERT INTO `accounts` (`name`) VALUES ('one');
INSERT INTO `invoices` (`account_id`, `total`) VALUES (1, 5);

Web: BEGIN;
Web: SELECT * FROM `accounts` WHERE `id` = 1;
--   = rows ["1","one"]
--   + Web accounts metadata SHARED_READ
M1: SELECT GET_LOCK('4183726591', 0);
--   = rows ["1"]
--   + M1 4183726591 metadata EXCLUSIVE
M2: SELECT GET_LOCK('4183726591', 0);
--   = rows ["0"]
M1: CREATE INDEX `index_invoices_on_account_id` ON `invoices` (`account_id`);
M1: ALTER TABLE `invoices` ADD CONSTRAINT `fk_rails_1` FOREIGN KEY (`account_id`) REFERENCES `accounts` (`id`);
--   = waiting
--   + M1 accounts IS
--   + M1 accounts metadata EXCLUSIVE PENDING
--   + M1 accounts metadata SHARED_READ_ONLY
--   + M1 accounts metadata SHARED_UPGRADABLE
--   + M1 accounts.PRIMARY S,REC_NOT_GAP 1
--   + M1 invoices IS
--   + M1 invoices metadata SHARED_UPGRADABLE
--   + M1 invoices.PRIMARY S 1
--   + M1 invoices.PRIMARY S supremum pseudo-record
Web: COMMIT;
--   = M1 resumes: ok
--   - M1 accounts IS
--   - M1 accounts metadata EXCLUSIVE PENDING
--   - M1 accounts metadata SHARED_READ_ONLY
--   - M1 accounts metadata SHARED_UPGRADABLE
--   - M1 accounts.PRIMARY S,REC_NOT_GAP 1
--   - M1 invoices IS
--   - M1 invoices metadata SHARED_UPGRADABLE
--   - M1 invoices.PRIMARY S 1
--   - M1 invoices.PRIMARY S supremum pseudo-record
--   - Web accounts metadata SHARED_READ
M1: SELECT RELEASE_LOCK('4183726591');
--   = rows ["1"]
--   - M1 4183726591 metadata EXCLUSIVE
Web: BEGIN;
Web: DELETE FROM `accounts` WHERE `id` = 1;
--   = error 1451
--   + Web accounts IX
--   + Web accounts metadata SHARED_WRITE
--   + Web accounts.PRIMARY X,REC_NOT_GAP 1
--   + Web invoices IS
--   + Web invoices metadata SHARED_READ
--   + Web invoices.index_invoices_on_account_id S,REC_NOT_GAP 1, 1
