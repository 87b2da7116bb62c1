package plan

import (
	"slices"

	"github.com/nextkey/nextkey/internal/sql/expr"
)

// extendSemi adds all the tables of t's semi-join to a prefix, by the cheapest strategy. It returns nil if none can come yet.
func (p *planner) extendSemi(before *prefix, t *table, remaining []*table) (best *prefix) {
	semi := t.semi
	tables := slices.DeleteFunc(slices.Clone(remaining), func(o *table) bool { return o.semi != semi })
	ties := semi.Correlated
	for _, e := range semi.Outside {
		ties |= e.Tables
	}
	consider := func(strategy Strategy, inner *prefix, rows, cost float64) {
		if cost += before.cost; best == nil || cost < best.cost {
			c := &choice{table: t, path: &Path{Rows: rows / before.rows}, filtered: 1, strategy: strategy, inner: inner.list()}
			c.inner = c.inner[len(c.inner)-len(tables):]
			best = &prefix{choice: c, before: before, tables: before.tables | semi.Tables, rows: rows, cost: cost}
		}
	}
	joined := p.joinOrder(tables, &prefix{tables: before.tables, rows: before.rows, unbuffered: true})
	follows := ties.Within(before.tables)
	if follows {
		matching := joined
		if len(tables) == 1 { // a lone table can go through a hash table
			matching = p.extend(&prefix{choice: before.choice, before: before.before, tables: before.tables, rows: before.rows}, t)
		}
		consider(FirstMatch, matching, before.rows, matching.cost)
	}
	if !semi.Correlated.Within(p.known) || semi.Inside == nil {
		return best
	}
	alone := p.joinOrder(tables, &prefix{tables: p.known | p.outer, rows: 1, unbuffered: true})
	filling := alone.cost + createCost + alone.rows*rowCost
	if follows {
		consider(Materialize, alone, before.rows, filling+before.rows*rowCost)
		return best
	}
	if len(tables) == 1 {
		if loose := p.looseScan(joined, semi.Inside); loose != nil {
			consider(Weedout, loose, loose.rows, loose.cost)
		}
	}
	consider(Materialize, alone, before.rows*alone.rows, filling+before.rows*alone.rows*rowCost)
	consider(Weedout, joined, joined.rows, joined.cost+createCost+2*joined.rows*rowCost+0.001)
	return best
}

// looseScan reads a semi-join's one table in the order of the compared column, where repeats cost nothing to skip.
func (p *planner) looseScan(usual *prefix, columns []*expr.Expr) (best *prefix) {
	t, outer := usual.table, usual.before.rows
	for _, k := range t.keys {
		if len(columns) != 1 || columns[0].Op != expr.Column || k.parts[0].Column != columns[0].Position {
			continue
		}
		if t.quick != nil && t.quick.key == k && usual.path == t.quick {
			return usual
		}
		rows := t.records / t.stats.perKey(k.Index, 1)
		if cost := outer * (t.indexOnlyCost(k, t.records) + rows*rowCost); k.covering && (best == nil || cost < best.cost) {
			best = &prefix{choice: &choice{table: t, path: t.indexScan(k), filtered: 1}, before: usual.before, rows: outer * rows, cost: cost}
		}
	}
	return best
}
