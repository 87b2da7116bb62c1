CREATE TABLE bookings (id INT AUTO_INCREMENT PRIMARY KEY, room INT NOT NULL, starts DATETIME NOT NULL, ends DATETIME NOT NULL, length TIME GENERATED ALWAYS AS (TIMEDIFF(ends, starts)) VIRTUAL, KEY room_time (room, starts, ends), CONSTRAINT ordered CHECK (starts < ends));
INSERT INTO bookings (room, starts, ends) VALUES (1, '2026-05-01 09:00', '2026-05-01 10:00'), (1, '2026-05-01 15:00', '2026-05-01 16:00'), (2, '2026-05-01 09:00', '2026-05-01 12:00');

A: BEGIN;
B: BEGIN;
A: SELECT COUNT(*) FROM bookings WHERE room = 1 AND starts < '2026-05-01 12:00' AND ends > '2026-05-01 11:00' FOR SHARE;
B: SELECT EXISTS (SELECT 1 FROM bookings WHERE room = 1 AND starts < '2026-05-01 13:00' AND ends > '2026-05-01 12:00' FOR SHARE) AS taken;
A: INSERT INTO bookings (room, starts, ends) VALUES (1, '2026-05-01 12:00', '2026-05-01 11:00');
A: INSERT INTO bookings (room, starts, ends) VALUES (1, '2026-05-01 11:00', '2026-05-01 12:00');
B: INSERT INTO bookings (room, starts, ends) VALUES (1, '2026-05-01 12:00', '2026-05-01 13:00');
A: SELECT id, length FROM bookings;
