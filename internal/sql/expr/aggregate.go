package expr

import (
	"slices"
	"strings"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/sqlerr"
)

// Aggregate is a function of all the rows of a group.
type Aggregate struct {
	Name     string
	Args     []*Expr
	Distinct bool
	// OrderBy is GROUP_CONCAT's.
	OrderBy []Order
}

// Order is an expression to sort by.
type Order struct {
	*Expr
	Descending bool
}

// Type returns the type of the result, or an error if there is no such aggregate.
func (a *Aggregate) Type() (*index.Type, error) {
	t := a.Args[0].Type
	switch a.Name {
	case "count":
		return &index.BigIntType, nil
	case "min", "max":
		return t, nil
	case "sum":
		return numberType(t, decimalType(0), t.Scale), nil
	case "avg":
		return numberType(t, decimalType(0), t.Scale+divisionDigits), nil
	case "group_concat":
		return typeOfKind[index.KindText], nil
	case "json_arrayagg":
		return typeOfKind[index.KindJSON], nil
	}
	return nil, sqlerr.Refuse("the function %s", strings.ToUpper(a.Name))
}

// Tally is the state of one aggregate over one group.
type Tally struct {
	count int64
	value value
	seen  map[string]bool
	rows  []index.Row // for those that keep all their values: what to sort by, then the value
}

// Add takes in the rows that are in env.
func (a *Aggregate) Add(t *Tally, env *Env) {
	args := a.Args
	if a.Name == "group_concat" {
		args = args[:len(args)-1] // the separator
	}
	var buffer [2]value
	values, hash := buffer[:0], []byte(nil)
	for _, arg := range args {
		v := arg.Eval(env)
		if values = append(values, v); v.IsNull() && a.Name != "json_arrayagg" {
			return
		} else if a.Distinct {
			hash = AppendHash(hash, v, arg.Type.Collation)
		}
	}
	if a.Distinct {
		if t.seen == nil {
			t.seen = map[string]bool{}
		} else if t.seen[string(hash)] {
			return
		}
		t.seen[string(hash)] = true
		_ = env.Spend(len(hash) + HashEntrySize)
	}
	t.count++
	switch v := values[0]; a.Name {
	case "min", "max":
		if t.count == 1 || env.Compare(v, t.value, args[0].Type.Collation) < 0 == (a.Name == "min") {
			t.value = v
		}
	case "sum", "avg":
		if t.count == 1 {
			t.value = index.Int(0)
		}
		// Small integers are added as such; anything else as DECIMAL, which cannot overflow.
		if v.Kind() != index.KindInt || max(t.value.Float(), -t.value.Float(), v.Float(), -v.Float()) > 1<<52 {
			t.value = env.Arithmetic(args[0], "+", exact(t.value), v)
		} else if t.value.Kind() == index.KindInt {
			t.value = index.Int(t.value.Int() + v.Int())
		} else {
			t.value = env.Arithmetic(args[0], "+", t.value, v)
		}
	case "group_concat", "json_arrayagg":
		t.rows = append(t.rows, append(env.SortKey(a.OrderBy), values...))
		_ = env.Keep(t.rows[len(t.rows)-1])
	}
}

func exact(v value) value {
	if v.Kind() == index.KindInt {
		return index.Decimal(v.Decimal())
	}
	return v
}

// Result returns the aggregate of what was added.
func (a *Aggregate) Result(t *Tally, env *Env) value {
	switch {
	case a.Name == "count":
		return index.Int(t.count)
	case t.count == 0:
		return value{}
	case a.Name == "sum":
		return exact(t.value)
	case a.Name == "avg":
		return env.Arithmetic(a.Args[0], "/", t.value, index.Int(t.count))
	case a.Name == "min" || a.Name == "max":
		return t.value
	case a.Name == "json_arrayagg":
		var elements array
		for _, row := range t.rows {
			elements = append(elements, embed(row[0]))
		}
		return jsonValue(fromArray(elements))
	}
	slices.SortStableFunc(t.rows, func(x, y index.Row) int { return env.CompareSortKeys(a.OrderBy, x, y) })
	parts := make([]string, len(t.rows))
	for i, row := range t.rows {
		for _, v := range row[len(a.OrderBy):] {
			parts[i] += v.String()
		}
	}
	const longest = 1024 // group_concat_max_len
	text := strings.Join(parts, a.Args[len(a.Args)-1].Eval(env).String())
	return index.Text(text[:min(len(text), longest)])
}

// SortKey returns the values that the rows in env are sorted by.
func (env *Env) SortKey(orders []Order) index.Row {
	key := make(index.Row, len(orders))
	for i, order := range orders {
		key[i] = order.Eval(env)
	}
	return key
}

// CompareSortKeys orders two results of SortKey.
func (env *Env) CompareSortKeys(orders []Order, a, b index.Row) int {
	for i, order := range orders {
		if c := env.Order(a[i], b[i], order.Type.Collation); c != 0 && order.Descending {
			return -c
		} else if c != 0 {
			return c
		}
	}
	return 0
}
