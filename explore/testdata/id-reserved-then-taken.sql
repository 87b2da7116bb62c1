-- expect: statement=safe lock=violation
-- B can reserve the id 3 just before A inserts it.
CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, who CHAR(1));
INSERT INTO t VALUES (2, '');
-- @check SELECT COUNT(*) = 1 FROM t WHERE who = 'B'
A: INSERT INTO t VALUES (3, 'A');
B: INSERT INTO t (who) VALUES ('B');
