-- Two requests miss the row and both create it; the loser falls back to reading it.
CREATE TABLE `shop_tag` (`id` bigint AUTO_INCREMENT NOT NULL PRIMARY KEY, `name` varchar(50) NOT NULL UNIQUE, `hits` integer UNSIGNED NOT NULL CHECK (`hits` >= 0)) DEFAULT CHARSET=utf8mb4;
INSERT INTO `shop_tag` (`name`, `hits`) VALUES ('apple', 1), ('pear', 0);

A: SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED;
B: SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED;
A: SET autocommit=0;
B: SET autocommit=0;
A: SELECT `shop_tag`.`id`, `shop_tag`.`name` FROM `shop_tag` WHERE `shop_tag`.`name` = 'melon' LIMIT 21 FOR UPDATE;
--   + A shop_tag IX
B: SELECT `shop_tag`.`id`, `shop_tag`.`name` FROM `shop_tag` WHERE `shop_tag`.`name` = 'melon' LIMIT 21 FOR UPDATE;
--   + B shop_tag IX
A: SAVEPOINT `s1_x1`;
A: INSERT INTO `shop_tag` (`name`, `hits`) VALUES ('melon', 0);
--   = affected 1
B: SAVEPOINT `s2_x1`;
B: INSERT INTO `shop_tag` (`name`, `hits`) VALUES ('melon', 0);
--   = waiting
--   + A shop_tag.name X,REC_NOT_GAP 'melon', 3
--   + B shop_tag.name S 'melon', 3 WAITING
--   + B waits for A
A: RELEASE SAVEPOINT `s1_x1`;
A: COMMIT;
--   = B resumes: error 1062
--   - A shop_tag IX
--   - A shop_tag.name X,REC_NOT_GAP 'melon', 3
--   - B shop_tag.name S 'melon', 3 WAITING
--   - B waits for A
--   + B shop_tag.name S 'melon', 3
B: ROLLBACK TO SAVEPOINT `s2_x1`;
B: SELECT `shop_tag`.`id` FROM `shop_tag` WHERE `shop_tag`.`name` = 'melon' LIMIT 21 FOR UPDATE;
--   = rows ["3"]
--   + B shop_tag.PRIMARY X,REC_NOT_GAP 3
--   + B shop_tag.name X,REC_NOT_GAP 'melon', 3
B: UPDATE `shop_tag` SET `hits` = (`shop_tag`.`hits` - 1) WHERE `shop_tag`.`id` = 3;
--   = error 1690
B: SET autocommit=1;
--   - B shop_tag IX
--   - B shop_tag.PRIMARY X,REC_NOT_GAP 3
--   - B shop_tag.name S 'melon', 3
--   - B shop_tag.name X,REC_NOT_GAP 'melon', 3
