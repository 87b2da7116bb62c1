CREATE TABLE events (id BIGINT UNSIGNED AUTO_INCREMENT PRIMARY KEY, tenant INT NOT NULL, created DATE NOT NULL, note VARCHAR(40), KEY tenant_created (tenant, created));
CREATE TABLE events_archive LIKE events;
INSERT INTO events (tenant, created) VALUES (1, '2024-01-01'), (2, '2024-02-01'), (1, '2024-03-01'), (1, '2026-01-01'), (2, '2026-01-02'), (3, '2026-01-03'), (3, '2026-01-04');

Job: BEGIN;
Job: INSERT INTO events_archive SELECT * FROM events WHERE tenant = 1 AND created < '2025-01-01' ORDER BY id LIMIT 500;
--   = affected 2
--   + Job events IS
--   + Job events.PRIMARY S,REC_NOT_GAP 1
--   + Job events.PRIMARY S,REC_NOT_GAP 3
--   + Job events.tenant_created S 1, 1036321, 1
--   + Job events.tenant_created S 1, 1036385, 3
--   + Job events.tenant_created S 1, 1037345, 4
--   + Job events_archive IX
App: BEGIN;
App: UPDATE events SET note = 'seen' WHERE id = 3;
--   = waiting
--   + App events IX
--   + App events.PRIMARY X,REC_NOT_GAP 3 WAITING
--   + App waits for Job
Job: DELETE e FROM events e JOIN events_archive a USING (id);
--   = affected 2
--   + Job events IX
--   + Job events.PRIMARY X,REC_NOT_GAP 1
--   + Job events.PRIMARY X,REC_NOT_GAP 3
--   + Job events_archive.tenant_created S supremum pseudo-record
--   + Job events_archive.tenant_created S,GAP 1, 1036321, 1
--   + Job events_archive.tenant_created S,GAP 1, 1036385, 3
--   + Job events_archive.tenant_created X,REC_NOT_GAP 1, 1036321, 1
--   + Job events_archive.tenant_created X,REC_NOT_GAP 1, 1036385, 3
Job: COMMIT;
--   = App resumes: ok
--   - App events.PRIMARY X,REC_NOT_GAP 3 WAITING
--   - App waits for Job
--   - Job events IS
--   - Job events IX
--   - Job events.PRIMARY S,REC_NOT_GAP 1
--   - Job events.PRIMARY S,REC_NOT_GAP 3
--   - Job events.PRIMARY X,REC_NOT_GAP 1
--   - Job events.PRIMARY X,REC_NOT_GAP 3
--   - Job events.tenant_created S 1, 1036321, 1
--   - Job events.tenant_created S 1, 1036385, 3
--   - Job events.tenant_created S 1, 1037345, 4
--   - Job events_archive IX
--   - Job events_archive.tenant_created S supremum pseudo-record
--   - Job events_archive.tenant_created S,GAP 1, 1036321, 1
--   - Job events_archive.tenant_created S,GAP 1, 1036385, 3
--   - Job events_archive.tenant_created X,REC_NOT_GAP 1, 1036321, 1
--   - Job events_archive.tenant_created X,REC_NOT_GAP 1, 1036385, 3
--   + App events.PRIMARY X,GAP 4
App: COMMIT;
--   - App events IX
--   - App events.PRIMARY X,GAP 4
