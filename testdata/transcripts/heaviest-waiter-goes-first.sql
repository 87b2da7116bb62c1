-- C asked after B, but holds up D, so it is granted first.
CREATE TABLE t (id INT PRIMARY KEY, v INT);
INSERT INTO t VALUES (1, 0), (5, 0), (10, 0);

A: BEGIN;
A: UPDATE t SET v = 1 WHERE id = 1;
--   = affected 1
--   + A t IX
--   + A t.PRIMARY X,REC_NOT_GAP 1
B: BEGIN;
B: UPDATE t SET v = 2 WHERE id = 1;
--   = waiting
--   + B t IX
--   + B t.PRIMARY X,REC_NOT_GAP 1 WAITING
--   + B waits for A
C: BEGIN;
C: UPDATE t SET v = 3 WHERE id = 5;
--   = affected 1
--   + C t IX
--   + C t.PRIMARY X,REC_NOT_GAP 5
C: UPDATE t SET v = 3 WHERE id = 1;
--   = waiting
--   + C t.PRIMARY X,REC_NOT_GAP 1 WAITING
--   + C waits for A
--   + C waits for B
D: UPDATE t SET v = 4 WHERE id = 5;
--   = waiting
--   + D t IX
--   + D t.PRIMARY X,REC_NOT_GAP 5 WAITING
--   + D waits for C
A: COMMIT;
--   = C resumes: affected 1
--   - A t IX
--   - A t.PRIMARY X,REC_NOT_GAP 1
--   - B waits for A
--   - C t.PRIMARY X,REC_NOT_GAP 1 WAITING
--   - C waits for A
--   - C waits for B
--   + B waits for C
--   + C t.PRIMARY X,REC_NOT_GAP 1
