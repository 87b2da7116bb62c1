CREATE TABLE outbox (id BIGINT AUTO_INCREMENT PRIMARY KEY, topic VARCHAR(64) NOT NULL, payload JSON NOT NULL, sent_at DATETIME(3) NULL, KEY unsent (sent_at, id));
INSERT INTO outbox (topic, payload, sent_at) VALUES ('a', '{}', '2026-01-01'), ('a', '[1, 2]', '2026-01-02'), ('b', JSON_OBJECT('k', 1), NULL), ('a', '{}', NULL), ('c', '{}', '2026-01-03');

Relay: BEGIN;
Relay: SELECT id, payload FROM outbox WHERE sent_at IS NULL ORDER BY id LIMIT 100 FOR UPDATE SKIP LOCKED;
--   = rows ["3","{\"k\": 1}"] ["4","{}"]
--   + Relay outbox IX
--   + Relay outbox.PRIMARY X,REC_NOT_GAP 3
--   + Relay outbox.PRIMARY X,REC_NOT_GAP 4
--   + Relay outbox.unsent X NULL, 3
--   + Relay outbox.unsent X NULL, 4
--   + Relay outbox.unsent X,GAP 0x99B8C200000000, 1
App: BEGIN;
App: INSERT INTO outbox (topic, payload) VALUES ('a', '{"order": 7}');
--   = waiting
--   + App outbox IX
--   + App outbox.unsent X,GAP,INSERT_INTENTION 0x99B8C200000000, 1 WAITING
--   + App waits for Relay
Relay: UPDATE outbox SET sent_at = '2026-02-01 00:00:00.5' WHERE id IN (3, 4);
--   = affected 2
Relay: COMMIT;
--   = App resumes: affected 1
--   - App outbox.unsent X,GAP,INSERT_INTENTION 0x99B8C200000000, 1 WAITING
--   - App waits for Relay
--   - Relay outbox IX
--   - Relay outbox.PRIMARY X,REC_NOT_GAP 3
--   - Relay outbox.PRIMARY X,REC_NOT_GAP 4
--   - Relay outbox.unsent X NULL, 3
--   - Relay outbox.unsent X NULL, 4
--   - Relay outbox.unsent X,GAP 0x99B8C200000000, 1
--   + App outbox.unsent X,GAP,INSERT_INTENTION 0x99B8C200000000, 1
Sweep: BEGIN;
Sweep: DELETE FROM outbox WHERE sent_at < '2026-01-03' LIMIT 1000;
--   = affected 2
--   + Sweep outbox IX
--   + Sweep outbox.PRIMARY X,REC_NOT_GAP 1
--   + Sweep outbox.PRIMARY X,REC_NOT_GAP 2
--   + Sweep outbox.PRIMARY X,REC_NOT_GAP 5
--   + Sweep outbox.unsent X 0x99B8C200000000, 1
--   + Sweep outbox.unsent X 0x99B8C400000000, 2
--   + Sweep outbox.unsent X 0x99B8C600000000, 5
