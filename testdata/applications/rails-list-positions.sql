CREATE TABLE `cards` (`id` bigint NOT NULL AUTO_INCREMENT PRIMARY KEY, `list_id` bigint NOT NULL, `position` int NOT NULL, `title` varchar(255), INDEX `by_list` (`list_id`, `position`));
INSERT INTO `cards` (`list_id`, `position`) VALUES (1, 1), (1, 2), (1, 3), (1, 4), (2, 1), (2, 2), (3, 1), (3, 2), (3, 3);

A: BEGIN;
B: BEGIN;
A: SELECT `cards`.* FROM `cards` WHERE `cards`.`id` = 4 LIMIT 1 FOR UPDATE;
--   = rows ["4","1","4",null]
--   + A cards IX
--   + A cards.PRIMARY X,REC_NOT_GAP 4
B: SELECT `cards`.* FROM `cards` WHERE `cards`.`id` = 2 LIMIT 1 FOR UPDATE;
--   = rows ["2","1","2",null]
--   + B cards IX
--   + B cards.PRIMARY X,REC_NOT_GAP 2
A: UPDATE `cards` SET `position` = (`cards`.`position` + 1) WHERE `cards`.`list_id` = 1 AND (`cards`.`id` != 4) AND (`cards`.`position` >= 1) AND (`cards`.`position` < 4) ORDER BY `cards`.`position` DESC;
--   = waiting
--   + A cards.PRIMARY X,REC_NOT_GAP 2 WAITING
--   + A cards.PRIMARY X,REC_NOT_GAP 3
--   + A cards.by_list X 1, 2, 2
--   + A cards.by_list X 1, 3, 3
--   + A cards.by_list X,GAP 1, 4, 4
--   + A waits for B
B: SELECT MAX(`cards`.`position`) FROM `cards` WHERE `cards`.`list_id` = 1 FOR UPDATE;
--   = error 1213
--   = A resumes: affected 3
--   - A cards.PRIMARY X,REC_NOT_GAP 2 WAITING
--   - A waits for B
--   - B cards IX
--   - B cards.PRIMARY X,REC_NOT_GAP 2
--   + A cards.PRIMARY X,REC_NOT_GAP 1
--   + A cards.PRIMARY X,REC_NOT_GAP 2
--   + A cards.by_list X 1, 1, 1
--   + A cards.by_list X,GAP 1, 2, 1
--   + A cards.by_list X,GAP 1, 3, 2
--   + A cards.by_list X,GAP 1, 4, 3
A: COMMIT;
--   - A cards IX
--   - A cards.PRIMARY X,REC_NOT_GAP 1
--   - A cards.PRIMARY X,REC_NOT_GAP 2
--   - A cards.PRIMARY X,REC_NOT_GAP 3
--   - A cards.PRIMARY X,REC_NOT_GAP 4
--   - A cards.by_list X 1, 1, 1
--   - A cards.by_list X 1, 2, 2
--   - A cards.by_list X 1, 3, 3
--   - A cards.by_list X,GAP 1, 2, 1
--   - A cards.by_list X,GAP 1, 3, 2
--   - A cards.by_list X,GAP 1, 4, 3
--   - A cards.by_list X,GAP 1, 4, 4
B: COMMIT;
