-- Which transactions InnoDB lists, and what it says about them.
CREATE TABLE t (id INT PRIMARY KEY, k INT, v INT, KEY k (k));
INSERT INTO t VALUES (1, 1, 0), (5, 5, 0), (10, 10, 0);

A: BEGIN;
M: SELECT COUNT(*) FROM information_schema.innodb_trx;
--   = rows ["0"]
A: SELECT * FROM t WHERE id = 1;
--   = rows ["1","1","0"]
B: SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED;
B: START TRANSACTION READ ONLY;
B: SELECT * FROM t WHERE id = 1 FOR SHARE;
--   = rows ["1","1","0"]
C: BEGIN;
C: UPDATE t SET k = 6 WHERE id >= 5;
--   = affected 2
D: DELETE FROM t WHERE id = 5;
--   = waiting
E: INSERT INTO t VALUES (20, 20, 0);
--   = waiting
F: SELECT * FROM t WHERE id < 6 FOR SHARE;
--   = waiting
M: SELECT FIELD(trx_mysql_thread_id, {A}, {B}, {C}, {D}, {E}, {F}) s, trx_state, trx_operation_state, trx_wait_started IS NULL FROM information_schema.innodb_trx;
--   = rows ["1","RUNNING",null,"1"] ["2","RUNNING",null,"1"] ["3","RUNNING",null,"1"] ["4","LOCK WAIT","starting index read","0"] ["5","LOCK WAIT","inserting","0"] ["6","LOCK WAIT","fetching rows","0"]
M: SELECT FIELD(trx_mysql_thread_id, {A}, {B}, {C}, {D}, {E}, {F}) s, trx_weight, trx_tables_in_use, trx_tables_locked, trx_lock_structs, trx_rows_locked, trx_rows_modified FROM information_schema.innodb_trx;
--   = rows ["1","0","0","0","0","0","0"] ["2","2","0","1","2","1","0"] ["3","5","0","1","3","3","2"] ["4","2","1","1","2","1","0"] ["5","2","1","1","2","1","0"] ["6","3","1","1","3","2","0"]
M: SELECT trx_isolation_level, trx_is_read_only, trx_unique_checks, trx_foreign_key_checks, trx_autocommit_non_locking FROM information_schema.innodb_trx WHERE trx_mysql_thread_id IN ({A}, {B});
--   = rows ["READ COMMITTED","1","1","1","0"] ["REPEATABLE READ","0","1","1","0"]
M: SELECT COUNT(*) FROM information_schema.innodb_trx WHERE TIMESTAMPDIFF(SECOND, trx_started, NOW()) < 60 AND TIME_TO_SEC(TIMEDIFF(NOW(), trx_started)) < 60;
--   = rows ["6"]
M: KILL QUERY {F};
--   = F resumes: error 1317
C: ROLLBACK;
--   = D resumes: affected 1
--   = E resumes: affected 1
