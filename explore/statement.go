package explore

import (
	"fmt"
	"hash/maphash"
	"regexp"
	"slices"
	"sync"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/ast"
	"github.com/nextkey/nextkey/internal/sql/exec"
	"github.com/nextkey/nextkey/internal/sql/parse"
)

// statement is SQL with its arguments.
type statement struct {
	sql  string
	args []index.Value
}

func newStatement(sql string, args []any) (statement, error) {
	values, err := exec.Params(args)
	return statement{sql, values}, err
}

// String returns the statement with its arguments written in.
func (s statement) String() string { return parse.Bind(s.sql, s.args) }

func (s statement) run(session *nextkey.Session) nextkey.Result {
	args := make([]any, len(s.args))
	for i, v := range s.args {
		args[i] = v
	}
	result, _ := session.Exec(s.sql, args...)
	return result
}

// memory is what the schedules of a search remember of statements. Workers share it.
type memory struct {
	mutex sync.Mutex
	far   map[string]bool
	after map[history]statement
}

// history is a session and all that it has seen.
type history struct {
	session string
	seen    uint64
}

// reachesFar reports whether a statement can use state that the engine's accesses do not describe.
func (m *memory) reachesFar(sql string) bool {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	far, known := m.far[sql]
	if known {
		return far
	}
	parsed, err := parse.Statement(sql)
	switch n := parsed.Statement.(type) {
	case *ast.Query, *ast.Insert, *ast.Update, *ast.Delete, *ast.Begin, *ast.End, *ast.Savepoint, *ast.Do, *ast.Nothing,
		*ast.LockTables, *ast.UnlockTables, *ast.Use:
	case *ast.Set:
		far = slices.ContainsFunc(n.Settings, func(s ast.Setting) bool { return s.Variable.Scope == ast.Global })
	default:
		far = err == nil
	}
	m.far[sql] = far
	return far
}

// unrepeatable matches what differs from run to run in an ORM's statements: timestamps, and the names of its savepoints.
var unrepeatable = regexp.MustCompile(`\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d(\.\d+)?|(?i:SAVEPOINT .*)`)

// pin returns the statement that a session made the first time that it had seen what it has now.
// So the wall clock cannot change the data between schedules, and any other change is caught.
func (m *memory) pin(s *Session) (statement, error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	key, now := history{s.name, s.seen}, s.wish.statement
	first, known := m.after[key]
	switch {
	case !known:
		m.after[key] = now
		return now, nil
	case first.sql == now.sql && slices.Equal(first.args, now.args),
		unrepeatable.ReplaceAllString(first.String(), "") == unrepeatable.ReplaceAllString(now.String(), ""):
		return first, nil
	}
	return now, fmt.Errorf("%w: after the same results, %s once ran\n\t%s\nand then\n\t%s", ErrUnrepeatable, s.name, first, now)
}

var seed = maphash.MakeSeed()

// see adds a result to what the session has seen.
func (s *Session) see(r nextkey.Result) {
	type outcome struct {
		before, insertID  uint64
		affected, matched int64
		err               string
	}
	o := outcome{s.seen, r.InsertID, r.Affected, r.Matched, ""}
	if r.Err != nil {
		o.err = r.Err.Error()
	}
	var h maphash.Hash
	h.SetSeed(seed)
	maphash.WriteComparable(&h, o)
	for _, row := range r.Rows {
		for _, v := range row {
			maphash.WriteComparable(&h, v)
		}
	}
	s.seen = h.Sum64()
}
