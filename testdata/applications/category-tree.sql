CREATE TABLE categories (id INT PRIMARY KEY, parent_id INT, path VARCHAR(100) NOT NULL, lft INT NOT NULL, rgt INT NOT NULL, KEY path (path), KEY nested (lft, rgt), FOREIGN KEY (parent_id) REFERENCES categories (id) ON DELETE CASCADE) DEFAULT CHARSET=utf8mb4;
INSERT INTO categories VALUES (1, NULL, '1', 1, 12), (2, 1, '1/2', 2, 7), (3, 2, '1/2/3', 3, 4), (4, 2, '1/2/4', 5, 6), (5, 1, '1/5', 8, 11), (6, 5, '1/5/6', 9, 10);

A: BEGIN;
A: UPDATE categories SET path = CONCAT('1/5/2', SUBSTRING(path, LENGTH('1/2') + 1)) WHERE path LIKE '1/2/%';
--   = affected 2
--   + A categories IX
--   + A categories.PRIMARY X,REC_NOT_GAP 3
--   + A categories.PRIMARY X,REC_NOT_GAP 4
--   + A categories.PRIMARY X,REC_NOT_GAP 5
--   + A categories.path X '1/2/3', 3
--   + A categories.path X '1/2/4', 4
--   + A categories.path X '1/5', 5
A: ROLLBACK;
--   - A categories IX
--   - A categories.PRIMARY X,REC_NOT_GAP 3
--   - A categories.PRIMARY X,REC_NOT_GAP 4
--   - A categories.PRIMARY X,REC_NOT_GAP 5
--   - A categories.path X '1/2/3', 3
--   - A categories.path X '1/2/4', 4
--   - A categories.path X '1/5', 5
A: BEGIN;
A: DELETE FROM categories WHERE id = 2;
--   = affected 1
--   + A categories IX
--   + A categories.PRIMARY X,REC_NOT_GAP 2
--   + A categories.PRIMARY X,REC_NOT_GAP 3
--   + A categories.PRIMARY X,REC_NOT_GAP 4
--   + A categories.parent_id S,GAP 5, 6
--   + A categories.parent_id S,REC_NOT_GAP 2, 3
--   + A categories.parent_id S,REC_NOT_GAP 2, 4
B: BEGIN;
B: INSERT INTO categories VALUES (7, 4, '1/2/4/7', 6, 7);
--   = waiting
--   + B categories IX
--   + B categories.PRIMARY S 4 WAITING
--   + B waits for A
A: UPDATE categories SET rgt = rgt - 6, lft = IF(lft > 7, lft - 6, lft) WHERE rgt > 7;
--   = affected 3
--   = B resumes: error 1213
--   - B categories IX
--   - B categories.PRIMARY S 4 WAITING
--   - B waits for A
--   + A categories.PRIMARY X 1
--   + A categories.PRIMARY X 5
--   + A categories.PRIMARY X 6
--   + A categories.PRIMARY X supremum pseudo-record
--   + A categories.PRIMARY X,GAP 2
--   + A categories.PRIMARY X,GAP 3
--   + A categories.PRIMARY X,GAP 4
A: COMMIT;
--   - A categories IX
--   - A categories.PRIMARY X 1
--   - A categories.PRIMARY X 5
--   - A categories.PRIMARY X 6
--   - A categories.PRIMARY X supremum pseudo-record
--   - A categories.PRIMARY X,GAP 2
--   - A categories.PRIMARY X,GAP 3
--   - A categories.PRIMARY X,GAP 4
--   - A categories.PRIMARY X,REC_NOT_GAP 2
--   - A categories.PRIMARY X,REC_NOT_GAP 3
--   - A categories.PRIMARY X,REC_NOT_GAP 4
--   - A categories.parent_id S,GAP 5, 6
--   - A categories.parent_id S,REC_NOT_GAP 2, 3
--   - A categories.parent_id S,REC_NOT_GAP 2, 4
