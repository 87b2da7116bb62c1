-- A phantom is a row that appears when a transaction asks the same question again. Gap locks exist to keep it out.
CREATE TABLE bookings (room INT PRIMARY KEY, paid INT NOT NULL DEFAULT 0);
INSERT INTO bookings (room) VALUES (10), (20);

-- In READ COMMITTED a locking read holds the rows, and not the space between them.
A: SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
A: BEGIN;
A: SELECT room FROM bookings WHERE room BETWEEN 10 AND 20 FOR UPDATE;  -- => sees (10) (20)
B: INSERT INTO bookings (room) VALUES (11);                            -- => goes on
A: SELECT room FROM bookings WHERE room BETWEEN 10 AND 20 FOR UPDATE;  -- => sees (10) (11) (20)
A: COMMIT;

-- In REPEATABLE READ it holds both.
A: BEGIN;
A: SELECT room FROM bookings WHERE room BETWEEN 10 AND 20 FOR UPDATE;  -- => sees (10) (11) (20)
B: INSERT INTO bookings (room) VALUES (12);                            -- => waits
A: SELECT room FROM bookings WHERE room BETWEEN 10 AND 20 FOR UPDATE;  -- => sees (10) (11) (20)
A: COMMIT;                                                             -- => B goes on

-- A plain SELECT locks nothing. Its snapshot only hides the new row, and a write finds it all the same.
A: BEGIN;
A: SELECT COUNT(*) FROM bookings;           -- => sees (4)
B: INSERT INTO bookings (room) VALUES (13); -- => goes on
A: SELECT COUNT(*) FROM bookings;           -- => sees (4)
A: UPDATE bookings SET paid = 1;            -- => changes 5
A: SELECT COUNT(*) FROM bookings;           -- => sees (5)
A: COMMIT;
