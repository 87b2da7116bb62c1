create table `teams` (`id` bigint unsigned not null auto_increment primary key, `active` tinyint(1) not null default '1');
create table `invites` (`id` char(36) not null, `team_id` bigint unsigned not null, `sent` date not null, primary key (`id`));
alter table `invites` add constraint `invites_team_id_foreign` foreign key (`team_id`) references `teams` (`id`) on delete cascade;
insert into `teams` (`active`) values (1), (0), (1);
insert into `invites` values ('9b1deb4d-3b7d-4bad-9bdd-2b0d7b3dcb6d', 1, '2026-01-05'), ('1b9d6bcd-bbfd-4b2d-9b5d-ab8dfbbd4bed', 2, '2026-01-06'), ('6ec0bd7f-11c0-43da-975e-2a8ad9ebae0b', 2, '2026-02-01'), ('c56a4180-65aa-42ec-a945-5fd21dec0538', 3, '2026-02-02');

A: start transaction;
A: delete from `invites` where exists (select * from `teams` where `invites`.`team_id` = `teams`.`id` and `active` = 0);
--   = affected 2
--   + A invites IX
--   + A invites.PRIMARY X,REC_NOT_GAP '1b9d6bcd-bbfd-4b2d-9b5d-ab8dfbbd4bed'
--   + A invites.PRIMARY X,REC_NOT_GAP '6ec0bd7f-11c0-43da-975e-2a8ad9ebae0b'
--   + A invites.invites_team_id_foreign X 2, '1b9d6bcd-bbfd-4b2d-9b5d-ab8dfbbd4bed'
--   + A invites.invites_team_id_foreign X 2, '6ec0bd7f-11c0-43da-975e-2a8ad9ebae0b'
--   + A invites.invites_team_id_foreign X,GAP 3, 'c56a4180-65aa-42ec-a945-5fd21dec0538'
--   + A teams IS
--   + A teams.PRIMARY S 1
--   + A teams.PRIMARY S 2
--   + A teams.PRIMARY S 3
--   + A teams.PRIMARY S supremum pseudo-record
B: update `teams` set `active` = 1 where `id` = 2;
--   = waiting
--   + B teams IX
--   + B teams.PRIMARY X,REC_NOT_GAP 2 WAITING
--   + B waits for A
A: commit;
--   = B resumes: affected 1
--   - A invites IX
--   - A invites.PRIMARY X,REC_NOT_GAP '1b9d6bcd-bbfd-4b2d-9b5d-ab8dfbbd4bed'
--   - A invites.PRIMARY X,REC_NOT_GAP '6ec0bd7f-11c0-43da-975e-2a8ad9ebae0b'
--   - A invites.invites_team_id_foreign X 2, '1b9d6bcd-bbfd-4b2d-9b5d-ab8dfbbd4bed'
--   - A invites.invites_team_id_foreign X 2, '6ec0bd7f-11c0-43da-975e-2a8ad9ebae0b'
--   - A invites.invites_team_id_foreign X,GAP 3, 'c56a4180-65aa-42ec-a945-5fd21dec0538'
--   - A teams IS
--   - A teams.PRIMARY S 1
--   - A teams.PRIMARY S 2
--   - A teams.PRIMARY S 3
--   - A teams.PRIMARY S supremum pseudo-record
--   - B teams IX
--   - B teams.PRIMARY X,REC_NOT_GAP 2 WAITING
--   - B waits for A
