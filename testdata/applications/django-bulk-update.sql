CREATE TABLE `lib_author` (`id` integer AUTO_INCREMENT NOT NULL PRIMARY KEY, `name` varchar(100) NOT NULL);
CREATE TABLE `lib_book` (`id` integer AUTO_INCREMENT NOT NULL PRIMARY KEY, `title` varchar(200) NOT NULL, `price` numeric(8, 2) NOT NULL, `author_id` integer NOT NULL);
ALTER TABLE `lib_book` ADD CONSTRAINT `lib_book_author_id_fk` FOREIGN KEY (`author_id`) REFERENCES `lib_author` (`id`);
INSERT INTO `lib_author` (`name`) VALUES ('north'), ('south'), ('west');
INSERT INTO `lib_book` (`title`, `price`, `author_id`) VALUES ('a', 1, 1), ('b', 2, 1), ('c', 3, 2), ('d', 4, 3), ('e', 5, 3), ('f', 6, 3), ('g', 7, 2);

A: BEGIN;
A: UPDATE `lib_book` SET `price` = CASE WHEN (`lib_book`.`id` = 2) THEN '9.50' WHEN (`lib_book`.`id` = 5) THEN '7.25' ELSE NULL END WHERE `lib_book`.`id` IN (2, 5);
B: BEGIN;
B: SELECT `lib_book`.`id`, `lib_author`.`name` FROM `lib_book` INNER JOIN `lib_author` ON (`lib_book`.`author_id` = `lib_author`.`id`) WHERE `lib_book`.`author_id` = 3 ORDER BY `lib_book`.`id` ASC FOR UPDATE;
A: INSERT INTO `lib_book` (`title`, `price`, `author_id`) VALUES ('h', '8.00', 3);
A: COMMIT;
B: SELECT (1) AS `a` FROM `lib_book` WHERE `lib_book`.`price` > 9 LIMIT 1;
