create table `cache_locks` (`key` varchar(255) not null, `owner` varchar(255) not null, `expiration` int not null, primary key (`key`)) default character set utf8mb4 collate 'utf8mb4_unicode_ci';
insert into `cache_locks` values ('app:report', 'x1', 100), ('app_cache:mail', 'x2', 900);

A: start transaction;
B: start transaction;
A: insert into `cache_locks` (`key`, `owner`, `expiration`) values ('app:report', 'a', 500);
B: insert into `cache_locks` (`key`, `owner`, `expiration`) values ('app:report', 'b', 500);
A: update `cache_locks` set `owner` = 'a', `expiration` = 500 where `key` = 'app:report' and (`owner` = 'a' or `expiration` <= 400);
B: delete from `cache_locks` where `expiration` <= 400;
A: commit;
