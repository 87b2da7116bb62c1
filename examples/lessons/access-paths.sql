-- A statement locks what it reads on the way, not what it matches. So the access path decides the locks.
CREATE TABLE users (id INT PRIMARY KEY, email VARCHAR(20) NOT NULL, team INT, age INT, UNIQUE KEY email (email), KEY team (team));
INSERT INTO users VALUES (1, 'ann', 10, 31), (2, 'bo', 20, 32), (3, 'cy', 30, 33), (4, 'di', 40, 34);

-- By primary key: the row.
A: BEGIN;
A: UPDATE users SET age = 0 WHERE id = 2;
-- => locks PRIMARY X,REC_NOT_GAP 2
A: ROLLBACK;

-- By a unique index: the entry, and the row behind it.
A: BEGIN;
A: UPDATE users SET age = 0 WHERE email = 'bo';
-- => locks email X,REC_NOT_GAP 'bo', 2 and PRIMARY X,REC_NOT_GAP 2
A: ROLLBACK;

-- By another index: the gaps on both sides too, where more of team 20 could go.
A: BEGIN;
A: UPDATE users SET age = 0 WHERE team = 20;
-- => locks team X 20, 2 and team X,GAP 30, 3 and PRIMARY X,REC_NOT_GAP 2
A: ROLLBACK;

-- A shared read that the index can answer alone leaves the row free.
A: BEGIN;
A: SELECT id FROM users WHERE team = 20 FOR SHARE;
-- => locks team S 20, 2 and team S,GAP 30, 3
A: ROLLBACK;

-- By a range of the primary key: its rows, and the gap up to the first row beyond.
A: BEGIN;
A: UPDATE users SET age = 0 WHERE id >= 2 AND id < 4;
-- => locks PRIMARY X,REC_NOT_GAP 2 and PRIMARY X 3 and PRIMARY X,GAP 4
A: ROLLBACK;

-- Without an index: every row and every gap, for one match. That is as good as a table lock, though it is none.
A: BEGIN;
A: UPDATE users SET age = 0 WHERE age = 32;
-- => changes 1; locks PRIMARY X 1 and PRIMARY X 2 and PRIMARY X 3 and PRIMARY X 4 and PRIMARY X supremum pseudo-record
A: ROLLBACK;

-- A string compared with a number cannot use its index, and the same happens.
A: BEGIN;
A: SELECT * FROM users WHERE email = 5 FOR UPDATE;
-- => locks PRIMARY X 1 and PRIMARY X 2 and PRIMARY X 3 and PRIMARY X 4 and PRIMARY X supremum pseudo-record
A: ROLLBACK;

-- READ COMMITTED locks no gaps here, and gives back the rows that do not match.
A: SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
A: BEGIN;
A: UPDATE users SET age = 0 WHERE age = 32;
-- => locks PRIMARY X,REC_NOT_GAP 2
A: ROLLBACK;
