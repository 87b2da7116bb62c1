package expr

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/sqlerr"
)

type (
	value = index.Value
	// body computes a function of values. They are valid only during the call.
	body = func(c call, args []value) value
	// typing works out the type of a call.
	typing = func(args []*Expr) *index.Type
)

// call is a call in progress.
type call struct {
	*Expr
	*Env
}

// function is a function or an operator.
type function struct {
	least, most int
	result      typing
	call        func(*Expr, *Env) value
	volatile    bool
	compares    bool // it orders strings
}

const many = math.MaxInt

var functions = map[string]*function{}

func init() {
	for _, group := range []map[string]*function{
		logicFunctions(), comparisonFunctions(), numberFunctions(), stringFunctions(), timeFunctions(), jsonFunctions(), sessionFunctions(),
	} {
		for names, f := range maps.All(group) {
			for _, name := range strings.Fields(names) {
				functions[name] = f
			}
		}
	}
}

// lazy makes a function that evaluates its arguments itself.
func lazy(least, most int, result typing, call func(*Expr, *Env) value) *function {
	return &function{least: least, most: most, result: result, call: call}
}

// eager makes a function of its arguments' values, NULLs included.
func eager(least, most int, result typing, body body) *function {
	return lazy(least, most, result, func(e *Expr, env *Env) value {
		base := len(env.stack)
		for _, arg := range e.Args {
			v := arg.Eval(env)
			env.stack = append(env.stack, v)
		}
		var v value
		if env.Err == nil {
			v = body(call{e, env}, env.stack[base:])
		}
		env.stack = env.stack[:base]
		return v
	})
}

// strict makes a function that is NULL if any argument is.
func strict(least, most int, result typing, body body) *function {
	return eager(least, most, result, func(c call, args []value) value {
		if slices.ContainsFunc(args, value.IsNull) {
			return value{}
		}
		return body(c, args)
	})
}

func (f *function) comparing() *function {
	f.compares = true
	return f
}

func (f *function) changing() *function {
	f.volatile = true
	return f
}

func returns(kind index.Kind) typing { return func([]*Expr) *index.Type { return typeOfKind[kind] } }

var (
	anInt    = returns(index.KindInt)
	aUint    = returns(index.KindUint)
	aFloat   = returns(index.KindFloat)
	aText    = returns(index.KindText)
	someJSON = returns(index.KindJSON)
)

// NewCall returns a call of a function or an operator.
func NewCall(name string, args ...*Expr) (*Expr, error) {
	f := functions[name]
	if f == nil {
		return nil, sqlerr.Refuse("the function %s", strings.ToUpper(name))
	}
	if len(args) < f.least || len(args) > f.most {
		return nil, sqlerr.ArgumentCount.New(name)
	}
	e := &Expr{Op: Call, Name: name, Type: f.result(args), Nullable: true, Volatile: f.volatile, function: f}
	if err := e.adopt(args, args, f.compares); err != nil {
		return nil, err
	}
	if e.Type.Kind == index.KindText && e.Type.Collation != e.collation {
		t := *e.Type
		t.Collation, e.Type = e.collation, &t
	} else if e.Type.Kind != index.KindText {
		e.Strength, e.Unordered = OfLiteral, ""
	}
	return e, nil
}

// MustCall is NewCall for an operator that cannot be refused.
func MustCall(name string, args ...*Expr) *Expr {
	e := &Expr{Op: Call, Name: name, Type: functions[name].result(args), Nullable: true, function: functions[name]}
	_ = e.adopt(args, args, false)
	return e
}

// adopt sets the arguments, and settles on the collation of the operands.
func (e *Expr) adopt(args, operands []*Expr, compares bool) error {
	e.Args = args
	for _, arg := range args {
		e.Tables, e.Volatile = e.Tables|arg.Tables, e.Volatile || arg.Volatile
		e.below = int32(min(int(e.below)+arg.Size(), 1<<30))
	}
	for _, operand := range operands {
		own := operand.Type.Collation
		switch kind := operand.Type.Kind; {
		case kind != index.KindText && kind != index.KindEnum, operand.Strength < e.Strength, operand.Strength == OfLiteral:
			continue
		case operand.Strength > e.Strength, wider(own, e.collation):
			e.collation, e.Strength, e.Unordered = own, operand.Strength, operand.Unordered
		case compares && own.String() != e.collation.String() && !wider(e.collation, own):
			return sqlerr.MixedCollations.New(e.collation, own, e.Name)
		}
	}
	if compares && e.Unordered != "" {
		return sqlerr.Refuse("comparing in the collation %s", e.Unordered)
	}
	return nil
}

// wider reports whether a wins over b: by a larger character set, or by being binary.
func wider(a, b *index.Collation) bool {
	if a.Charset() == b.Charset() {
		return strings.HasSuffix(a.String(), "_bin") && !strings.HasSuffix(b.String(), "_bin")
	}
	return a.Charset() > b.Charset() // ascii, latin1, utf8mb3, utf8mb4
}

// NewCollate returns an expression in another collation.
func NewCollate(e *Expr, name string) (*Expr, error) {
	if name == "binary" {
		return NewCast(e, *typeOfKind[index.KindBytes]), nil
	}
	collation, ok := index.LookupCollation(name)
	if !ok {
		return nil, sqlerr.Refuse("the collation %s", name)
	}
	e = NewCast(e, index.Type{Kind: index.KindText, Size: math.MaxInt32, Collation: collation})
	e.Strength = OfCollate
	return e, nil
}

// NewCast returns an expression converted to a type.
func NewCast(e *Expr, t index.Type) *Expr {
	cast := MustCall("cast", e)
	cast.Type, cast.Strength, cast.Unordered = &t, OfLiteral, ""
	return cast
}

func cast(c call, args []value) value {
	v, t := args[0], c.Type
	switch integer := t.Kind == index.KindInt || t.Kind == index.KindUint; {
	case t.Kind == index.KindJSON:
		return c.result(toJSON(v))
	case integer && (v.Kind() == index.KindText || v.Kind() == index.KindBytes):
		v = index.Decimal(c.number(v).Decimal().Truncate(0))
		fallthrough
	case integer:
		if v.Kind() != index.KindUint && v.Float() < math.MaxInt64 {
			v = index.Int(v.Int())
		} else {
			v, _ = typeOfKind[index.KindUint].Convert(v)
		}
		if t.Kind == index.KindInt {
			return index.Int(v.Int())
		}
		return index.Uint(uint64(v.Int()))
	}
	converted, fit := t.Convert(v)
	if fit == index.Invalid && t.Kind.Temporal() {
		return c.warn(sqlerr.TruncatedValue.New("datetime", v))
	}
	return converted
}

// Merged returns the type that can hold the values of all the expressions, as CASE and UNION need it.
func Merged(exprs []*Expr) *index.Type {
	merged := typeOfKind[index.KindNull]
	for _, e := range exprs {
		switch t := e.Type; {
		case t.Kind == index.KindNull || t == merged:
		case merged.Kind == index.KindNull && t.Kind != index.KindEnum:
			merged = t
		case merged.Kind.Numeric() && t.Kind.Numeric():
			merged = numberType(merged, t, max(merged.Scale, t.Scale))
		case merged.Kind == t.Kind && t.Kind != index.KindText && t.Kind != index.KindBytes:
			if t.Scale > merged.Scale {
				merged = t
			}
		case merged.Kind.Temporal() && t.Kind.Temporal():
			merged = &index.Type{Kind: index.KindDateTime, Scale: max(merged.Scale, t.Scale)}
		case merged.Kind == index.KindBytes || t.Kind == index.KindBytes:
			merged = typeOfKind[index.KindBytes]
		default:
			merged = typeOfKind[index.KindText]
		}
	}
	return merged
}

// sessionFunctions are those that the host computes.
func sessionFunctions() map[string]*function {
	host := func(least, most int, result typing) *function {
		return eager(least, most, result, func(c call, args []value) value { return c.result(c.Host.Call(c.Name, args)) })
	}
	return map[string]*function{
		"sleep release_lock is_free_lock is_used_lock": host(1, 1, anInt).changing(),
		"get_lock":                     host(2, 2, anInt).changing(),
		"release_all_locks uuid_short": host(0, 0, aUint).changing(),
		":=":                           host(2, 2, func(args []*Expr) *index.Type { return args[1].Type }).changing(),
		"rand":                         host(0, 1, aFloat).changing(),
		"uuid":                         host(0, 0, aText).changing(),
		"sysdate":                      host(0, 1, returns(index.KindDateTime)).changing(),
		"last_insert_id":               host(0, 0, aUint),
		"set_last_insert_id":           host(1, 1, aUint).changing(),
		"connection_id row_count found_rows ps_current_thread_id": host(0, 0, anInt),
		"database schema version user current_user session_user":  host(0, 0, aText),
		"cast": strict(1, 1, aText, cast),
	}
}
