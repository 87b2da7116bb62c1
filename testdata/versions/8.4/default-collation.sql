-- The reference builds differ in the collation of tables that state none.
CREATE TABLE t (name VARCHAR(10) PRIMARY KEY);
INSERT INTO t VALUES ('ss');

A: INSERT INTO t VALUES ('ß');
--   = affected 1
