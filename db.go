package nextkey

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/ast"
	"github.com/nextkey/nextkey/internal/sql/exec"
	"github.com/nextkey/nextkey/internal/sql/parse"
	"github.com/nextkey/nextkey/internal/version"
	"github.com/nextkey/nextkey/txn"
)

// Options choose what is simulated. Server settings are made in SQL, with SET GLOBAL.
type Options struct {
	// MySQL is "8.0", "8.4" or "9.6", or a release such as "8.0.33". The default is 8.4.
	MySQL string
	// Collation is the server's default, for tables that state none. It depends on
	// how a server was built. Left empty it is that of conda-forge's builds, which the
	// model is measured against: see docs/versions.md. Oracle's have utf8mb4_0900_ai_ci.
	Collation string
	// Now is where the clock starts. The default is 2027-01-01 00:00:00 UTC.
	Now time.Time
	// ManualClock keeps SLEEP() from moving the clock: the statement is Waiting until [DB.Advance] has.
	ManualClock bool
}

// DB is a simulated MySQL server with a database named test.
type DB struct {
	server      *exec.Server
	sessions    map[string]*Session
	news        News
	observe     func(Event)
	closed      bool
	manualClock bool
}

// New returns an empty server. Close it when done, or its goroutines leak.
func New(options Options) (*DB, error) {
	v, err := version.Parse(options.MySQL)
	if err != nil {
		return nil, err
	}
	v.Collation = cmp.Or(options.Collation, v.Collation)
	if _, ok := index.LookupCollation(v.Collation); !ok {
		return nil, fmt.Errorf("the collation %s %w", v.Collation, ErrNotModelled)
	}
	return open(exec.NewServer(v, cmp.Or(options.Now, time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC))), options.ManualClock), nil
}

func open(server *exec.Server, manualClock bool) *DB {
	db := &DB{server: server, sessions: map[string]*Session{}, manualClock: manualClock}
	server.OnEnd, server.OnDeadlock = db.statementEnded, db.deadlockFound
	return db
}

// Close stops the statements that still wait. The database cannot be used afterwards.
func (db *DB) Close() {
	db.closed, db.observe = true, nil
	db.server.Engine.Close()
}

// Fork returns an independent database with the same tables, rows, global
// settings and time, and no sessions. It takes microseconds however many rows
// there are. It fails with [ErrBusy] while a statement or a transaction is open.
func (db *DB) Fork() (*DB, error) {
	server, err := db.server.Fork()
	if err != nil {
		return nil, err
	}
	return open(server, db.manualClock), nil
}

// Version returns the series of MySQL that is modelled, such as "8.4".
func (db *DB) Version() string { return db.server.Version.Name }

// Engine returns the transactions and indexes below the SQL, for looking at.
func (db *DB) Engine() *txn.Engine { return db.server.Engine }

// Load runs a script, such as a mysqldump file, in a session of its own, and
// then analyses all tables. New sessions begin in the database that it used
// last. It stops at the first statement that fails, with a [*LineError].
// The rows of a table that is not modelled are passed over.
func (db *DB) Load(script string) error {
	s := &Session{db: db, inner: db.server.Connect("")}
	s.inner.Loading = true
	defer s.Close()
	for piece := range parse.Split(script) {
		if piece.Label != "" {
			return &LineError{piece.Line, fmt.Errorf("a set-up cannot have a step of session %s", piece.Label)}
		} else if piece.SQL == "" {
			continue
		}
		if result, err := s.Exec(piece.SQL); err != nil {
			return &LineError{piece.Line, err}
		} else if result.Status == Waiting {
			return &LineError{piece.Line, fmt.Errorf("it would wait for a lock: %w", ErrBusy)}
		}
	}
	db.server.Database = s.inner.Database()
	db.server.Analyze()
	return nil
}

// SetRowCount has a table planned for as if it had that many rows, so that a
// small sample takes the access paths of production. The rows that are not
// there count as outside every range that a statement names. 0 undoes it.
func (db *DB) SetRowCount(table string, rows int) error {
	name := ast.Name{Database: db.server.Database, Table: table}
	if database, table, qualified := strings.Cut(table, "."); qualified {
		name = ast.Name{Database: database, Table: table}
	}
	return publicError(db.server.StateRows(name, max(0, rows)))
}

// Now returns the virtual time.
func (db *DB) Now() time.Time { return db.server.Epoch.Add(db.server.Engine.Now()) }

// Advance lets time pass, and reports the waits that time out and what follows from that.
func (db *DB) Advance(d time.Duration) News {
	db.server.Engine.Advance(d)
	return db.rest()
}

// rest lets everything run until it ends, waits or pauses, and returns what happened since it last did.
func (db *DB) rest() News {
	engine := db.server.Engine
	for engine.Settle(); engine.Sleepers() > 0 && !db.manualClock; {
		next, _ := engine.NextDeadline()
		engine.Advance(next)
	}
	news := db.news
	db.news = News{}
	return news
}
