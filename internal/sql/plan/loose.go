package plan

import (
	"math"
	"slices"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/expr"
	"github.com/nextkey/nextkey/internal/sql/sqlerr"
)

// refuseJumps fails if MySQL would read a covering index by jumping from one
// value of its leading columns to the next, and lock as it does. Those two paths are not modelled.
func (p *planner) refuseJumps(c *choice) error {
	t := c.table
	if t.stored == nil || !p.Locks(t.Source) {
		return nil
	}
	toBeat := t.readCost
	if k := t.shortestCovering(); k != nil && t.quick == nil {
		toBeat = t.indexOnlyCost(k, t.records) + t.records*rowCost
	}
	for _, k := range t.keys {
		if !k.covering {
			continue
		}
		if parts := p.groupPrefix(k); parts > 0 && t.looseScanCost(k, parts) < toBeat {
			return sqlerr.Refuse("a locking read of %s by loose index scan (\"Using index for group-by\")", t.Alias)
		}
		if len(p.OrderBy) > 0 && p.Sort == Never && c.path.key != k {
			continue // another index was taken for its order
		}
		if parts, share := p.skippedPrefix(t, k); parts > 0 && t.skipScanCost(k, parts, share) < toBeat {
			return sqlerr.Refuse("a locking read of %s by skip scan", t.Alias)
		}
	}
	return nil
}

// groupPrefix returns how many leading parts of an index the block groups by, if it wants no more than the ends of each group.
func (p *planner) groupPrefix(k *key) int {
	groups := p.groups()
	wanted := k.parts[:min(len(groups)+min(1, len(p.block.Aggregates)), len(k.parts))]
	for _, a := range p.block.Aggregates {
		if a.Name != "min" && a.Name != "max" || a.Args[0].Op != expr.Column || a.Args[0].Position != wanted[len(wanted)-1].Column {
			return 0
		}
	}
	for column, read := range p.tables[0].Read {
		if read && !slices.ContainsFunc(wanted, func(f index.Field) bool { return f.Column == column }) {
			return 0
		}
	}
	if p.withoutConstants(groups) == nil || len(groups) > len(k.parts) || slices.ContainsFunc(groups, func(g expr.Order) bool {
		return g.Op != expr.Column || !slices.ContainsFunc(k.parts[:len(groups)], func(f index.Field) bool { return f.Column == g.Position })
	}) {
		return 0
	}
	return len(groups)
}

func (t *table) looseScanCost(k *key, parts int) float64 {
	perPage, perGroup := t.keysPerPage(k), t.stats.perKey(k.Index, parts)
	groups, pages := math.Floor(t.records/perGroup)+1, math.Floor(t.records/perPage)+1
	if k.quick != nil {
		groups = max(1, math.Round(groups*k.quick.Rows/t.records))
	}
	if perGroup > perPage {
		pages = groups
	}
	height := math.Ceil(math.Log(t.records) / math.Log(perPage))
	return pages*pageCost + groups*(height*compareCost+rowCost)
}

// skippedPrefix returns how many leading parts of an index come before the first with a
// range, if they have no condition, and what share of the rows that range has.
func (p *planner) skippedPrefix(t *table, k *key) (int, float64) {
	tr := p.treeOf(t)
	if tr == nil || p.groups() != nil {
		return 0, 0
	}
	s := tr.spans[slices.Index(t.keys, k)]
	if s == nil {
		return 0, 0
	}
	return s.part, p.filtered(t, nil, p.known, t.records)
}

func (t *table) skipScanCost(k *key, parts int, share float64) float64 {
	groups, rows := math.Floor(t.records/t.stats.perKey(k.Index, parts))+1, max(1, math.Floor(t.records*share))
	const seeksPerGroup = 2
	return t.indexOnlyCost(k, rows) + seeksPerGroup*groups*math.Ceil(math.Log2(t.records))*compareCost + rows*(rowCost+compareCost)
}
