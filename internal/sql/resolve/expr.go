package resolve

import (
	"slices"
	"strconv"
	"strings"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/ast"
	"github.com/nextkey/nextkey/internal/sql/expr"
	"github.com/nextkey/nextkey/internal/sql/sqlerr"
)

// maxNodes stops the rewrites that repeat an operand from growing without end when they nest.
const maxNodes = 2_000_000

// maxList is the most entries of a list that each is compared with all the others in.
const maxList = 4096

func limitList(length int, of string) {
	if length > maxList {
		panic(failure{sqlerr.Refuse("a list of more than %d %s", maxList, of)})
	}
}

func (r *resolver) expr(node ast.Expr, s *scope) *expr.Expr {
	if node == nil {
		return nil
	}
	before := r.nodes
	e := r.convert(node, s)
	if r.nodes = max(r.nodes, before+e.Size()); r.nodes > maxNodes {
		panic(failure{sqlerr.Refuse("a statement of more than %d terms", maxNodes)})
	}
	return e
}

func (r *resolver) convert(node ast.Expr, s *scope) *expr.Expr {
	switch n := node.(type) {
	case *ast.Literal:
		return expr.NewConst(n.Value)
	case *ast.Param:
		if r.Literals != nil {
			return expr.NewLiteral(n.Position, r.Literals[n.Position])
		}
		return expr.NewParam(n.Position)
	case *ast.Column:
		return s.column(n)
	case *ast.Variable:
		return expr.NewVariable(*n)
	case *ast.Cast:
		return expr.NewCast(r.operands(s, n.Expr)[0], n.Type)
	case *ast.Aggregate:
		return r.aggregate(n, s)
	case *ast.Subquery:
		return r.subquery(n, s)
	case *ast.Call:
		return r.call(n, s)
	}
	panic(failure{sqlerr.Refuse("DEFAULT inside an expression")})
}

// operands resolves the arguments of something other than AND and OR.
func (r *resolver) operands(s *scope, nodes ...ast.Expr) []*expr.Expr {
	defer func(was bool) { s.positive = was }(s.positive)
	s.positive = false
	return r.exprs(s, nodes)
}

func (r *resolver) exprs(s *scope, nodes []ast.Expr) []*expr.Expr {
	exprs := make([]*expr.Expr, len(nodes))
	for i, n := range nodes {
		exprs[i] = r.expr(n, s)
	}
	return exprs
}

// fields returns the parts of a row constructor, or else the expression alone.
func fields(node ast.Expr) []ast.Expr {
	if call, ok := node.(*ast.Call); ok && call.Name == "row" {
		return call.Args
	}
	return []ast.Expr{node}
}

func (r *resolver) call(n *ast.Call, s *scope) *expr.Expr {
	if len(n.Args) > 1 && len(fields(n.Args[0])) > 1 {
		return r.compareRows(n, s)
	}
	column, onColumn := ast.Column{}, false
	if len(n.Args) == 1 {
		if c, ok := n.Args[0].(*ast.Column); ok {
			column, onColumn = *c, true
		}
	}
	switch {
	case n.Name == "and":
		limitList(len(n.Args), "conditions joined by AND")
		fallthrough
	case n.Name == "or":
		return expr.MustCall(n.Name, r.exprs(s, n.Args)...)
	case n.Name == "row":
		panic(failure{sqlerr.OperandColumns.New(1)})
	case n.Name == "values" && onColumn && s.inserted == nil:
		return expr.NewConst(index.Value{})
	case n.Name == "values" && onColumn:
		return (&scope{tables: []*visible{s.inserted}, clause: s.clause}).column(&ast.Column{Name: column.Name})
	case n.Name == "default" && onColumn:
		if table, at := s.lookUp(&column); table != nil && table.source != nil && table.source.Table != nil {
			if value := r.defaultOf(&table.source.Table.Columns[at], s); value != nil {
				return value
			}
		}
		panic(failure{sqlerr.NoDefault.New(column.Name)})
	}
	args := r.operands(s, n.Args...)
	if strings.HasPrefix(n.Name, "json_") || slices.ContainsFunc(args, func(e *expr.Expr) bool { return e.Type.Kind == index.KindJSON }) {
		for i, arg := range n.Args {
			if literal, ok := arg.(*ast.Literal); ok && literal.Boolean {
				args[i] = expr.NewConst(index.JSON(strconv.FormatBool(literal.Value.Int() == 1)))
			}
		}
	}
	switch {
	case n.Name == "not":
		return expr.Not(args[0])
	case n.Name == "collate" && len(args) == 2:
		return must(expr.NewCollate(args[0], args[1].Value.String()))
	case n.Name == "last_insert_id" && len(args) == 1:
		return must(expr.NewCall("set_last_insert_id", args...))
	case n.Name == "in" && len(args) == 2:
		return must(expr.NewCall("=", args...))
	case n.Name == "negate" && args[0].Op == expr.Const:
		return expr.Negative(args[0])
	}
	return must(expr.NewCall(n.Name, args...))
}

// compareRows spells out a comparison of row constructors.
func (r *resolver) compareRows(n *ast.Call, s *scope) *expr.Expr {
	left := r.operands(s, fields(n.Args[0])...)
	limitList(len(left), "columns")
	var alternatives []*expr.Expr
	for _, arg := range n.Args[1:] {
		if sub, ok := arg.(*ast.Subquery); ok && n.Name == "=" {
			return r.subquery(&ast.Subquery{Query: sub.Query, Use: ast.Any, Left: n.Args[0], Comparison: "="}, s)
		}
		right := r.operands(s, fields(arg)...)
		if len(right) != len(left) {
			panic(failure{sqlerr.OperandColumns.New(len(left))})
		}
		compare := func(operator string, i int) *expr.Expr { return must(expr.NewCall(operator, left[i], right[i])) }
		all := func(operator string) *expr.Expr {
			parts := make([]*expr.Expr, len(left))
			for i := range parts {
				parts[i] = compare(operator, i)
			}
			return expr.MustCall("and", parts...)
		}
		switch n.Name {
		case "in":
			alternatives = append(alternatives, all("="))
		case "=", "<=>":
			return all(n.Name)
		case "<>":
			return expr.MustCall("any_value", expr.Not(all("=")))
		case "<", "<=", ">", ">=":
			e := compare(n.Name, len(left)-1)
			for i := len(left) - 2; i >= 0; i-- {
				e = expr.MustCall("or", compare(n.Name[:1], i), expr.MustCall("and", compare("=", i), e))
			}
			return expr.MustCall("any_value", e) // MySQL makes no range of it
		default:
			panic(failure{sqlerr.OperandColumns.New(1)})
		}
	}
	if len(alternatives) == 1 {
		return alternatives[0]
	}
	return expr.MustCall("or", alternatives...)
}

func (r *resolver) aggregate(n *ast.Aggregate, s *scope) *expr.Expr {
	if !s.aggregating {
		panic(failure{sqlerr.MisplacedAggregate.New()})
	}
	s.aggregating = false
	a := &expr.Aggregate{Name: n.Name, Args: r.operands(s, n.Args...), Distinct: n.Distinct}
	for _, order := range n.OrderBy {
		a.OrderBy = append(a.OrderBy, expr.Order{Expr: r.expr(order.Expr, s), Descending: order.Descending})
	}
	s.aggregating = true
	b := s.block
	limitList(len(b.Aggregates)+1, "aggregates")
	if a.Args[0].Tables != 0 && a.Args[0].Tables&b.Tables() == 0 {
		panic(failure{sqlerr.Refuse("an aggregate of an outer query's columns")})
	}
	if len(b.Aggregates) == 0 {
		b.AggregateSlot = r.slot()
	}
	at := slices.IndexFunc(b.Aggregates, func(other *expr.Aggregate) bool {
		return other.Name == a.Name && other.Distinct == a.Distinct && a.OrderBy == nil && slices.EqualFunc(other.Args, a.Args, (*expr.Expr).Same)
	})
	if at < 0 {
		at, b.Aggregates = len(b.Aggregates), append(b.Aggregates, a)
	}
	return expr.NewColumn(n.Name, b.AggregateSlot, at, must(a.Type()), n.Name != "count")
}

func (r *resolver) defaultOf(c *ast.ColumnDef, s *scope) *expr.Expr {
	if c.Default == nil && !c.NotNull {
		return expr.NewConst(index.Value{})
	}
	if c.Default == nil && c.Type.Kind == index.KindEnum {
		return one
	}
	return r.expr(c.Default, s)
}
