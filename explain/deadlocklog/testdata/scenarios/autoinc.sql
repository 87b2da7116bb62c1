-- Deadlocks only where innodb_autoinc_lock_mode is below 2.
CREATE TABLE t (id INT PRIMARY KEY);
CREATE TABLE log (id INT AUTO_INCREMENT PRIMARY KEY, n INT);
INSERT INTO t VALUES (1), (2);

A: BEGIN;
A: DELETE FROM t WHERE id = 2;
B: INSERT INTO log (n) SELECT id FROM t;
A: INSERT INTO log (n) VALUES (0);
