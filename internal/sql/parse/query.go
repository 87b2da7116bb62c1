package parse

import (
	"slices"
	"strconv"
	"strings"

	tidb "github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/nextkey/nextkey/internal/sql/ast"
	"github.com/nextkey/nextkey/internal/sql/sqlerr"
)

func (c *converter) query(node tidb.Node) *ast.Query {
	switch n := node.(type) {
	case *tidb.SubqueryExpr:
		return c.query(n.Query)
	case *tidb.SelectStmt:
		return &ast.Query{With: c.with(n.With), Selects: []*ast.Select{c.block(n)}}
	case *tidb.SetOprStmt:
		return c.union(n.With, n.SelectList.Selects, n.OrderBy, n.Limit)
	case *tidb.SetOprSelectList:
		return c.union(n.With, n.Selects, n.OrderBy, n.Limit)
	}
	panic(refuse("the query %s", restore(node)))
}

func (c *converter) union(with *tidb.WithClause, parts []tidb.Node, order *tidb.OrderByClause, limit *tidb.Limit) *ast.Query {
	if len(parts) == 1 && with == nil && order == nil && limit == nil {
		return c.query(parts[0])
	}
	q := &ast.Query{With: c.with(with), OrderBy: c.orderBy(order), Limit: c.limit(limit)}
	for i, part := range parts {
		var operator *tidb.SetOprType
		switch n := part.(type) {
		case *tidb.SelectStmt:
			operator = n.AfterSetOperator
		case *tidb.SetOprSelectList:
			operator = n.AfterSetOperator
		}
		if operator != nil && *operator == tidb.Union {
			q.Distinct = i + 1
		} else if operator != nil && *operator != tidb.UnionAll {
			panic(refuse("%s", operator.String()))
		}
		inner := c.query(part)
		block := inner.Selects[0]
		if len(inner.Selects) > 1 || inner.With != nil || inner.OrderBy != nil || inner.Limit != nil {
			block = &ast.Select{Items: []ast.Item{{Expr: &ast.Column{Name: "*"}}}, Rows: ast.Rows{From: []ast.From{{Derived: inner, Alias: "union"}}}}
		}
		q.Selects = append(q.Selects, block)
	}
	return q
}

func (c *converter) with(n *tidb.WithClause) (tables []ast.CommonTable) {
	if n == nil {
		return nil
	}
	if n.IsRecursive {
		panic(refuse("WITH RECURSIVE"))
	}
	for _, cte := range n.CTEs {
		tables = append(tables, ast.CommonTable{Name: cte.Name.O, Columns: names(cte.ColNameList), Query: c.query(cte.Query)})
	}
	return tables
}

func names(list []tidb.CIStr) (names []string) {
	for _, name := range list {
		names = append(names, name.O)
	}
	return names
}

func (c *converter) block(n *tidb.SelectStmt) *ast.Select {
	switch {
	case n.Kind != tidb.SelectStmtKindSelect:
		panic(refuse("the %s statement", n.Kind.String()))
	case n.SelectIntoOpt != nil:
		panic(refuse("SELECT ... INTO a file"))
	case n.SelectStmtOpts != nil && n.CalcFoundRows:
		panic(refuse("SQL_CALC_FOUND_ROWS"))
	case n.GroupBy != nil && n.GroupBy.Rollup:
		panic(refuse("WITH ROLLUP"))
	}
	s := &ast.Select{Distinct: n.Distinct, Straight: n.SelectStmtOpts != nil && n.StraightJoin}
	s.Rows = c.rows(n.From, n.TableHints, n.Where, n.OrderBy, n.Limit)
	for _, field := range n.Fields.Fields {
		s.Items = append(s.Items, c.item(field))
	}
	if n.GroupBy != nil {
		s.GroupBy = c.orders(n.GroupBy.Items)
	}
	if n.Having != nil {
		s.Having = c.expr(n.Having.Expr)
	}
	if n.LockInfo != nil && len(n.LockInfo.Tables) > 0 {
		at, _ := strconv.Atoi(n.LockInfo.Tables[0].Name.O)
		s.Locks = c.locks[at]
	}
	return s
}

func (c *converter) item(field *tidb.SelectField) ast.Item {
	if all := field.WildCard; all != nil {
		return ast.Item{Expr: &ast.Column{Database: all.Schema.O, Table: all.Table.O, Name: "*"}}
	}
	item := ast.Item{Expr: c.expr(field.Expr), Name: field.AsName.O, Aliased: field.AsName.O != ""}
	if item.Aliased {
		return item
	}
	switch e := item.Expr.(type) {
	case *ast.Column:
		item.Name = e.Name
	case *ast.Literal:
		item.Name = e.Value.String()
	default:
		item.Name = strings.TrimSpace(field.Text())
	}
	return item
}

func (c *converter) rows(from *tidb.TableRefsClause, hints []*tidb.TableOptimizerHint, where tidb.ExprNode, order *tidb.OrderByClause, limit *tidb.Limit) ast.Rows {
	rows := ast.Rows{Where: c.expr(where), OrderBy: c.orderBy(order), Limit: c.limit(limit)}
	if from != nil {
		rows.From = c.from(from.TableRefs)
	}
	for _, hint := range hints {
		at := slices.IndexFunc(rows.From, func(f ast.From) bool { return len(hint.Tables) > 0 && f.Alias == hint.Tables[0].TableName.O })
		if ignore := hint.HintName.L == "ignore_index"; at >= 0 {
			rows.From[at].Hints = append(rows.From[at].Hints, ast.IndexHint{Force: !ignore, Ignore: ignore, Indexes: names(hint.Indexes), Optimizer: true})
		}
	}
	return rows
}

func (c *converter) orderBy(n *tidb.OrderByClause) []ast.Order {
	if n == nil {
		return nil
	}
	return c.orders(n.Items)
}

func (c *converter) orders(items []*tidb.ByItem) (orders []ast.Order) {
	for _, item := range items {
		orders = append(orders, ast.Order{Expr: c.expr(item.Expr), Descending: item.Desc})
	}
	return orders
}

func (c *converter) limit(n *tidb.Limit) *ast.Limit {
	if n == nil {
		return nil
	}
	return &ast.Limit{Count: c.expr(n.Count), Offset: c.expr(n.Offset)}
}

// from flattens a tree of joins into a list.
func (c *converter) from(node tidb.ResultSetNode) []ast.From {
	n, ok := node.(*tidb.Join)
	if !ok {
		return c.source(node)
	}
	if n.Right == nil {
		return c.from(n.Left)
	}
	left, right := c.from(n.Left), c.from(n.Right)
	if n.Tp == tidb.RightJoin {
		left, right = right, left
	}
	outer, last := n.Tp == tidb.LeftJoin || n.Tp == tidb.RightJoin, &right[len(right)-1]
	plain := !outer && len(n.Using) == 0 && !n.NaturalJoin && !n.StraightJoin
	if len(right) > 1 && (!plain || n.On != nil && last.Join == ast.Left) {
		panic(refuse("a nested join on the inner side of another join"))
	}
	if outer {
		last.Join = ast.Left
	} else if n.StraightJoin {
		last.Join = ast.Straight
	}
	if n.On != nil && last.On != nil {
		last.On = &ast.Call{Name: "and", Args: []ast.Expr{last.On, c.expr(n.On.Expr)}}
	} else if n.On != nil {
		last.On = c.expr(n.On.Expr)
	}
	for _, column := range n.Using {
		last.Using = append(last.Using, column.Name.O)
	}
	last.Natural = last.Natural || n.NaturalJoin
	return append(left, right...)
}

func tableName(n *tidb.TableName) ast.Name { return ast.Name{Database: n.Schema.O, Table: n.Name.O} }

func (c *converter) source(node tidb.ResultSetNode) []ast.From {
	n, ok := node.(*tidb.TableSource)
	if !ok || n.Lateral {
		panic(refuse("the table expression %s", restore(node)))
	}
	from := ast.From{Alias: n.AsName.O, Columns: names(n.ColumnNames)}
	switch source := n.Source.(type) {
	case *tidb.Join:
		return c.from(source)
	case *tidb.TableName:
		if len(source.PartitionNames) > 0 || source.TableSample != nil || source.AsOf != nil {
			panic(refuse("the table expression %s", restore(node)))
		}
		if from.Name = tableName(source); from.Alias == "" {
			from.Alias = from.Name.Table
		}
		for _, hint := range source.IndexHints {
			from.Hints = append(from.Hints, ast.IndexHint{
				Force: hint.HintType == tidb.HintForce, Ignore: hint.HintType == tidb.HintIgnore, Indexes: names(hint.IndexNames),
				For: map[tidb.IndexHintScope]string{tidb.HintForJoin: "JOIN", tidb.HintForOrderBy: "ORDER BY", tidb.HintForGroupBy: "GROUP BY"}[hint.HintScope],
			})
		}
	default:
		if from.Derived = c.query(source); from.Alias == "" {
			panic(failure{sqlerr.DerivedAlias.New()})
		}
	}
	return []ast.From{from}
}
