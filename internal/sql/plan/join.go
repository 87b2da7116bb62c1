package plan

import (
	"math"
	"slices"

	"github.com/nextkey/nextkey/internal/sql/expr"
	"github.com/nextkey/nextkey/internal/sql/resolve"
)

// choice is one place in a join order: a table and its path, or a semi-join.
type choice struct {
	table    *table
	path     *Path
	filtered float64
	buffered bool // it is read once and joined by hash

	strategy Strategy
	inner    []*choice
}

// prefix is the start of a join order, with the rows that come out of it and its cost.
type prefix struct {
	*choice
	before     *prefix
	tables     expr.Set
	rows, cost float64
	fetched    float64 // the rows of its last table, for each row before
	reading    float64 // the cost of reading those
	unbuffered bool
}

func (x *prefix) list() []*choice {
	if x.choice == nil {
		return nil
	}
	return append(x.before.list(), x.choice)
}

// distinctRows estimates how many different values come from some slots of the prefix.
func (x *prefix) distinctRows(slots expr.Set) float64 {
	rows := 1.0
	for ; x.choice != nil; x = x.before {
		if slots&x.tables&^x.before.tables != 0 && x.rows > 0 {
			if x.inner != nil {
				rows *= x.path.Rows
			} else {
				rows *= x.rows / x.before.rows
			}
			for _, value := range x.path.Ref {
				slots |= value.Tables
			}
		}
	}
	return rows
}

// search is a depth-first search of join orders, pruned as MySQL prunes it.
type search struct {
	*planner
	best     *prefix
	bestCost float64
	budget   int
	givers   [expr.MaxSlots]expr.Set // for each table, those that it looksUpBy
	// sortsAnyway is set once it has been found that reading the sort table first saves no sort.
	sortsAnyway bool
}

// joinOrder returns the cheapest order for some tables after a prefix.
func (p *planner) joinOrder(tables []*table, start *prefix) *prefix {
	if len(tables) == 1 && (tables[0].semi == nil || start.unbuffered) {
		return p.extend(start, tables[0])
	}
	// Ties go to the first order tried: small tables first, and those that others are looked up by.
	tables = slices.Clone(tables)
	slices.SortStableFunc(tables, func(a, b *table) int {
		switch ab, ba := p.looksUpBy(a, b), p.looksUpBy(b, a); {
		case ab && !ba:
			return 1
		case ba && !ab:
			return -1
		}
		return int(a.found - b.found)
	})
	s := &search{planner: p, bestCost: math.Inf(1), budget: 20_000}
	for _, t := range tables {
		for _, other := range tables {
			if other != t && p.looksUpBy(t, other) {
				s.givers[t.Slot] |= other.bit()
			}
		}
	}
	s.try(start, tables, start.unbuffered)
	return s.best
}

// looksUpBy reports whether t must follow the other table, or has an index that it gives a value.
func (p *planner) looksUpBy(t, other *table) bool {
	return t.After.Has(other.Slot) || slices.ContainsFunc(t.keys, func(k *key) bool {
		path := p.lookup(t, k, p.known|other.bit())
		return path != nil && p.dependsOn(path) != 0
	})
}

func (s *search) try(before *prefix, remaining []*table, insideSemi bool) {
	if len(remaining) == 0 {
		cost := before.cost
		if by := s.sortTable(); by != nil && before.choice != nil && (s.sortsAnyway || before.list()[0].table != by) {
			cost += before.rows
		}
		if cost < s.bestCost || s.best == nil {
			s.best, s.bestCost = before, cost-0.001
		}
		return
	}
	leastRows, leastCost := math.Inf(1), math.Inf(1)
	for i, t := range remaining {
		inSemi := t.semi != nil && !insideSemi
		if s.budget--; s.budget < 0 && s.best != nil {
			return
		}
		if !inSemi && !t.After.Within(before.tables) || inSemi && slices.ContainsFunc(remaining[:i], func(o *table) bool { return o.semi == t.semi }) {
			continue
		}
		next := s.extend(before, t)
		if inSemi && ties(t.semi).Within(before.tables) { // its strategy counts before it can be pruned
			next, inSemi = s.extendSemi(before, t, remaining), false
		}
		sortsFirst := before.choice == nil && t == s.sortTable()
		s.sortsAnyway = s.sortsAnyway || sortsFirst && next.path.Ref == nil && s.limit >= next.fetched
		if s.best != nil && (next.cost >= s.bestCost || next.rows >= leastRows && next.cost >= leastCost && (!sortsFirst || s.sortsAnyway)) {
			continue
		}
		if next.rows <= leastRows && next.cost <= leastCost &&
			(next.fetched < 2 || !slices.ContainsFunc(remaining, func(o *table) bool { return s.givers[t.Slot].Has(o.Slot) })) {
			leastRows, leastCost = next.rows, next.cost
		}
		if inSemi {
			if next = s.extendSemi(before, t, remaining); next == nil {
				continue
			}
		}
		rest := slices.DeleteFunc(slices.Clone(remaining), func(o *table) bool { return next.tables.Has(o.Slot) })
		s.try(next, rest, insideSemi)
	}
}

// extend adds a table to a prefix, by its best path.
func (p *planner) extend(before *prefix, t *table) *prefix {
	c := &choice{table: t, path: p.bestLookup(t, before), filtered: 1}
	if t.stored == nil {
		c.path = p.lookupInDerived(t, before)
	}
	var cost, rows float64
	if c.path != nil {
		cost, rows = c.path.cost, c.path.Rows
	}
	if c.path == nil || !t.prefers(c.path) {
		buffered := before.choice != nil && !before.unbuffered
		kept := t.found
		if p.weighsFilters(before, t) || buffered {
			kept *= p.filtered(t, t.quick, p.known, t.found)
		}
		scanCost := t.costOfReading(before.rows, kept, buffered, c.path == nil)
		if c.path == nil || scanCost+before.rows*kept*rowCost < cost+before.rows*rows*rowCost {
			c.path, c.buffered, cost, rows = t.quick, buffered, scanCost, kept
			if t.quick == nil {
				c.path = t.scan()
			}
		}
	}
	if t.Anti && before.choice != nil {
		cost, rows = p.considerMaterializing(c, before, cost, rows)
	}
	next := &prefix{choice: c, before: before, tables: before.tables | t.bit(), unbuffered: before.unbuffered}
	if t.Outer {
		rows = max(1, rows)
	}
	next.fetched, next.reading = rows, cost
	next.rows, next.cost = before.rows*rows, before.cost+cost+before.rows*rows*rowCost
	if p.weighsFilters(before, t) || c.buffered {
		c.filtered = p.filtered(t, c.path, before.tables, c.path.Rows)
		next.rows = min(next.rows, before.rows*max(c.path.Rows, 1)*c.filtered)
	}
	return next
}

// considerMaterializing has the table of an anti-join read once by itself, if that is cheaper than a choice with this cost and rows.
func (p *planner) considerMaterializing(c *choice, before *prefix, cost, rows float64) (float64, float64) {
	t := c.table
	semi := resolve.NewSemiJoin(t.bit(), ^t.bit(), t.On)
	if semi.Inside == nil || !semi.Correlated.Within(p.known) {
		return cost, rows
	}
	alone := p.extend(&prefix{tables: p.known | p.outer, rows: 1}, t)
	if once := alone.cost + createCost + alone.rows*rowCost; once+before.rows*rowCost < cost+before.rows*rows*rowCost {
		if c.path, c.buffered, c.strategy = alone.path, true, Materialize; c.path == t.quick {
			c.path = t.scan() // its ranges count in the cost, but are not used
		}
		return once, 1
	}
	return cost, rows
}

// weighsFilters reports whether anything depends on how many of a table's rows go on.
func (p *planner) weighsFilters(before *prefix, t *table) bool {
	b := p.block
	return !b.Tables().Within(before.tables|t.bit()) || b.Nested || b.SemiJoins != nil || !math.IsInf(p.limit, 1) && len(b.OrderBy)+len(b.GroupBy) > 0
}

// prefers reports whether a lookup is taken without being compared to a scan or a range.
func (t *table) prefers(lookup *Path) bool {
	switch quick := t.quick; {
	case lookup.Rows < t.found && lookup.cost <= t.readCost:
		return true
	case quick == nil:
		return t.forced || slices.ContainsFunc(t.keys, func(k *key) bool { return k.covering })
	case quick.Access == Intersect:
		return lookup.cost < quick.cost && slices.ContainsFunc(t.keys, func(k *key) bool { return k.covering })
	default:
		return quick.key == lookup.key && lookup.keyParts >= quick.keyParts
	}
}

// costOfReading is the cost of reading a table without a lookup, for so many outer rows, and discarding all but kept.
func (t *table) costOfReading(outer, kept float64, buffered, noLookup bool) float64 {
	if t.quick != nil {
		return outer * (t.quick.cost + (t.found-kept)*rowCost)
	}
	once := t.scanCost()
	if t.forced && noLookup {
		once = (1 + t.records) * pageCost
	}
	if buffered {
		const rowBytes, joinBufferSize = 16, 262144
		outer = 1 + outer*rowBytes/joinBufferSize
	}
	return outer * (once + (t.records-kept)*rowCost)
}

// lookupInDerived is a lookup by the index that MySQL builds on a derived table for a join.
func (p *planner) lookupInDerived(t *table, before *prefix) *Path {
	for column := range t.Read {
		if value := p.valueFor(t, column, before.tables); t.Derived != nil && value.Expr != nil && !p.isConstant(value.Expr) {
			rows := max(2, min(10, t.records/10))
			return &Path{Access: Ref, Rows: rows, cost: before.rows * rows * pageCost}
		}
	}
	return nil
}
