create table `users` (`id` bigint unsigned not null auto_increment primary key, `email` varchar(255) not null, `settings` json null, `deleted_at` timestamp null, `updated_at` timestamp null default CURRENT_TIMESTAMP on update CURRENT_TIMESTAMP, `live_email` varchar(255) as (if(`deleted_at` is null, `email`, null)) stored) default character set utf8mb4 collate 'utf8mb4_unicode_ci';
alter table `users` add unique `users_live_email_unique`(`live_email`);
alter table `users` add index `users_deleted_at_index`(`deleted_at`);
insert into `users` (`email`, `settings`) values ('a@example.com', '{"theme": "dark", "n": 1}'), ('m@example.com', null);

A: start transaction;
A: update `users` set `deleted_at` = '2026-04-01 12:00:00' where `id` = 1 and `users`.`deleted_at` is null;
--   = affected 1
--   + A users IX
--   + A users.PRIMARY X,REC_NOT_GAP 1
B: start transaction;
B: insert into `users` (`email`) values ('a@example.com');
--   = waiting
--   + A users.users_live_email_unique X,REC_NOT_GAP 'a@example.com', 1
--   + B users IX
--   + B users.users_live_email_unique S 'a@example.com', 1 WAITING
--   + B waits for A
A: update `users` set `settings` = json_set(`settings`, '$."n"', 2) where json_unquote(json_extract(`settings`, '$."theme"')) = 'dark' and `id` = 1;
--   = affected 1
A: commit;
--   = B resumes: affected 1
--   - A users IX
--   - A users.PRIMARY X,REC_NOT_GAP 1
--   - A users.users_live_email_unique X,REC_NOT_GAP 'a@example.com', 1
--   - B users.users_live_email_unique S 'a@example.com', 1 WAITING
--   - B waits for A
--   + B users.users_live_email_unique S,GAP 'a@example.com', 3
--   + B users.users_live_email_unique S,GAP 'm@example.com', 2
B: select `id`, `settings`, `settings`->>'$.theme' from `users` where `deleted_at` is not null lock in share mode;
--   = rows ["1","{\"n\": 2, \"theme\": \"dark\"}","dark"]
--   + B users.PRIMARY S,REC_NOT_GAP 1
--   + B users.users_deleted_at_index S 0x69CD08C0, 1
--   + B users.users_deleted_at_index S supremum pseudo-record
