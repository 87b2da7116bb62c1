package plan

import (
	"math"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/txn"
)

// MySQL's cost constants.
const (
	pageCost    = 0.25 // memory_block_read_cost
	rowCost     = 0.1  // row_evaluate_cost, and memory_temptable_row_cost
	compareCost = 0.05 // key_compare_cost
	createCost  = 1.0  // memory_temptable_create_cost
)

func (t *table) leafPages() float64 {
	if t.stats.Stated > 0 {
		return float64(t.stored.Clustered().Pages(int(t.records)))
	}
	return float64(max(1, t.stats.pages))
}

// pages returns the size of the clustered index. Past 32 pages it grows by extents of 64.
func (t *table) pages() float64 {
	switch leaves := t.leafPages(); {
	case leaves == 1:
		return 1
	case leaves <= 32:
		return leaves + 1
	default:
		return 33 + 64*math.Ceil((leaves-32)/64)
	}
}

func (t *table) scanCost() float64 {
	if t.stored == nil {
		return (t.records/20 + 10) * pageCost
	}
	return t.pages() * pageCost
}

// indexOnlyCost is the cost of reading rows from an index alone, whose pages are taken to be half full.
func (t *table) indexOnlyCost(k *key, rows float64) float64 {
	perPage := t.keysPerPage(k)
	return (rows + perPage - 1) / perPage * pageCost
}

func (t *table) keysPerPage(k *key) float64 {
	rowKey := KeyLength(t.stored.Clustered(), t.stored.Clustered().Declared())
	return float64(index.PageSize/2/(k.Length(k.Declared())+rowKey) + 1)
}

// fetchCost is the cost of reading whole rows through an index.
func (t *table) fetchCost(k *key, ranges, rows float64) float64 {
	if !k.Clustered() {
		return (ranges + rows) * pageCost
	}
	if rows = math.Floor(rows); rows <= 2 {
		return rows * pageCost
	}
	atMost := math.Floor(2 * t.leafPages() * index.PageSize / float64(k.MinRecordSize()))
	if rows > atMost {
		return t.scanCost()
	}
	return (ranges + rows/atMost*t.pages()) * pageCost
}

// lookupCost is the cost of one lookup that finds so many rows.
func (t *table) lookupCost(k *key, rows float64) float64 {
	switch {
	case k.covering:
		return t.indexOnlyCost(k, rows)
	case k.Clustered():
		return t.fetchCost(k, 1, rows)
	}
	// However many rows there are, there are only so many pages.
	worst := max(2*pageCost, min(t.records/10*pageCost, 3*t.scanCost()))
	return min(rows*pageCost, worst)
}

// sweepCost is the cost of fetching rows in the order of their clustered keys.
func (t *table) sweepCost(rows float64) float64 {
	if rows = math.Floor(rows); rows == 0 {
		return 0
	}
	blocks := 4 * t.pages()
	return max(1, blocks*(1-math.Pow(1-1/blocks, rows))) * pageCost
}

// rowsIn is InnoDB's estimate of the rows in a range. It counts up to ten
// pages. Beyond, it guesses high, but never more than half the table.
func (t *table) rowsIn(k *key, r *txn.Range) float64 {
	exact := 10 * k.RecordsPerPage()
	low, high := r.Keys(k.Index)
	rows := k.Estimate(low, high, exact)
	if rows > exact {
		return min(2*float64(rows), math.Floor(t.records/2))
	}
	return float64(max(1, rows))
}

// WorthMaterializing reports whether running a subquery once and looking values
// up in its result is cheaper than running its probe so many times.
func (p *Plan) WorthMaterializing(probe *Plan, times float64) bool {
	return p.Cost+createCost+(p.Rows+times)*rowCost < times*probe.Cost
}
