create table `jobs` (`id` bigint unsigned not null auto_increment primary key, `queue` varchar(255) not null, `payload` longtext not null, `attempts` tinyint unsigned not null, `reserved_at` int unsigned null, `available_at` int unsigned not null, `created_at` int unsigned not null) default character set utf8mb4 collate 'utf8mb4_unicode_ci';
alter table `jobs` add index `jobs_queue_index`(`queue`);
insert into `jobs` (`queue`, `payload`, `attempts`, `reserved_at`, `available_at`, `created_at`) values ('default', '{}', 1, 1000, 900, 900), ('default', '{}', 0, null, 950, 950), ('mail', '{}', 0, null, 960, 960), ('default', '{}', 0, null, 970, 970);

A: set names 'utf8mb4' collate 'utf8mb4_unicode_ci';
A: set session sql_mode='ONLY_FULL_GROUP_BY,STRICT_TRANS_TABLES,NO_ZERO_IN_DATE,NO_ZERO_DATE,ERROR_FOR_DIVISION_BY_ZERO,NO_ENGINE_SUBSTITUTION';
A: start transaction;
A: select * from `jobs` where `jobs`.`id` = 1 limit 1 for update;
--   = rows ["1","default","{}","1","1000","900","900"]
--   + A jobs IX
--   + A jobs.PRIMARY X,REC_NOT_GAP 1
B: start transaction;
B: select * from `jobs` where `queue` = 'default' and ((`reserved_at` is null and `available_at` <= 1010) or (`reserved_at` <= 920)) order by `id` asc limit 1 for update;
--   = waiting
--   + B jobs IX
--   + B jobs.PRIMARY X,REC_NOT_GAP 1 WAITING
--   + B jobs.jobs_queue_index X 'default', 1
--   + B waits for A
A: delete from `jobs` where `id` = 1;
--   = affected 1
--   = B resumes: error 1213
--   - B jobs IX
--   - B jobs.PRIMARY X,REC_NOT_GAP 1 WAITING
--   - B jobs.jobs_queue_index X 'default', 1
--   - B waits for A
--   + A jobs.jobs_queue_index X,REC_NOT_GAP 'default', 1
A: commit;
--   - A jobs IX
--   - A jobs.PRIMARY X,REC_NOT_GAP 1
--   - A jobs.jobs_queue_index X,REC_NOT_GAP 'default', 1
B: update `jobs` set `reserved_at` = 1010, `attempts` = 1 where `id` = 2;
--   = affected 1
B: commit;
