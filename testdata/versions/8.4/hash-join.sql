-- 8.0 reads the inner table of an outer hash join even if there is no outer row.
CREATE TABLE a (id INT PRIMARY KEY, v INT);
CREATE TABLE b (id INT PRIMARY KEY, v INT);
INSERT INTO a VALUES (1, 1), (9, 9);
INSERT INTO b VALUES (1, 1);

A: BEGIN;
A: SELECT * FROM a LEFT JOIN b ON b.v = a.v WHERE a.id BETWEEN 3 AND 5 FOR UPDATE;
--   + A a IX
--   + A a.PRIMARY X,GAP 9
