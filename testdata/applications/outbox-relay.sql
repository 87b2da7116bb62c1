CREATE TABLE outbox (id BIGINT AUTO_INCREMENT PRIMARY KEY, topic VARCHAR(64) NOT NULL, payload JSON NOT NULL, sent_at DATETIME(3) NULL, KEY unsent (sent_at, id));
INSERT INTO outbox (topic, payload, sent_at) VALUES ('a', '{}', '2026-01-01'), ('a', '[1, 2]', '2026-01-02'), ('b', JSON_OBJECT('k', 1), NULL), ('a', '{}', NULL), ('c', '{}', '2026-01-03');

Relay: BEGIN;
Relay: SELECT id, payload FROM outbox WHERE sent_at IS NULL ORDER BY id LIMIT 100 FOR UPDATE SKIP LOCKED;
App: BEGIN;
App: INSERT INTO outbox (topic, payload) VALUES ('a', '{"order": 7}');
Relay: UPDATE outbox SET sent_at = '2026-02-01 00:00:00.5' WHERE id IN (3, 4);
Relay: COMMIT;
Sweep: BEGIN;
Sweep: DELETE FROM outbox WHERE sent_at < '2026-01-03' LIMIT 1000;
