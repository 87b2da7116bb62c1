create table hibernate_sequences (sequence_name varchar(255) not null, next_val bigint, primary key (sequence_name)) engine=InnoDB;
create table order_seq (next_val bigint) engine=InnoDB;
insert into order_seq values ( 1 );

A: SET autocommit=0;
B: SET autocommit=0;
A: select next_val as id_val from order_seq for update;
--   = rows ["1"]
--   + A order_seq IX
--   + A order_seq.GEN_CLUST_INDEX X 0x000000000200
--   + A order_seq.GEN_CLUST_INDEX X supremum pseudo-record
A: update order_seq set next_val= 51 where next_val=1;
--   = affected 1
A: commit;
--   - A order_seq IX
--   - A order_seq.GEN_CLUST_INDEX X 0x000000000200
--   - A order_seq.GEN_CLUST_INDEX X supremum pseudo-record
A: select tbl.next_val from hibernate_sequences tbl where tbl.sequence_name='orders' for update;
--   + A hibernate_sequences IX
--   + A hibernate_sequences.PRIMARY X supremum pseudo-record
B: select tbl.next_val from hibernate_sequences tbl where tbl.sequence_name='users' for update;
--   + B hibernate_sequences IX
--   + B hibernate_sequences.PRIMARY X supremum pseudo-record
A: insert into hibernate_sequences (sequence_name, next_val) values ('orders', 0);
--   = waiting
--   + A hibernate_sequences.PRIMARY X,INSERT_INTENTION supremum pseudo-record WAITING
--   + A waits for B
B: insert into hibernate_sequences (sequence_name, next_val) values ('users', 0);
--   = error 1213
--   = A resumes: affected 1
--   - A hibernate_sequences.PRIMARY X,INSERT_INTENTION supremum pseudo-record WAITING
--   - A waits for B
--   - B hibernate_sequences IX
--   - B hibernate_sequences.PRIMARY X supremum pseudo-record
--   + A hibernate_sequences.PRIMARY X,GAP 'orders'
--   + A hibernate_sequences.PRIMARY X,INSERT_INTENTION supremum pseudo-record
A: commit;
--   - A hibernate_sequences IX
--   - A hibernate_sequences.PRIMARY X supremum pseudo-record
--   - A hibernate_sequences.PRIMARY X,GAP 'orders'
--   - A hibernate_sequences.PRIMARY X,INSERT_INTENTION supremum pseudo-record
