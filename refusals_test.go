package nextkey_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nextkey/nextkey"
)

// These are the refusals of docs/sql.md. The dump loads, and the refusal names its cause.
func TestRefusals(t *testing.T) {
	db, a, _ := open(t)
	require.NoError(t, db.Load(`
		CREATE TABLE parted (id INT PRIMARY KEY) PARTITION BY HASH (id) PARTITIONS 2;
		CREATE TABLE searched (s TEXT, FULLTEXT (s));
		CREATE TABLE computed (k INT, KEY ((k + 1)));
		CREATE TABLE old (id INT) ENGINE = MyISAM;
		CREATE TABLE czech (s CHAR(9) COLLATE utf8mb4_czech_ci PRIMARY KEY);
		CREATE TABLE flags (s SET ('a', 'b'), KEY (s));
		CREATE TABLE watched (id INT);
		CREATE TRIGGER audit BEFORE INSERT ON watched FOR EACH ROW SET NEW.id = 1;
		CREATE VIEW seen AS SELECT * FROM t;
		CREATE PROCEDURE p() SELECT 1;`))
	for sql, cause := range map[string]string{
		"SELECT * FROM parted": "partitions", "SELECT * FROM searched": "full-text", "SELECT * FROM computed": "functional index",
		"SELECT * FROM old": "MyISAM", "SELECT * FROM czech": "utf8mb4_czech_ci", "SELECT * FROM flags": "SET",
		"INSERT INTO watched VALUES (1)": "trigger audit", "SELECT * FROM seen": "view", "CALL p()": "CALL",
		"XA START 'x'": "XA", "LOAD DATA INFILE 'x' INTO TABLE t": "LOAD DATA", "HANDLER t OPEN": "HANDLER", "PREPARE s FROM 'SELECT 1'": "PREPARE",
		"OPTIMIZE TABLE t": "OPTIMIZE", "FLUSH TABLES": "FLUSH", "UPDATE LOW_PRIORITY t SET v = 1": "LOW_PRIORITY",
		"WITH RECURSIVE r AS (SELECT 1) SELECT * FROM r": "RECURSIVE", "SELECT k FROM t GROUP BY k WITH ROLLUP": "ROLLUP",
		"SELECT ROW_NUMBER() OVER () FROM t": "window function", "SELECT SQL_CALC_FOUND_ROWS * FROM t": "SQL_CALC_FOUND_ROWS",
		"SELECT * FROM t a LEFT JOIN (t b JOIN t c ON b.id = c.id) ON a.id = b.id": "nested join",
		"SELECT /*+ JOIN_ORDER(a, b) */ * FROM t a, t b":                           "hint", "SELECT SOUNDEX('a')": "SOUNDEX",
		"SET sql_mode = 'ANSI_QUOTES'": "ANSI_QUOTES", "EXPLAIN ANALYZE SELECT 1": "EXPLAIN", "SELECT * FROM mysql.user": "mysql.user",
	} {
		_, err := a.Exec(sql)
		assert.ErrorIs(t, err, nextkey.ErrNotModelled, sql)
		assert.ErrorContains(t, err, cause, sql)
	}
}
