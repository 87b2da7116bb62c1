package plan

import (
	"slices"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/expr"
)

// The shares of rows that MySQL expects a comparison to keep, without statistics.
const (
	equalShare   = 0.1
	unequalShare = 0.3333
	betweenShare = 0.1111
)

// filtering estimates what share of a table's rows the conditions keep.
type filtering struct {
	*planner
	t         *table
	available expr.Set
	counted   []bool // the columns that the estimate has allowed for
}

// filtered returns the share of the rows read by a path that pass the other conditions.
func (p *planner) filtered(t *table, path *Path, available expr.Set, rows float64) float64 {
	if rows < 1 || t.found < 1 {
		return 1
	}
	f := filtering{p, t, available, make([]bool, len(t.Read))}
	if path != nil {
		f.count(path)
	}
	share := 1.0
	for _, k := range t.keys {
		if q := k.quick; q != nil && !slices.ContainsFunc(k.parts[:q.keyParts], func(part index.Field) bool { return f.counted[part.Column] }) {
			share *= min(1, q.Rows/t.records)
			f.count(q)
		}
	}
	for _, class := range p.where.classes {
		share *= f.ofClass(class)
	}
	for _, term := range p.where.plain {
		share *= f.of(term)
	}
	return max(share, 1/t.records, 0.05/rows)
}

func (f filtering) count(path *Path) {
	for _, part := range path.Parts {
		f.count(part)
	}
	for i := range path.keyParts {
		f.counted[path.key.parts[i].Column] = true
	}
}

func (f filtering) isOpen(e *expr.Expr) bool {
	return e.Op == expr.Column && e.Slot == f.t.Slot && !f.counted[e.Position]
}

func (f filtering) equal(column *expr.Expr) float64 {
	if column.Type.Kind == index.KindEnum {
		return max(1/f.t.records, 1/float64(len(column.Type.Members)))
	}
	return max(1/f.t.records, equalShare)
}

func (f filtering) ofClass(c *class) float64 {
	share := 1.0
	if c.constant == nil && !slices.ContainsFunc(c.members, func(m *expr.Expr) bool { return f.available.Has(m.Slot) }) {
		return share
	}
	for _, member := range c.members {
		if f.isOpen(member) {
			share *= f.ofValue(member)
		}
	}
	return share
}

// ofValue is the share of one value of a column, by the statistics of an index if one starts with it.
func (f filtering) ofValue(column *expr.Expr) float64 {
	if at := slices.IndexFunc(f.t.keys, func(k *key) bool { return k.parts[0].Column == column.Position }); at >= 0 {
		return min(1, f.t.stats.perKey(f.t.keys[at].Index, 1)/f.t.records)
	}
	return f.equal(column)
}

func (f filtering) of(e *expr.Expr) float64 {
	if e.Op != expr.Call || !e.Tables.Has(f.t.Slot) || !e.Tables.Within(f.available|f.t.bit()) {
		return 1
	}
	share := 1.0
	switch e.Name {
	case "and":
		for _, arg := range e.Args {
			share *= f.of(arg)
		}
		return share
	case "or":
		for _, arg := range e.Args {
			share *= 1 - f.of(arg)
		}
		return 1 - share
	case "not":
		if share = f.of(e.Args[0]); share < 1 {
			return 1 - share
		}
		return 1
	}
	at := slices.IndexFunc(e.Args, f.isOpen)
	if at < 0 {
		return 1
	}
	switch equal := f.equal(e.Args[at]); e.Name {
	case "=":
		if other := e.Args[1-at]; other.Op == expr.Column || f.isConstant(other) {
			return f.ofValue(e.Args[at])
		}
		return equal
	case "<=>", "isnull":
		return equal
	case "<>":
		return 1 - equal
	case "<", "<=", ">", ">=":
		return max(1/f.t.records, unequalShare)
	case "between", "like":
		return max(1/f.t.records, betweenShare)
	case "in":
		return min(0.5, float64(len(e.Args)-1)*equal)
	}
	return 1
}
