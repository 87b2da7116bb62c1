create table vehicle (id bigint not null, retired bit, primary key (id)) engine=InnoDB;
create table car (id bigint not null, seats integer, primary key (id), foreign key (id) references vehicle (id)) engine=InnoDB;
insert into vehicle values (1, 0), (2, 1), (3, 1), (4, 0);
insert into car values (1, 4), (2, 2), (4, 7);

A: SET autocommit=0;
A: create temporary table if not exists HT_vehicle (id bigint not null, primary key (id));
A: insert into HT_vehicle (id) select v1_0.id from vehicle v1_0 where v1_0.retired=1;
B: update vehicle set retired=1 where id=4;
A: delete from car where (id) in (select t.id from HT_vehicle t);
A: delete from vehicle where (id) in (select t.id from HT_vehicle t);
A: drop temporary table if exists HT_vehicle;
A: commit;
