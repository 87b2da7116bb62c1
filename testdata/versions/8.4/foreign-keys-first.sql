-- 9.6 checks foreign keys before it writes a row, so a waiting insert does not hold its own key yet.
CREATE TABLE p (id INT PRIMARY KEY, v INT);
CREATE TABLE c (id INT PRIMARY KEY, p INT, FOREIGN KEY (p) REFERENCES p (id));
INSERT INTO p VALUES (1, 0);

A: BEGIN;
A: UPDATE p SET v = 1 WHERE id = 1;
--   = affected 1
--   + A p IX
--   + A p.PRIMARY X,REC_NOT_GAP 1
B: INSERT INTO c VALUES (7, 1);
--   = waiting
--   + B c IX
--   + B p IS
--   + B p.PRIMARY S,REC_NOT_GAP 1 WAITING
--   + B waits for A
C: SELECT * FROM c WHERE id = 7 FOR UPDATE NOWAIT;
--   = error 3572
--   + B c.PRIMARY X,REC_NOT_GAP 7
