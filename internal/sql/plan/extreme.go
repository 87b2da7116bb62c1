package plan

import (
	"slices"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/expr"
	"github.com/nextkey/nextkey/txn"
)

// readExtremes answers a block of only MIN and MAX from the ends of indexes, and reports whether it could.
// What it reads stays locked even if it cannot.
func (p *planner) readExtremes() (bool, error) {
	b := p.block
	if b.GroupBy != nil || len(b.Aggregates) == 0 || len(p.tables) != 1 || p.tables[0].stored == nil || p.outer != 0 {
		return false, nil
	}
	results, all := make(index.Row, len(b.Aggregates)), true
	for i, a := range b.Aggregates {
		step := p.extremeStep(a)
		if step == nil {
			all = false
			continue
		}
		found, err := p.ReadFirst(step)
		if found && err == nil {
			found, err = p.env.Holds(b.Where)
		}
		if p.Read = append(p.Read, step); !found || err != nil {
			p.Empty = "No matching min/max row"
			return true, err
		}
		results[i] = a.Args[0].Eval(p.env)
	}
	if all {
		p.Aggregates, p.Rows = results, 1
	}
	return all, nil
}

// extremeStep returns the read whose first row has an aggregate's value, or nil.
func (p *planner) extremeStep(a *expr.Aggregate) *Step {
	t, column := p.tables[0], a.Args[0]
	if a.Name != "min" && a.Name != "max" || !p.isColumn(column) || column.Type.Kind == index.KindEnum {
		return nil
	}
	for _, k := range t.keys {
		part := slices.IndexFunc(k.parts, func(f index.Field) bool { return f.Column == column.Position })
		if !k.usable || part < 0 || slices.ContainsFunc(k.parts[:part+1], func(f index.Field) bool { return f.Prefix > 0 || f.Descending }) {
			continue
		}
		if r, ok := p.extremeRange(t, k, part, a.Name == "max"); ok {
			return &Step{Source: t.Source, Path: Path{Access: Range, Index: k.Index, Ranges: []txn.Range{r}, Rows: 1}, Covering: k.holdsAll}
		}
	}
	return nil
}

// extremeRange returns where to start looking, if all conditions fix the earlier parts or bound the given one.
func (p *planner) extremeRange(t *table, k *key, part int, greatest bool) (txn.Range, bool) {
	a, f := analysis{p, t, &p.where}, &k.parts[part]
	limit := cut{end: true}
	if !greatest && f.Nullable {
		limit = newCut(f, index.Value{}, true)
	}
	values := make([]index.Value, part, part+1)
	fixed := make([]bool, part)
	for _, term := range p.where.terms() {
		column, operator, operand := p.simpleComparison(term, greatest)
		if column == nil {
			return txn.Range{}, false
		}
		at := slices.IndexFunc(k.parts[:part+1], func(f index.Field) bool { return f.Column == column.Position })
		v := operand.Eval(p.env)
		switch {
		case at < 0, at < part && operator != "=", !v.IsNull() && !indexable(column.Type, v.Kind(), term):
			return txn.Range{}, false
		case at < part:
			values[at], _ = column.Type.Convert(v)
			fixed[at] = true
		case operator == "=" || operator[0] == '<' == greatest:
			bound := newCut(f, v, greatest)
			if operator == "=" {
				operator = map[bool]string{true: "<=", false: ">="}[greatest]
			}
			if !v.IsNull() {
				bound = a.bound(f, column.Type, operator, v)
			}
			if limit.end || bound.key < limit.key == greatest {
				limit = bound
			}
		}
	}
	if !limit.end {
		values = append(values, limit.value)
	}
	if greatest {
		return txn.Range{To: values, ToOpen: !limit.end && !limit.above, Walk: txn.Down}, !slices.Contains(fixed, false)
	}
	return txn.Range{From: values, FromOpen: limit.above}, !slices.Contains(fixed, false)
}

// simpleComparison takes apart a comparison of a column with a constant. Of BETWEEN it gives the upper or the lower half.
func (p *planner) simpleComparison(term *expr.Expr, upper bool) (column *expr.Expr, operator string, operand *expr.Expr) {
	switch {
	case term.Is("isnull"):
		column, operator, operand = term.Args[0], "=", null
	case term.Is("between") && upper:
		column, operator, operand = term.Args[0], "<=", term.Args[2]
	case term.Is("between"):
		column, operator, operand = term.Args[0], ">=", term.Args[1]
	case term.Op == expr.Call && mirrored[term.Name] != "" && term.Name != "<>" && term.Name != "<=>":
		column, operator, operand = p.comparison(term)
	}
	if column == nil || !p.isColumn(column) || !p.isConstant(operand) {
		return nil, "", nil
	}
	return column, operator, operand
}
