package resolve

import (
	"slices"

	"github.com/nextkey/nextkey/internal/sql/ast"
	"github.com/nextkey/nextkey/internal/sql/expr"
	"github.com/nextkey/nextkey/internal/sql/sqlerr"
	"github.com/nextkey/nextkey/txn"
)

// from adds the tables of a FROM clause to a scope and its block.
func (r *resolver) from(tables []ast.From, s *scope, locks []ast.LockClause, writes func(ast.From) bool) {
	for _, lock := range locks {
		for _, alias := range lock.Of {
			if !slices.ContainsFunc(tables, func(f ast.From) bool { return f.Alias == alias }) {
				panic(failure{sqlerr.UnresolvedLock.New(alias)})
			}
		}
	}
	b := s.block
	for _, n := range tables {
		var lock ast.LockClause
		if at := slices.IndexFunc(locks, func(l ast.LockClause) bool { return l.Of == nil || slices.Contains(l.Of, n.Alias) }); at >= 0 {
			lock = locks[at]
		}
		before, first := b.Tables(), len(b.Sources)
		v, conditions := r.table(n, s, lock, writes(n))
		if slices.ContainsFunc(s.tables, func(other *visible) bool { return other.Name == v.Name }) {
			panic(failure{sqlerr.DuplicateAlias.New(n.Alias)})
		}
		conditions = append(conditions, r.using(n, s, v)...)
		s.tables, s.clause, s.positive = append(s.tables, v), "on clause", true
		conditions = append(conditions, expr.Conjuncts(r.expr(n.On, s))...)
		if s.positive = false; n.Join != ast.Left {
			b.Where = append(b.Where, conditions...)
		}
		for _, source := range b.Sources[first:] {
			switch n.Join {
			case ast.Straight:
				source.After |= before
			case ast.Left:
				source.joinOuter(conditions, before)
			}
		}
	}
}

func (s *Source) joinOuter(on []*expr.Expr, before expr.Set) {
	s.Outer, s.On = true, on
	for _, c := range on {
		s.After |= c.Tables & before
	}
	if s.After == 0 {
		s.After = before
	}
}

func (r *resolver) using(n ast.From, s *scope, v *visible) (conditions []*expr.Expr) {
	names := n.Using
	s.clause = "from clause"
	for _, name := range v.names {
		if !n.Natural {
			break
		} else if table, _ := s.lookUp(&ast.Column{Name: name}); table != nil {
			names = append(names, name)
		}
	}
	for _, name := range names {
		column := &ast.Column{Name: name}
		left, position := s.lookUp(column)
		at := v.find(name)
		if left == nil || at < 0 {
			panic(unknownColumn(column, s.clause))
		}
		v.shared[at], conditions = true, append(conditions, must(expr.NewCall("=", left.columns[position], v.columns[at])))
	}
	return conditions
}

// table adds a table's sources to the block. A merged derived table brings its conditions along.
func (r *resolver) table(n ast.From, s *scope, lock ast.LockClause, write bool) (*visible, []*expr.Expr) {
	for at, common := range slices.Backward(r.with) {
		if n.Derived == nil && n.Name.Database == "" && common.Name == n.Name.Table {
			defer func(with []ast.CommonTable) { r.with = with }(r.with)
			n.Derived, n.Columns, r.with = common.Query, common.Columns, r.with[:at]
		}
	}
	if n.Derived != nil {
		return r.derived(n, s)
	}
	source := r.open(Use{n.Name, n.Alias, write || lock.Lock == txn.ForUpdate})
	source.Hints, source.Lock, source.IfLocked = n.Hints, lock.Lock, lock.IfLocked
	for _, hint := range n.Hints {
		for _, name := range hint.Indexes {
			if key := source.Table.Key(name); (key == nil || key.Invisible) && !hint.Optimizer {
				panic(failure{sqlerr.UnknownKey.New(name, n.Alias)})
			}
		}
	}
	s.block.Sources = append(s.block.Sources, source)
	v := tableView(source.Table, n.Alias, source.Slot, n.Join == ast.Left)
	v.source = source
	return v, nil
}

func (r *resolver) open(use Use) *Source {
	t := must(r.Open(use))
	source := &Source{Slot: r.slot(), Alias: use.Alias, Table: t, Read: make([]bool, len(t.Columns))}
	r.Opened, r.Sources = append(r.Opened, Opened{use, t}), append(r.Sources, source)
	r.exposed = append(r.exposed, source)
	return source
}

func (r *resolver) derived(n ast.From, s *scope) (*visible, []*expr.Expr) {
	exposed := len(r.exposed)
	q := r.nestedQuery(n.Derived, s.outer)
	names := q.Names
	if n.Columns != nil {
		if names = n.Columns; len(names) != len(q.Names) {
			panic(failure{sqlerr.UnionColumnCount.New()})
		}
	}
	if inner := q.Blocks[0]; r.mergesDerived && mergeable(q, n.Join == ast.Left) {
		r.absorb(s.block, inner)
		return queryView(n.Alias, names, q.Columns), inner.Where
	}
	r.exposed = r.exposed[:exposed]
	source := &Source{Slot: r.slot(), Alias: n.Alias, Derived: q, Read: make([]bool, len(names))}
	r.Sources, s.block.Sources = append(r.Sources, source), append(s.block.Sources, source)
	v := queryView(n.Alias, names, inSlot(source.Slot, names, q.Columns, n.Join == ast.Left))
	v.source = source
	return v, nil
}

// absorb moves a block's tables into another.
func (r *resolver) absorb(b, inner *Block) {
	b.Sources, b.SemiJoins = append(b.Sources, inner.Sources...), append(b.SemiJoins, inner.SemiJoins...)
	r.blocks = slices.DeleteFunc(r.blocks, func(other *Block) bool { return other == inner })
}

// plain reports whether a query is one block that just joins and filters tables.
func plain(q *Query) bool {
	b := q.Blocks[0]
	return len(q.Blocks) == 1 && q.Limit.Count == nil && len(b.Sources) > 0 && !b.Grouped() && b.Having == nil
}

func mergeable(q *Query, outer bool) bool {
	b := q.Blocks[0]
	return plain(q) && !b.Distinct && b.Limit.Count == nil && (!outer || len(b.Sources) == 1) &&
		!slices.ContainsFunc(b.Items, func(e *expr.Expr) bool { return e.Volatile || e.Op == expr.Subquery || outer && e.Op != expr.Column })
}

// pushDown copies conditions on a materialized derived table into its query, where they can use an index.
func pushDown(b *Block) {
	for _, source := range b.Sources {
		if q := source.Derived; q == nil || source.Outer || q.Limit.Count != nil {
			continue
		}
		for _, c := range b.Where {
			if c.Tables != expr.Slot(source.Slot) || c.Volatile {
				continue
			}
			for _, inner := range source.Derived.Blocks {
				fits := inner.Limit.Count == nil && (!inner.Grouped() || inner.GroupBy != nil)
				pushed := c.Replace(func(e *expr.Expr) *expr.Expr {
					if fits = fits && e.Op != expr.Subquery; e.Op != expr.Column {
						return nil
					}
					item := inner.Items[e.Position]
					fits = fits && !item.Volatile && (!inner.Grouped() || slices.ContainsFunc(inner.GroupBy, func(g expr.Order) bool { return g.Same(item) }))
					return item
				})
				if fits {
					inner.Where = append(inner.Where, pushed)
				}
			}
		}
	}
}

// dropNeedlessOuterJoins makes a LEFT JOIN an inner one where WHERE would reject its rows of NULLs.
func dropNeedlessOuterJoins(b *Block) {
	for _, source := range slices.Backward(b.Sources) {
		if source.Outer && !source.Anti && slices.ContainsFunc(b.Where, func(c *expr.Expr) bool { return rejectsNulls(c, source.Slot) }) {
			b.Where = append(b.Where, source.On...)
			source.Outer, source.On, source.After = false, nil, 0
		}
	}
}

// rejectsNulls reports whether a condition cannot hold while the row in a slot is all NULL.
func rejectsNulls(e *expr.Expr, slot int) bool {
	rejects := func(arg *expr.Expr) bool { return rejectsNulls(arg, slot) }
	if e.Op != expr.Call {
		return e.Op == expr.Column && e.Slot == slot
	}
	switch e.Name {
	case "or":
		return !slices.ContainsFunc(e.Args, func(arg *expr.Expr) bool { return !rejects(arg) })
	case "in", "between", "istrue":
		return rejects(e.Args[0])
	case "not":
		return e.Args[0].Op == expr.Call && e.Args[0].Name != "istrue" && rejects(e.Args[0].Args[0]) && slices.Contains([]string{"isnull", "in", "between", "like"}, e.Args[0].Name)
	case "and", "=", "<>", "<", "<=", ">", ">=", "like", "+", "-", "*", "/", "lower", "upper", "date":
		return slices.ContainsFunc(e.Args, rejects)
	}
	return false
}
