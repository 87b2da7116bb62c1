CREATE TABLE `delayed_jobs` (`id` bigint NOT NULL AUTO_INCREMENT PRIMARY KEY, `priority` int DEFAULT 0 NOT NULL, `handler` text NOT NULL, `run_at` datetime, `locked_at` datetime, `failed_at` datetime, `locked_by` varchar(255), `queue` varchar(255), INDEX `delayed_jobs_priority` (`priority`, `run_at`));
INSERT INTO `delayed_jobs` (`priority`, `handler`, `run_at`) VALUES (0, 'a', '2026-01-01 10:00:00'), (5, 'b', '2026-01-01 09:00:00'), (0, 'c', '2026-01-01 11:00:00'), (0, 'd', '2036-01-01 00:00:00');

W1: BEGIN;
W1: UPDATE `delayed_jobs` SET `locked_at` = '2026-02-01 00:00:00', `locked_by` = 'w1' WHERE (((run_at <= '2026-02-01 00:00:00' AND (locked_at IS NULL OR locked_at < '2026-01-31 20:00:00')) OR locked_by = 'w1') AND failed_at IS NULL) ORDER BY priority ASC, run_at ASC LIMIT 1;
--   = affected 1
--   + W1 delayed_jobs IX
--   + W1 delayed_jobs.PRIMARY X 1
--   + W1 delayed_jobs.PRIMARY X 2
--   + W1 delayed_jobs.PRIMARY X 3
--   + W1 delayed_jobs.PRIMARY X 4
--   + W1 delayed_jobs.PRIMARY X supremum pseudo-record
App: INSERT INTO `delayed_jobs` (`handler`, `run_at`) VALUES ('e', '2026-01-01 08:00:00');
--   = waiting
--   + App delayed_jobs IX
--   + App delayed_jobs.PRIMARY X,INSERT_INTENTION supremum pseudo-record WAITING
--   + App waits for W1
W1: COMMIT;
--   = App resumes: affected 1
--   - App delayed_jobs IX
--   - App delayed_jobs.PRIMARY X,INSERT_INTENTION supremum pseudo-record WAITING
--   - App waits for W1
--   - W1 delayed_jobs IX
--   - W1 delayed_jobs.PRIMARY X 1
--   - W1 delayed_jobs.PRIMARY X 2
--   - W1 delayed_jobs.PRIMARY X 3
--   - W1 delayed_jobs.PRIMARY X 4
--   - W1 delayed_jobs.PRIMARY X supremum pseudo-record
W1: SELECT `id` FROM `delayed_jobs` WHERE `locked_by` = 'w1';
--   = rows ["1"]
