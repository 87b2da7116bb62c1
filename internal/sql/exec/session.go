package exec

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"runtime"
	"strings"
	"time"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/ast"
	"github.com/nextkey/nextkey/internal/sql/catalog"
	"github.com/nextkey/nextkey/internal/sql/plan"
	"github.com/nextkey/nextkey/internal/sql/sqlerr"
	"github.com/nextkey/nextkey/lockmgr"
	"github.com/nextkey/nextkey/txn"
)

// Session is one client's connection.
type Session struct {
	*txn.Session
	// SQL is the latest statement, and Result what it has come to so far.
	SQL    string
	Result Result
	// Loading marks the session that runs a set-up or a dump.
	Loading bool

	server       *Server
	database     string
	began, ended time.Duration // the latest statement
	statements   int
	planning     bool
	latest       history
	activity     string // what SHOW ENGINE INNODB STATUS says that it is doing
	killed       bool
	shapeBuffer  []byte
	previousErr  error // for SHOW WARNINGS
	settings
	transaction
	variables, users variables
	temporary        map[ast.Name]*catalog.Table
	opened           map[*catalog.Table]bool

	lastAsked    txn.MetadataLock
	backsOff     bool // as the victim of a metadata deadlock, it would try again by itself
	lockedTables []lockedTable
	readLock     []*lockmgr.Ticket
	userLocks    map[string]*userLock

	lastInsertID        uint64
	rowCount, foundRows int64
}

// Result is the outcome of a statement.
type Result struct {
	Err     error
	Columns []Column
	Rows    []index.Row
	// Affected counts the rows changed, and Matched those found to change.
	Affected, Matched int64
	InsertID          uint64
	// Paths are the steps of all the plans that were made.
	Paths    []*plan.Step
	shownErr error // SHOW WARNINGS leaves it for the next
}

// Column describes a column of a result.
type Column struct {
	Name     string
	Type     *index.Type
	Nullable bool
}

// Connect opens a session.
func (s *Server) Connect(name string) *Session {
	session := &Session{Session: s.Engine.Connect(name), server: s, database: s.Database, variables: maps.Clone(s.globals), began: s.Engine.Now()}
	session.applySettings()
	s.sessions[session.Session] = session
	return session
}

// Close ends the session, rolling back what it has begun.
func (s *Session) Close() {
	if s.server.sessions[s.Session] == nil {
		return
	}
	s.killed = true
	s.Session.Close()
	if s.readLock != nil {
		s.server.readLocks--
	}
	for _, t := range s.temporary {
		_ = s.server.drop(t)
	}
	delete(s.server.sessions, s.Session)
}

// Closed reports whether the session was closed or killed.
func (s *Session) Closed() bool { return s.killed }

// Database returns the session's current database.
func (s *Session) Database() string { return s.database }

// Start makes an idle session ready to run a statement. The engine's scheduler does the rest.
func (s *Session) Start(sql string, params []index.Value) error {
	if s.killed {
		return sqlerr.ConnectionLost.New()
	}
	return s.Session.Start(func() error {
		s.previousErr = cmp.Or(s.Result.Err, s.Result.shownErr)
		s.SQL, s.Result, s.began = sql, Result{}, s.server.Engine.Now()
		s.statements++
		if err := s.execute(sql, params); err != nil {
			s.Result = Result{Err: s.translate(err), Paths: s.Result.Paths}
		}
		if s.rowCount = s.Result.Affected; s.Result.Columns != nil || s.Result.Err != nil {
			s.rowCount, s.foundRows = -1, int64(len(s.Result.Rows))
		}
		if s.ended = s.server.Engine.Now(); s.server.OnEnd != nil {
			s.server.OnEnd(s)
		}
		return s.Result.Err
	})
}

// Fault is how a refusal begins when the cause is a bug in the model.
const Fault = "a statement on which nextkey has failed"

func (s *Session) execute(sql string, params []index.Value) (err error) {
	defer func() {
		if caught := recover(); caught != nil {
			s.rollback()
			err = s.endStatement(sqlerr.Refuse("%s (please report: %v at %s)", Fault, caught, panicSite()))
		}
	}()
	p := s.server.statements.prepare(sql, &s.shapeBuffer)
	switch {
	case p.err != nil:
		return p.err
	case p.literals != nil && len(params) == 0:
		params = p.literals
	case p.Params > 0 && len(params) == 0:
		return sqlerr.Syntax.New("?", 1)
	case p.Params != len(params) || p.literals != nil:
		return sqlerr.WrongArguments.New("EXECUTE")
	}
	err = s.dispatch(p, params)
	return s.endStatement(err)
}

// panicSite returns the function that has panicked.
func panicSite() string {
	var callers [16]uintptr
	for frames := runtime.CallersFrames(callers[:runtime.Callers(3, callers[:])]); ; {
		if frame, more := frames.Next(); !more || !strings.HasPrefix(frame.Function, "runtime.") {
			return fmt.Sprint(path.Base(frame.Function), ":", frame.Line)
		}
	}
}

func (s *Session) dispatch(p prepared, params []index.Value) error {
	switch n := p.Statement.(type) {
	case *ast.Query, *ast.Insert, *ast.Update, *ast.Delete:
		if in, ok := n.(*ast.Insert); ok && s.discards(in) {
			return nil
		}
		return s.manipulate(p, params, (*run).execute)
	case *ast.Begin:
		return s.begin(n)
	case *ast.End:
		return s.end(n)
	case *ast.Savepoint:
		return s.savepoint(n)
	case *ast.Set:
		return s.set(n, params)
	case *ast.Do:
		_, err := s.evaluate(n.Query, params)
		return err
	case *ast.Explain:
		return s.manipulate(unresolved(n.Statement), params, (*run).explain)
	case *ast.Show:
		return s.show(n, params)
	case *ast.Use:
		return s.Use(n.Database)
	case *ast.LockTables:
		return s.lockTables(n)
	case *ast.UnlockTables:
		return s.unlockTables()
	case *ast.FlushWithReadLock:
		return s.takeReadLock()
	case *ast.Kill:
		return s.kill(n, params)
	case *ast.Nothing:
		return nil
	}
	return s.define(p.Statement, params)
}

// Use changes the session's current database.
func (s *Session) Use(database string) error {
	if _, ok := s.server.databases[database]; !ok && !isSystemDatabase(database) {
		return sqlerr.UnknownDatabase.New(database)
	}
	s.database = database
	return nil
}

func (s *Session) kill(n *ast.Kill, params []index.Value) error {
	values, err := s.evaluate(selectOf(n.ID), params)
	if err != nil {
		return err
	}
	for _, session := range s.server.Engine.Sessions() {
		switch victim := s.server.sessions[session]; {
		case int64(session.ID()) != values[0].Int():
			continue
		case victim == s && n.QueryOnly:
			return txn.ErrInterrupted
		case victim == s:
			return sqlerr.Refuse("killing one's own connection")
		case n.QueryOnly:
			victim.Interrupt()
		default:
			victim.Close()
		}
		return nil
	}
	return sqlerr.UnknownThread.New(values[0].Int())
}

func sqlError(err error) *sqlerr.Error {
	e, _ := errors.AsType[*sqlerr.Error](err)
	return e
}

// translate turns the engine's errors into MySQL's.
func (s *Session) translate(err error) error {
	switch {
	case errors.Is(err, txn.ErrDeadlock):
		return sqlerr.Deadlock.New()
	case errors.Is(err, txn.ErrTimeout):
		return sqlerr.LockWaitTimeout.New()
	case errors.Is(err, txn.ErrNoWait):
		return sqlerr.NoWait.New()
	case errors.Is(err, txn.ErrInterrupted) && s.killed:
		return sqlerr.ConnectionLost.New()
	case errors.Is(err, txn.ErrInterrupted):
		return sqlerr.Interrupted.New()
	case errors.Is(err, txn.ErrSnapshotTooOld):
		return sqlerr.DefinitionChanged.New()
	case errors.Is(err, txn.ErrCascadeTooDeep):
		return sqlerr.CascadeTooDeep.New()
	}
	if e, ok := errors.AsType[*txn.DuplicateError](err); ok {
		return s.server.duplicateError(e)
	}
	if e, ok := errors.AsType[*txn.ForeignKeyError](err); ok {
		return s.server.foreignKeyError(e)
	}
	return err
}
