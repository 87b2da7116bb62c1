package resolve

import (
	"slices"

	"github.com/nextkey/nextkey/internal/sql/ast"
	"github.com/nextkey/nextkey/internal/sql/expr"
	"github.com/nextkey/nextkey/internal/sql/sqlerr"
	"github.com/nextkey/nextkey/txn"
)

// target prepares a table for being written to.
func (r *resolver) target(v *visible, verb string) *Target {
	if v.source == nil || v.source.Table == nil || v.source.Table.Storage == "" {
		panic(failure{sqlerr.NotUpdatable.New(v.Table, verb)})
	}
	t, table := &Target{Source: v.source}, v.source.Table
	if t.Target, t.Lock = true, txn.ForUpdate; verb == "DELETE" {
		return t
	}
	own := &scope{tables: []*visible{v}, clause: "the table's definition"}
	for i := range table.Columns {
		c := &table.Columns[i]
		if t.Defaults = append(t.Defaults, r.defaultOf(c, own)); c.Generated != nil {
			t.Generated = append(t.Generated, Assignment{i, r.expr(c.Generated, own)})
		} else if c.OnUpdate != nil {
			t.OnUpdate = append(t.OnUpdate, Assignment{i, r.expr(c.OnUpdate, own)})
		}
	}
	for _, check := range table.Checks {
		t.Checks = append(t.Checks, r.expr(check.Expr, own))
	}
	return t
}

// value resolves what is assigned to a column; nil is its default.
func (r *resolver) value(t *Target, column int, node ast.Expr, s *scope) *expr.Expr {
	if _, isDefault := node.(*ast.Default); isDefault {
		return nil
	}
	if c := &t.Table.Columns[column]; c.Generated != nil {
		panic(failure{sqlerr.GeneratedValue.New(c.Name, t.Table.Table)})
	}
	e := r.expr(node, s)
	if e.Op != expr.Const {
		r.extra = append(r.extra, e)
	}
	return e
}

// refuseSelfReference fails if a subquery reads a table that is being changed.
func (r *resolver) refuseSelfReference(own expr.Set, targets ...*Target) {
	for _, t := range targets {
		if slices.ContainsFunc(r.exposed, func(s *Source) bool { return s.Table == t.Table && !own.Has(s.Slot) }) {
			panic(failure{sqlerr.TargetInSubquery.New(t.Alias)})
		}
	}
}

func (r *resolver) insert(n *ast.Insert) *Insert {
	source := r.open(Use{n.Table, n.Table.Table, true})
	v := tableView(source.Table, source.Alias, source.Slot, false)
	v.source = source
	s := &scope{tables: []*visible{v}, clause: "field list", block: &Block{}}
	in := &Insert{Target: *r.target(v, "INSERT"), Replace: n.Replace, Ignore: n.Ignore}
	for _, column := range n.Columns {
		at := s.column(&column).Position
		if slices.Contains(in.Columns, at) {
			panic(failure{sqlerr.ColumnTwice.New(column.Name)})
		}
		in.Columns = append(in.Columns, at)
	}
	for i := range v.names {
		if n.Columns == nil && !v.hidden[i] && (n.Query != nil || len(n.Values[0]) > 0) {
			in.Columns = append(in.Columns, i)
		}
	}
	for i, row := range n.Values {
		if len(row) != len(in.Columns) {
			panic(failure{sqlerr.ColumnCount.New(i + 1)})
		}
		values := make([]*expr.Expr, len(row))
		for j, node := range row {
			values[j] = r.value(&in.Target, in.Columns[j], node, s)
		}
		in.Values = append(in.Values, values)
	}
	if r.refuseSelfReference(expr.Slot(source.Slot), &in.Target); n.Query != nil {
		if in.Query = r.query(n.Query, nil); len(in.Query.Columns) != len(in.Columns) {
			panic(failure{sqlerr.ColumnCount.New(1)})
		}
	}
	if n.OnDuplicate != nil {
		r.onDuplicate(n, in, s)
	}
	return in
}

func (r *resolver) onDuplicate(n *ast.Insert, in *Insert, s *scope) {
	own := *s
	in.NewSlot = r.slot()
	s.inserted = tableView(in.Table, n.Alias, in.NewSlot, false)
	if n.AliasColumns != nil {
		if len(n.AliasColumns) != len(in.Columns) {
			panic(failure{sqlerr.ColumnCount.New(1)})
		}
		var columns []*expr.Expr
		for _, at := range in.Columns {
			columns = append(columns, s.inserted.columns[at])
		}
		s.tables = append(s.tables, queryView(n.Alias, n.AliasColumns, columns))
	} else if n.Alias != "" {
		s.tables = append(s.tables, s.inserted)
	} else if in.Query != nil && len(in.Query.Blocks) == 1 && !in.Query.Blocks[0].Grouped() {
		s.tables = slices.Concat(s.tables, in.Query.tables)
	}
	for _, a := range n.OnDuplicate {
		column := own.column(&a.Column).Position
		in.Set = append(in.Set, Assignment{column, r.value(&in.Target, column, a.Value, s)})
	}
}

func (r *resolver) update(n *ast.Update) *Change {
	r.with = n.With
	s := r.newScope(nil)
	r.from(n.From, s, nil, func(ast.From) bool { return true })
	c := &Change{Block: s.block, Ignore: n.Ignore, Several: len(n.From) > 1}
	own := c.Tables()
	s.clause = "field list"
	for _, a := range n.Set {
		v, column := s.lookUp(&a.Column)
		if v == nil {
			panic(unknownColumn(&a.Column, s.clause))
		}
		at := slices.IndexFunc(c.Targets, func(t *Target) bool { return t.Source == v.source })
		if at < 0 {
			at, c.Targets = len(c.Targets), append(c.Targets, r.target(v, "UPDATE"))
		}
		t := c.Targets[at]
		t.Set = append(t.Set, Assignment{column, r.value(t, column, a.Value, s)})
	}
	r.findRows(c, n.Rows, s, own, "UPDATE")
	return c
}

func (r *resolver) delete(n *ast.Delete) *Change {
	r.with = n.With
	s := r.newScope(nil)
	targets := n.Targets
	if targets == nil {
		targets = []ast.Name{{Table: n.From[0].Alias}}
	}
	r.from(n.From, s, nil, func(f ast.From) bool {
		return slices.ContainsFunc(targets, func(name ast.Name) bool { return name.Table == f.Alias })
	})
	c := &Change{Block: s.block, Delete: true, Ignore: n.Ignore, Several: n.Targets != nil}
	for _, name := range targets {
		at := slices.IndexFunc(s.tables, func(v *visible) bool { return v.Table == name.Table })
		if at < 0 {
			panic(failure{sqlerr.UnknownTableIn.New(name.Table, "MULTI DELETE")})
		}
		c.Targets = append(c.Targets, r.target(s.tables[at], "DELETE"))
	}
	r.findRows(c, n.Rows, s, c.Tables(), "DELETE")
	return c
}

func (r *resolver) findRows(c *Change, n ast.Rows, s *scope, own expr.Set, verb string) {
	ordered := n.OrderBy != nil || n.Limit != nil
	if c.Several && ordered {
		panic(failure{sqlerr.WrongUsage.New(verb, "ORDER BY or LIMIT")})
	}
	r.where(n.Where, s, !ordered)
	c.OrderBy, c.Limit = r.orders(n.OrderBy, s, "order clause"), r.limit(n.Limit)
	c.Joined = c.Several || len(c.Sources) > 1
	r.refuseSelfReference(own, c.Targets...)
}
