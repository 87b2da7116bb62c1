-- expect: statement=safe lock=safe
-- B's table is missing in some orders, which is an outcome and not a typo.
A: CREATE TABLE t (id INT PRIMARY KEY);
B: INSERT INTO t VALUES (1);
