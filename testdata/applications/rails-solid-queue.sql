CREATE TABLE `jobs` (`id` bigint NOT NULL AUTO_INCREMENT PRIMARY KEY, `finished_at` datetime(6));
CREATE TABLE `ready` (`id` bigint NOT NULL AUTO_INCREMENT PRIMARY KEY, `job_id` bigint NOT NULL, `queue_name` varchar(255) NOT NULL, `priority` int DEFAULT 0 NOT NULL, UNIQUE INDEX `by_job` (`job_id`), INDEX `poll_all` (`priority`, `job_id`), INDEX `poll_by_queue` (`queue_name`, `priority`, `job_id`), CONSTRAINT `ready_job` FOREIGN KEY (`job_id`) REFERENCES `jobs` (`id`) ON DELETE CASCADE) DEFAULT CHARSET=utf8mb4;
CREATE TABLE `claimed` (`id` bigint NOT NULL AUTO_INCREMENT PRIMARY KEY, `job_id` bigint NOT NULL, `process_id` bigint, UNIQUE INDEX `by_job` (`job_id`), INDEX `by_process` (`process_id`, `job_id`), CONSTRAINT `claimed_job` FOREIGN KEY (`job_id`) REFERENCES `jobs` (`id`) ON DELETE CASCADE);
INSERT INTO `jobs` (`finished_at`) VALUES (NULL), (NULL), (NULL), (NULL), (NULL), (NULL);
INSERT INTO `ready` (`job_id`, `queue_name`, `priority`) VALUES (1, 'default', 0), (2, 'mail', 0), (3, 'default', 1), (4, 'default', 0), (5, 'mail', 2);

W1: BEGIN;
W1: SELECT `ready`.`id`, `ready`.`job_id` FROM `ready` WHERE `ready`.`queue_name` = 'default' ORDER BY `ready`.`priority` ASC, `ready`.`job_id` ASC LIMIT 2 FOR UPDATE SKIP LOCKED;
--   = rows ["1","1"] ["4","4"]
--   + W1 ready IX
--   + W1 ready.PRIMARY X,REC_NOT_GAP 1
--   + W1 ready.PRIMARY X,REC_NOT_GAP 4
--   + W1 ready.poll_by_queue X 'default', 0, 1, 1
--   + W1 ready.poll_by_queue X 'default', 0, 4, 4
W2: BEGIN;
W2: SELECT `ready`.`id`, `ready`.`job_id` FROM `ready` ORDER BY `ready`.`priority` ASC, `ready`.`job_id` ASC LIMIT 2 FOR UPDATE SKIP LOCKED;
--   = rows ["2","2"] ["3","3"]
--   + W2 ready IX
--   + W2 ready.PRIMARY X,REC_NOT_GAP 2
--   + W2 ready.PRIMARY X,REC_NOT_GAP 3
--   + W2 ready.poll_all X 0, 1, 1
--   + W2 ready.poll_all X 0, 2, 2
--   + W2 ready.poll_all X 0, 4, 4
--   + W2 ready.poll_all X 1, 3, 3
W1: INSERT INTO `claimed` (`job_id`, `process_id`) VALUES (1, 7), (4, 7) AS `claimed_values` ON DUPLICATE KEY UPDATE `job_id` = `claimed`.`job_id`;
--   = affected 2
--   + W1 claimed IX
--   + W1 jobs IS
--   + W1 jobs.PRIMARY S,REC_NOT_GAP 1
--   + W1 jobs.PRIMARY S,REC_NOT_GAP 4
W1: DELETE FROM `ready` WHERE `ready`.`id` IN (1, 4);
--   = waiting
--   + W1 ready.poll_all X,REC_NOT_GAP 0, 1, 1 WAITING
--   + W1 waits for W2
W2: COMMIT;
--   = W1 resumes: affected 2
--   - W1 ready.poll_all X,REC_NOT_GAP 0, 1, 1 WAITING
--   - W1 waits for W2
--   - W2 ready IX
--   - W2 ready.PRIMARY X,REC_NOT_GAP 2
--   - W2 ready.PRIMARY X,REC_NOT_GAP 3
--   - W2 ready.poll_all X 0, 1, 1
--   - W2 ready.poll_all X 0, 2, 2
--   - W2 ready.poll_all X 0, 4, 4
--   - W2 ready.poll_all X 1, 3, 3
--   + W1 ready.poll_all X,REC_NOT_GAP 0, 1, 1
W1: COMMIT;
--   - W1 claimed IX
--   - W1 jobs IS
--   - W1 jobs.PRIMARY S,REC_NOT_GAP 1
--   - W1 jobs.PRIMARY S,REC_NOT_GAP 4
--   - W1 ready IX
--   - W1 ready.PRIMARY X,REC_NOT_GAP 1
--   - W1 ready.PRIMARY X,REC_NOT_GAP 4
--   - W1 ready.poll_all X,REC_NOT_GAP 0, 1, 1
--   - W1 ready.poll_by_queue X 'default', 0, 1, 1
--   - W1 ready.poll_by_queue X 'default', 0, 4, 4
