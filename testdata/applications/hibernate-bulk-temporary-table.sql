create table vehicle (id bigint not null, retired bit, primary key (id)) engine=InnoDB;
create table car (id bigint not null, seats integer, primary key (id), foreign key (id) references vehicle (id)) engine=InnoDB;
insert into vehicle values (1, 0), (2, 1), (3, 1), (4, 0);
insert into car values (1, 4), (2, 2), (4, 7);

A: SET autocommit=0;
A: create temporary table if not exists HT_vehicle (id bigint not null, primary key (id));
A: insert into HT_vehicle (id) select v1_0.id from vehicle v1_0 where v1_0.retired=1;
--   = affected 2
--   + A vehicle IS
--   + A vehicle metadata SHARED_READ
--   + A vehicle.PRIMARY S 1
--   + A vehicle.PRIMARY S 2
--   + A vehicle.PRIMARY S 3
--   + A vehicle.PRIMARY S 4
--   + A vehicle.PRIMARY S supremum pseudo-record
B: update vehicle set retired=1 where id=4;
--   = waiting
--   + B car metadata SHARED_READ
--   + B vehicle IX
--   + B vehicle metadata SHARED_WRITE
--   + B vehicle.PRIMARY X,REC_NOT_GAP 4 WAITING
--   + B waits for A
A: delete from car where (id) in (select t.id from HT_vehicle t);
--   = affected 1
--   + A car IX
--   + A car metadata SHARED_WRITE
--   + A car.PRIMARY X,GAP 4
--   + A car.PRIMARY X,REC_NOT_GAP 2
A: delete from vehicle where (id) in (select t.id from HT_vehicle t);
--   = affected 2
--   + A car.PRIMARY S,GAP 2
--   + A vehicle IX
--   + A vehicle metadata SHARED_WRITE
--   + A vehicle.PRIMARY X,REC_NOT_GAP 2
--   + A vehicle.PRIMARY X,REC_NOT_GAP 3
A: drop temporary table if exists HT_vehicle;
A: commit;
--   = B resumes: affected 1
--   - A car IX
--   - A car metadata SHARED_WRITE
--   - A car.PRIMARY S,GAP 2
--   - A car.PRIMARY X,GAP 4
--   - A car.PRIMARY X,REC_NOT_GAP 2
--   - A vehicle IS
--   - A vehicle IX
--   - A vehicle metadata SHARED_READ
--   - A vehicle metadata SHARED_WRITE
--   - A vehicle.PRIMARY S 1
--   - A vehicle.PRIMARY S 2
--   - A vehicle.PRIMARY S 3
--   - A vehicle.PRIMARY S 4
--   - A vehicle.PRIMARY S supremum pseudo-record
--   - A vehicle.PRIMARY X,REC_NOT_GAP 2
--   - A vehicle.PRIMARY X,REC_NOT_GAP 3
--   - B car metadata SHARED_READ
--   - B vehicle IX
--   - B vehicle metadata SHARED_WRITE
--   - B vehicle.PRIMARY X,REC_NOT_GAP 4 WAITING
--   - B waits for A
