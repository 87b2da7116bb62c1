CREATE TABLE `lib_author` (`id` integer AUTO_INCREMENT NOT NULL PRIMARY KEY, `name` varchar(100) NOT NULL);
CREATE TABLE `lib_book` (`id` integer AUTO_INCREMENT NOT NULL PRIMARY KEY, `title` varchar(200) NOT NULL, `price` numeric(8, 2) NOT NULL, `author_id` integer NOT NULL);
ALTER TABLE `lib_book` ADD CONSTRAINT `lib_book_author_id_fk` FOREIGN KEY (`author_id`) REFERENCES `lib_author` (`id`);
INSERT INTO `lib_author` (`name`) VALUES ('north'), ('south'), ('west');
INSERT INTO `lib_book` (`title`, `price`, `author_id`) VALUES ('a', 1, 1), ('b', 2, 1), ('c', 3, 2), ('d', 4, 3), ('e', 5, 3), ('f', 6, 3), ('g', 7, 2);

A: BEGIN;
A: UPDATE `lib_book` SET `price` = CASE WHEN (`lib_book`.`id` = 2) THEN '9.50' WHEN (`lib_book`.`id` = 5) THEN '7.25' ELSE NULL END WHERE `lib_book`.`id` IN (2, 5);
--   = affected 2
--   + A lib_book IX
--   + A lib_book.PRIMARY X,REC_NOT_GAP 2
--   + A lib_book.PRIMARY X,REC_NOT_GAP 5
B: BEGIN;
B: SELECT `lib_book`.`id`, `lib_author`.`name` FROM `lib_book` INNER JOIN `lib_author` ON (`lib_book`.`author_id` = `lib_author`.`id`) WHERE `lib_book`.`author_id` = 3 ORDER BY `lib_book`.`id` ASC FOR UPDATE;
--   = waiting
--   + B lib_author IX
--   + B lib_author.PRIMARY X,REC_NOT_GAP 3
--   + B lib_book IX
--   + B lib_book.PRIMARY X,REC_NOT_GAP 4
--   + B lib_book.PRIMARY X,REC_NOT_GAP 5 WAITING
--   + B lib_book.lib_book_author_id_fk X 3, 4
--   + B lib_book.lib_book_author_id_fk X 3, 5
--   + B waits for A
A: INSERT INTO `lib_book` (`title`, `price`, `author_id`) VALUES ('h', '8.00', 3);
--   = affected 1
--   = B resumes: error 1213
--   - B lib_author IX
--   - B lib_author.PRIMARY X,REC_NOT_GAP 3
--   - B lib_book IX
--   - B lib_book.PRIMARY X,REC_NOT_GAP 4
--   - B lib_book.PRIMARY X,REC_NOT_GAP 5 WAITING
--   - B lib_book.lib_book_author_id_fk X 3, 4
--   - B lib_book.lib_book_author_id_fk X 3, 5
--   - B waits for A
--   + A lib_author IS
--   + A lib_author.PRIMARY S,REC_NOT_GAP 3
A: COMMIT;
--   - A lib_author IS
--   - A lib_author.PRIMARY S,REC_NOT_GAP 3
--   - A lib_book IX
--   - A lib_book.PRIMARY X,REC_NOT_GAP 2
--   - A lib_book.PRIMARY X,REC_NOT_GAP 5
B: SELECT (1) AS `a` FROM `lib_book` WHERE `lib_book`.`price` > 9 LIMIT 1;
--   = rows ["1"]
