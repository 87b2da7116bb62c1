package plan

import (
	"slices"

	"github.com/nextkey/nextkey/internal/sql/expr"
	"github.com/nextkey/nextkey/internal/sql/resolve"
)

// semiJoining weighs the strategies for one semi-join after a prefix.
type semiJoining struct {
	*planner
	before *prefix
	first  *table
	count  int // of its tables
	// joined is its tables as an ordinary join, and alone, if it can be materialized, those by themselves.
	joined, alone *prefix
}

// ties returns the tables that a semi-join is compared with.
func ties(semi *resolve.SemiJoin) expr.Set {
	tables := semi.Correlated
	for _, e := range semi.Outside {
		tables |= e.Tables
	}
	return tables
}

// extendSemi adds all the tables of t's semi-join to a prefix, by the cheapest strategy.
// If they come before the one table that they are compared with, it adds that too.
func (p *planner) extendSemi(before *prefix, t *table, remaining []*table) *prefix {
	semi := t.semi
	tables := slices.DeleteFunc(slices.Clone(remaining), func(o *table) bool { return o.semi != semi })
	s := &semiJoining{planner: p, before: before, first: t, count: len(tables)}
	s.joined = p.joinOrder(tables, &prefix{tables: before.tables, rows: before.rows, unbuffered: true})
	if semi.Correlated.Within(p.known) && semi.Inside != nil {
		s.alone = p.joinOrder(tables, &prefix{tables: p.known | p.outer, rows: 1, unbuffered: true})
		if s.count == 1 && s.alone.fetched == 0 { // a table without rows is left out of the estimate
			s.alone.rows, s.alone.cost = 1, 0
		}
	}
	if ties(semi).Within(before.tables) {
		return s.following()
	} else if s.alone == nil {
		return nil
	}
	at := slices.IndexFunc(remaining, func(o *table) bool {
		return o.bit() == ties(semi)&^before.tables && o.semi == nil && o.After.Within(before.tables)
	})
	if at < 0 {
		return s.leading(nil)
	}
	return s.leading(remaining[at])
}

// by returns the prefix with the semi-join, whose tables end inner, and which adds a cost.
func (s *semiJoining) by(strategy Strategy, inner *prefix, rows, cost float64) *prefix {
	list := inner.list()
	c := &choice{table: s.first, path: &Path{Rows: rows / s.before.rows}, filtered: 1, strategy: strategy, inner: list[len(list)-s.count:]}
	return &prefix{choice: c, before: s.before, tables: s.before.tables | s.first.semi.Tables, rows: rows, cost: s.before.cost + cost}
}

// cheapest returns the first of the cheapest. It skips nil.
func cheapest(candidates ...*prefix) (best *prefix) {
	for _, c := range candidates {
		if c != nil && (best == nil || c.cost < best.cost) {
			best = c
		}
	}
	return best
}

// materialized is the semi-join read once, and then giving so many rows.
func (s *semiJoining) materialized(rows float64) *prefix {
	return s.by(Materialize, s.alone, rows, s.alone.cost+createCost+(s.alone.rows+rows)*rowCost)
}

// following plans a semi-join that comes after all that it is compared with.
func (s *semiJoining) following() *prefix {
	before, matching := s.before, s.joined
	if s.count == 1 { // a lone table can go through a hash table
		matching = s.extend(&prefix{choice: before.choice, before: before.before, tables: before.tables, rows: before.rows}, s.first)
	}
	firstMatch := s.by(FirstMatch, matching, before.rows, matching.cost)
	if s.alone == nil {
		return firstMatch
	}
	return cheapest(firstMatch, s.materialized(before.rows))
}

// leading plans a semi-join that comes before the outer table that it is compared with, or before several if that is nil.
func (s *semiJoining) leading(outer *table) *prefix {
	scanned := s.materialized(s.before.rows * s.alone.rows)
	weeded := s.by(Weedout, s.joined, s.joined.rows, s.joined.cost)
	loose := s.looseScan()
	if outer == nil {
		weeded.cost += createCost + 2*weeded.rows*rowCost + 0.001
		return cheapest(loose, scanned, weeded)
	}
	weeded = s.extend(weeded, outer)
	if loose != nil && weeded.buffered {
		loose.path.Rows = s.joined.rows / s.before.rows // lookups are still costed as if nothing were skipped
		loose = s.extend(loose, outer)
	} else if loose != nil {
		// The outer table keeps the path and the cost of reading that it had after the ordinary join.
		next := *weeded
		next.before, next.rows = loose, loose.rows*weeded.fetched*weeded.filtered
		next.cost = loose.cost + weeded.reading + loose.rows*weeded.fetched*rowCost
		loose = &next
	}
	// Every row is looked up in a temporary table, and the distinct ones are written to it.
	distinct := min(max(s.before.rows, s.joined.rows)*weeded.fetched, s.before.rows*outer.records) * weeded.filtered
	weeded.cost += createCost + (distinct+weeded.rows)*rowCost
	return cheapest(loose, s.extend(scanned, outer), weeded)
}

// looseScan reads a semi-join's one table in the order of the compared column, where repeats cost nothing to skip.
func (s *semiJoining) looseScan() *prefix {
	t, columns := s.first, s.first.semi.Inside
	if s.count > 1 || len(columns) != 1 || columns[0].Op != expr.Column {
		return nil
	}
	var path *Path
	var rows, cost float64
	consider := func(p *Path, r, c float64) {
		if path == nil || c < cost {
			path, rows, cost = p, r, c
		}
	}
	leads := func(k *key) bool { return k != nil && k.usable && k.parts[0].Column == columns[0].Position }
	for _, k := range t.keys {
		if leads(k) && k.covering {
			consider(t.indexScan(k), t.records/t.stats.perKey(k.Index, 1), t.indexOnlyCost(k, t.records))
		}
	}
	if t.quick != nil && leads(t.quick.key) && s.before.choice == nil {
		consider(t.quick, t.quick.Rows, t.quick.cost)
	}
	if path == nil {
		return nil
	} else if t.quick != nil && t.quick.key == path.key {
		path = t.quick // whichever of the two was costed
	}
	c := &choice{table: t, path: path, filtered: s.filtered(t, t.quick, s.before.tables, rows)}
	rows *= s.before.rows
	return s.by(Weedout, &prefix{choice: c, before: &prefix{}}, rows*c.filtered, cost+rows*rowCost)
}
