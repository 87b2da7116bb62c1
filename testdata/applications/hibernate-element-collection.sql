create table product (id binary(16) not null, enabled bit not null, version integer, status enum ('DRAFT','LIVE'), primary key (id)) engine=InnoDB;
create table product_tags (product_id binary(16) not null, tag varchar(255)) engine=InnoDB;
alter table product_tags add constraint FK5rk6s19k3risy7q7wqdr41uss foreign key (product_id) references product (id);
insert into product values (x'11000000000000000000000000000001', 1, 0, 'DRAFT'), (UUID_TO_BIN('22000000-0000-0000-0000-000000000002'), b'0', 0, 'LIVE'), (x'33000000000000000000000000000003', true, 0, 'LIVE');
insert into product_tags values (x'33000000000000000000000000000003', 'old');

A: SET autocommit=0;
B: SET autocommit=0;
A: update product set status='LIVE', version=1 where id=x'11000000000000000000000000000001' and version=0;
--   = affected 1
--   + A product IX
--   + A product.PRIMARY X,REC_NOT_GAP 0x11000000000000000000000000000001
B: update product p1_0 set p1_0.enabled=1, version=1 where p1_0.id=x'22000000000000000000000000000002' and version=0;
--   = affected 1
--   + B product IX
--   + B product.PRIMARY X,REC_NOT_GAP 0x22000000000000000000000000000002
A: delete from product_tags where product_id=x'11000000000000000000000000000001';
--   + A product_tags IX
--   + A product_tags.FK5rk6s19k3risy7q7wqdr41uss X,GAP 0x33000000000000000000000000000003, 0x000000000200
B: delete from product_tags where product_id=x'22000000000000000000000000000002';
--   + B product_tags IX
--   + B product_tags.FK5rk6s19k3risy7q7wqdr41uss X,GAP 0x33000000000000000000000000000003, 0x000000000200
A: insert into product_tags (product_id, tag) values (x'11000000000000000000000000000001', 'new');
--   = waiting
--   + A product_tags.FK5rk6s19k3risy7q7wqdr41uss X,GAP,INSERT_INTENTION 0x33000000000000000000000000000003, 0x000000000200 WAITING
--   + A waits for B
B: insert into product_tags (product_id, tag) values (x'22000000000000000000000000000002', 'sale');
--   = error 1213
--   = A resumes: affected 1
--   - A product_tags.FK5rk6s19k3risy7q7wqdr41uss X,GAP,INSERT_INTENTION 0x33000000000000000000000000000003, 0x000000000200 WAITING
--   - A waits for B
--   - B product IX
--   - B product.PRIMARY X,REC_NOT_GAP 0x22000000000000000000000000000002
--   - B product_tags IX
--   - B product_tags.FK5rk6s19k3risy7q7wqdr41uss X,GAP 0x33000000000000000000000000000003, 0x000000000200
--   + A product_tags.FK5rk6s19k3risy7q7wqdr41uss X,GAP 0x11000000000000000000000000000001, 0x000000000201
--   + A product_tags.FK5rk6s19k3risy7q7wqdr41uss X,GAP,INSERT_INTENTION 0x33000000000000000000000000000003, 0x000000000200
A: select bin_to_uuid(p1_0.id), p1_0.enabled+0 from product p1_0 where p1_0.enabled=1 for share;
--   = rows ["11000000-0000-0000-0000-000000000001","1"] ["33000000-0000-0000-0000-000000000003","1"]
--   + A product.PRIMARY S 0x22000000000000000000000000000002
--   + A product.PRIMARY S 0x33000000000000000000000000000003
--   + A product.PRIMARY S supremum pseudo-record
--   + A product.PRIMARY S,GAP 0x11000000000000000000000000000001
A: commit;
--   - A product IX
--   - A product.PRIMARY S 0x22000000000000000000000000000002
--   - A product.PRIMARY S 0x33000000000000000000000000000003
--   - A product.PRIMARY S supremum pseudo-record
--   - A product.PRIMARY S,GAP 0x11000000000000000000000000000001
--   - A product.PRIMARY X,REC_NOT_GAP 0x11000000000000000000000000000001
--   - A product_tags IX
--   - A product_tags.FK5rk6s19k3risy7q7wqdr41uss X,GAP 0x11000000000000000000000000000001, 0x000000000201
--   - A product_tags.FK5rk6s19k3risy7q7wqdr41uss X,GAP 0x33000000000000000000000000000003, 0x000000000200
--   - A product_tags.FK5rk6s19k3risy7q7wqdr41uss X,GAP,INSERT_INTENTION 0x33000000000000000000000000000003, 0x000000000200
