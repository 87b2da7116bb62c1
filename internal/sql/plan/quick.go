package plan

import (
	"math"
	"slices"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/sqlerr"
	"github.com/nextkey/nextkey/txn"
)

// From this many equalities on, statistics stand in for counting: eq_range_index_dive_limit.
const diveLimit = 200

// quickest returns the cheapest way to read a table through ranges, or nil if a
// scan is cheaper; and whether any row can match. If only is set, it considers just that index.
func (p *planner) quickest(t *table, limit float64, only *key) (best *Path, possible bool) {
	toBeat := t.scanCost() + 1.1 + t.records*rowCost + 1
	if limit < t.records {
		toBeat = t.records*pageCost + 1 + t.records*rowCost + 1
	}
	if t.forced {
		toBeat = math.Inf(1)
	}
	if k := t.shortestCovering(); k != nil {
		toBeat = min(toBeat, t.indexOnlyCost(k, t.records)+t.records*rowCost)
	}
	tr := p.treeOf(t)
	if (p.change == nil || p.change.Joined) && !slices.ContainsFunc(t.keys, func(k *key) bool { return k.constrained }) {
		return nil, true
	} else if tr == nil || tr.impossible {
		return nil, tr == nil
	}
	consider := func(path *Path) {
		if path != nil && path.cost < toBeat {
			best, toBeat = path, path.cost
		}
	}
	paths := p.rangePaths(t, tr, false)
	for _, path := range paths {
		path.key.quick, t.matching = path, min(t.matching, path.Rows)
		if only == nil || only == path.key {
			consider(path)
		}
	}
	if only != nil {
		return best, true
	}
	if !p.deletesFromOneTable() {
		consider(t.intersection(paths, toBeat))
	}
	for _, alternatives := range tr.merges {
		consider(p.union(t, alternatives, toBeat))
	}
	if best != nil {
		t.matching = min(t.matching, best.Rows)
	}
	return best, true
}

// deletesFromOneTable is when MySQL cannot read several indexes at once.
func (p *planner) deletesFromOneTable() bool {
	return p.change != nil && p.change.Delete && !p.change.Several
}

// rangePaths returns a path for each index that a tree gives ranges.
func (p *planner) rangePaths(t *table, tr *tree, keysOnly bool) (paths []*Path) {
	for i, k := range t.keys {
		s := tr.spans[i]
		if s == nil || s.part != 0 {
			continue
		}
		path := &Path{Access: Range, Index: k.Index, key: k, Ranges: s.ranges(nil, nil)}
		if len(path.Ranges) > maxRanges {
			p.env.Err = sqlerr.Refuse("a condition of more than %d ranges", maxRanges)
			return nil
		}
		t.estimate(path, keysOnly || k.covering, p.skipsCounting(t))
		paths = append(paths, path)
	}
	return paths
}

// skipsCounting reports whether FORCE INDEX leaves so little to decide that MySQL does not look into the index.
// It can still prefer scanning all of a covering index, and then decides that on a guess.
func (p *planner) skipsCounting(t *table) bool {
	b := p.block
	usable := slices.DeleteFunc(slices.Clone(t.keys), func(k *key) bool { return !k.usable })
	return t.forced && len(usable) == 1 && len(p.tables) == 1 && (p.change == nil || p.change.Joined) &&
		b.OrderBy == nil && b.GroupBy == nil && !b.Distinct && !slices.ContainsFunc(b.Where, hasSubquery)
}

func (t *table) estimate(path *Path, keysOnly, guess bool) {
	k, equalities := path.key, 0
	for i := range path.Ranges {
		if path.Ranges[i].IsEqual() {
			equalities++
		}
	}
	for i := range path.Ranges {
		r := &path.Ranges[i]
		switch path.keyParts = max(path.keyParts, len(r.From), len(r.To)); {
		case r.IsUnique(k.Index):
			path.Rows++
		case r.IsEqual() && slices.ContainsFunc(r.From, index.Value.IsNull), !guess && (equalities < diveLimit || !r.IsEqual()):
			path.Rows += t.rowsIn(k, r)
		case r.IsEqual():
			path.Rows += math.Floor(t.stats.perKey(k.Index, len(r.From)))
		default:
			path.Rows++
		}
	}
	if path.cost = t.fetchCost(k, float64(len(path.Ranges)), path.Rows); keysOnly && !k.Clustered() {
		path.cost = t.indexOnlyCost(k, path.Rows)
	}
	path.cost += path.Rows*rowCost + 0.01
	path.rowOrder = k.Clustered() || len(path.Ranges) == 1 && inRowOrder(k, &path.Ranges[0])
}

// inRowOrder reports whether a range of a secondary index is sorted by the clustered key.
func inRowOrder(k *key, r *txn.Range) bool {
	fixed := min(len(r.From), len(r.To), k.Declared())
	if fixed == 0 || !slices.Equal(r.From[:fixed], r.To[:fixed]) || fixed < k.Declared() && !r.IsEqual() ||
		slices.ContainsFunc(k.parts, func(f index.Field) bool { return f.Prefix > 0 || f.Descending }) {
		return false
	}
	rest, rowKey := k.Fields()[fixed:k.Declared()], k.Table().Clustered().Fields()
	return len(rest) <= len(rowKey) && slices.EqualFunc(rest, rowKey[:len(rest)], func(a, b index.Field) bool { return a.Part == b.Part })
}
