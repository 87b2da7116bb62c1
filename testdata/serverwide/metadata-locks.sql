-- Finding the transaction that an ALTER TABLE waits for.
CREATE TABLE t (id INT PRIMARY KEY, k INT, v INT, KEY k (k));
INSERT INTO t VALUES (1, 1, 0), (5, 5, 0), (10, 10, 0);

A: BEGIN;
A: SELECT * FROM t WHERE id = 1;
--   = rows ["1","1","0"]
A: SELECT GET_LOCK('job', 0);
--   = rows ["1"]
B: ALTER TABLE t ADD w INT;
--   = waiting
C: UPDATE t SET v = 1;
--   = waiting
M: SELECT FIELD(processlist_id, {A}, {B}, {C}), object_type, object_schema, object_name, lock_type, lock_duration, lock_status FROM performance_schema.metadata_locks JOIN performance_schema.threads ON thread_id = owner_thread_id WHERE object_name IN ('t', 'job');
--   = rows ["1","TABLE","test","t","SHARED_READ","TRANSACTION","GRANTED"] ["1","USER LEVEL LOCK",null,"job","EXCLUSIVE","EXPLICIT","GRANTED"] ["2","TABLE","test","t","EXCLUSIVE","TRANSACTION","PENDING"] ["2","TABLE","test","t","SHARED_UPGRADABLE","TRANSACTION","GRANTED"] ["3","TABLE","test","t","SHARED_WRITE","TRANSACTION","PENDING"]
M: SELECT object_schema, object_name, waiting_pid = {B}, waiting_lock_type, waiting_lock_duration, waiting_query, FIELD(blocking_pid, {A}, {B}), blocking_lock_type, blocking_lock_duration, CAST(sql_kill_blocking_connection AS BINARY) = 'KILL {A}' FROM sys.schema_table_lock_waits;
--   = rows ["test","t","0","SHARED_WRITE","TRANSACTION","UPDATE t SET v = 1","1","SHARED_READ","TRANSACTION","1"] ["test","t","0","SHARED_WRITE","TRANSACTION","UPDATE t SET v = 1","2","SHARED_UPGRADABLE","TRANSACTION","0"] ["test","t","1","EXCLUSIVE","TRANSACTION","ALTER TABLE t ADD w INT","1","SHARED_READ","TRANSACTION","1"] ["test","t","1","EXCLUSIVE","TRANSACTION","ALTER TABLE t ADD w INT","2","SHARED_UPGRADABLE","TRANSACTION","0"]
M: SELECT COUNT(*) FROM performance_schema.data_lock_waits;
--   = rows ["0"]
M: KILL {A};
--   = B resumes: ok
--   = C resumes: affected 3
