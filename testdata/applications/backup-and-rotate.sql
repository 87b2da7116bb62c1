CREATE TABLE logs (id INT AUTO_INCREMENT PRIMARY KEY, line VARCHAR(20));
INSERT INTO logs (line) VALUES ('a'), ('b');

Dump: SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ;
Dump: START TRANSACTION /*!40100 WITH CONSISTENT SNAPSHOT */;
Dump: SAVEPOINT sp;
Dump: SELECT /*!40001 SQL_NO_CACHE */ * FROM `logs`;
--   = rows ["1","a"] ["2","b"]
--   + Dump logs metadata SHARED_READ
Ops: CREATE TABLE logs_new LIKE logs;
Ops: RENAME TABLE logs TO logs_old, logs_new TO logs;
--   = waiting
--   + Ops logs metadata EXCLUSIVE PENDING
Dump: ROLLBACK TO SAVEPOINT sp;
--   = Ops resumes: ok
--   - Dump logs metadata SHARED_READ
--   - Ops logs metadata EXCLUSIVE PENDING
Dump: SELECT * FROM `logs`;
--   = error 1412
--   + Dump logs metadata SHARED_READ
Dump: COMMIT;
--   - Dump logs metadata SHARED_READ
App: BEGIN;
App: UPDATE logs_old SET line = 'c' WHERE id = 2;
--   = affected 1
--   + App logs_old IX
--   + App logs_old metadata SHARED_WRITE
--   + App logs_old.PRIMARY X,REC_NOT_GAP 2
Ops: CREATE TABLE summary AS SELECT line, COUNT(*) AS n FROM logs_old GROUP BY line;
--   = waiting
--   + Ops logs_old IS
--   + Ops logs_old metadata SHARED_READ
--   + Ops logs_old.PRIMARY S 1
--   + Ops logs_old.PRIMARY S 2 WAITING
--   + Ops summary metadata SHARED
--   + Ops waits for App
App: COMMIT;
--   = Ops resumes: ok
--   - App logs_old IX
--   - App logs_old metadata SHARED_WRITE
--   - App logs_old.PRIMARY X,REC_NOT_GAP 2
--   - Ops logs_old IS
--   - Ops logs_old metadata SHARED_READ
--   - Ops logs_old.PRIMARY S 1
--   - Ops logs_old.PRIMARY S 2 WAITING
--   - Ops summary metadata SHARED
--   - Ops waits for App
Ops: DROP TABLE logs_old;
App: SELECT * FROM summary;
--   = rows ["a","1"] ["c","1"]
