CREATE TABLE tasks (id INT UNSIGNED NOT NULL AUTO_INCREMENT, status ENUM('queued','running','done') NOT NULL DEFAULT 'queued', owner VARCHAR(20), run_at TIMESTAMP NOT NULL DEFAULT '2026-01-01 00:00:00', PRIMARY KEY (id), KEY status_run (status, run_at));
INSERT INTO tasks (status, run_at) VALUES ('done', '2026-01-01 01:00:00'), ('queued', '2026-01-01 03:00:00'), ('queued', '2026-01-01 02:00:00'), ('done', '2026-01-01 00:30:00'), ('running', '2026-01-01 00:45:00');

A: BEGIN;
A: SELECT id INTO @job FROM tasks WHERE status = 'queued' AND run_at <= '2026-06-01' ORDER BY run_at LIMIT 1 FOR UPDATE;
--   + A tasks IX
--   + A tasks.PRIMARY X,REC_NOT_GAP 3
--   + A tasks.status_run X 1, 0x6955D520, 3
B: BEGIN;
B: UPDATE tasks SET status = 'running', owner = 'b', id = LAST_INSERT_ID(id) WHERE status = 'queued' ORDER BY run_at LIMIT 1;
--   = waiting
--   + B tasks IX
--   + B tasks.status_run X 1, 0x6955D520, 3 WAITING
--   + B waits for A
A: UPDATE tasks SET status = 'running', owner = 'a' WHERE id = @job;
--   = affected 1
A: COMMIT;
--   = B resumes: affected 1
--   - A tasks IX
--   - A tasks.PRIMARY X,REC_NOT_GAP 3
--   - A tasks.status_run X 1, 0x6955D520, 3
--   - B tasks.status_run X 1, 0x6955D520, 3 WAITING
--   - B waits for A
--   + B tasks.PRIMARY X,REC_NOT_GAP 2
--   + B tasks.status_run X 1, 0x6955E330, 2
--   + B tasks.status_run X,GAP 1, 0x6955E330, 2
B: SELECT LAST_INSERT_ID();
--   = rows ["2"]
B: COMMIT;
--   - B tasks IX
--   - B tasks.PRIMARY X,REC_NOT_GAP 2
--   - B tasks.status_run X 1, 0x6955E330, 2
--   - B tasks.status_run X,GAP 1, 0x6955E330, 2
