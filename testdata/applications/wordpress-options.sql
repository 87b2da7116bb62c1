CREATE TABLE wp_options (option_id bigint(20) unsigned NOT NULL auto_increment, option_name varchar(191) NOT NULL default '', option_value longtext NOT NULL, autoload varchar(20) NOT NULL default 'yes', PRIMARY KEY  (option_id), UNIQUE KEY option_name (option_name), KEY autoload (autoload)) DEFAULT CHARACTER SET utf8mb4 COLLATE utf8mb4_unicode_520_ci;
INSERT INTO wp_options (option_name, option_value, autoload) VALUES ('siteurl', 'x', 'yes'), ('_transient_feed', 'x', 'no'), ('_transient_timeout_feed', '100', 'no'), ('cron', 'x', 'yes'), ('blogname', 'x', 'yes'), ('_site_transient_x', 'x', 'no'), ('home', 'x', 'yes'), ('users_can_register', '0', 'yes');

A: BEGIN;
A: DELETE a, b FROM wp_options a, wp_options b WHERE a.option_name LIKE '\\_transient\\_%' AND a.option_name NOT LIKE '\\_transient\\_timeout\\_%' AND b.option_name = CONCAT('_transient_timeout_', SUBSTRING(a.option_name, 12)) AND b.option_value < 500;
--   = affected 2
--   + A wp_options IX
--   + A wp_options.PRIMARY X,REC_NOT_GAP 2
--   + A wp_options.PRIMARY X,REC_NOT_GAP 3
--   + A wp_options.PRIMARY X,REC_NOT_GAP 5
--   + A wp_options.option_name X '_transient_feed', 2
--   + A wp_options.option_name X 'blogname', 5
--   + A wp_options.option_name X,GAP '_transient_timeout_feed', 3
--   + A wp_options.option_name X,REC_NOT_GAP '_transient_timeout_feed', 3
B: INSERT INTO `wp_options` (`option_name`, `option_value`, `autoload`) VALUES ('_transient_doing_cron', '1', 'yes') ON DUPLICATE KEY UPDATE `option_name` = VALUES(`option_name`), `option_value` = VALUES(`option_value`), `autoload` = VALUES(`autoload`);
--   = waiting
--   + B waits for A
--   + B wp_options IX
--   + B wp_options.option_name X,GAP,INSERT_INTENTION '_transient_feed', 2 WAITING
A: COMMIT;
--   = B resumes: affected 1
--   - A wp_options IX
--   - A wp_options.PRIMARY X,REC_NOT_GAP 2
--   - A wp_options.PRIMARY X,REC_NOT_GAP 3
--   - A wp_options.PRIMARY X,REC_NOT_GAP 5
--   - A wp_options.option_name X '_transient_feed', 2
--   - A wp_options.option_name X 'blogname', 5
--   - A wp_options.option_name X,GAP '_transient_timeout_feed', 3
--   - A wp_options.option_name X,REC_NOT_GAP '_transient_timeout_feed', 3
--   - B waits for A
--   - B wp_options IX
--   - B wp_options.option_name X,GAP,INSERT_INTENTION '_transient_feed', 2 WAITING
