package resolve

import (
	"fmt"
	"slices"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/ast"
	"github.com/nextkey/nextkey/internal/sql/expr"
	"github.com/nextkey/nextkey/internal/sql/sqlerr"
)

// maxBlocks stops common tables that each use the one before twice.
const maxBlocks = 10_000

func (r *resolver) newScope(outer *scope) *scope {
	if len(r.blocks) > maxBlocks {
		panic(failure{sqlerr.Refuse("a statement of more than %d query blocks", maxBlocks)})
	}
	s := &scope{outer: outer, block: &Block{Nested: r.depth > 0}}
	r.blocks = append(r.blocks, s.block)
	return s
}

func (r *resolver) query(n *ast.Query, outer *scope) *Query {
	defer func(with []ast.CommonTable) { r.with = with }(r.with)
	r.with = slices.Concat(r.with, n.With)
	firstSlot := r.Slots
	q := &Query{Distinct: n.Distinct}
	for _, block := range n.Selects {
		s := r.newScope(outer)
		r.block(block, s)
		if q.Blocks = append(q.Blocks, s.block); q.Names == nil {
			q.Names, q.Columns, q.tables = s.names, s.block.Items, s.tables
		} else if len(s.names) != len(q.Names) {
			panic(failure{sqlerr.UnionColumnCount.New()})
		}
		s.block.Expressions(func(e *expr.Expr) { q.Outer |= e.Tables & (expr.Slot(firstSlot) - 1) })
		for _, source := range s.block.Sources {
			if source.Derived != nil {
				q.Outer |= source.Derived.Outer & (expr.Slot(firstSlot) - 1)
			}
		}
	}
	if len(q.Blocks) > 1 || n.OrderBy != nil || n.Limit != nil {
		r.union(q, n)
	}
	return q
}

func (r *resolver) nestedQuery(n *ast.Query, outer *scope) *Query {
	r.depth++
	defer func() { r.depth-- }()
	return r.query(n, outer)
}

func (r *resolver) union(q *Query, n *ast.Query) {
	q.Slot = r.slot()
	q.Columns = inSlot(q.Slot, q.Names, q.Columns, true)
	for i, column := range q.Columns {
		var all []*expr.Expr
		for _, b := range q.Blocks {
			all = append(all, b.Items[i])
		}
		column.Type = expr.Merged(all)
	}
	s := &scope{block: &Block{Items: q.Columns}, names: q.Names}
	q.OrderBy, q.Limit = r.orders(n.OrderBy, s, "order clause"), r.limit(n.Limit)
}

func (r *resolver) block(n *ast.Select, s *scope) {
	b := s.block
	r.from(n.From, s, n.Locks, func(ast.From) bool { return false })
	if n.Straight {
		for i, source := range b.Sources[min(1, len(b.Sources)):] {
			source.After |= expr.Slot(b.Sources[i].Slot)
		}
	}
	s.clause, s.aggregating = "field list", true
	var names []string
	for _, item := range n.Items {
		if all, ok := item.Expr.(*ast.Column); ok && all.Name == "*" {
			names = s.expand(all, names)
		} else {
			names, b.Items = append(names, item.Name), append(b.Items, r.expr(item.Expr, s))
		}
		limitList(len(names), "columns")
	}
	s.aggregating = false
	r.where(n.Where, s, !n.Straight)
	s.names, b.Distinct = names, n.Distinct
	b.GroupBy = r.orders(n.GroupBy, s, "group statement")
	s.clause, s.aggregating = "having clause", true
	b.Having = expr.Conjuncts(r.expr(n.Having, s))
	b.OrderBy, b.Limit = r.orders(n.OrderBy, s, "order clause"), r.limit(n.Limit)
	if len(b.Aggregates) > 0 && b.GroupBy == nil {
		b.OrderBy = nil // there is one row
	}
	if b.Grouped() && !r.LooseGrouping {
		checkGrouping(b)
	}
}

// expand adds the columns of * or t.* to the block's items.
func (s *scope) expand(all *ast.Column, names []string) []string {
	if len(s.tables) == 0 {
		panic(failure{sqlerr.NoTablesUsed.New()})
	}
	if !slices.ContainsFunc(s.tables, func(v *visible) bool { return v.answersTo(all) }) {
		panic(failure{sqlerr.UnknownTable.New(all.Table)})
	}
	start := len(names)
	for _, v := range s.tables {
		front := start
		for i, name := range v.names {
			switch {
			case !v.answersTo(all) || v.hidden[i]:
			case v.shared[i] && all.Table == "": // the columns of USING come first, once
				at := start + (&visible{names: names[start:]}).find(name)
				own, column := names[at], s.block.Items[at]
				names = slices.Insert(slices.Delete(names, at, at+1), front, own)
				s.block.Items = slices.Insert(slices.Delete(s.block.Items, at, at+1), front, column)
				front++
			default:
				names, s.block.Items = append(names, name), append(s.block.Items, v.columns[i])
			}
		}
	}
	return names
}

func (r *resolver) orders(nodes []ast.Order, s *scope, clause string) (orders []expr.Order) {
	s.clause = clause
	limitList(len(nodes), "columns")
	for _, n := range nodes {
		var e *expr.Expr
		switch node := n.Expr.(type) {
		case *ast.Literal:
			if position := node.Value.Int(); node.Value.Kind() == index.KindInt {
				if position < 1 || position > int64(len(s.names)) {
					panic(failure{sqlerr.UnknownColumn.New(fmt.Sprint(position), clause)})
				}
				e = s.block.Items[position-1]
			}
		case *ast.Column:
			if clause == "order clause" {
				e = s.alias(node)
			}
		}
		if e == nil {
			e = r.expr(n.Expr, s)
		}
		if e.Unordered != "" {
			panic(failure{sqlerr.Refuse("sorting in the collation %s", e.Unordered)})
		}
		orders = append(orders, expr.Order{Expr: e, Descending: n.Descending})
	}
	return orders
}

func (r *resolver) limit(n *ast.Limit) Limit {
	if n == nil {
		return Limit{}
	}
	return Limit{r.expr(n.Count, nil), r.expr(n.Offset, nil)}
}

// checkGrouping refuses columns that can differ within a group: ONLY_FULL_GROUP_BY.
func checkGrouping(b *Block) {
	var settled []*expr.Expr
	var whole expr.Set
	for _, group := range b.GroupBy {
		settled = append(settled, group.Expr)
	}
	var loose func(e *expr.Expr) *expr.Expr
	loose = func(e *expr.Expr) *expr.Expr {
		if e.Is("any_value") || slices.ContainsFunc(settled, e.Same) {
			return nil
		}
		if e.Op == expr.Column && (b.Tables() &^ whole).Has(e.Slot) {
			return e
		}
		for _, arg := range e.Args {
			if column := loose(arg); column != nil {
				return column
			}
		}
		return nil
	}
	conditions := b.Where
	for _, s := range b.Sources {
		conditions = slices.Concat(conditions, s.On)
	}
	for known := -1; known < len(settled)+whole.Len(); {
		known = len(settled) + whole.Len()
		for _, c := range conditions {
			for i, side := range c.Args {
				if c.Is("=") && side.Op == expr.Column && loose(side) != nil && loose(c.Args[1-i]) == nil {
					settled = append(settled, side)
				}
			}
		}
		for _, s := range b.Sources {
			if s.Table == nil || slices.ContainsFunc(s.Table.Keys, func(key ast.Key) bool {
				return key.Unique && !slices.ContainsFunc(key.Parts, func(part ast.KeyPart) bool {
					return loose(expr.NewColumn("", s.Slot, s.Table.Column(part.Column), nil, false)) != nil
				})
			}) {
				whole |= expr.Slot(s.Slot)
			}
		}
	}
	check := func(position int, e *expr.Expr, clause string) {
		if column := loose(e); column != nil && b.GroupBy == nil {
			panic(failure{sqlerr.MixedAggregate.New(position+1, clause, column.Name)})
		} else if column != nil {
			panic(failure{sqlerr.NotGrouped.New(position+1, clause, column.Name)})
		}
	}
	for i, item := range b.Items {
		check(i, item, "SELECT list")
	}
	for i, order := range b.OrderBy {
		check(i, order.Expr, "ORDER BY clause")
	}
}
