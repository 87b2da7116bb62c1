create table `cache_locks` (`key` varchar(255) not null, `owner` varchar(255) not null, `expiration` int not null, primary key (`key`)) default character set utf8mb4 collate 'utf8mb4_unicode_ci';
insert into `cache_locks` values ('app:report', 'x1', 100), ('app_cache:mail', 'x2', 900);

A: start transaction;
B: start transaction;
A: insert into `cache_locks` (`key`, `owner`, `expiration`) values ('app:report', 'a', 500);
--   = error 1062
--   + A cache_locks IX
--   + A cache_locks.PRIMARY S,REC_NOT_GAP 'app:report'
B: insert into `cache_locks` (`key`, `owner`, `expiration`) values ('app:report', 'b', 500);
--   = error 1062
--   + B cache_locks IX
--   + B cache_locks.PRIMARY S,REC_NOT_GAP 'app:report'
A: update `cache_locks` set `owner` = 'a', `expiration` = 500 where `key` = 'app:report' and (`owner` = 'a' or `expiration` <= 400);
--   = waiting
--   + A cache_locks.PRIMARY X,REC_NOT_GAP 'app:report' WAITING
--   + A waits for B
B: delete from `cache_locks` where `expiration` <= 400;
--   = affected 1
--   = A resumes: error 1213
--   - A cache_locks IX
--   - A cache_locks.PRIMARY S,REC_NOT_GAP 'app:report'
--   - A cache_locks.PRIMARY X,REC_NOT_GAP 'app:report' WAITING
--   - A waits for B
--   + B cache_locks.PRIMARY X 'app:report'
--   + B cache_locks.PRIMARY X 'app_cache:mail'
--   + B cache_locks.PRIMARY X supremum pseudo-record
A: commit;
