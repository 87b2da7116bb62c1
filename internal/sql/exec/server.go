// Package exec runs SQL statements on the engine, as the MySQL server runs them on InnoDB.
package exec

import (
	"maps"
	"time"

	"github.com/nextkey/nextkey/internal/sql/ast"
	"github.com/nextkey/nextkey/internal/sql/catalog"
	"github.com/nextkey/nextkey/internal/sql/plan"
	"github.com/nextkey/nextkey/internal/sql/sqlerr"
	"github.com/nextkey/nextkey/internal/version"
	"github.com/nextkey/nextkey/lockmgr"
	"github.com/nextkey/nextkey/txn"
)

const defaultDatabase = "test"

// Server is one simulated MySQL.
type Server struct {
	Engine  *txn.Engine
	Version version.Version
	// Epoch is what NOW() gives before any time has passed.
	Epoch time.Time
	// Database is where new sessions begin.
	Database string
	// OnEnd, if set, hears of each statement that ends, and OnDeadlock of each deadlock that a client is told of.
	OnEnd      func(*Session)
	OnDeadlock func(*txn.Deadlock)

	databases  map[string]ast.Text
	tables     map[ast.Name]*catalog.Table
	stored     map[string]*stored // by storage name
	globals    variables
	statements *statementCache
	sessions   map[*txn.Session]*Session
	random     uint64 // how many random values were drawn
	readLocks  int    // of FLUSH TABLES WITH READ LOCK
	deadlock   string // the latest, as SHOW ENGINE INNODB STATUS reports it
	relatives  map[ast.Name][]relative
}

// stored is a table's definition and statistics, by the engine's name for it.
type stored struct {
	*catalog.Table
	plan.Statistics
	lastTried uint64 // the highest AUTO_INCREMENT id that an insert has got as far as the index with
}

// NewServer returns a server with an empty database "test".
func NewServer(v version.Version, epoch time.Time) *Server {
	s := &Server{
		Version: v, Epoch: epoch, Database: defaultDatabase,
		tables: map[ast.Name]*catalog.Table{}, stored: map[string]*stored{}, statements: &statementCache{},
	}
	s.databases = map[string]ast.Text{defaultDatabase: s.defaultText()}
	s.use(txn.New(txn.Options{ForeignKeysFirst: v.ForeignKeysFirst}))
	return s
}

func (s *Server) defaultText() ast.Text {
	return catalog.Complete(ast.Text{Collation: s.Version.Collation}, ast.Text{})
}

func (s *Server) use(engine *txn.Engine) {
	s.Engine, s.sessions = engine, map[*txn.Session]*Session{}
	engine.OnDeadlock = func(d *txn.Deadlock) {
		if d.Cycle[0].Metadata == nil {
			s.deadlock = s.reportDeadlock(d)
		}
		if s.OnDeadlock != nil && !s.sessions[d.Cycle[d.Victim].Session].backsOff {
			s.OnDeadlock(d)
		}
	}
}

// Fork returns a server with the same tables, rows and global settings, and no sessions.
func (s *Server) Fork() (*Server, error) {
	engine, err := s.Engine.Fork()
	if err != nil {
		return nil, err
	}
	fork := &Server{
		Version: s.Version, Epoch: s.Epoch, Database: s.Database, databases: maps.Clone(s.databases), tables: maps.Clone(s.tables),
		stored: make(map[string]*stored, len(s.stored)), globals: maps.Clone(s.globals), statements: s.statements, random: s.random, relatives: s.relatives,
	}
	for name, t := range s.stored {
		fork.stored[name] = new(*t)
	}
	fork.use(engine)
	return fork, nil
}

// Session returns the SQL side of one of the engine's sessions.
func (s *Server) Session(session *txn.Session) *Session { return s.sessions[session] }

// Definition returns the definition of one of the engine's tables.
func (s *Server) Definition(t *txn.Table) *catalog.Table { return s.stored[t.Name()].Table }

// ShownMode returns the mode that performance_schema gives for a metadata lock.
func (s *Server) ShownMode(t *lockmgr.Ticket) lockmgr.MetadataMode {
	if s.Version.ShowsUpgradedMetadataLocks {
		return t.Mode
	}
	return t.First
}

// Analyze takes the statistics of all tables.
func (s *Server) Analyze() {
	for name, t := range s.stored {
		t.Analyze(s.Engine.Table(name))
	}
}

// StateRows has a table planned for as if it had so many rows.
func (s *Server) StateRows(name ast.Name, rows int) error {
	t := s.tables[name]
	if t == nil || s.stored[t.Storage] == nil {
		return sqlerr.NoSuchTable.New(name.Database, name.Table)
	}
	s.stored[t.Storage].Stated = rows
	return nil
}
