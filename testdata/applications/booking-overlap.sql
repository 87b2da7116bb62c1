CREATE TABLE bookings (id INT AUTO_INCREMENT PRIMARY KEY, room INT NOT NULL, starts DATETIME NOT NULL, ends DATETIME NOT NULL, length TIME GENERATED ALWAYS AS (TIMEDIFF(ends, starts)) VIRTUAL, KEY room_time (room, starts, ends), CONSTRAINT ordered CHECK (starts < ends));
INSERT INTO bookings (room, starts, ends) VALUES (1, '2026-05-01 09:00', '2026-05-01 10:00'), (1, '2026-05-01 15:00', '2026-05-01 16:00'), (2, '2026-05-01 09:00', '2026-05-01 12:00');

A: BEGIN;
B: BEGIN;
A: SELECT COUNT(*) FROM bookings WHERE room = 1 AND starts < '2026-05-01 12:00' AND ends > '2026-05-01 11:00' FOR SHARE;
--   = rows ["0"]
--   + A bookings IS
--   + A bookings.room_time S 1, 0x99B9C29000, 0x99B9C2A000, 1
--   + A bookings.room_time S 1, 0x99B9C2F000, 0x99B9C30000, 2
B: SELECT EXISTS (SELECT 1 FROM bookings WHERE room = 1 AND starts < '2026-05-01 13:00' AND ends > '2026-05-01 12:00' FOR SHARE) AS taken;
--   = rows ["0"]
--   + B bookings IS
--   + B bookings.room_time S 1, 0x99B9C29000, 0x99B9C2A000, 1
--   + B bookings.room_time S 1, 0x99B9C2F000, 0x99B9C30000, 2
A: INSERT INTO bookings (room, starts, ends) VALUES (1, '2026-05-01 12:00', '2026-05-01 11:00');
--   = error 3819
A: INSERT INTO bookings (room, starts, ends) VALUES (1, '2026-05-01 11:00', '2026-05-01 12:00');
--   = waiting
--   + A bookings IX
--   + A bookings.room_time X,GAP,INSERT_INTENTION 1, 0x99B9C2F000, 0x99B9C30000, 2 WAITING
--   + A waits for B
B: INSERT INTO bookings (room, starts, ends) VALUES (1, '2026-05-01 12:00', '2026-05-01 13:00');
--   = error 1213
--   = A resumes: affected 1
--   - A bookings.room_time X,GAP,INSERT_INTENTION 1, 0x99B9C2F000, 0x99B9C30000, 2 WAITING
--   - A waits for B
--   - B bookings IS
--   - B bookings.room_time S 1, 0x99B9C29000, 0x99B9C2A000, 1
--   - B bookings.room_time S 1, 0x99B9C2F000, 0x99B9C30000, 2
--   + A bookings.room_time S,GAP 1, 0x99B9C2B000, 0x99B9C2C000, 4
--   + A bookings.room_time X,GAP,INSERT_INTENTION 1, 0x99B9C2F000, 0x99B9C30000, 2
A: SELECT id, length FROM bookings;
--   = rows ["1","01:00:00"] ["2","01:00:00"] ["3","03:00:00"] ["4","01:00:00"]
