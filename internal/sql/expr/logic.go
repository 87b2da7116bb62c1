package expr

import (
	"github.com/nextkey/nextkey/index"
)

func (env *Env) truth(v value) bool {
	if v.Kind() == index.KindInt {
		return v.Int() != 0
	}
	return env.number(v).Float() != 0
}

// asResult gives one of several arguments the type that was merged from them all.
func (c call) asResult(v value) value {
	switch kind := c.Type.Kind; {
	case v.IsNull(), kind == v.Kind() && kind != index.KindDecimal:
	case kind == index.KindText:
		return index.Text(v.String())
	case kind == index.KindDecimal && v.Kind() != index.KindText && int(-v.Decimal().Exponent()) < c.Type.Scale:
		return index.Decimal(v.Decimal().Round(int32(c.Type.Scale)))
	}
	return v
}

func logicFunctions() map[string]*function {
	// AND ends at the first false and OR at the first true.
	until := func(decisive bool) *function {
		return lazy(1, many, anInt, func(e *Expr, env *Env) value {
			result := Bool(!decisive)
			for _, arg := range e.Args {
				if v := arg.Eval(env); v.IsNull() {
					result = v
				} else if env.truth(v) == decisive {
					return Bool(decisive)
				}
			}
			return result
		})
	}
	coalesce := func(e *Expr, env *Env) (v value) {
		for i := 0; i < len(e.Args) && v.IsNull(); i++ {
			v = e.Args[i].Eval(env)
		}
		return call{e, env}.asResult(v)
	}
	first := func(args []*Expr) *index.Type { return args[0].Type }
	return map[string]*function{
		"and":      until(false),
		"or":       until(true),
		"not":      strict(1, 1, anInt, func(c call, args []value) value { return Bool(!c.truth(args[0])) }),
		"xor":      strict(2, 2, anInt, func(c call, args []value) value { return Bool(c.truth(args[0]) != c.truth(args[1])) }),
		"isnull":   eager(1, 1, anInt, func(_ call, args []value) value { return Bool(args[0].IsNull()) }),
		"istrue":   eager(1, 1, anInt, func(c call, args []value) value { return Bool(!args[0].IsNull() && c.truth(args[0])) }),
		"coalesce": lazy(1, many, Merged, coalesce),
		"ifnull":   lazy(2, 2, Merged, coalesce),
		"case":     lazy(3, many, outcomes, choose),
		"if":       lazy(3, 3, outcomes, choose),
		"nullif": eager(2, 2, first, func(c call, args []value) value {
			if c.compare("=", args[0], args[1]) == Bool(true) {
				return value{}
			}
			return args[0]
		}).comparing(),
		// It also hides its argument from the optimizer.
		"any_value": lazy(1, 1, first, func(e *Expr, env *Env) value { return e.Args[0].Eval(env) }),
	}
}

func outcomes(args []*Expr) *index.Type {
	results := []*Expr{args[len(args)-1]}
	for i := 1; i < len(args); i += 2 {
		results = append(results, args[i])
	}
	return Merged(results)
}

func choose(e *Expr, env *Env) value {
	args := e.Args
	for ; len(args) > 1; args = args[2:] {
		if holds, _ := env.Holds(args[:1]); holds {
			return call{e, env}.asResult(args[1].Eval(env))
		}
	}
	return call{e, env}.asResult(args[0].Eval(env))
}

var opposites = map[string]string{"=": "<>", "<>": "=", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}

// Not returns the opposite of a condition, with the NOT pushed inward as MySQL does before it plans.
func Not(e *Expr) *Expr {
	switch {
	case e.Op != Call:
	case opposites[e.Name] != "":
		opposite := *e
		opposite.Name = opposites[e.Name]
		return &opposite
	case e.Name == "not" && (e.Args[0].Op == Subquery || e.Args[0].Op == Call && (e.Args[0].function.compares || e.Args[0].Name == "isnull")):
		return e.Args[0]
	case e.Name == "and" || e.Name == "or":
		args := make([]*Expr, len(e.Args))
		for i, arg := range e.Args {
			args[i] = Not(arg)
		}
		if e.Name == "and" {
			return MustCall("or", args...)
		}
		return MustCall("and", args...)
	}
	return MustCall("not", e)
}

// Conjuncts returns the conditions that an AND consists of. Nil has none.
func Conjuncts(e *Expr) (conditions []*Expr) {
	if e == nil {
		return nil
	}
	if !e.Is("and") {
		return []*Expr{e}
	}
	for _, arg := range e.Args {
		conditions = append(conditions, Conjuncts(arg)...)
	}
	return conditions
}

// Replace returns the expression with some parts replaced: those for which with does not return nil.
func (e *Expr) Replace(with func(*Expr) *Expr) *Expr {
	if replacement := with(e); replacement != nil {
		return replacement
	}
	replaced := e
	for i, arg := range e.Args {
		if changed := arg.Replace(with); changed != arg {
			if replaced == e {
				replaced = new(*e)
				replaced.Args = append([]*Expr(nil), e.Args...)
			}
			replaced.Args[i] = changed
		}
	}
	if replaced != e {
		if e.Op == Call {
			replaced.Tables = 0
		}
		for _, arg := range replaced.Args {
			replaced.Tables |= arg.Tables
		}
	}
	return replaced
}
