package clients

import (
	"context"
	"database/sql"
	"fmt"
	"strings"
	"testing"

	"github.com/go-sql-driver/mysql"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func number(err error) int {
	if e, ok := err.(*mysql.MySQLError); ok { //nolint:errorlint // the type itself is the promise
		return int(e.Number)
	}
	return 0
}

// table returns a result as lines of values with | between.
func table(t *testing.T, db *sql.DB, query string, args ...any) (lines []string) {
	t.Helper()
	rows, err := db.Query(query, args...)
	require.NoError(t, err, query)
	defer rows.Close()
	columns, _ := rows.Columns()
	for rows.Next() {
		values, texts := make([]any, len(columns)), make([]string, len(columns))
		for i := range values {
			values[i] = &sql.NullString{}
		}
		require.NoError(t, rows.Scan(values...))
		for i, v := range values {
			if texts[i] = v.(*sql.NullString).String; !v.(*sql.NullString).Valid {
				texts[i] = "NULL"
			}
		}
		lines = append(lines, strings.Join(texts, "|"))
	}
	require.NoError(t, rows.Err())
	return lines
}

func TestTypes(t *testing.T) {
	cases := []struct{ column, name, value string }{
		{"TINYINT", "TINYINT", "-128"}, {"SMALLINT UNSIGNED", "UNSIGNED SMALLINT", "65535"}, {"MEDIUMINT", "MEDIUMINT", "-8388608"},
		{"INT", "INT", "-2147483648"}, {"BIGINT UNSIGNED", "UNSIGNED BIGINT", "18446744073709551615"}, {"YEAR", "YEAR", "2027"},
		{"DECIMAL(8,2)", "DECIMAL", "-12.50"}, {"FLOAT", "FLOAT", "1.5"}, {"DOUBLE", "DOUBLE", "0.1"}, {"BIT(8)", "BIT", "A"},
		{"CHAR(3)", "CHAR", "abc"}, {"VARCHAR(9)", "VARCHAR", "it's \\ 😀"}, {"TEXT", "TEXT", strings.Repeat("x", 300)},
		{"BINARY(2)", "BINARY", "ab"}, {"VARBINARY(9)", "VARBINARY", "\x00\xff"}, {"BLOB", "BLOB", "\xfe"},
		{"ENUM('a','b')", "ENUM", "b"}, {"SET('a','b')", "SET", "a,b"}, {"JSON", "JSON", `{"a": [1, 2]}`},
		{"DATE", "DATE", "2027-02-03"}, {"DATETIME", "DATETIME", "2027-02-03 00:00:00"}, {"DATETIME(3)", "DATETIME", "2027-02-03 04:05:06.789"},
		{"TIMESTAMP NULL", "TIMESTAMP", "2027-02-03 04:05:06"}, {"TIME", "TIME", "00:00:00"}, {"TIME(6)", "TIME", "-100:05:06.000007"},
	}
	onEachServer(t, func(t *testing.T, on target) {
		db := on.open(t)
		for i, c := range cases {
			must(t, db, fmt.Sprintf("CREATE TABLE t%d (id INT PRIMARY KEY, v %s)", i, c.column))
			_, err := db.Exec(fmt.Sprintf("INSERT INTO t%d VALUES (1, ?), (2, ?)", i), c.value, nil)
			require.NoError(t, err, c.column)
			for where, args := range map[string][]any{"id > 0": nil, "id > ?": {0}} { // as text, and in binary
				query := fmt.Sprintf("SELECT v FROM t%d WHERE %s", i, where)
				assert.Equal(t, []string{c.value, "NULL"}, table(t, db, query, args...), "%s, %s", c.column, where)
				rows, err := db.Query(query, args...)
				require.NoError(t, err)
				types, _ := rows.ColumnTypes()
				assert.Equal(t, c.name, types[0].DatabaseTypeName())
				rows.Close()
			}
		}
		assert.Equal(t, []string{"1|x|2.5|NULL|3|3.5"}, table(t, db, "SELECT ?, ?, ?, ?, ? + 1, ? + 1", 1, "x", 2.5, nil, 2, 2.5))
		assert.Equal(t, []string{"2|3|1.5000|x"}, table(t, db, "SELECT COUNT(*), SUM(id), AVG(id), COALESCE(NULL, ?) FROM t0", "x"))
	})
}

func TestCountsAndIDs(t *testing.T) {
	onEachServer(t, func(t *testing.T, on target) {
		changed, found := on.open(t), on.open(t, func(c *mysql.Config) { c.ClientFoundRows = true })
		must(t, changed, "CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, n INT)")
		for _, c := range []struct {
			db       *sql.DB
			sql      string
			rows, id int64
		}{
			{changed, "INSERT INTO t (n) VALUES (0), (1)", 2, 1},
			{changed, "INSERT INTO t VALUES (9, 1)", 1, 9},
			{changed, "UPDATE t SET n = 1", 1, 0},
			{found, "UPDATE t SET n = 1", 3, 0},
			{changed, "INSERT INTO t VALUES (9, 1) ON DUPLICATE KEY UPDATE n = 1", 0, 0},
			{found, "INSERT INTO t VALUES (9, 1) ON DUPLICATE KEY UPDATE n = 1", 1, 0},
			{found, "INSERT INTO t VALUES (9, 1) ON DUPLICATE KEY UPDATE n = 2", 2, 9},
			{changed, "INSERT INTO t VALUES (9, 1) ON DUPLICATE KEY UPDATE id = LAST_INSERT_ID(id)", 0, 9},
			{changed, "INSERT IGNORE INTO t VALUES (9, 1)", 0, 0},
			{found, "DELETE FROM t", 3, 0},
		} {
			result, err := c.db.Exec(c.sql)
			require.NoError(t, err)
			rows, _ := result.RowsAffected()
			id, _ := result.LastInsertId()
			assert.Equal(t, []int64{c.rows, c.id}, []int64{rows, id}, c.sql)
		}
	})
}

func TestSeveralStatements(t *testing.T) {
	onEachServer(t, func(t *testing.T, on target) {
		const script = "CREATE TABLE t (s CHAR(1) PRIMARY KEY); INSERT INTO t VALUES (';'); INSERT INTO t VALUES (';'); DROP TABLE t;"
		_, err := on.open(t).Exec(script)
		assert.Equal(t, 1064, number(err), "they must be asked for")
		db := on.open(t, func(c *mysql.Config) { c.MultiStatements = true })
		_, err = db.Exec(script)
		assert.Equal(t, 1062, number(err))

		rows, err := db.Query("SELECT s FROM t; SELECT 'b';")
		require.NoError(t, err)
		defer rows.Close()
		var all, one string
		for more := true; more; more = rows.NextResultSet() {
			for rows.Next() {
				require.NoError(t, rows.Scan(&one))
				all += one
			}
		}
		assert.Equal(t, ";b", all)
	})
}

func TestErrorsComeEarly(t *testing.T) {
	onEachServer(t, func(t *testing.T, on target) {
		_, err := on.open(t).Prepare("SELECT * FROM missing WHERE id = ?")
		assert.Equal(t, 1146, number(err))
		assert.Equal(t, 1049, number(on.open(t, func(c *mysql.Config) { c.DBName = "no`such" }).Ping()))
		assert.Equal(t, 1045, number(on.open(t, func(c *mysql.Config) { c.Passwd = "wrong" }).Ping()))
	})
}

// Frameworks send these as they connect.
func TestGreetings(t *testing.T) {
	onEachServer(t, func(t *testing.T, on target) {
		db := on.open(t)
		must(t, db, "SET character_set_results = NULL", "SET NAMES 'utf8mb4' COLLATE 'utf8mb4_unicode_ci', time_zone = '+00:00'",
			"SET NAMES utf8mb4, @@SESSION.sql_mode = CONCAT(@@sql_mode, ',STRICT_ALL_TABLES'), @@SESSION.wait_timeout = 2147483")
		assert.Equal(t, []string{"InnoDB|0|REPEATABLE-READ|NULL|2001-01-01 04:30:00"}, table(t, db, `SELECT @@default_storage_engine, @@sql_auto_is_null, @@transaction_isolation,
			CONVERT_TZ('2001-01-01 01:00:00', 'UTC', 'UTC'), CONVERT_TZ('2001-01-01 01:00:00', '-1:00', '+02:30')`))
		_, err := db.Exec("SELECT @@tx_isolation")
		assert.Equal(t, 1193, number(err))
	})
}

func TestWaitsEnd(t *testing.T) {
	onEachServer(t, func(t *testing.T, on target) {
		db, ctx := on.open(t), t.Context()
		must(t, db, "CREATE TABLE t (id INT PRIMARY KEY, n INT)", "INSERT INTO t VALUES (1, 0), (2, 0)")
		begin := func(statements ...string) (conn *sql.Conn, id string) {
			conn, err := db.Conn(ctx)
			require.NoError(t, err)
			t.Cleanup(func() { conn.Close() })
			require.NoError(t, conn.QueryRowContext(ctx, "SELECT CONNECTION_ID()").Scan(&id))
			for _, statement := range append([]string{"BEGIN"}, statements...) {
				_, err = conn.ExecContext(ctx, statement)
				require.NoError(t, err)
			}
			return conn, id
		}
		wait := func(conn *sql.Conn) <-chan error {
			ended := make(chan error, 1)
			go func() {
				_, err := conn.ExecContext(context.Background(), "UPDATE t SET n = 7 WHERE id = 1")
				ended <- err
			}()
			return ended
		}
		_, holder := begin("UPDATE t SET n = 1 WHERE id = 1")
		waiter, id := begin("UPDATE t SET n = 2 WHERE id = 2")

		ended := wait(waiter)
		awaitWaiters(t, db, 1)
		must(t, db, "KILL QUERY "+id)
		assert.Equal(t, 1317, number(<-ended))

		ended = wait(waiter)
		awaitWaiters(t, db, 1)
		must(t, db, "KILL "+id)
		assert.ErrorIs(t, <-ended, mysql.ErrInvalidConn)
		assert.Equal(t, []string{"0"}, table(t, db, "SELECT n FROM t WHERE id = 2 FOR UPDATE"))

		waiter, _ = begin("SET innodb_lock_wait_timeout = 1")
		assert.Equal(t, 1205, number(<-wait(waiter)))

		waiter, _ = begin()
		ended = wait(waiter)
		awaitWaiters(t, db, 1)
		must(t, db, "KILL "+holder)
		assert.NoError(t, <-ended)
		db.SetMaxIdleConns(0) // so that its transaction ends with it
	})
}

func TestShow(t *testing.T) {
	const child = "CREATE TABLE `child` (\n" +
		"  `id` bigint unsigned NOT NULL AUTO_INCREMENT,\n" +
		"  `parent` int DEFAULT NULL,\n" +
		"  `name` varchar(20) CHARACTER SET latin1 COLLATE latin1_swedish_ci DEFAULT 'it''s' COMMENT 'a ''name''',\n" +
		"  `body` text,\n" +
		"  `price` decimal(8,2) NOT NULL DEFAULT '1.00',\n" +
		"  `flags` bit(3) DEFAULT b'101',\n" +
		"  `seen` timestamp NULL DEFAULT NULL,\n" +
		"  `changed` datetime(3) DEFAULT CURRENT_TIMESTAMP(3) ON UPDATE CURRENT_TIMESTAMP(3),\n" +
		"  `twice` decimal(9,2) GENERATED ALWAYS AS ((`price` * 2)) STORED,\n" +
		"  PRIMARY KEY (`id`),\n" +
		"  UNIQUE KEY `once` (`parent`),\n" +
		"  KEY `k` (`name`(4),`price` DESC) /*!80000 INVISIBLE */,\n" +
		"  CONSTRAINT `up` FOREIGN KEY (`parent`) REFERENCES `parent` (`id`) ON DELETE CASCADE,\n" +
		"  CONSTRAINT `positive` CHECK ((`price` > 0))\n" +
		") ENGINE=InnoDB AUTO_INCREMENT=5 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci"
	onEachServer(t, func(t *testing.T, on target) {
		db := on.open(t)
		db.SetMaxOpenConns(1)
		must(t, db, "CREATE TABLE parent (id INT PRIMARY KEY)", child)
		for query, want := range map[string][]string{
			"SHOW CREATE TABLE child":       {"child|" + child},
			"SHOW TABLES":                   {"child", "parent"},
			"DESCRIBE child changed":        {"changed|datetime(3)|YES||CURRENT_TIMESTAMP(3)|DEFAULT_GENERATED on update CURRENT_TIMESTAMP(3)"},
			"SHOW FULL COLUMNS FROM parent": {"id|int|NULL|NO|PRI|NULL||select,insert,update,references|"},
			"SHOW CREATE DATABASE " + on.DBName: {fmt.Sprintf(
				"%s|CREATE DATABASE `%[1]s` /*!40100 DEFAULT CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_ai_ci */ /*!80016 DEFAULT ENCRYPTION='N' */", on.DBName)},
			"SELECT constraint_name, delete_rule FROM information_schema.referential_constraints WHERE constraint_schema = DATABASE()": {"up|CASCADE"},
		} {
			assert.Equal(t, want, table(t, db, query), query)
		}
		_, _ = db.Exec("SELECT nope")
		for _, query := range []string{"SHOW WARNINGS", "SHOW ERRORS"} {
			assert.Equal(t, []string{"Error|1054|Unknown column 'nope' in 'field list'"}, table(t, db, query))
		}
		must(t, db, "SELECT * FROM parent")
		assert.Empty(t, table(t, db, "SHOW WARNINGS"))
	})
}
