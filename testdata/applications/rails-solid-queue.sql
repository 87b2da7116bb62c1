CREATE TABLE `jobs` (`id` bigint NOT NULL AUTO_INCREMENT PRIMARY KEY, `finished_at` datetime(6));
CREATE TABLE `ready` (`id` bigint NOT NULL AUTO_INCREMENT PRIMARY KEY, `job_id` bigint NOT NULL, `queue_name` varchar(255) NOT NULL, `priority` int DEFAULT 0 NOT NULL, UNIQUE INDEX `by_job` (`job_id`), INDEX `poll_all` (`priority`, `job_id`), INDEX `poll_by_queue` (`queue_name`, `priority`, `job_id`), CONSTRAINT `ready_job` FOREIGN KEY (`job_id`) REFERENCES `jobs` (`id`) ON DELETE CASCADE) DEFAULT CHARSET=utf8mb4;
CREATE TABLE `claimed` (`id` bigint NOT NULL AUTO_INCREMENT PRIMARY KEY, `job_id` bigint NOT NULL, `process_id` bigint, UNIQUE INDEX `by_job` (`job_id`), INDEX `by_process` (`process_id`, `job_id`), CONSTRAINT `claimed_job` FOREIGN KEY (`job_id`) REFERENCES `jobs` (`id`) ON DELETE CASCADE);
INSERT INTO `jobs` (`finished_at`) VALUES (NULL), (NULL), (NULL), (NULL), (NULL), (NULL);
INSERT INTO `ready` (`job_id`, `queue_name`, `priority`) VALUES (1, 'default', 0), (2, 'mail', 0), (3, 'default', 1), (4, 'default', 0), (5, 'mail', 2);

W1: BEGIN;
W1: SELECT `ready`.`id`, `ready`.`job_id` FROM `ready` WHERE `ready`.`queue_name` = 'default' ORDER BY `ready`.`priority` ASC, `ready`.`job_id` ASC LIMIT 2 FOR UPDATE SKIP LOCKED;
W2: BEGIN;
W2: SELECT `ready`.`id`, `ready`.`job_id` FROM `ready` ORDER BY `ready`.`priority` ASC, `ready`.`job_id` ASC LIMIT 2 FOR UPDATE SKIP LOCKED;
W1: INSERT INTO `claimed` (`job_id`, `process_id`) VALUES (1, 7), (4, 7) AS `claimed_values` ON DUPLICATE KEY UPDATE `job_id` = `claimed`.`job_id`;
W1: DELETE FROM `ready` WHERE `ready`.`id` IN (1, 4);
W2: COMMIT;
W1: COMMIT;
