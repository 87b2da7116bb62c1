package nextkey

import (
	"strings"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/exec"
)

// Result is what a statement has come to.
type Result struct {
	Session, SQL string
	Status       Status
	// Err is why a statement that is Done has failed.
	Err     error
	Columns []Column
	Rows    []index.Row
	// Affected counts the rows that were changed, and Matched those that an UPDATE found.
	Affected, Matched int64
	// InsertID is the AUTO_INCREMENT id that the client is told.
	InsertID uint64
	// Paths tell how each table was read, which is what decides the locks.
	Paths []Path
	// Request is the lock that a Paused statement is about to ask for.
	Request Lock
	News
}

// News is what happened in other sessions during a call.
type News struct {
	// Resumed are the statements that were waiting and have now ended, in that order.
	Resumed   []Result
	Deadlocks []Deadlock
}

// Status is how far a statement has come.
type Status uint8

// The statuses.
const (
	Done    Status = iota // it has succeeded or failed
	Waiting               // for a lock
	Paused                // at a point inside it; see Session.Start and Session.Break
)

func (s Status) String() string { return [...]string{"done", "waiting", "paused"}[s] }

// Column describes a column of a result.
type Column struct {
	Name     string
	Type     index.Type
	Nullable bool
}

// Path is how a statement reads one table.
type Path struct {
	Table string `json:"table"`
	// Access is the type that EXPLAIN shows: const, eq_ref, ref, range, index_merge, index or ALL.
	Access  string   `json:"access"`
	Indexes []string `json:"indexes,omitempty"`
	// Estimated tells that the table is larger than a page. Pages are not
	// modelled, so MySQL's choice could differ where it is a close call.
	Estimated bool `json:"estimated,omitempty"`
}

// String returns the path as in "range on t.PRIMARY" or "full scan of t".
func (p Path) String() string {
	if p.Indexes == nil {
		return "full scan of " + p.Table
	}
	return p.Access + " on " + p.Table + "." + strings.Join(p.Indexes, "+")
}

func resultOf(s *exec.Session) Result {
	inner := &s.Result
	r := Result{Session: s.Name(), SQL: s.SQL, Err: publicError(inner.Err), Rows: inner.Rows, Affected: inner.Affected, Matched: inner.Matched, InsertID: inner.InsertID}
	if inner.Columns != nil {
		r.Columns = make([]Column, len(inner.Columns))
	}
	for i, c := range inner.Columns {
		r.Columns[i] = Column{c.Name, *c.Type, c.Nullable}
	}
	for _, step := range inner.Paths {
		r.Paths = append(r.Paths, Path{step.Source.Table.Table, step.Access.String(), step.IndexNames(), step.Estimated})
	}
	return r
}

func (db *DB) statementEnded(s *exec.Session) {
	result := resultOf(s)
	if db.news.Resumed = append(db.news.Resumed, result); db.observe != nil {
		db.observe(Event{Kind: StatementEnded, Result: new(result)})
	}
}
