CREATE TABLE scores (game INT NOT NULL, player INT NOT NULL, points FLOAT, tier TINYINT, PRIMARY KEY (game, player), KEY best (game, points DESC));
INSERT INTO scores VALUES (1, 1, 1.5, NULL), (1, 2, 3.25, NULL), (1, 5, 2, NULL), (2, 1, 9, NULL), (2, 3, NULL, NULL), (3, 1, 4, NULL);

Job: BEGIN;
Job: UPDATE scores SET tier = 1 WHERE (game > 1 OR (game = 1 AND player > 2)) AND (game < 2 OR (game = 2 AND player <= 1));
--   = affected 2
--   + Job scores IX
--   + Job scores.PRIMARY X 1, 5
--   + Job scores.PRIMARY X 2, 1
--   + Job scores.PRIMARY X,GAP 2, 1
Job: COMMIT;
--   - Job scores IX
--   - Job scores.PRIMARY X 1, 5
--   - Job scores.PRIMARY X 2, 1
--   - Job scores.PRIMARY X,GAP 2, 1
Job: BEGIN;
Job: SELECT game, player FROM scores WHERE (game, player) > (2, 1) ORDER BY game, player LIMIT 1 FOR UPDATE;
--   = rows ["2","3"]
--   + Job scores IX
--   + Job scores.PRIMARY X 1, 1
--   + Job scores.PRIMARY X 1, 2
--   + Job scores.PRIMARY X 1, 5
--   + Job scores.PRIMARY X 2, 1
--   + Job scores.PRIMARY X 2, 3
Job: ROLLBACK;
--   - Job scores IX
--   - Job scores.PRIMARY X 1, 1
--   - Job scores.PRIMARY X 1, 2
--   - Job scores.PRIMARY X 1, 5
--   - Job scores.PRIMARY X 2, 1
--   - Job scores.PRIMARY X 2, 3
Job: BEGIN;
Job: SELECT player FROM scores WHERE game = 1 ORDER BY points DESC LIMIT 2 FOR UPDATE;
--   = rows ["2"] ["5"]
--   + Job scores IX
--   + Job scores.PRIMARY X,REC_NOT_GAP 1, 2
--   + Job scores.PRIMARY X,REC_NOT_GAP 1, 5
--   + Job scores.best X 1, 0x00000040, 5
--   + Job scores.best X 1, 0x00005040, 2
App: UPDATE scores SET points = 5 WHERE game = 1 AND player = 1;
--   = waiting
--   + App scores IX
--   + App scores.PRIMARY X,REC_NOT_GAP 1, 1
--   + App scores.best X,GAP,INSERT_INTENTION 1, 0x00005040, 2 WAITING
--   + App waits for Job
Job: COMMIT;
--   = App resumes: affected 1
--   - App scores IX
--   - App scores.PRIMARY X,REC_NOT_GAP 1, 1
--   - App scores.best X,GAP,INSERT_INTENTION 1, 0x00005040, 2 WAITING
--   - App waits for Job
--   - Job scores IX
--   - Job scores.PRIMARY X,REC_NOT_GAP 1, 2
--   - Job scores.PRIMARY X,REC_NOT_GAP 1, 5
--   - Job scores.best X 1, 0x00000040, 5
--   - Job scores.best X 1, 0x00005040, 2
