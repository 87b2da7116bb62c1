CREATE TABLE `auth_user` (`id` integer AUTO_INCREMENT NOT NULL PRIMARY KEY, `last_login` datetime(6) NULL);
CREATE TABLE `auth_group` (`id` integer AUTO_INCREMENT NOT NULL PRIMARY KEY, `name` varchar(150) NOT NULL UNIQUE);
CREATE TABLE `auth_user_groups` (`id` bigint AUTO_INCREMENT NOT NULL PRIMARY KEY, `user_id` integer NOT NULL, `group_id` integer NOT NULL);
ALTER TABLE `auth_user_groups` ADD CONSTRAINT `ug_uniq` UNIQUE (`user_id`, `group_id`);
ALTER TABLE `auth_user_groups` ADD CONSTRAINT `ug_user_fk` FOREIGN KEY (`user_id`) REFERENCES `auth_user` (`id`);
ALTER TABLE `auth_user_groups` ADD CONSTRAINT `ug_group_fk` FOREIGN KEY (`group_id`) REFERENCES `auth_group` (`id`);
INSERT INTO `auth_user` (`last_login`) VALUES (NULL), (NULL), (NULL);
INSERT INTO `auth_group` (`name`) VALUES ('staff'), ('editors'), ('guests');
INSERT INTO `auth_user_groups` (`user_id`, `group_id`) VALUES (1, 1), (1, 2), (3, 3);

A: BEGIN;
B: BEGIN;
A: DELETE FROM `auth_user_groups` WHERE (`auth_user_groups`.`user_id` = 1 AND `auth_user_groups`.`group_id` IN (2, 3));
--   = affected 1
--   + A auth_user_groups IX
--   + A auth_user_groups.PRIMARY X,REC_NOT_GAP 2
--   + A auth_user_groups.ug_uniq X,GAP 3, 3, 3
--   + A auth_user_groups.ug_uniq X,REC_NOT_GAP 1, 2, 2
B: DELETE FROM `auth_user_groups` WHERE `auth_user_groups`.`user_id` = 2;
--   + B auth_user_groups IX
--   + B auth_user_groups.ug_uniq X,GAP 3, 3, 3
A: INSERT IGNORE INTO `auth_user_groups` (`user_id`, `group_id`) VALUES (1, 1), (1, 3);
--   = waiting
--   + A auth_user IS
--   + A auth_user.PRIMARY S,REC_NOT_GAP 1
--   + A auth_user_groups.PRIMARY X supremum pseudo-record
--   + A auth_user_groups.PRIMARY X,GAP 4
--   + A auth_user_groups.ug_uniq S 1, 1, 1
--   + A auth_user_groups.ug_uniq X,GAP,INSERT_INTENTION 3, 3, 3 WAITING
--   + A waits for B
B: INSERT IGNORE INTO `auth_user_groups` (`user_id`, `group_id`) VALUES (2, 3);
--   = error 1213
--   = A resumes: affected 1
--   - A auth_user_groups.ug_uniq X,GAP,INSERT_INTENTION 3, 3, 3 WAITING
--   - A waits for B
--   - B auth_user_groups IX
--   - B auth_user_groups.ug_uniq X,GAP 3, 3, 3
--   + A auth_group IS
--   + A auth_group.PRIMARY S,REC_NOT_GAP 3
--   + A auth_user_groups.ug_uniq X,GAP 1, 3, 4
--   + A auth_user_groups.ug_uniq X,GAP,INSERT_INTENTION 3, 3, 3
A: UPDATE `auth_user` SET `last_login` = '2026-05-01 10:00:00.123456' WHERE `auth_user`.`id` = 1;
--   = affected 1
--   + A auth_user IX
--   + A auth_user.PRIMARY X,REC_NOT_GAP 1
A: COMMIT;
--   - A auth_group IS
--   - A auth_group.PRIMARY S,REC_NOT_GAP 3
--   - A auth_user IS
--   - A auth_user IX
--   - A auth_user.PRIMARY S,REC_NOT_GAP 1
--   - A auth_user.PRIMARY X,REC_NOT_GAP 1
--   - A auth_user_groups IX
--   - A auth_user_groups.PRIMARY X supremum pseudo-record
--   - A auth_user_groups.PRIMARY X,GAP 4
--   - A auth_user_groups.PRIMARY X,REC_NOT_GAP 2
--   - A auth_user_groups.ug_uniq S 1, 1, 1
--   - A auth_user_groups.ug_uniq X,GAP 1, 3, 4
--   - A auth_user_groups.ug_uniq X,GAP 3, 3, 3
--   - A auth_user_groups.ug_uniq X,GAP,INSERT_INTENTION 3, 3, 3
--   - A auth_user_groups.ug_uniq X,REC_NOT_GAP 1, 2, 2
