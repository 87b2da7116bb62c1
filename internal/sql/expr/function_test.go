package expr

import (
	"math"
	"testing"
	"time"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/seeded"
)

// clock is a host that has only the time.
type clock struct{ Host }

func (clock) Now() time.Time                      { return time.Unix(1e9, 0).UTC() }
func (clock) Call(string, []value) (value, error) { return value{}, nil }

func TestNoFunctionPanics(t *testing.T) {
	values := []value{
		{}, index.Int(0), index.Int(-1), index.Int(3), index.Int(math.MinInt64), index.Int(math.MaxInt64), index.Uint(math.MaxUint64),
		index.Fixed(-15, 1), index.Float(-math.MaxFloat64), index.Float(1e-300), index.Bits(65, 1), index.Bytes("\xff\x00"),
		index.Text(""), index.Text("ß😀,%"), index.Text("DAY"), index.Text("$.a[0]"), index.Text("0000-00-00"), index.Text("-838:59:59"),
		index.JSON(`{"a": [1]}`), index.DateTime(time.Date(9999, 12, 31, 23, 59, 59, 0, time.UTC), 0),
	}
	var try func(name string, f *function, args []*Expr)
	try = func(name string, f *function, args []*Expr) {
		if len(args) >= f.least {
			require.NotPanics(t, func() {
				if e, err := NewCall(name, args...); err == nil {
					_ = e.Eval(&Env{Host: clock{}}).String()
				}
			}, "%s%v", name, args)
		}
		for i := 0; i < len(values) && len(args) < min(f.most, 3); i++ {
			try(name, f, append(args, NewConst(values[i])))
		}
	}
	for name, f := range functions {
		try(name, f, nil)
	}
}

// What is computed in an int64 must be what a library for long numbers gives.
func TestShortArithmeticIsExact(t *testing.T) {
	numbers := rapid.Custom(func(t *rapid.T) value {
		n := rapid.Int64().Draw(t, "digits")
		if scale := rapid.IntRange(-3, 20).Draw(t, "scale"); scale >= 0 {
			require.Equal(t, index.Decimal(decimal.New(n, int32(-scale))), index.Fixed(n, scale))
			return index.Fixed(n, scale)
		}
		return index.Int(n)
	})
	seeded.Check(t, func(t *rapid.T) {
		for range 50 {
			a, b := numbers.Draw(t, "a"), numbers.Draw(t, "b")
			require.Equal(t, a.Decimal().Cmp(b.Decimal()), new(Env).Compare(a, b, nil))
			for _, operator := range []string{"+", "-", "*", "div", "mod"} {
				if v, ok := shortArithmetic(operator, a, b); ok {
					require.Equal(t, index.Decimal(exactArithmetic(operator, a.Decimal(), b.Decimal())).String(), v.String())
				}
			}
			column := index.Type{Kind: index.KindDecimal, Size: 20, Scale: rapid.IntRange(0, 20).Draw(t, "column's scale")}
			short, shortFit := column.Convert(a)
			long, longFit := column.Convert(index.Text(a.String()))
			require.Equal(t, []any{long, longFit}, []any{short, shortFit})
		}
	})
}
