package plan

import (
	"slices"

	"github.com/nextkey/nextkey/internal/sql/expr"
)

// steps turns a join order into steps, checking each condition as early as it can be.
func (p *planner) steps(chosen []*choice, available expr.Set, outermost bool) []*Step {
	steps := make([]*Step, len(chosen))
	for i, c := range chosen {
		t, before := c.table, available
		step := &Step{Source: t.Source, Path: *c.path, Filtered: c.filtered, Correlated: p.outer != 0}
		step.Estimated = t.stored != nil && !c.path.IsOneRow() && (t.stats.Stated > 0 || t.stored.SpansPages() || t.rangeBytes > rangeMemory/2)
		if available |= t.bit(); c.inner != nil {
			available |= t.semi.Tables
		}
		terms := p.where.between(before, available)
		if outermost && i == 0 && before != 0 { // those on none of the block's tables
			terms = append(terms, slices.DeleteFunc(slices.Clone(p.where.plain), func(e *expr.Expr) bool { return !e.Tables.Within(before) })...)
		}
		if c.inner != nil {
			p.semiStep(step, c, before, terms)
		} else {
			p.tableStep(step, c, terms, chosen[i+1:])
			step.NotExists = step.NotExists && (i > 0 || t.Anti)
		}
		steps[i] = step
	}
	if outermost && len(steps) == 0 && len(p.where.plain) > 0 {
		return []*Step{{After: p.where.plain}}
	}
	return steps
}

func (p *planner) semiStep(step *Step, c *choice, before expr.Set, terms []*expr.Expr) {
	step.Source, step.Semi = nil, &Semi{SemiJoin: c.table.semi, Strategy: c.strategy}
	if c.strategy == Materialize {
		terms = append(terms, p.borrowedTerms(before, c.table.semi.Tables)...)
		before, step.Hash = p.known|p.outer, newHash(terms, c.table.semi.Tables)
	}
	step.Semi.Steps = p.steps(c.inner, before, false)
}

// borrowedTerms returns the conditions on later tables that a materialized subquery can check, by its columns that equal theirs.
func (p *planner) borrowedTerms(before, inner expr.Set) (terms []*expr.Expr) {
	for _, term := range p.where.plain {
		borrowed := term.Replace(func(e *expr.Expr) *expr.Expr {
			if class := p.where.classOf(e); class != nil && e.Type.Kind.Numeric() && !e.Tables.Within(before|inner) {
				if at := slices.IndexFunc(class.members, func(m *expr.Expr) bool { return inner.Has(m.Slot) }); at >= 0 {
					return class.members[at]
				}
			}
			return nil
		})
		if !term.Tables.Within(before|inner) && borrowed.Known(before|inner) {
			terms = append(terms, borrowed)
		}
	}
	return terms
}

func (p *planner) tableStep(step *Step, c *choice, terms []*expr.Expr, later []*choice) {
	t, k := c.table, c.path.key
	if t.Outer {
		step.After, terms = terms, t.on.terms()
		step.NotExists = t.Anti || slices.ContainsFunc(step.After, func(e *expr.Expr) bool {
			return e.Is("isnull") && e.Args[0].Op == expr.Column && e.Args[0].Slot == t.Slot && t.Table != nil && t.definition(e.Args[0].Position).NotNull
		})
	}
	// A NULL can be looked up in no later table, so its row is dropped here already.
	for _, next := range later {
		for _, value := range next.path.Ref {
			if value.Op == expr.Column && value.Slot == t.Slot && value.Nullable && !value.NullSafe && !t.Outer && !next.table.Outer {
				terms = append(terms, expr.MustCall("not", expr.MustCall("isnull", value.Expr)))
			}
		}
	}
	if c.buffered || t.stored == nil {
		own := func(e *expr.Expr) bool { return e.Known(t.bit() | p.known) }
		step.Hash = newHash(slices.DeleteFunc(slices.Clone(terms), own), t.bit())
		terms = slices.DeleteFunc(terms, func(e *expr.Expr) bool { return !own(e) })
	}
	step.Filter, step.Covering = terms, k != nil && k.holdsAll || step.Parts != nil && t.uncovered(step.Parts) == 0
	step.Keys = p.possibleKeys(t)
	if k != nil && !k.Clustered() && !k.covering && p.PushesConditions() && !t.Target && (step.Access == Range || step.Ref != nil && !step.Backward) {
		if t.Outer && slices.ContainsFunc(terms, func(e *expr.Expr) bool { return !t.isOnEntry(e, k) }) {
			return // the condition of an outer join is pushed whole or not at all
		}
		for _, term := range terms {
			if pushed := t.pushable(term, k); pushed != nil {
				step.Pushed = append(step.Pushed, pushed)
			}
		}
	}
}

// pushable returns as much of a condition as can be checked on an index entry, or nil.
func (t *table) pushable(e *expr.Expr, k *key) *expr.Expr {
	if e.Is("and") || e.Is("or") {
		var parts []*expr.Expr
		for _, arg := range e.Args {
			if part := t.pushable(arg, k); part != nil {
				parts = append(parts, part)
			} else if e.Is("or") {
				return nil
			}
		}
		if parts == nil {
			return nil
		}
		return expr.MustCall(e.Name, parts...)
	}
	if !t.isOnEntry(e, k) {
		return nil
	}
	return e
}

// isOnEntry reports whether all of a condition can be checked on an index entry.
func (t *table) isOnEntry(e *expr.Expr, k *key) bool {
	fits := !e.Volatile
	e.Walk(func(e *expr.Expr) {
		fits = fits && e.Op != expr.Subquery && (e.Op != expr.Column || e.Slot != t.Slot || k.holds(e.Position))
	})
	return fits
}

// newHash picks out the equalities between some slots and the others whose values hash alike when equal.
func newHash(terms []*expr.Expr, inner expr.Set) *Hash {
	h := &Hash{Rest: terms}
	for _, term := range terms {
		for side := 0; side < 2 && term.Is("="); side++ {
			own, other := term.Args[side], term.Args[1-side]
			if own.Tables != 0 && own.Known(inner) && other.Known(^inner) && sameType(own.Type, other.Type) {
				h.Inner, h.Outer = append(h.Inner, own), append(h.Outer, other)
			}
		}
	}
	return h
}

func (p *planner) possibleKeys(t *table) (names []string) {
	for _, k := range t.keys {
		if p.Explaining() && (k.quick != nil || p.lookup(t, k, ^expr.Set(0)) != nil) {
			names = append(names, k.Name())
		}
	}
	return names
}
