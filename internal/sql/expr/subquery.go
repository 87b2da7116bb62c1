package expr

import (
	"slices"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/ast"
	"github.com/nextkey/nextkey/internal/sql/sqlerr"
)

// NewSubquery returns the use of the host's subquery at a position. It has these
// columns and reads the outer slots; left is what ANY and ALL compare it with.
func NewSubquery(s *ast.Subquery, position int, left, columns []*Expr, outer Set) (*Expr, error) {
	e := &Expr{Op: Subquery, Name: s.Comparison, Position: position, Type: &index.BigIntType, Nullable: true, Tables: outer, use: s.Use}
	if s.Use == ast.Exists {
		return e, nil
	}
	if wanted := max(1, len(left)); len(columns) != wanted || wanted > 1 && (s.Use == ast.Any) != (s.Comparison == "=") {
		return nil, sqlerr.OperandColumns.New(wanted)
	}
	if s.Use == ast.Scalar {
		e.Type = columns[0].Type
	}
	return e, e.adopt(left, slices.Concat(left, columns), s.Use != ast.Scalar)
}

func (e *Expr) evalSubquery(env *Env) (result value) {
	left := make([]value, len(e.Args))
	for i, arg := range e.Args {
		left[i] = arg.Eval(env)
	}
	if e.use != ast.Scalar {
		result = Bool(e.use == ast.All)
	}
	if env.Err != nil {
		return result
	}
	rows := 0
	err := env.Host.Subquery(e.Position, func(row index.Row) bool {
		switch rows++; e.use {
		case ast.Scalar:
			if result = row[0]; rows > 1 {
				env.fail(sqlerr.SubqueryRows.New())
			}
			return rows == 1
		case ast.Exists:
			result = Bool(true)
			return false
		}
		verdict := call{e, env}.compareRows(left, row)
		if verdict != Bool(e.use == ast.All) {
			result = verdict
		}
		return verdict != Bool(e.use == ast.Any)
	})
	return env.result(result, err)
}

// compareRows compares field by field: all must be equal for =, and any may differ for <>.
func (c call) compareRows(a, b []value) value {
	decisive := Bool(c.Name == "<>")
	result := Bool(c.Name != "<>")
	for i := range a {
		if v := c.compare(c.Name, a[i], b[i]); v == decisive {
			return v
		} else if v.IsNull() {
			result = v
		}
	}
	return result
}
