package nextkeytest

import (
	"context"
	"database/sql"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/go-sql-driver/mysql"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/server"
)

// DB is a database/sql handle on a simulated MySQL of its own, through
// go-sql-driver but with no port. It is safe for concurrent use.
type DB struct {
	*sql.DB
	t      testing.TB
	server *server.Server
}

// Option changes what [Open] simulates, or how it connects.
type Option func(*settings)

const defaultParams = "parseTime=true"

type settings struct {
	model  nextkey.Options
	params string
}

// WithModel chooses the version of MySQL and its default collation.
func WithModel(options nextkey.Options) Option { return func(s *settings) { s.model = options } }

// WithParams sets go-sql-driver's parameters, written as in a DSN:
// "clientFoundRows=true&innodb_lock_wait_timeout=1". The default is "parseTime=true".
func WithParams(params string) Option { return func(s *settings) { s.params = params } }

func settingsOf(options []Option) settings {
	s := settings{params: defaultParams}
	for _, option := range options {
		option(&s)
	}
	return s
}

// Open returns a fresh database on which the set-up script has run. It is closed when the test ends.
func Open(t testing.TB, setup string, options ...Option) *DB {
	t.Helper()
	chosen := settingsOf(options)
	s, err := server.New(server.Options{Options: chosen.model})
	if err != nil {
		t.Fatal("nextkeytest: ", err)
	}
	t.Cleanup(s.Close)
	if err := s.Load(setup); err != nil {
		t.Fatal("nextkeytest: in the set-up, ", err)
	}
	handle, err := openHandle(chosen.params, s.Dial)
	if err != nil {
		t.Fatal("nextkeytest: ", err)
	}
	t.Cleanup(func() {
		s.Close() // first, as the handle would wait for statements that are blocked
		handle.Close()
	})
	return &DB{handle, t, s}
}

func openHandle(params string, dial func() (net.Conn, error)) (*sql.DB, error) {
	config, err := mysql.ParseDSN("root@/?" + params)
	if err != nil {
		return nil, err
	}
	config.DialFunc = func(context.Context, string, string) (net.Conn, error) { return dial() }
	config.Logger = &mysql.NopLogger{}
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}
	return sql.OpenDB(connector), nil
}

// Locks returns InnoDB's locks. The sessions are named c1, c2 and so on, as connections are opened.
func (db *DB) Locks() (locks []nextkey.Lock) {
	db.server.Do(func(inner *nextkey.DB) { locks = inner.Locks() })
	return locks
}

// patience is how long WaitBlocked waits before it fails the test.
const patience = 10 * time.Second

// WaitBlocked returns as soon as a statement whose SQL contains the text is blocked.
// It fails the test if none is within ten seconds, so call it from the test's goroutine.
func (db *DB) WaitBlocked(text string) {
	db.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	if db.server.Blocked(ctx, func(sql string) bool { return strings.Contains(sql, text) }) != nil {
		db.t.Fatalf("nextkeytest: no statement with %q is blocked after %v; the locks are %v", text, patience, db.Locks())
	}
}
