CREATE TABLE `posts` (`id` bigint NOT NULL AUTO_INCREMENT PRIMARY KEY, `title` varchar(255), `comments_count` int DEFAULT 0, `lock_version` int NOT NULL DEFAULT 0, `updated_at` datetime(6) NOT NULL) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4;
CREATE TABLE `comments` (`id` bigint NOT NULL AUTO_INCREMENT PRIMARY KEY, `post_id` bigint NOT NULL, `body` text, INDEX `index_comments_on_post_id` (`post_id`), CONSTRAINT `fk_rails_2fd19c0db7` FOREIGN KEY (`post_id`) REFERENCES `posts` (`id`)) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4;
INSERT INTO `posts` (`title`, `updated_at`) VALUES ('one', '2026-01-01'), ('two', '2026-01-01');

A: SET NAMES utf8mb4, @@SESSION.sql_mode = CONCAT(CONCAT(@@sql_mode, ',STRICT_ALL_TABLES'), ',NO_AUTO_VALUE_ON_ZERO'), @@SESSION.wait_timeout = 2147483;
A: BEGIN;
B: BEGIN;
A: INSERT INTO `comments` (`post_id`, `body`) VALUES (1, 'first');
--   = affected 1
--   + A comments IX
--   + A posts IS
--   + A posts.PRIMARY S,REC_NOT_GAP 1
B: INSERT INTO `comments` (`post_id`, `body`) VALUES (1, 'second');
--   = affected 1
--   + B comments IX
--   + B posts IS
--   + B posts.PRIMARY S,REC_NOT_GAP 1
A: UPDATE `posts` SET `posts`.`comments_count` = COALESCE(`posts`.`comments_count`, 0) + 1, `posts`.`lock_version` = COALESCE(`posts`.`lock_version`, 0) + 1 WHERE `posts`.`id` = 1;
--   = waiting
--   + A posts IX
--   + A posts.PRIMARY X,REC_NOT_GAP 1 WAITING
--   + A waits for B
B: UPDATE `posts` SET `posts`.`comments_count` = COALESCE(`posts`.`comments_count`, 0) + 1 WHERE `posts`.`id` = 1;
--   = error 1213
--   = A resumes: affected 1
--   - A posts.PRIMARY X,REC_NOT_GAP 1 WAITING
--   - A waits for B
--   - B comments IX
--   - B posts IS
--   - B posts.PRIMARY S,REC_NOT_GAP 1
--   + A posts.PRIMARY X,REC_NOT_GAP 1
A: COMMIT;
--   - A comments IX
--   - A posts IS
--   - A posts IX
--   - A posts.PRIMARY S,REC_NOT_GAP 1
--   - A posts.PRIMARY X,REC_NOT_GAP 1
