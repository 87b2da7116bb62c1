package parse

import (
	"slices"
	"strings"

	tidb "github.com/pingcap/tidb/pkg/parser/ast"
	"github.com/pingcap/tidb/pkg/parser/format"
	"github.com/pingcap/tidb/pkg/parser/mysql"
	"github.com/pingcap/tidb/pkg/parser/opcode"
	driver "github.com/pingcap/tidb/pkg/parser/test_driver"
	"github.com/shopspring/decimal"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/ast"
)

// converter turns the parser's tree into ours. What it does not know, it refuses.
type converter struct {
	gaps
	depth int
}

var operators = map[opcode.Op]string{
	opcode.LogicAnd: "and", opcode.LogicOr: "or", opcode.LogicXor: "xor", opcode.Not: "not", opcode.Not2: "not",
	opcode.EQ: "=", opcode.NE: "<>", opcode.LT: "<", opcode.LE: "<=", opcode.GT: ">", opcode.GE: ">=", opcode.NullEQ: "<=>",
	opcode.Plus: "+", opcode.Minus: "-", opcode.Mul: "*", opcode.Div: "/", opcode.IntDiv: "div", opcode.Mod: "mod",
	opcode.And: "&", opcode.Or: "|", opcode.Xor: "^", opcode.BitNeg: "~", opcode.LeftShift: "<<", opcode.RightShift: ">>",
}

func (c *converter) call(name string, args ...tidb.ExprNode) *ast.Call {
	return &ast.Call{Name: name, Args: c.exprs(args)}
}

func (c *converter) exprs(nodes []tidb.ExprNode) []ast.Expr {
	exprs := make([]ast.Expr, len(nodes))
	for i, n := range nodes {
		exprs[i] = c.expr(n)
	}
	return exprs
}

func negatedIf(not bool, e ast.Expr) ast.Expr {
	if not {
		return &ast.Call{Name: "not", Args: []ast.Expr{e}}
	}
	return e
}

func text(s string) ast.Expr { return &ast.Literal{Value: index.Text(s)} }

func columnName(n *tidb.ColumnName) ast.Column {
	return ast.Column{Database: n.Schema.O, Table: n.Table.O, Name: n.Name.O}
}

func (c *converter) expr(node tidb.ExprNode) ast.Expr {
	if c.depth++; c.depth > maxDepth {
		panic(failure{errTooDeep})
	}
	e := c.convertExpr(node)
	c.depth--
	return e
}

func (c *converter) convertExpr(node tidb.ExprNode) ast.Expr {
	switch n := node.(type) {
	case nil:
		return nil
	case *driver.ValueExpr:
		return &ast.Literal{Value: literal(n), Boolean: mysql.HasIsBooleanFlag(n.Type.GetFlag())}
	case *driver.ParamMarkerExpr:
		position, _ := slices.BinarySearch(c.params, n.Offset)
		return &ast.Param{Position: position}
	case *tidb.ColumnNameExpr:
		return new(columnName(n.Name))
	case *tidb.ParenthesesExpr:
		return c.expr(n.Expr)
	case *tidb.PositionExpr:
		return &ast.Literal{Value: index.Int(int64(n.N))}
	case *tidb.BinaryOperationExpr:
		return c.binary(n)
	case *tidb.UnaryOperationExpr:
		switch n.Op {
		case opcode.Plus:
			return c.expr(n.V)
		case opcode.Minus:
			return c.call("negate", n.V)
		}
		return c.call(operators[n.Op], n.V)
	case *tidb.RowExpr:
		return c.call("row", n.Values...)
	case *tidb.CaseExpr:
		return c.caseExpr(n)
	case *tidb.FuncCallExpr:
		return c.function(n)
	case *tidb.AggregateFuncExpr:
		return &ast.Aggregate{Call: *c.call(strings.ToLower(n.F), n.Args...), Distinct: n.Distinct, OrderBy: c.orderBy(n.Order)}
	case *tidb.FuncCastExpr:
		return &ast.Cast{Expr: c.expr(n.Expr), Type: castType(n.Tp)}
	case *tidb.SetCollationExpr:
		return &ast.Call{Name: "collate", Args: []ast.Expr{c.expr(n.Expr), text(n.Collate)}}
	case *tidb.VariableExpr:
		if n.Value != nil {
			return &ast.Call{Name: ":=", Args: []ast.Expr{text(n.Name), c.expr(n.Value)}}
		}
		return new(variable(n.Name, n.IsSystem, n.IsGlobal))
	case *tidb.ValuesExpr:
		return c.call("values", n.Column)
	case *tidb.DefaultExpr:
		if n.Name != nil {
			return &ast.Call{Name: "default", Args: []ast.Expr{new(columnName(n.Name))}}
		}
		return &ast.Default{}
	case *tidb.TimeUnitExpr:
		return text(n.Unit.String())
	case *tidb.TrimDirectionExpr:
		return text(n.Direction.String())
	case *tidb.SubqueryExpr:
		return &ast.Subquery{Query: c.query(n.Query)}
	}
	return c.predicate(node)
}

func (c *converter) predicate(node tidb.ExprNode) ast.Expr {
	switch n := node.(type) {
	case *tidb.BetweenExpr:
		return negatedIf(n.Not, c.call("between", n.Expr, n.Left, n.Right))
	case *tidb.IsNullExpr:
		return negatedIf(n.Not, c.call("isnull", n.Expr))
	case *tidb.IsTruthExpr:
		return negatedIf(n.Not, &ast.Call{Name: "istrue", Args: []ast.Expr{negatedIf(n.True == 0, c.expr(n.Expr))}})
	case *tidb.PatternLikeOrIlikeExpr:
		like := c.call("like", n.Expr, n.Pattern)
		like.Args = append(like.Args, text(string(rune(n.Escape))))
		return negatedIf(n.Not, like)
	case *tidb.PatternRegexpExpr:
		return negatedIf(n.Not, c.call("regexp_like", n.Expr, n.Pattern))
	case *tidb.PatternInExpr:
		if n.Sel != nil {
			return negatedIf(n.Not, &ast.Subquery{Query: c.query(n.Sel), Use: ast.Any, Left: c.expr(n.Expr), Comparison: "="})
		}
		return negatedIf(n.Not, c.call("in", append([]tidb.ExprNode{n.Expr}, n.List...)...))
	case *tidb.ExistsSubqueryExpr:
		return negatedIf(n.Not, &ast.Subquery{Query: c.query(n.Sel), Use: ast.Exists})
	case *tidb.CompareSubqueryExpr:
		s := &ast.Subquery{Query: c.query(n.R), Use: ast.Any, Left: c.expr(n.L), Comparison: operators[n.Op]}
		if n.All {
			s.Use = ast.All
		}
		return s
	case *tidb.WindowFuncExpr:
		panic(refuse("the window function %s", strings.ToUpper(n.Name)))
	case *tidb.MatchAgainst:
		panic(refuse("full-text search"))
	}
	panic(refuse("the expression %s", restore(node)))
}

// binary makes one call of a chain of ANDs or ORs, however long.
func (c *converter) binary(n *tidb.BinaryOperationExpr) ast.Expr {
	operands := []tidb.ExprNode{n.R}
	for n.Op == opcode.LogicAnd || n.Op == opcode.LogicOr {
		left, ok := n.L.(*tidb.BinaryOperationExpr)
		if !ok || left.Op != n.Op {
			break
		}
		operands, n = append(operands, left.R), left
	}
	operands = append(operands, n.L)
	slices.Reverse(operands)
	return c.call(operators[n.Op], operands...)
}

// caseExpr gives "case" pairs of condition and result, and then the ELSE.
func (c *converter) caseExpr(n *tidb.CaseExpr) ast.Expr {
	call, subject := &ast.Call{Name: "case"}, c.expr(n.Value)
	for _, when := range n.WhenClauses {
		condition := c.expr(when.Expr)
		if subject != nil {
			condition = &ast.Call{Name: "=", Args: []ast.Expr{subject, condition}}
		}
		call.Args = append(call.Args, condition, c.expr(when.Result))
	}
	if call.Args = append(call.Args, &ast.Literal{}); n.ElseClause != nil {
		call.Args[len(call.Args)-1] = c.expr(n.ElseClause)
	}
	return call
}

func (c *converter) function(n *tidb.FuncCallExpr) ast.Expr {
	switch name := n.FnName.L; name {
	case defaultFunction:
		return c.expr(n.Args[0])
	case tidb.DateLiteral:
		return c.call("date", n.Args...)
	case tidb.TimeLiteral:
		return c.call("time", n.Args...)
	case tidb.TimestampLiteral:
		return c.call("timestamp", n.Args...)
	default:
		if n.Schema.O != "" {
			name = n.Schema.L + "." + name
		}
		return c.call(name, n.Args...)
	}
}

func variable(name string, system, global bool) ast.Variable {
	v := ast.Variable{Name: strings.ToLower(name)}
	if global {
		v.Scope = ast.Global
	} else if system {
		v.Scope = ast.Session
	}
	return v
}

func literal(n *driver.ValueExpr) index.Value {
	switch n.Kind() {
	case driver.KindNull:
		return index.Value{}
	case driver.KindInt64:
		return index.Int(n.GetInt64())
	case driver.KindUint64:
		return index.Uint(n.GetUint64())
	case driver.KindFloat32, driver.KindFloat64:
		return index.Float(n.GetFloat64())
	case driver.KindMysqlDecimal:
		return index.Decimal(decimal.RequireFromString(n.GetMysqlDecimal().String()))
	case driver.KindBinaryLiteral:
		// 0x41 is a string or a number as its place demands, just as a BIT is.
		bytes := n.GetBytes()
		if len(bytes) == 0 || len(bytes) > 8 {
			return index.Bytes(string(bytes))
		}
		var number uint64
		for _, b := range bytes {
			number = number<<8 | uint64(b)
		}
		return index.Bits(number, len(bytes))
	}
	if n.Type.GetCharset() == "binary" {
		return index.Bytes(n.GetString())
	}
	return index.Text(n.GetString())
}

// restore returns the start of a node's SQL, for a message.
func restore(node tidb.Node) string {
	var sql strings.Builder
	_ = node.Restore(format.NewRestoreCtx(format.RestoreStringSingleQuotes|format.RestoreKeyWordUppercase|format.RestoreStringWithoutCharset, &sql))
	return strings.ToValidUTF8(sql.String()[:min(sql.Len(), 200)], "")
}
