package plan

import (
	"math"
	"slices"

	"github.com/nextkey/nextkey/index"
)

// intersection returns the cheapest way to read several indexes in step, if it beats a cost.
func (t *table) intersection(paths []*Path, toBeat float64) *Path {
	var candidates []*Path
	var clustered *Path
	for _, path := range paths {
		if path.key.Clustered() {
			clustered = path
		} else if path.rowOrder {
			candidates = append(candidates, path)
		}
	}
	var best *Path
	current, entries := Path{Access: Intersect, Rows: t.records, rowOrder: true}, 0.0
	for len(candidates) > 0 && t.uncovered(current.Parts) > 0 {
		// Next is the one that leaves the fewest columns to fetch, and then the smallest.
		next := slices.MinFunc(candidates, func(a, b *Path) int {
			if order := t.uncovered(append(slices.Clip(current.Parts), a)) - t.uncovered(append(slices.Clip(current.Parts), b)); order != 0 {
				return order
			}
			return int(a.Rows - b.Rows)
		})
		candidates = slices.DeleteFunc(candidates, func(path *Path) bool { return path == next })
		if t.narrow(&current, next, t.indexOnlyCost(next.key, next.Rows)) && (best == nil || current.cost < best.cost) {
			best, entries = new(current), sumRows(current.Parts)
		}
	}
	if best == nil || best.cost >= toBeat {
		return nil
	}
	// Ranges of the clustered key are not read, but only tested against.
	if filtered := *best; clustered != nil && t.uncovered(best.Parts) > 0 && t.narrow(&filtered, clustered, entries*compareCost) && filtered.cost < best.cost {
		best = &filtered
	}
	if len(best.Parts) < 2 {
		return nil
	}
	best.Rows = max(1, math.Floor(best.Rows))
	return best
}

func sumRows(paths []*Path) (rows float64) {
	for _, path := range paths {
		rows += path.Rows
	}
	return rows
}

// uncovered counts the needed columns that none of the paths' indexes has.
func (t *table) uncovered(paths []*Path) (count int) {
	for column, read := range t.Read {
		if (read || t.Target) && !slices.ContainsFunc(paths, func(path *Path) bool { return !path.key.Clustered() && path.key.holds(column) }) {
			count++
		}
	}
	return count
}

// narrow adds a part to an intersection, unless it would keep no row out.
func (t *table) narrow(merge, part *Path, cost float64) bool {
	tested := func(f index.Field) bool {
		return slices.ContainsFunc(merge.Parts, func(path *Path) bool {
			return slices.ContainsFunc(path.key.parts[:path.key.Declared()], func(own index.Field) bool { return own.Column == f.Column })
		})
	}
	share := part.Rows / t.records
	if share == 1 || !slices.ContainsFunc(part.key.parts[:part.keyParts], func(f index.Field) bool { return !tested(f) }) {
		return false
	}
	merge.Parts, merge.Rows, merge.keysCost = append(slices.Clip(merge.Parts), part), merge.Rows*share, merge.keysCost+cost
	if merge.cost = merge.keysCost; t.uncovered(merge.Parts) > 0 {
		merge.cost += t.sweepCost(merge.Rows)
	}
	return true
}

// union returns the cheapest way to read each alternative of an OR through its own index, if it beats a cost.
func (p *planner) union(t *table, alternatives []*tree, toBeat float64) *Path {
	sorted := &Path{Access: SortUnion}
	var choices [][]*Path
	secondaryRows, inOrder := 0.0, true
	for _, alternative := range alternatives {
		var part *Path
		paths := p.rangePaths(t, alternative, true)
		for _, path := range paths {
			if path.cost < toBeat && (part == nil || path.cost < part.cost) {
				part = path
			}
		}
		if part == nil {
			return nil
		}
		sorted.Parts, sorted.cost, sorted.Rows = append(sorted.Parts, part), sorted.cost+part.cost, sorted.Rows+part.Rows
		if choices, inOrder = append(choices, paths), inOrder && part.rowOrder; !part.key.Clustered() {
			secondaryRows += part.Rows
		}
	}
	if sorted.cost > toBeat || sorted.Rows >= t.records && !math.IsInf(toBeat, 1) {
		return nil
	}
	if inOrder {
		return t.orderedUnion(sorted.Parts, choices, toBeat)
	}
	if secondaryRows < sorted.Rows {
		sorted.cost += secondaryRows * compareCost
	}
	n := secondaryRows + 1
	comparisons := 2 * (math.Log(2*math.Pi*n)/2 + n*math.Log(n/math.E)) / math.Ln2
	sorted.cost += t.sweepCost(secondaryRows) + comparisons*compareCost
	if !p.deletesFromOneTable() {
		if ordered := t.orderedUnion(sorted.Parts, choices, min(toBeat, sorted.cost)); ordered != nil {
			return ordered
		}
	}
	return sorted
}

// orderedUnion merges parts that each come in the order of the clustered key, and so need no sorting.
func (t *table) orderedUnion(parts []*Path, choices [][]*Path, toBeat float64) *Path {
	union, shared := &Path{Access: Union}, 1.0
	for i, part := range parts {
		for _, path := range choices[i] {
			if path.rowOrder && (!part.rowOrder || path.cost < part.cost) {
				part = path
			}
		}
		alone := toBeat
		if part.rowOrder {
			alone = t.fetchCost(part.key, 1, part.Rows) + part.Rows*rowCost
		}
		if narrower := t.intersection(choices[i], alone); narrower != nil {
			part, union.cost = narrower, union.cost+narrower.keysCost
		} else if union.cost += part.cost; !part.rowOrder {
			return nil
		}
		union.Parts, union.Rows, shared = append(union.Parts, part), union.Rows+part.Rows, shared*part.Rows/t.records
	}
	union.Rows -= math.Floor(shared * t.records)
	if union.cost += t.sweepCost(union.Rows) + union.Rows*math.Log2(float64(len(parts)))*compareCost; union.cost >= toBeat {
		return nil
	}
	return union
}
