package record_test

import (
	"context"
	"database/sql"
	"net"
	"strings"
	"testing"

	"github.com/go-sql-driver/mysql"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/internal/record"
	"github.com/nextkey/nextkey/scenario"
	"github.com/nextkey/nextkey/server"
)

// serve returns a way to open connections that are recorded, and one to end with the script.
func serve(t *testing.T, r *record.Recorder) (connect func() *sql.DB, script func() string) {
	s, err := server.New(server.Options{Observe: r.Observe})
	require.NoError(t, err)
	t.Cleanup(s.Close)
	require.NoError(t, s.Load(r.Setup))
	config := mysql.NewConfig()
	config.User, config.DBName, config.Logger = "root", "test", &mysql.NopLogger{}
	config.DialFunc = func(context.Context, string, string) (net.Conn, error) { return s.Dial() }
	connector, err := mysql.NewConnector(config)
	require.NoError(t, err)
	connect = func() *sql.DB {
		db := sql.OpenDB(connector)
		t.Cleanup(func() { db.Close() })
		return db
	}
	return connect, func() string {
		s.Close()
		text := r.Scenario().String()
		read, err := scenario.Parse(text)
		require.NoError(t, err)
		_, err = read.Run(nextkey.Options{})
		require.NoError(t, err, text)
		return text
	}
}

func send(db *sql.DB, statements string) {
	for statement := range strings.SplitSeq(statements, " | ") {
		_, _ = db.Exec(statement)
	}
}

func TestSetupAndSessions(t *testing.T) {
	connect, script := serve(t, &record.Recorder{})
	a, b := connect(), connect()
	send(a, "SET NAMES utf8mb4 | SELECT @@version | CREATE TABLE t (id INT PRIMARY KEY, s BLOB); | INSERT INTO t VALUES (1, '') | INSERT INTO t VALUES (1, '')")
	send(b, "SET TRANSACTION ISOLATION LEVEL READ COMMITTED | SHOW TABLES | SELECT * FROM information_schema.tables | nonsense | XA START 'x' | COMMIT")
	send(a, "BEGIN | /* why */ DELETE FROM t WHERE id = 1 -- the first")
	send(b, "BEGIN")
	_, err := b.Exec("INSERT INTO t SELECT?, CONCAT('?', ?, ?, ?, ?)", 0, "it's\\\n", []byte{255}, 0.5, nil)
	require.NoError(t, err)
	send(b, "COMMIT")
	assert.Equal(t, `CREATE TABLE t (id INT PRIMARY KEY, s BLOB);
INSERT INTO t VALUES (1, '');

A: BEGIN;
A: DELETE FROM t WHERE id = 1;
B: SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
B: BEGIN;
B: INSERT INTO t SELECT 0, CONCAT('?', 'it''s\\\n', 0xFF, 0.5e0, NULL);
B: COMMIT;
A: ROLLBACK;
`, script())
}

func TestEachTransaction(t *testing.T) {
	connect, script := serve(t, &record.Recorder{Setup: "CREATE TABLE t (id INT PRIMARY KEY);", EachTransaction: true})
	send(connect(), "SET autocommit = 0 | INSERT INTO t VALUES (1) | COMMIT | SET TRANSACTION READ ONLY | SELECT * FROM t | COMMIT | DELETE FROM t | COMMIT")
	assert.Equal(t, `CREATE TABLE t (id INT PRIMARY KEY);

A: SET autocommit = 0;
A: INSERT INTO t VALUES (1);
A: COMMIT;
B: SET autocommit = 0;
B: SET TRANSACTION READ ONLY;
B: SELECT * FROM t;
B: COMMIT;
C: SET autocommit = 0;
C: DELETE FROM t;
C: COMMIT;
`, script())
}

func TestDatabasesAndRoutines(t *testing.T) {
	connect, script := serve(t, &record.Recorder{})
	a, b := connect(), connect()
	send(a, "CREATE TABLE t (id INT) | CREATE DATABASE shop | USE shop | CREATE PROCEDURE p() BEGIN DO 1; END | CREATE TABLE u (id INT)")
	send(b, "DELETE FROM t")
	send(a, "DELETE FROM u")
	assert.Equal(t, `CREATE TABLE t (id INT);
CREATE DATABASE shop;
USE "shop";
DELIMITER ;;
CREATE PROCEDURE p() BEGIN DO 1; END;;
DELIMITER ;
CREATE TABLE u (id INT);

A: USE "test";
A: DELETE FROM t;
B: DELETE FROM u;
`, strings.ReplaceAll(script(), "`", `"`))
}
