-- B has done less, but the row that it waits for has grown, which leaves it two more lock objects.
CREATE TABLE t (id INT PRIMARY KEY, s VARCHAR(20));
INSERT INTO t VALUES (1, 'a'), (2, 'a');

A: BEGIN;
A: SELECT * FROM t WHERE id = 1 FOR UPDATE;
--   = rows ["1","a"]
--   + A t IX
--   + A t.PRIMARY X,REC_NOT_GAP 1
B: BEGIN;
B: SELECT * FROM t WHERE id = 2 FOR UPDATE;
--   = rows ["2","a"]
--   + B t IX
--   + B t.PRIMARY X,REC_NOT_GAP 2
B: SELECT * FROM t WHERE id = 1 FOR UPDATE;
--   = waiting
--   + B t.PRIMARY X,REC_NOT_GAP 1 WAITING
--   + B waits for A
A: UPDATE t SET s = 'longer' WHERE id = 1;
--   = affected 1
A: SELECT * FROM t WHERE id = 2 FOR UPDATE;
--   = error 1213
--   = B resumes: rows ["1","a"]
--   - A t IX
--   - A t.PRIMARY X,REC_NOT_GAP 1
--   - B t.PRIMARY X,REC_NOT_GAP 1 WAITING
--   - B waits for A
--   + B t.PRIMARY X,REC_NOT_GAP 1
