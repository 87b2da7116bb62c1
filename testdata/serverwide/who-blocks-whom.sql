-- The usual ways of finding a blocker.
CREATE TABLE t (id INT PRIMARY KEY, k INT, v INT, KEY k (k));
INSERT INTO t VALUES (1, 1, 0), (5, 5, 0), (10, 10, 0);

A: BEGIN;
A: UPDATE t SET v = 1 WHERE k = 5;
--   = affected 1
B: BEGIN;
B: INSERT INTO t VALUES (20, 20, 0);
--   = affected 1
B: UPDATE t SET v = 2 WHERE id = 5;
--   = waiting
C: INSERT INTO t VALUES (7, 7, 0);
--   = waiting
M: SELECT r.trx_mysql_thread_id = {B}, r.trx_query, b.trx_mysql_thread_id = {A}, b.trx_query FROM performance_schema.data_lock_waits w INNER JOIN information_schema.innodb_trx b ON b.trx_id = w.blocking_engine_transaction_id INNER JOIN information_schema.innodb_trx r ON r.trx_id = w.requesting_engine_transaction_id;
--   = rows ["0","INSERT INTO t VALUES (7, 7, 0)","1",null] ["1","UPDATE t SET v = 2 WHERE id = 5","1",null]
M: SELECT waiting_pid = {B}, waiting_query, waiting_lock_mode, waiting_trx_rows_locked, waiting_trx_rows_modified, blocking_pid = {A}, blocking_query, blocking_lock_mode, blocking_trx_rows_locked, blocking_trx_rows_modified FROM sys.innodb_lock_waits;
--   = rows ["0","INSERT INTO t VALUES (7, 7, 0)","X,GAP,INSERT_INTENTION","1","1","1",null,"X,GAP","3","1"] ["1","UPDATE t SET v = 2 WHERE id = 5","X,REC_NOT_GAP","1","1","1",null,"X,REC_NOT_GAP","3","1"]
M: SELECT locked_table, locked_table_schema, locked_table_name, locked_table_partition, locked_index, locked_type, CAST(sql_kill_blocking_query AS BINARY) = 'KILL QUERY {A}', CAST(sql_kill_blocking_connection AS BINARY) = 'KILL {A}' FROM sys.innodb_lock_waits;
--   = rows ["`test`.`t`","test","t",null,"PRIMARY","RECORD","1","1"] ["`test`.`t`","test","t",null,"k","RECORD","1","1"]
M: SELECT s.sql_text FROM performance_schema.threads h JOIN performance_schema.events_statements_current s USING (thread_id) WHERE h.processlist_id = {A};
--   = rows ["UPDATE t SET v = 1 WHERE k = 5"]
M: SELECT l.engine, l.object_schema, l.object_name, l.index_name, l.lock_type, l.lock_mode, l.lock_status, l.lock_data FROM performance_schema.data_locks l JOIN performance_schema.threads h ON h.thread_id = l.thread_id WHERE h.processlist_id = {A};
--   = rows ["INNODB","test","t","PRIMARY","RECORD","X,REC_NOT_GAP","GRANTED","5"] ["INNODB","test","t","k","RECORD","X","GRANTED","5, 5"] ["INNODB","test","t","k","RECORD","X,GAP","GRANTED","10, 10"] ["INNODB","test","t",null,"TABLE","IX","GRANTED",null]
M: SELECT r.lock_mode, r.lock_data, b.lock_mode, b.lock_data FROM performance_schema.data_lock_waits w JOIN performance_schema.data_locks r ON r.engine_lock_id = w.requesting_engine_lock_id JOIN performance_schema.data_locks b ON b.engine_lock_id = w.blocking_engine_lock_id;
--   = rows ["X,GAP,INSERT_INTENTION","10, 10","X,GAP","10, 10"] ["X,REC_NOT_GAP","5","X,REC_NOT_GAP","5"]
M: SELECT b.lock_mode, b.lock_data FROM performance_schema.data_lock_waits w JOIN performance_schema.data_locks b ON b.object_instance_begin = w.blocking_object_instance_begin;
--   = rows ["X,GAP","10, 10"] ["X,REC_NOT_GAP","5"]
M: SELECT l.lock_mode FROM information_schema.INNODB_TRX x JOIN performance_schema.data_locks l ON l.engine_lock_id = x.trx_requested_lock_id;
--   = rows ["X,GAP,INSERT_INTENTION"] ["X,REC_NOT_GAP"]
M: SELECT lock_type, lock_status, COUNT(*) FROM performance_schema.data_locks GROUP BY lock_type, lock_status;
--   = rows ["RECORD","GRANTED","3"] ["RECORD","WAITING","2"] ["TABLE","GRANTED","3"]
M: SHOW STATUS LIKE 'Innodb_row_lock_current%';
--   = rows ["Innodb_row_lock_current_waits","2"]
A: ROLLBACK;
--   = B resumes: affected 1
--   = C resumes: affected 1
M: SELECT COUNT(*) FROM sys.innodb_lock_waits;
--   = rows ["0"]
