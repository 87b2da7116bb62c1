package exec

import (
	"errors"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/ast"
	"github.com/nextkey/nextkey/internal/sql/expr"
	"github.com/nextkey/nextkey/internal/sql/plan"
	"github.com/nextkey/nextkey/internal/sql/resolve"
	"github.com/nextkey/nextkey/internal/sql/sqlerr"
	"github.com/nextkey/nextkey/internal/version"
	"github.com/nextkey/nextkey/txn"
)

// run is one execution of a statement that reads or writes rows.
type run struct {
	*Session
	*resolve.Statement
	env  expr.Env
	into []string
	// listed are the literals of each row, where an INSERT has one row of Values for all.
	listed []index.Row
	// unmarked is how the tables without a locking clause are read.
	unmarked   txn.Locking
	explaining bool
	// semiConsistent is the step that UPDATE reads that way, and previewing tells that it is on an old version.
	semiConsistent *plan.Step
	previewing     bool

	plans   map[*resolve.Block]*plan.Plan
	results map[*resolve.Query][]index.Row // of the queries that do not depend on outer rows
	tables  map[*plan.Step]hashTable
	lookups map[*plan.Step]*lookup
}

// manipulate opens a statement's tables and runs it, undoing it if it fails.
func (s *Session) manipulate(p prepared, params []index.Value, how func(*run) error) error {
	statement, err := s.resolve(p)
	if err != nil {
		return err
	}
	r := &run{Session: s, Statement: statement, listed: p.rows}
	r.env = expr.Env{Rows: make([]index.Row, statement.Slots), Params: params, Host: r}
	if q, ok := p.Statement.(*ast.Query); ok {
		r.into = q.Into
	}
	usesEngine := false
	for _, opened := range statement.Opened {
		usesEngine = usesEngine || opened.Table.Storage != ""
		if s.zone != time.UTC && slices.ContainsFunc(opened.Table.Columns, func(c ast.ColumnDef) bool { return c.Type.Timestamp }) {
			return sqlerr.Refuse("a TIMESTAMP column in the time zone %s", s.zone)
		}
	}
	if !usesEngine {
		return how(r)
	}
	r.unmarked = r.defaultLocking()
	return s.tx().Statement(func() error { return how(r) })
}

// defaultLocking says how a statement reads the tables that it neither changes nor asks to lock.
// What feeds a change is locked, so that replaying the statement would give the same; below
// REPEATABLE READ that promise is not made for INSERT ... SELECT and single-table UPDATE.
func (r *run) defaultLocking() txn.Locking {
	switch {
	case r.Query != nil && (r.isolation != txn.Serializable || !r.spansStatements()):
		return txn.Snapshot
	case !r.isolation.LocksGaps() && (r.Insert != nil && r.Insert.Query != nil || r.Change != nil && !r.Change.Delete && !r.Change.Several):
		return txn.Snapshot
	}
	return txn.ForShare
}

func (r *run) execute() error {
	switch {
	case r.Insert != nil:
		r.env.Strict = r.strict && !r.Insert.Ignore
		return r.insert()
	case r.Change != nil:
		r.env.Strict = r.strict && !r.Change.Ignore
		return r.change()
	}
	r.activity = "fetching rows"
	rows, err := r.collect(r.Query)
	if err != nil {
		return err
	}
	if r.into != nil {
		return r.store(rows)
	}
	r.Result.Rows, r.Result.Columns = rows, make([]Column, len(r.Query.Names))
	for i, e := range r.Query.Columns {
		r.Result.Columns[i] = Column{r.Query.Names[i], e.Type, e.Nullable}
	}
	return nil
}

func (r *run) store(rows []index.Row) error {
	if len(r.into) != len(r.Query.Columns) {
		return sqlerr.UnionColumnCount.New()
	}
	for i := 0; i < len(r.into) && len(rows) > 0; i++ {
		r.users.put(strings.ToLower(r.into[i]), rows[0][i])
	}
	if r.Result.Affected = int64(len(rows)); len(rows) > 1 {
		return sqlerr.TooManyRows.New()
	}
	return nil
}

func selectOf(e ast.Expr) *ast.Query {
	return &ast.Query{Selects: []*ast.Select{{Items: []ast.Item{{Expr: e}}}}}
}

// evaluate computes the values of SET, DO or KILL. Their subqueries lock what they read.
func (s *Session) evaluate(q *ast.Query, params []index.Value) (row index.Row, _ error) {
	err := s.manipulate(unresolved(q), params, func(r *run) error {
		r.unmarked = txn.ForShare
		rows, err := r.collect(r.Query)
		if err == nil {
			row = rows[0]
		}
		return err
	})
	return row, err
}

// Stored is part of plan.Host.
func (r *run) Stored(source *resolve.Source) (*txn.Table, *plan.Statistics) {
	if source.Table == nil || source.Table.Storage == "" {
		return nil, nil
	}
	t, statistics := r.server.Engine.Table(source.Table.Storage), &r.server.stored[source.Table.Storage].Statistics
	if t.Changed() > t.Rows()/10 && len(r.Sources) > 1 && r.server.globals.get("innodb_stats_auto_recalc").Int() == 1 {
		statistics.Analyze(t)
	}
	return t, statistics
}

// Expect is part of plan.Host.
func (r *run) Expect(source *resolve.Source) (rows float64, single bool, _ error) {
	const systemRows = 1000
	q := source.Derived
	if q == nil {
		return systemRows, false, nil
	}
	for _, b := range q.Blocks {
		p, err := r.plan(q, b)
		if err != nil {
			return 0, false, err
		}
		_, limit, _ := r.window(b.Limit)
		single = len(q.Blocks) == 1 && (limit <= 1 || len(b.Sources) == 0 || p.OneGroup || len(p.Steps) == 0)
		rows += min(p.Rows, float64(limit))
	}
	if single && q.Outer == 0 { // it is made at once
		all, err := r.materialize(q)
		return float64(len(all)), true, err
	}
	return max(2, math.Floor(rows)), false, nil
}

// ReadFirst is part of plan.Host.
func (r *run) ReadFirst(step *plan.Step) (bool, error) {
	r.notePaths([]*plan.Step{step})
	r.planning = true
	found, err := first(func(yield func() error) error { return r.read(step, yield) })
	if r.planning = false; !found {
		r.env.Rows[step.Source.Slot] = nil
	}
	return found, err
}

// Locks is part of plan.Host.
func (r *run) Locks(source *resolve.Source) bool {
	return r.lockingOf(source) != txn.Snapshot && !r.explaining
}

// PushesConditions is part of plan.Host.
func (r *run) PushesConditions() bool { return r.Change == nil || !r.Change.Several }

// Version is part of plan.Host.
func (r *run) Version() *version.Version { return &r.server.Version }

// Explaining is part of plan.Host.
func (r *run) Explaining() bool { return r.explaining }

// errEnough is how a consumer of rows stops their producer.
var errEnough = errors.New("enough rows")

// first runs a producer until its first row, and reports whether there was one.
func first(produce func(yield func() error) error) (bool, error) {
	err := produce(func() error { return errEnough })
	if errors.Is(err, errEnough) {
		return true, nil
	}
	return false, err
}

func (r *run) notePaths(steps []*plan.Step) {
	for _, step := range steps {
		if step.Semi != nil {
			r.notePaths(step.Semi.Steps)
		} else if step.Source != nil && step.Source.Table != nil && step.Source.Table.Storage != "" {
			r.Result.Paths = append(r.Result.Paths, step)
			if r.server.Engine.OnAccess != nil && (len(r.Sources) > 1 || !step.Inevitable()) {
				r.server.Engine.Table(step.Source.Table.Storage).Touch(txn.Statistics, txn.Read)
			}
		}
	}
}
