CREATE TABLE hits (id BIGINT AUTO_INCREMENT PRIMARY KEY, page INT NOT NULL, at DATETIME NOT NULL, KEY at (at));
CREATE TABLE daily (day DATE NOT NULL, page INT NOT NULL, n INT NOT NULL, PRIMARY KEY (day, page));
INSERT INTO hits (page, at) VALUES (1, '2026-03-01 10:00'), (2, '2026-03-01 11:00'), (1, '2026-03-02 09:00'), (1, '2026-03-03 09:00'), (3, '2026-03-03 10:00'), (3, '2026-03-04 10:00'), (2, '2026-03-05 10:00'), (2, '2026-03-06 10:00');
INSERT INTO daily VALUES ('2026-03-01', 1, 0);

Cron: BEGIN;
Cron: INSERT INTO daily (day, page, n) SELECT * FROM (SELECT DATE(at) AS d, page, COUNT(*) AS c FROM hits WHERE at >= '2026-03-01' AND at < '2026-03-01' + INTERVAL 1 DAY GROUP BY DATE(at), page) AS s ON DUPLICATE KEY UPDATE n = s.c;
--   = affected 3
--   + Cron daily IX
--   + Cron daily.PRIMARY X,REC_NOT_GAP 1037409, 1
--   + Cron hits IS
--   + Cron hits.PRIMARY S,REC_NOT_GAP 1
--   + Cron hits.PRIMARY S,REC_NOT_GAP 2
--   + Cron hits.at S 0x99B942A000, 1
--   + Cron hits.at S 0x99B942B000, 2
--   + Cron hits.at S 0x99B9449000, 3
Web: INSERT INTO hits (page, at) VALUES (1, '2026-03-07 00:00:00');
--   = affected 1
Cron: DELETE FROM hits WHERE DATE(at) = '2026-03-01';
--   = affected 2
--   + Cron hits IX
--   + Cron hits.PRIMARY X 1
--   + Cron hits.PRIMARY X 2
--   + Cron hits.PRIMARY X 3
--   + Cron hits.PRIMARY X 4
--   + Cron hits.PRIMARY X 5
--   + Cron hits.PRIMARY X 6
--   + Cron hits.PRIMARY X 7
--   + Cron hits.PRIMARY X 8
--   + Cron hits.PRIMARY X 9
--   + Cron hits.PRIMARY X supremum pseudo-record
Web: INSERT INTO hits (page, at) VALUES (1, '2026-03-08 00:00:00');
--   = waiting
--   + Web hits IX
--   + Web hits.PRIMARY X,INSERT_INTENTION supremum pseudo-record WAITING
--   + Web waits for Cron
Cron: COMMIT;
--   = Web resumes: affected 1
--   - Cron daily IX
--   - Cron daily.PRIMARY X,REC_NOT_GAP 1037409, 1
--   - Cron hits IS
--   - Cron hits IX
--   - Cron hits.PRIMARY S,REC_NOT_GAP 1
--   - Cron hits.PRIMARY S,REC_NOT_GAP 2
--   - Cron hits.PRIMARY X 1
--   - Cron hits.PRIMARY X 2
--   - Cron hits.PRIMARY X 3
--   - Cron hits.PRIMARY X 4
--   - Cron hits.PRIMARY X 5
--   - Cron hits.PRIMARY X 6
--   - Cron hits.PRIMARY X 7
--   - Cron hits.PRIMARY X 8
--   - Cron hits.PRIMARY X 9
--   - Cron hits.PRIMARY X supremum pseudo-record
--   - Cron hits.at S 0x99B942A000, 1
--   - Cron hits.at S 0x99B942B000, 2
--   - Cron hits.at S 0x99B9449000, 3
--   - Web hits IX
--   - Web hits.PRIMARY X,INSERT_INTENTION supremum pseudo-record WAITING
--   - Web waits for Cron
Web: SELECT * FROM daily;
--   = rows ["2026-03-01","1","1"] ["2026-03-01","2","1"]
