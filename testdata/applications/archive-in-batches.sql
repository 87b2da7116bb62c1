CREATE TABLE events (id BIGINT UNSIGNED AUTO_INCREMENT PRIMARY KEY, tenant INT NOT NULL, created DATE NOT NULL, note VARCHAR(40), KEY tenant_created (tenant, created));
CREATE TABLE events_archive LIKE events;
INSERT INTO events (tenant, created) VALUES (1, '2024-01-01'), (2, '2024-02-01'), (1, '2024-03-01'), (1, '2026-01-01'), (2, '2026-01-02'), (3, '2026-01-03'), (3, '2026-01-04');

Job: BEGIN;
Job: INSERT INTO events_archive SELECT * FROM events WHERE tenant = 1 AND created < '2025-01-01' ORDER BY id LIMIT 500;
App: BEGIN;
App: UPDATE events SET note = 'seen' WHERE id = 3;
Job: DELETE e FROM events e JOIN events_archive a USING (id);
Job: COMMIT;
App: COMMIT;
