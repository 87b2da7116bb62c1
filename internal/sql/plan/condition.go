package plan

import (
	"slices"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/expr"
)

// conditions are the terms of an AND, with the equalities of columns gathered.
type conditions struct {
	plain      []*expr.Expr
	classes    []*class
	impossible bool
}

// class is columns that are all equal, and equal to a constant if that is set.
type class struct {
	members  []*expr.Expr
	constant *expr.Expr
}

func (c *conditions) classOf(column *expr.Expr) *class {
	for _, class := range c.classes {
		if column.Op == expr.Column && slices.ContainsFunc(class.members, column.Same) {
			return class
		}
	}
	return nil
}

// simplify gathers equalities, puts constants in the place of columns, and drops what is then settled.
func (p *planner) simplify(terms []*expr.Expr) (c conditions) {
	var late []*expr.Expr // what is left of an OR comes too late to settle other terms
	for len(terms) > 0 && !c.impossible {
		term := terms[0]
		terms = terms[1:]
		switch folded := p.fold(c.substitute(term.Bind(p.env.Params))); {
		case folded == always:
		case folded == never:
			c.impossible = true
		case term.Is("or") && !folded.Is("or"):
			late = append(late, expr.Conjuncts(folded)...)
		case folded.Is("and"):
			terms = slices.Concat(folded.Args, terms)
		case p.gather(&c, folded): // which can settle terms that were kept
			terms, c.plain = slices.Concat(terms, c.plain), nil
		default:
			c.plain = append(c.plain, folded)
		}
	}
	for _, term := range late {
		if term = p.fold(c.substitute(term)); term == never {
			c.impossible = true
		} else if term != always {
			c.plain = append(c.plain, term)
		}
	}
	return c
}

var (
	always = expr.NewConst(index.Int(1))
	never  = expr.NewConst(index.Int(0))
	null   = expr.NewConst(index.Value{})
)

func (p *planner) isConstant(e *expr.Expr) bool { return e.Known(p.known) }

// isColumn reports whether e is a column of one of the block's tables that is not settled.
func (p *planner) isColumn(e *expr.Expr) bool {
	return e.Op == expr.Column && !p.known.Has(e.Slot) && p.table(e.Slot) != nil
}

// gather takes an equality into the classes, if both sides compare as the columns' own values do.
func (p *planner) gather(c *conditions, term *expr.Expr) bool {
	if !term.Is("=") {
		return false
	}
	column, other := term.Args[0], term.Args[1]
	if !p.isColumn(column) {
		column, other = other, column
	}
	if !p.isColumn(column) || p.table(column.Slot).Outer {
		return false
	}
	joined := &class{members: []*expr.Expr{column}}
	switch {
	case p.isColumn(other) && !other.Same(column) && !p.table(other.Slot).Outer && sameType(column.Type, other.Type):
		joined.members = append(joined.members, other)
	case p.isConstant(other) && !hasSubquery(other):
		v := other.Eval(p.env)
		if v.IsNull() || !indexable(column.Type, v.Kind(), term) || v.Kind().Numeric() != column.Type.Kind.Numeric() {
			return false
		}
		if joined.constant = other; other.Op != expr.Const {
			joined.constant = expr.NewConst(v)
		}
	default:
		return false
	}
	for _, member := range slices.Clone(joined.members) {
		old := c.classOf(member)
		if old == nil {
			continue
		}
		if old.constant != nil && joined.constant != nil && p.env.Compare(old.constant.Value, joined.constant.Value, column.Type.Collation) != 0 {
			c.impossible = true
		} else if old.constant != nil {
			joined.constant = old.constant
		}
		joined.members = slices.Concat(old.members, slices.DeleteFunc(joined.members, func(m *expr.Expr) bool { return slices.ContainsFunc(old.members, m.Same) }))
		c.classes = slices.DeleteFunc(c.classes, func(other *class) bool { return other == old })
	}
	c.classes = append(c.classes, joined)
	return true
}

func sameType(a, b *index.Type) bool {
	return a.Kind == b.Kind && a.Kind != index.KindEnum && a.Kind != index.KindJSON && a.Collation.String() == b.Collation.String()
}

func hasSubquery(e *expr.Expr) bool {
	return e.Op == expr.Subquery || slices.ContainsFunc(e.Args, hasSubquery)
}

// indexable reports whether an index on a column of type t can find the values
// of some kind in a comparison. Many strings equal the number 5, so it cannot find that.
func indexable(t *index.Type, kind index.Kind, comparison *expr.Expr) bool {
	switch t.Kind {
	case index.KindText:
		return (kind == index.KindText || kind == index.KindEnum || kind == index.KindBit || kind == index.KindBytes) &&
			comparison.Collation().String() == t.Collation.String()
	case index.KindBytes:
		return kind == index.KindText || kind == index.KindBytes || kind == index.KindBit
	}
	return t.Kind != index.KindJSON && kind != index.KindJSON
}

// substitute replaces the numeric columns whose values are fixed by an equality.
// Equal strings are not the same, so they are replaced only in plain comparisons.
func (c *conditions) substitute(term *expr.Expr) *expr.Expr {
	if !slices.ContainsFunc(c.classes, func(class *class) bool { return class.constant != nil }) {
		return term
	}
	constant := func(e *expr.Expr) *expr.Expr {
		if class := c.classOf(e); class != nil {
			return class.constant
		}
		return nil
	}
	return term.Replace(func(e *expr.Expr) *expr.Expr {
		if e.Op == expr.Column && e.Type.Kind.Numeric() && constant(e) != nil {
			if v, fit := e.Type.Convert(constant(e).Value); fit == index.Exact {
				return expr.NewConst(v)
			}
		}
		compares := e.Op == expr.Call && (mirrored[e.Name] != "" || e.Name == "in" || e.Name == "between")
		if !compares || e.Args[0].Type.Kind != index.KindText || constant(e.Args[0]) == nil || e.Collation() != e.Args[0].Type.Collation ||
			slices.ContainsFunc(e.Args[1:], func(arg *expr.Expr) bool { return arg.Type.Kind != index.KindText }) {
			return nil
		}
		return e.Replace(func(arg *expr.Expr) *expr.Expr {
			if arg == e.Args[0] {
				return constant(arg)
			}
			return nil
		})
	})
}

// preferEarliest puts in the place of each column the one equal to it that is read first.
func (c *conditions) preferEarliest(order []*table) {
	place := func(e *expr.Expr) int {
		return slices.IndexFunc(order, func(t *table) bool { return t.Slot == e.Slot })
	}
	for i, term := range c.plain {
		c.plain[i] = term.Replace(func(e *expr.Expr) *expr.Expr {
			class := c.classOf(e)
			if class == nil || class.constant != nil || !e.Type.Kind.Numeric() || place(e) < 0 {
				return nil
			}
			best := e
			for _, member := range class.members {
				if at := place(member); at >= 0 && at < place(best) {
					best = member
				}
			}
			return best
		})
	}
}

var mirrored = map[string]string{"=": "=", "<=>": "<=>", "<>": "<>", "<": ">", "<=": ">=", ">": "<", ">=": "<="}

// fold returns a condition without its settled parts, or always or never.
func (p *planner) fold(e *expr.Expr) *expr.Expr {
	switch {
	case e.Is("and") || e.Is("or"):
		neutral, decisive := always, never
		if e.Is("or") {
			neutral, decisive = never, always
		}
		var args []*expr.Expr
		for _, arg := range e.Args {
			if arg = p.fold(arg); arg == decisive {
				return decisive
			} else if arg != neutral {
				args = append(args, arg)
			}
		}
		if len(args) > 1 {
			return expr.MustCall(e.Name, args...)
		}
		return append(args, neutral)[0]
	case p.isConstant(e) && (!hasSubquery(e) || len(p.tables) > 0):
		if holds, _ := p.env.Holds([]*expr.Expr{e}); holds {
			return always
		}
		return never
	case e.Is("between") && p.boundsMeet(e):
		return p.fold(expr.MustCall("=", e.Args[:2]...))
	case e.Is("isnull") && p.isColumn(e.Args[0]) && !e.Args[0].Nullable:
		return never
	case e.Is("not") && e.Args[0].Is("isnull") && p.fold(e.Args[0]) == never:
		return always
	case e.Op == expr.Call && mirrored[e.Name] != "" && e.Name != "<=>":
		if column, operator, other := p.comparison(e); column != nil && p.isConstant(other) && !hasSubquery(other) {
			return p.foldBounds(e, column, operator, other.Eval(p.env))
		}
	}
	return e
}

// boundsMeet reports whether the two ends of a BETWEEN are one literal, as its collation sees them.
func (p *planner) boundsMeet(between *expr.Expr) bool {
	low, high := between.Args[1], between.Args[2]
	isText := func(e *expr.Expr) bool { return e.Type.Kind == index.KindText }
	return low.Op == expr.Const && high.Op == expr.Const && (low.Same(high) ||
		isText(between.Args[0]) && isText(low) && isText(high) && p.env.Compare(low.Value, high.Value, between.Collation()) == 0)
}

// comparison returns a comparison with a column on its left, if it has one.
func (p *planner) comparison(e *expr.Expr) (column *expr.Expr, operator string, other *expr.Expr) {
	if p.isColumn(e.Args[0]) {
		return e.Args[0], e.Name, e.Args[1]
	} else if p.isColumn(e.Args[1]) {
		return e.Args[1], mirrored[e.Name], e.Args[0]
	}
	return nil, "", nil
}

// foldBounds settles the comparison of an integer column with a number at or beyond the limits of its type.
func (p *planner) foldBounds(e, column *expr.Expr, operator string, v index.Value) *expr.Expr {
	t := column.Type
	if v.IsNull() {
		return never
	}
	if t.Kind != index.KindInt && t.Kind != index.KindUint && t.Kind != index.KindDecimal || !v.Kind().Numeric() {
		return e
	}
	whenNotNull := func(holds bool) *expr.Expr {
		if !holds {
			return never
		}
		return p.fold(expr.MustCall("not", expr.MustCall("isnull", column)))
	}
	stored, fit := t.Convert(v)
	order := p.env.Compare(stored, v, nil)
	if fit == index.OutOfRange || order != 0 && (operator == "=" || operator == "<>") {
		return whenNotNull(expr.Satisfies(operator, order))
	}
	if t.Kind != index.KindDecimal && order != 0 { // id > 1.5 becomes id > 1, and id < 1.5 becomes id <= 1
		whole, _ := t.Convert(index.Decimal(v.Decimal().Truncate(0)))
		if operator = operator[:1]; operator == "<" == (v.Float() > 0) {
			operator += "="
		}
		return expr.MustCall(operator, column, expr.NewConst(whole))
	}
	if t.Kind == index.KindDecimal || t.Year || operator == "=" || operator == "<>" {
		return e
	}
	for _, edge := range []struct {
		step            int64
		beyond, reached string
	}{{-1, "<", "<="}, {1, ">", ">="}} {
		if _, fit := t.Convert(p.env.Arithmetic(e, "+", stored, index.Fixed(edge.step, 0))); fit != index.OutOfRange {
			continue
		}
		switch operator {
		case edge.beyond:
			return never
		case edge.reached:
			return expr.MustCall("=", column, expr.NewConst(stored))
		case mirrored[edge.reached]:
			return whenNotNull(true)
		}
	}
	return e
}

// terms returns all the conditions as expressions again.
func (c *conditions) terms() []*expr.Expr { return c.between(0, ^expr.Set(0)) }

// between returns the conditions that can be checked with the rows in after, but not yet with those in before.
func (c *conditions) between(before, after expr.Set) (terms []*expr.Expr) {
	for _, class := range c.classes {
		anchor := class.constant
		if at := slices.IndexFunc(class.members, func(m *expr.Expr) bool { return before.Has(m.Slot) }); anchor == nil && at >= 0 {
			anchor = class.members[at]
		}
		for _, member := range class.members {
			switch {
			case before.Has(member.Slot) || !after.Has(member.Slot):
			case anchor == nil:
				anchor = member
			default:
				terms = append(terms, expr.MustCall("=", member, anchor))
			}
		}
	}
	for _, term := range c.plain {
		if term.Tables.Within(after) && (!term.Tables.Within(before) || before == 0) {
			terms = append(terms, term)
		}
	}
	return terms
}
