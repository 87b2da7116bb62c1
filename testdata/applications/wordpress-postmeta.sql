CREATE TABLE wp_posts (ID bigint(20) unsigned NOT NULL auto_increment, post_type varchar(20) NOT NULL default 'post', PRIMARY KEY (ID));
CREATE TABLE wp_postmeta (meta_id bigint(20) unsigned NOT NULL auto_increment, post_id bigint(20) unsigned NOT NULL default '0', meta_key varchar(255) default NULL, meta_value longtext, PRIMARY KEY (meta_id), KEY post_id (post_id), KEY meta_key (meta_key(191))) DEFAULT CHARACTER SET utf8mb4 COLLATE utf8mb4_unicode_520_ci;
INSERT INTO wp_posts (post_type) VALUES ('product'), ('product'), ('post');
INSERT INTO wp_postmeta (post_id, meta_key, meta_value) VALUES (1, '_stock', '5'), (1, '_price', '10'), (1, '_sku', 'a'), (2, '_stock', '1'), (2, '_price', '20'), (2, '_sku', 'b'), (9, '_edit_lock', 'x');

A: BEGIN;
A: UPDATE wp_postmeta SET meta_value = meta_value - 1.000000 WHERE post_id = 1 AND meta_key = '_stock';
--   = affected 1
--   + A wp_postmeta IX
--   + A wp_postmeta.PRIMARY X,REC_NOT_GAP 1
--   + A wp_postmeta.PRIMARY X,REC_NOT_GAP 4
--   + A wp_postmeta.meta_key X '_stock', 1
--   + A wp_postmeta.meta_key X '_stock', 4
--   + A wp_postmeta.meta_key X supremum pseudo-record
B: BEGIN;
B: DELETE pm FROM wp_postmeta pm LEFT JOIN wp_posts p ON p.ID = pm.post_id WHERE p.ID IS NULL;
--   = waiting
--   + B waits for A
--   + B wp_postmeta IX
--   + B wp_postmeta.PRIMARY X 1 WAITING
A: SELECT meta_value FROM wp_postmeta WHERE post_id = '1' AND meta_key = '_stock';
--   = rows ["4"]
A: COMMIT;
--   = B resumes: affected 1
--   - A wp_postmeta IX
--   - A wp_postmeta.PRIMARY X,REC_NOT_GAP 1
--   - A wp_postmeta.PRIMARY X,REC_NOT_GAP 4
--   - A wp_postmeta.meta_key X '_stock', 1
--   - A wp_postmeta.meta_key X '_stock', 4
--   - A wp_postmeta.meta_key X supremum pseudo-record
--   - B waits for A
--   - B wp_postmeta.PRIMARY X 1 WAITING
--   + B wp_postmeta.PRIMARY X 1
--   + B wp_postmeta.PRIMARY X 2
--   + B wp_postmeta.PRIMARY X 3
--   + B wp_postmeta.PRIMARY X 4
--   + B wp_postmeta.PRIMARY X 5
--   + B wp_postmeta.PRIMARY X 6
--   + B wp_postmeta.PRIMARY X 7
--   + B wp_postmeta.PRIMARY X supremum pseudo-record
--   + B wp_posts IS
--   + B wp_posts.PRIMARY S supremum pseudo-record
--   + B wp_posts.PRIMARY S,REC_NOT_GAP 1
--   + B wp_posts.PRIMARY S,REC_NOT_GAP 2
B: COMMIT;
--   - B wp_postmeta IX
--   - B wp_postmeta.PRIMARY X 1
--   - B wp_postmeta.PRIMARY X 2
--   - B wp_postmeta.PRIMARY X 3
--   - B wp_postmeta.PRIMARY X 4
--   - B wp_postmeta.PRIMARY X 5
--   - B wp_postmeta.PRIMARY X 6
--   - B wp_postmeta.PRIMARY X 7
--   - B wp_postmeta.PRIMARY X supremum pseudo-record
--   - B wp_posts IS
--   - B wp_posts.PRIMARY S supremum pseudo-record
--   - B wp_posts.PRIMARY S,REC_NOT_GAP 1
--   - B wp_posts.PRIMARY S,REC_NOT_GAP 2
