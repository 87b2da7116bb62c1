package resolve

import (
	"slices"

	"github.com/nextkey/nextkey/internal/sql/ast"
	"github.com/nextkey/nextkey/internal/sql/expr"
	"github.com/nextkey/nextkey/internal/sql/sqlerr"
)

// where adds a WHERE clause to the block, making joins of its subqueries if that is allowed.
func (r *resolver) where(node ast.Expr, s *scope, joins bool) {
	b := s.block
	s.clause, s.positive = "where clause", true
	conditions := expr.Conjuncts(r.expr(node, s))
	s.positive = false
	limitList(len(conditions), "conditions joined by AND")
	for _, c := range conditions {
		if !joins || len(b.Sources) == 0 || !r.join(b, c) {
			b.Where = append(b.Where, r.useGeneratedColumns(c, s))
		}
	}
	dropNeedlessOuterJoins(b)
	pushDown(b)
}

// useGeneratedColumns puts an indexed generated column in the place of its expression.
func (r *resolver) useGeneratedColumns(c *expr.Expr, s *scope) *expr.Expr {
	for _, v := range s.tables {
		if v.source == nil || v.source.Table == nil {
			continue
		}
		for i, column := range v.source.Table.Columns {
			if column.Generated == nil || v.source.Table.KeyOn([]string{column.Name}) == nil {
				continue
			}
			definition := r.expr(column.Generated, &scope{tables: []*visible{v}})
			r.Particular = r.Literals != nil
			c = c.Bind(r.Literals).Replace(func(e *expr.Expr) *expr.Expr {
				if e.Op == expr.Call && e.Same(definition) && e.Type.Kind.Numeric() == column.Type.Kind.Numeric() {
					return v.columns[i]
				}
				return nil
			})
		}
	}
	return c
}

func (r *resolver) subquery(n *ast.Subquery, s *scope) *expr.Expr {
	var left []*expr.Expr
	if n.Left != nil {
		left = r.operands(s, fields(n.Left)...)
	}
	defer func(was bool) { r.mergesDerived = was }(r.mergesDerived)
	r.mergesDerived = r.mergesDerived && !r.writes
	q := r.nestedQuery(n.Query, s)
	e := must(expr.NewSubquery(n, len(r.Subqueries), left, q.Columns, q.Outer))
	r.Subqueries = append(r.Subqueries, q)
	b := q.Blocks[0]
	switch {
	case n.Use == ast.Exists:
		if q.FirstRow = true; len(q.Blocks) == 1 && !b.Grouped() && b.Having == nil {
			b.Items, b.OrderBy, b.Distinct = []*expr.Expr{one}, nil, false
		}
	case n.Use == ast.Scalar:
		q.Scalar = true
	case b.Limit.Count != nil && len(q.Blocks) == 1 || q.Limit.Count != nil:
		panic(failure{sqlerr.NotSupportedYet.New("LIMIT & IN/ALL/ANY/SOME subquery")})
	case n.Comparison == "=" && n.Use == ast.Any && plain(q):
		b.OrderBy, b.Distinct = nil, false
		if s.positive || !slices.ContainsFunc(b.Items, func(e *expr.Expr) bool { return e.Nullable }) {
			probe := *b
			probe.Where = slices.Concat(b.Where, equalities(left, b.Items))
			q.Sought, q.Probe = left, &Query{Blocks: []*Block{&probe}, Names: q.Names, Columns: q.Columns, Outer: e.Tables, FirstRow: true}
		}
	}
	return e
}

func equalities(left, right []*expr.Expr) (conditions []*expr.Expr) {
	for i := range left {
		conditions = append(conditions, must(expr.NewCall("=", left[i], right[i])))
	}
	return conditions
}

// join makes a semi-join of an IN or EXISTS, or an anti-join of its opposite, if it can.
func (r *resolver) join(b *Block, c *expr.Expr) bool {
	anti := c.Is("not")
	if anti {
		c = c.Args[0]
	}
	if c.Op != expr.Subquery || c.Volatile || c.Use() != ast.Exists && (c.Use() != ast.Any || c.Name != "=") {
		return false
	}
	q := r.Subqueries[c.Position]
	inner := q.Blocks[0]
	if limit := inner.Limit; !plain(q) || limit.Offset != nil || limit.Count != nil && limit.Count.Value.Int() < 1 {
		return false
	}
	nullable := func(e *expr.Expr) bool { return e.Nullable }
	if anti && (len(inner.Sources) > 1 || c.Use() == ast.Any && slices.ContainsFunc(slices.Concat(c.Args, inner.Items), nullable)) {
		return false
	}
	conditions := slices.Concat(inner.Where, equalities(c.Args, inner.Items))
	r.Subqueries[c.Position] = nil
	if anti {
		inner.Sources[0].Anti = true
		inner.Sources[0].joinOuter(conditions, b.Tables())
	} else {
		inner.SemiJoins = []*SemiJoin{NewSemiJoin(inner.Tables(), b.Tables(), conditions)}
		b.Where = append(b.Where, conditions...)
	}
	r.absorb(b, inner)
	return true
}

// NewSemiJoin finds what ties some tables to the others.
func NewSemiJoin(inside, outside expr.Set, conditions []*expr.Expr) *SemiJoin {
	j := &SemiJoin{Tables: inside}
	for _, c := range conditions {
		if c.Tables&inside == 0 {
			continue
		}
		side := -1
		if c.Is("=") {
			side = slices.IndexFunc(c.Args, func(e *expr.Expr) bool { return e.Tables&outside != 0 && e.Tables&inside == 0 })
		}
		if side >= 0 && c.Args[1-side].Tables&outside == 0 {
			j.Outside, j.Inside = append(j.Outside, c.Args[side]), append(j.Inside, c.Args[1-side])
		} else {
			j.Correlated |= c.Tables & outside
		}
	}
	return j
}
