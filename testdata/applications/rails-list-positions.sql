CREATE TABLE `cards` (`id` bigint NOT NULL AUTO_INCREMENT PRIMARY KEY, `list_id` bigint NOT NULL, `position` int NOT NULL, `title` varchar(255), INDEX `by_list` (`list_id`, `position`));
INSERT INTO `cards` (`list_id`, `position`) VALUES (1, 1), (1, 2), (1, 3), (1, 4), (2, 1), (2, 2), (3, 1), (3, 2), (3, 3);

A: BEGIN;
B: BEGIN;
A: SELECT `cards`.* FROM `cards` WHERE `cards`.`id` = 4 LIMIT 1 FOR UPDATE;
B: SELECT `cards`.* FROM `cards` WHERE `cards`.`id` = 2 LIMIT 1 FOR UPDATE;
A: UPDATE `cards` SET `position` = (`cards`.`position` + 1) WHERE `cards`.`list_id` = 1 AND (`cards`.`id` != 4) AND (`cards`.`position` >= 1) AND (`cards`.`position` < 4) ORDER BY `cards`.`position` DESC;
B: SELECT MAX(`cards`.`position`) FROM `cards` WHERE `cards`.`list_id` = 1 FOR UPDATE;
A: COMMIT;
B: COMMIT;
