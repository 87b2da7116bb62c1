// Package clients runs real MySQL clients against nextkey. If NEXTKEY_MYSQL_DSN
// names a server, each test runs on that too, which is what vouches for its expectations.
package clients

import (
	"crypto/rand"
	"database/sql"
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/go-sql-driver/mysql"
	"github.com/stretchr/testify/require"

	"github.com/nextkey/nextkey/server"
)

// target is an empty database on a server.
type target struct{ *mysql.Config }

// onEachServer runs the same test body on nextkey and on MySQL.
func onEachServer(t *testing.T, body func(*testing.T, target)) {
	t.Run("nextkey", func(t *testing.T) { body(t, newDatabase(t, serve(t, ""))) })
	t.Run("mysql", func(t *testing.T) {
		dsn := os.Getenv("NEXTKEY_MYSQL_DSN")
		if dsn == "" {
			t.Skip("NEXTKEY_MYSQL_DSN is not set")
		}
		body(t, newDatabase(t, dsn))
	})
}

func serve(t *testing.T, password string) (dsn string) {
	s, err := server.New(server.Options{Password: password})
	require.NoError(t, err)
	t.Cleanup(s.Close)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	go func() { _ = s.Serve(listener) }()
	return "root:" + password + "@tcp(" + listener.Addr().String() + ")/"
}

func newDatabase(t *testing.T, dsn string) target {
	config, err := mysql.ParseDSN(dsn)
	require.NoError(t, err)
	config.Logger = &mysql.NopLogger{}
	admin, name := target{config}.open(t), "clients_"+strings.ToLower(rand.Text())
	must(t, admin, "CREATE DATABASE "+name+" CHARACTER SET utf8mb4")
	t.Cleanup(func() { must(t, admin, "DROP DATABASE "+name) })
	config.DBName = name
	return target{config}
}

func (on target) open(t *testing.T, changes ...func(*mysql.Config)) *sql.DB {
	config := on.Clone()
	for _, change := range changes {
		change(config)
	}
	connector, err := mysql.NewConnector(config)
	require.NoError(t, err)
	db := sql.OpenDB(connector)
	t.Cleanup(func() { db.Close() })
	return db
}

func must(t *testing.T, db *sql.DB, statements ...string) {
	t.Helper()
	for _, statement := range statements {
		_, err := db.Exec(statement)
		require.NoError(t, err, statement)
	}
}

// awaitWaiters returns when so many lock requests wait in the test's database.
func awaitWaiters(t *testing.T, db *sql.DB, count int) {
	t.Helper()
	require.Eventually(t, func() bool {
		var found int
		err := db.QueryRow("SELECT COUNT(*) FROM performance_schema.data_locks WHERE OBJECT_SCHEMA = DATABASE() AND LOCK_STATUS = 'WAITING'").Scan(&found)
		return err == nil && found == count
	}, 20*time.Second, 5*time.Millisecond)
}

// need skips the test unless a command succeeds. With NEXTKEY_ALL_CLIENTS set, it fails it.
func need(t *testing.T, command ...string) {
	output, err := exec.Command(command[0], command[1:]...).CombinedOutput()
	if err != nil && os.Getenv("NEXTKEY_ALL_CLIENTS") == "" {
		t.Skipf("%s: %v", command, err)
	}
	require.NoError(t, err, "%s: %s", command, output)
}
