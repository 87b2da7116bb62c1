package resolve

import (
	"slices"
	"strings"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/ast"
	"github.com/nextkey/nextkey/internal/sql/catalog"
	"github.com/nextkey/nextkey/internal/sql/expr"
	"github.com/nextkey/nextkey/internal/sql/sqlerr"
)

// Options are what resolving depends on.
type Options struct {
	// Open finds a table, and may wait for its metadata lock.
	Open func(Use) (*catalog.Table, error)
	// LooseGrouping is an sql_mode without ONLY_FULL_GROUP_BY.
	LooseGrouping bool
	// Literals, if set, are what the question marks stand for. The result
	// serves for any others of the same types, unless it is Particular.
	Literals []index.Value
}

// Resolve resolves a query, an INSERT, an UPDATE or a DELETE.
func Resolve(statement ast.Statement, options Options) (resolved *Statement, err error) {
	defer func() {
		if caught := recover(); caught != nil {
			f, ok := caught.(failure)
			if !ok {
				panic(caught)
			}
			resolved, err = nil, f.error
		}
	}()
	r := &resolver{Statement: &Statement{}, Options: options, mergesDerived: true}
	switch s := statement.(type) {
	case *ast.Query:
		r.Query = r.query(s, nil)
	case *ast.Insert:
		r.writes = true
		r.Insert = r.insert(s)
	case *ast.Update:
		r.writes = true
		r.Change = r.update(s)
	case *ast.Delete:
		r.writes = true
		r.Change = r.delete(s)
	default:
		return nil, sqlerr.Refuse("this statement in this place")
	}
	r.noteReads()
	return r.Statement, nil
}

type resolver struct {
	*Statement
	Options
	blocks        []*Block
	extra         []*expr.Expr // expressions outside all blocks
	with          []ast.CommonTable
	writes        bool
	mergesDerived bool
	exposed       []*Source // the sources outside all derived tables that are materialized
	depth         int       // how many blocks enclose the present place
	nodes         int
}

// failure carries an error out of the recursion.
type failure struct{ error }

func must[T any](v T, err error) T {
	if err != nil {
		panic(failure{err})
	}
	return v
}

func (r *resolver) slot() int {
	if r.Slots == expr.MaxSlots {
		panic(failure{sqlerr.Refuse("a statement with more than %d tables and groupings", expr.MaxSlots)})
	}
	r.Slots++
	return r.Slots - 1
}

func (r *resolver) noteReads() {
	var bySlot [expr.MaxSlots]*Source
	for _, s := range r.Sources {
		bySlot[s.Slot] = s
	}
	note := func(e *expr.Expr) {
		e.Walk(func(e *expr.Expr) {
			if e.Op == expr.Column && bySlot[e.Slot] != nil {
				bySlot[e.Slot].Read[e.Position] = true
			}
		})
	}
	for _, b := range r.blocks {
		b.Expressions(note)
	}
	for _, e := range r.extra {
		note(e)
	}
}

// scope is the names that an expression can use.
type scope struct {
	outer  *scope
	block  *Block
	tables []*visible
	// names and Items of the block are visible in GROUP BY, HAVING and ORDER BY.
	names       []string
	clause      string
	aggregating bool     // aggregates are allowed here
	positive    bool     // unknown is as good as false here
	inserted    *visible // the row that VALUES() reads
}

// visible is a table as a query sees it.
type visible struct {
	ast.Name
	source  *Source // nil for a merged derived table
	names   []string
	columns []*expr.Expr
	// hidden columns are left out of *, and shared ones give way to the same column on the left of USING.
	hidden, shared []bool
}

func (v *visible) find(name string) int {
	return slices.IndexFunc(v.names, func(own string) bool { return strings.EqualFold(own, name) })
}

func (v *visible) answersTo(c *ast.Column) bool {
	return c.Table == "" || c.Table == v.Table && (c.Database == "" || c.Database == v.Database)
}

func tableView(t *catalog.Table, alias string, slot int, outer bool) *visible {
	v := &visible{Name: ast.Name{Database: t.Database, Table: alias}, names: make([]string, len(t.Columns)), columns: make([]*expr.Expr, len(t.Columns))}
	v.hidden, v.shared = make([]bool, len(t.Columns)), make([]bool, len(t.Columns))
	for i := range t.Columns {
		c := &t.Columns[i]
		v.names[i], v.hidden[i], v.columns[i] = c.Name, c.Invisible, expr.NewColumn(c.Name, slot, i, &c.Type, outer || !c.NotNull)
		v.columns[i].Unordered = catalog.Unordered(c)
	}
	return v
}

func queryView(alias string, names []string, columns []*expr.Expr) *visible {
	for i, name := range names {
		if slices.ContainsFunc(names[:i], func(other string) bool { return strings.EqualFold(name, other) }) && alias != "" {
			panic(failure{sqlerr.DuplicateColumn.New(name)})
		}
	}
	return &visible{Name: ast.Name{Table: alias}, names: names, columns: columns, hidden: make([]bool, len(names)), shared: make([]bool, len(names))}
}

// inSlot returns columns like these, read from a row in a slot.
func inSlot(slot int, names []string, like []*expr.Expr, outer bool) []*expr.Expr {
	columns := make([]*expr.Expr, len(like))
	for i, e := range like {
		columns[i] = expr.NewColumn(names[i], slot, i, e.Type, outer || e.Nullable)
		columns[i].Unordered, columns[i].Strength = e.Unordered, e.Strength
	}
	return columns
}

// lookUp finds a column among the scope's own tables.
func (s *scope) lookUp(c *ast.Column) (table *visible, position int) {
	for _, v := range s.tables {
		if at := v.find(c.Name); at >= 0 && v.answersTo(c) && (c.Table != "" || !v.shared[at]) {
			if table != nil {
				panic(failure{sqlerr.Ambiguous.New(c.Name, s.clause)})
			}
			table, position = v, at
		}
	}
	return table, position
}

func (s *scope) alias(c *ast.Column) *expr.Expr {
	if at := (&visible{names: s.names}).find(c.Name); at >= 0 && c.Table == "" {
		return s.block.Items[at]
	}
	return nil
}

func (s *scope) column(c *ast.Column) *expr.Expr {
	if e := s.alias(c); e != nil && s.clause == "having clause" && s.aggregating {
		return e
	}
	for at := s; at != nil; at = at.outer {
		if table, position := at.lookUp(c); table != nil {
			return table.columns[position]
		} else if e := at.alias(c); e != nil {
			return e
		}
	}
	panic(unknownColumn(c, s.clause))
}

func unknownColumn(c *ast.Column, clause string) failure {
	return failure{sqlerr.UnknownColumn.New(strings.TrimLeft(c.Database+"."+c.Table+"."+c.Name, "."), clause)}
}

var one = expr.NewConst(index.Int(1))
