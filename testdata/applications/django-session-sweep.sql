CREATE TABLE `django_session` (`session_key` varchar(40) NOT NULL PRIMARY KEY, `session_data` longtext NOT NULL, `expire_date` datetime(6) NOT NULL) DEFAULT CHARSET=utf8mb4;
CREATE INDEX `django_session_expire_date` ON `django_session` (`expire_date`);
INSERT INTO `django_session` VALUES ('k_9z', 'x', '2020-01-01'), ('ka-1', 'x', '2040-01-01'), ('Kb22', 'x', '2040-02-01'), ('m000', 'x', '2040-03-01'), ('z999', 'x', '2040-04-01'), ('0abc', 'x', '2040-05-01');

Web: BEGIN;
Web: SELECT `session_key` FROM `django_session` WHERE `session_key` = 'k_9z' FOR UPDATE;
--   = rows ["k_9z"]
--   + Web django_session IX
--   + Web django_session.PRIMARY X,REC_NOT_GAP 'k_9z'
Cron: DELETE FROM `django_session` WHERE `django_session`.`expire_date` < NOW() - INTERVAL 1 DAY;
--   = waiting
--   + Cron django_session IX
--   + Cron django_session.PRIMARY X,REC_NOT_GAP 'k_9z' WAITING
--   + Cron django_session.django_session_expire_date X 0x99A5420000000000, 'k_9z'
--   + Cron waits for Web
Web: UPDATE `django_session` SET `session_data` = 'longer', `expire_date` = '2041-01-01 00:00:00' WHERE `session_key` = 'k_9z';
--   = error 1213
--   = Cron resumes: affected 1
--   - Cron django_session IX
--   - Cron django_session.PRIMARY X,REC_NOT_GAP 'k_9z' WAITING
--   - Cron django_session.django_session_expire_date X 0x99A5420000000000, 'k_9z'
--   - Cron waits for Web
--   - Web django_session IX
--   - Web django_session.PRIMARY X,REC_NOT_GAP 'k_9z'
Web: COMMIT;
