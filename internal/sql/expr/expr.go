// Package expr evaluates expressions whose names have been resolved.
package expr

import (
	"math"
	"math/bits"
	"strings"
	"time"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/ast"
)

// Expr is a node of an expression. It never changes, so statements can be shared.
type Expr struct {
	Op Op
	// Name is a function's or an operator's, a variable's, or a column's.
	Name  string
	Args  []*Expr
	Value index.Value
	// Slot and Position locate a column in Env.Rows. A parameter and a subquery have just a Position.
	Slot, Position int

	Type     *index.Type
	Nullable bool
	// Tables are the slots that the expression reads.
	Tables Set
	// Volatile tells that evaluating twice is not the same as once.
	Volatile bool
	// Strength is how firmly the expression insists on its collation.
	Strength Strength
	// Unordered, if set, names a collation that is not modelled.
	Unordered string

	below     int32 // how many nodes are under it, each counted as often as it is reached
	scope     ast.Scope
	use       ast.SubqueryUse
	collation *index.Collation // what the arguments are compared in
	function  *function
}

// Op is the kind of a node.
type Op uint8

// The kinds of node.
const (
	Const Op = iota
	Param
	Literal // a constant that is in Env.Params, so that the expression serves for others too
	Column
	Variable
	Call
	Subquery
)

// Strength is MySQL's coercibility, upside down.
type Strength uint8

// The strengths.
const (
	OfLiteral Strength = iota
	OfColumn
	OfCollate
)

// Set is a set of slots.
type Set uint64

// MaxSlots is how many tables a statement can name.
const MaxSlots = 64

// Slot returns the set of one slot.
func Slot(slot int) Set { return 1 << slot }

// Within reports whether all of s is in other.
func (s Set) Within(other Set) bool { return s&^other == 0 }

// Has reports whether a slot is in the set.
func (s Set) Has(slot int) bool { return s&Slot(slot) != 0 }

// Len returns the number of slots.
func (s Set) Len() int { return bits.OnesCount64(uint64(s)) }

// Host is the session that an expression is evaluated in.
type Host interface {
	// Subquery hands the rows of a subquery to yield for as long as that asks for more.
	Subquery(position int, yield func(index.Row) bool) error
	Variable(ast.Variable) (index.Value, error)
	// Call runs a function that needs the session, such as SLEEP.
	Call(name string, args []index.Value) (index.Value, error)
	// Now returns when the statement began, in the session's time zone.
	Now() time.Time
}

// Env is what an expression is evaluated against.
type Env struct {
	Rows   []index.Row // by slot; nil stands for a row of NULLs
	Params []index.Value
	Host   Host
	// Strict turns warnings into errors, as strict mode does for statements that write.
	Strict bool
	// Err is the first error. Evaluation goes on with NULL, so check it afterwards.
	Err error

	bytes, rows int // spent and visited
	stack       []index.Value
	lists       map[*Expr][]index.Value
}

func (env *Env) fail(err error) index.Value {
	if env.Err == nil {
		env.Err = err
	}
	return index.Value{}
}

func (env *Env) result(v index.Value, err error) index.Value {
	if err != nil {
		return env.fail(err)
	}
	return v
}

func (env *Env) warn(err error) index.Value {
	if env.Strict {
		env.fail(err)
	}
	return index.Value{}
}

// Eval returns the expression's value.
func (e *Expr) Eval(env *Env) index.Value {
	switch e.Op {
	case Const:
		return e.Value
	case Param, Literal:
		return env.Params[e.Position]
	case Column:
		if row := env.Rows[e.Slot]; row != nil {
			return row[e.Position]
		}
		return index.Value{}
	case Variable:
		return env.result(env.Host.Variable(ast.Variable{Name: e.Name, Scope: e.scope}))
	case Subquery:
		return e.evalSubquery(env)
	}
	return e.function.call(e, env)
}

// Holds reports whether all the conditions are true.
func (env *Env) Holds(conditions []*Expr) (bool, error) {
	for _, c := range conditions {
		if v := c.Eval(env); env.Err != nil || v.IsNull() || !env.truth(v) {
			return false, env.Err
		}
	}
	return true, nil
}

// Is reports whether the expression is a call of this function or operator.
func (e *Expr) Is(name string) bool { return e.Op == Call && e.Name == name }

// Known reports whether the expression's value is settled once these slots have their rows.
func (e *Expr) Known(slots Set) bool { return !e.Volatile && e.Tables.Within(slots) }

// Collation returns what the arguments of a call are compared in.
func (e *Expr) Collation() *index.Collation { return e.collation }

// Use returns what is made of a subquery's rows.
func (e *Expr) Use() ast.SubqueryUse { return e.use }

// Size returns how many nodes Walk visits, up to about a billion.
func (e *Expr) Size() int { return 1 + int(e.below) }

// Walk calls visit on the expression and on all below it.
func (e *Expr) Walk(visit func(*Expr)) {
	visit(e)
	for _, arg := range e.Args {
		arg.Walk(visit)
	}
}

// Same reports whether two expressions are written alike.
func (e *Expr) Same(other *Expr) bool {
	if e == other {
		return true
	} else if e.Op != other.Op || e.Slot != other.Slot || e.Position != other.Position || e.Value != other.Value ||
		e.Op != Column && e.Name != other.Name || len(e.Args) != len(other.Args) {
		return false
	}
	for i, arg := range e.Args {
		if !arg.Same(other.Args[i]) {
			return false
		}
	}
	return true
}

// String returns the expression roughly as SQL, for messages.
func (e *Expr) String() string {
	args := make([]string, len(e.Args))
	for i, arg := range e.Args {
		args[i] = arg.String()
	}
	switch {
	case e.Op == Const:
		return e.Value.String()
	case e.Op == Param:
		return "?"
	case e.Op != Call:
		return e.Name
	case len(args) == 2 && e.Name[0] < 'a':
		return "(" + args[0] + " " + e.Name + " " + args[1] + ")"
	}
	return e.Name + "(" + strings.Join(args, ",") + ")"
}

var typeOfKind = [...]*index.Type{
	index.KindNull:     {},
	index.KindInt:      &index.BigIntType,
	index.KindUint:     {Kind: index.KindUint, Size: 8},
	index.KindDecimal:  {Kind: index.KindDecimal, Size: 65, Scale: 4},
	index.KindFloat:    &index.DoubleType,
	index.KindText:     {Kind: index.KindText, Size: math.MaxInt32, Long: true},
	index.KindBytes:    {Kind: index.KindBytes, Size: math.MaxInt32, Long: true},
	index.KindEnum:     {Kind: index.KindText, Size: math.MaxInt32, Long: true},
	index.KindBit:      {Kind: index.KindBit, Size: 64},
	index.KindDate:     {Kind: index.KindDate},
	index.KindDateTime: {Kind: index.KindDateTime, Scale: 6},
	index.KindTime:     {Kind: index.KindTime, Scale: 6},
	index.KindJSON:     {Kind: index.KindJSON},
}

// NewConst returns a constant.
func NewConst(v index.Value) *Expr {
	e := &Expr{Op: Const, Value: v, Type: typeOfKind[v.Kind()], Nullable: v.IsNull()}
	if v.Kind() == index.KindDecimal {
		_, scale, _ := v.Fixed()
		e.Type = decimalType(scale)
	}
	return e
}

// NewLiteral returns a constant that is found among the parameters, and has the type of this value.
func NewLiteral(position int, like index.Value) *Expr {
	e := NewConst(like)
	e.Op, e.Position, e.Value = Literal, position, index.Value{}
	return e
}

// Bind returns the expression as it was written, with a Const for each Literal.
func (e *Expr) Bind(params []index.Value) *Expr {
	if len(params) == 0 {
		return e
	}
	return e.Replace(func(e *Expr) *Expr {
		if e.Op == Literal {
			return NewConst(params[e.Position])
		} else if e.Is("negate") && e.Args[0].Op == Literal {
			return Negative(e.Args[0].Bind(params))
		}
		return nil
	})
}

// Negative returns minus a constant, as a constant if that is a number.
func Negative(constant *Expr) *Expr {
	var env Env
	e := MustCall("negate", constant)
	if v := e.Eval(&env); env.Err == nil && !isString(constant.Type.Kind) {
		return NewConst(v)
	}
	return e
}

// NewParam returns a question mark, whose type is not known before it has a value.
func NewParam(position int) *Expr {
	return &Expr{Op: Param, Position: position, Type: typeOfKind[index.KindNull], Nullable: true}
}

// NewColumn returns a column of the row in a slot.
func NewColumn(name string, slot, position int, t *index.Type, nullable bool) *Expr {
	return &Expr{Op: Column, Name: name, Slot: slot, Position: position, Type: t, Nullable: nullable, Tables: Slot(slot), Strength: OfColumn}
}

// NewVariable returns a user or system variable.
func NewVariable(v ast.Variable) *Expr {
	return &Expr{Op: Variable, Name: v.Name, scope: v.Scope, Type: typeOfKind[index.KindNull], Nullable: true}
}
