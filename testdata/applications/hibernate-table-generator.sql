create table hibernate_sequences (sequence_name varchar(255) not null, next_val bigint, primary key (sequence_name)) engine=InnoDB;
create table order_seq (next_val bigint) engine=InnoDB;
insert into order_seq values ( 1 );

A: SET autocommit=0;
B: SET autocommit=0;
A: select next_val as id_val from order_seq for update;
A: update order_seq set next_val= 51 where next_val=1;
A: commit;
A: select tbl.next_val from hibernate_sequences tbl where tbl.sequence_name='orders' for update;
B: select tbl.next_val from hibernate_sequences tbl where tbl.sequence_name='users' for update;
A: insert into hibernate_sequences (sequence_name, next_val) values ('orders', 0);
B: insert into hibernate_sequences (sequence_name, next_val) values ('users', 0);
A: commit;
