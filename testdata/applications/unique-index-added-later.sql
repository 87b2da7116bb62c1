-- Indexes that a migration adds are written to in the order of their making.
CREATE TABLE members (id INT PRIMARY KEY, club INT NOT NULL, badge INT NOT NULL, nick VARCHAR(20));
CREATE INDEX by_club ON members (club);
CREATE UNIQUE INDEX by_nick ON members (nick);
CREATE UNIQUE INDEX by_badge ON members (badge);
INSERT INTO members VALUES (1, 10, 100, 'a'), (2, 20, 200, 'b'), (3, 30, 300, 'c');

A: BEGIN;
A: INSERT INTO members VALUES (4, 15, 200, 'b');
--   = error 1062
--   + A members IX
--   + A members.PRIMARY X supremum pseudo-record
--   + A members.by_club X,GAP 20, 2
--   + A members.by_nick S 'b', 2
A: ROLLBACK;
--   - A members IX
--   - A members.PRIMARY X supremum pseudo-record
--   - A members.by_club X,GAP 20, 2
--   - A members.by_nick S 'b', 2
A: BEGIN;
A: SELECT id FROM members WHERE club = 15 FOR UPDATE;
--   + A members IX
--   + A members.by_club X,GAP 20, 2
B: INSERT INTO members VALUES (5, 15, 200, 'x');
--   = waiting
--   + B members IX
--   + B members.by_club X,GAP,INSERT_INTENTION 20, 2 WAITING
--   + B waits for A
A: COMMIT;
--   = B resumes: error 1062
--   - A members IX
--   - A members.by_club X,GAP 20, 2
--   - B members IX
--   - B members.by_club X,GAP,INSERT_INTENTION 20, 2 WAITING
--   - B waits for A
