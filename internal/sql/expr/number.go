package expr

import (
	"hash/crc32"
	"math"
	"math/big"

	"github.com/shopspring/decimal"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/sqlerr"
)

const (
	maxScale       = 30
	maxDigits      = 65
	divisionDigits = 4 // div_precision_increment
)

// number returns a value as an integer, a DECIMAL or a DOUBLE.
func (env *Env) number(v value) value {
	switch v.Kind() {
	case index.KindInt, index.KindUint, index.KindDecimal, index.KindFloat:
		return v
	case index.KindBit, index.KindEnum:
		return index.Uint(uint64(v.Int()))
	case index.KindDate, index.KindDateTime, index.KindTime:
		return index.Decimal(v.Decimal())
	case index.KindJSON:
		return index.Float(index.Text(unquote(v)).Float())
	}
	f, fit := index.DoubleType.Convert(v)
	if fit != index.Exact && v.String() != "" {
		env.warn(sqlerr.TruncatedValue.New("DOUBLE", v))
	}
	return f
}

func decimalType(scale int) *index.Type {
	return &index.Type{Kind: index.KindDecimal, Size: maxDigits, Scale: max(0, min(scale, maxScale))}
}

// numberType is the type of arithmetic on two types, with this scale if it is DECIMAL.
func numberType(a, b *index.Type, scale int) *index.Type {
	either := func(kinds ...index.Kind) bool {
		for _, kind := range kinds {
			if a.Kind == kind || b.Kind == kind {
				return true
			}
		}
		return false
	}
	switch {
	case either(index.KindFloat, index.KindText, index.KindBytes, index.KindJSON):
		return &index.DoubleType
	case either(index.KindDecimal):
		return decimalType(scale)
	case either(index.KindUint):
		return typeOfKind[index.KindUint]
	}
	return &index.BigIntType
}

func arithmeticType(args []*Expr) *index.Type {
	a, b := args[0].Type, args[len(args)-1].Type
	return numberType(a, b, max(a.Scale, b.Scale))
}

// Arithmetic computes +, -, *, /, div or mod of two values that are not NULL. The expression is for messages.
func (env *Env) Arithmetic(e *Expr, operator string, a, b value) value {
	if v, ok := shortArithmetic(operator, a, b); ok {
		return v
	}
	a, b = env.number(a), env.number(b)
	if (operator == "/" || operator == "div" || operator == "mod") && b.Float() == 0 {
		return env.warn(sqlerr.DivisionByZero.New())
	}
	if operator != "div" && (a.Kind() == index.KindFloat || b.Kind() == index.KindFloat) {
		return env.float(e, floatArithmetic(operator, a.Float(), b.Float()))
	}
	d := exactArithmetic(operator, a.Decimal(), b.Decimal())
	if operator == "/" || operator != "div" && (a.Kind() == index.KindDecimal || b.Kind() == index.KindDecimal) {
		if d = d.Round(min(max(0, -d.Exponent()), maxScale)); d.NumDigits()+int(d.Exponent()) > maxDigits {
			return env.overflow("DECIMAL", e)
		}
		return index.Decimal(d)
	}
	return env.integer(e, d.BigInt(), a.Kind() == index.KindUint || b.Kind() == index.KindUint && operator != "mod")
}

// shortArithmetic computes what cannot overflow an int64.
func shortArithmetic(operator string, a, b value) (value, bool) {
	x, y, scale, ok := index.Aligned(a, b)
	integers := a.Kind() == index.KindInt && b.Kind() == index.KindInt
	switch {
	case operator == "+":
		x += y
	case operator == "-":
		x -= y
	case operator == "*" && integers && max(x, y) < 1<<31 && min(x, y) > -1<<31:
		x *= y
	case operator == "mod" && integers && y != 0:
		x %= y
	case operator == "div" && integers && y != 0:
		x /= y
	default:
		ok = false
	}
	if integers || !ok {
		return index.Int(x), ok
	}
	return index.Fixed(x, scale), true
}

func (env *Env) overflow(typeName string, e *Expr) value {
	return env.fail(sqlerr.Overflow.New(typeName, e.Bind(env.Params)))
}

func floatArithmetic(operator string, a, b float64) float64 {
	switch operator {
	case "+":
		return a + b
	case "-":
		return a - b
	case "*":
		return a * b
	case "/":
		return a / b
	}
	return math.Mod(a, b)
}

func exactArithmetic(operator string, a, b decimal.Decimal) decimal.Decimal {
	switch operator {
	case "+":
		return a.Add(b)
	case "-":
		return a.Sub(b)
	case "*":
		return a.Mul(b)
	case "/":
		return a.DivRound(b, max(0, -a.Exponent())+divisionDigits)
	}
	quotient, remainder := a.QuoRem(b, 0)
	if operator == "div" {
		return quotient
	}
	return remainder
}

func (env *Env) float(e *Expr, f float64) value {
	if math.IsInf(f, 0) {
		return env.overflow("DOUBLE", e)
	} else if math.IsNaN(f) {
		return value{}
	}
	return index.Float(f)
}

func (env *Env) integer(e *Expr, n *big.Int, unsigned bool) value {
	switch {
	case unsigned && n.IsUint64():
		return index.Uint(n.Uint64())
	case unsigned:
		return env.overflow("BIGINT UNSIGNED", e)
	case !n.IsInt64():
		return env.overflow("BIGINT", e)
	}
	return index.Int(n.Int64())
}

// reshape makes a function that keeps its argument's kind of number.
func reshape(most int, shape func(d decimal.Decimal, places int32, approximate bool) decimal.Decimal) *function {
	return strict(1, most, func(args []*Expr) *index.Type { return arithmeticType(args[:1]) }, func(c call, args []value) value {
		v, places := c.number(args[0]), int32(0)
		if len(args) > 1 {
			places = int32(max(-maxDigits, min(args[1].Int(), maxScale)))
		}
		d := shape(v.Decimal(), places, v.Kind() == index.KindFloat)
		switch {
		case v.Kind() == index.KindFloat:
			return index.Float(d.InexactFloat64())
		case v.Kind() == index.KindDecimal || !d.BigInt().IsInt64() && !d.BigInt().IsUint64():
			return index.Decimal(d)
		}
		return c.integer(c.Expr, d.BigInt(), v.Kind() == index.KindUint && c.Name != "negate" || !d.BigInt().IsInt64())
	})
}

func numberFunctions() map[string]*function {
	arithmetic := func(result typing) *function {
		return strict(2, 2, result, func(c call, args []value) value { return c.Arithmetic(c.Expr, c.Name, args[0], args[1]) })
	}
	bitwise := func(op func(a, b uint64) uint64) *function {
		return strict(1, 2, aUint, func(_ call, args []value) value {
			return index.Uint(op(uint64(args[0].Int()), uint64(args[len(args)-1].Int())))
		})
	}
	real := func(arity int, op func(a, b float64) float64) *function {
		return strict(arity, arity, aFloat, func(c call, args []value) value {
			return c.float(c.Expr, op(c.number(args[0]).Float(), c.number(args[arity-1]).Float()))
		})
	}
	logarithm := func(log func(float64) float64) *function {
		return real(1, func(a, _ float64) float64 {
			if a <= 0 {
				return math.NaN()
			}
			return log(a)
		})
	}
	type number = decimal.Decimal
	return map[string]*function{
		"+ - mod": arithmetic(arithmeticType),
		"div":     arithmetic(anInt),
		"*": arithmetic(func(args []*Expr) *index.Type {
			return numberType(args[0].Type, args[1].Type, args[0].Type.Scale+args[1].Type.Scale)
		}),
		"/": arithmetic(func(args []*Expr) *index.Type {
			return numberType(arithmeticType(args), decimalType(0), args[0].Type.Scale+divisionDigits)
		}),
		"&":            bitwise(func(a, b uint64) uint64 { return a & b }),
		"|":            bitwise(func(a, b uint64) uint64 { return a | b }),
		"^":            bitwise(func(a, b uint64) uint64 { return a ^ b }),
		"~":            bitwise(func(a, _ uint64) uint64 { return ^a }),
		"<<":           bitwise(func(a, b uint64) uint64 { return a << b }),
		">>":           bitwise(func(a, b uint64) uint64 { return a >> b }),
		"negate":       reshape(1, func(d number, _ int32, _ bool) number { return d.Neg() }),
		"abs":          reshape(1, func(d number, _ int32, _ bool) number { return d.Abs() }),
		"floor":        reshape(1, func(d number, _ int32, _ bool) number { return d.Floor() }),
		"ceil ceiling": reshape(1, func(d number, _ int32, _ bool) number { return d.Ceil() }),
		"truncate": reshape(2, func(d number, places int32, _ bool) number {
			return d.RoundDown(places).Round(min(places, -d.Exponent()))
		}),
		"round": reshape(2, func(d number, places int32, approximate bool) number {
			if approximate {
				return d.RoundBank(places)
			}
			return d.Round(min(places, -d.Exponent()))
		}),
		"sign":      strict(1, 1, anInt, func(c call, args []value) value { return index.Int(int64(c.number(args[0]).Decimal().Sign())) }),
		"pow power": real(2, math.Pow),
		"sqrt":      real(1, func(a, _ float64) float64 { return math.Sqrt(a) }),
		"exp":       real(1, func(a, _ float64) float64 { return math.Exp(a) }),
		"ln log":    logarithm(math.Log),
		"log2":      logarithm(math.Log2),
		"log10":     logarithm(math.Log10),
		"crc32": strict(1, 1, aUint, func(_ call, args []value) value {
			return index.Uint(uint64(crc32.ChecksumIEEE([]byte(args[0].String()))))
		}),
	}
}
