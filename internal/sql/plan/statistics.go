package plan

import (
	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/txn"
)

// Statistics are what ANALYZE TABLE found. Copies share their slices, which never change.
type Statistics struct {
	// Stated, if set, is the row count to plan for. The rows that are not there
	// are taken to lie outside all ranges, with as many to a key as the others.
	Stated int
	// OpenedWith is the row count when a session last opened the table, which
	// is when MySQL works out the rows to a key again.
	OpenedWith int

	pages    int
	distinct map[string][]int // for each index, by the number of leading fields
}

// Analyze takes the statistics anew.
func (s *Statistics) Analyze(t *txn.Table) {
	t.Recount()
	s.OpenedWith, s.pages, s.distinct = t.Rows(), t.Clustered().Pages(t.Clustered().Len()), nil
	s.AnalyzeNewIndexes(t)
}

// AnalyzeNewIndexes takes the statistics of the indexes that have none.
func (s *Statistics) AnalyzeNewIndexes(t *txn.Table) {
	old := s.distinct
	s.distinct = map[string][]int{}
	for _, x := range t.Indexes() {
		if s.distinct[x.Name()] = old[x.Name()]; len(old[x.Name()]) != len(x.Fields()) {
			s.distinct[x.Name()] = countDistinct(x)
		}
	}
}

func countDistinct(x *txn.Index) []int {
	counts, row := make([]int, len(x.Fields())), x.Row(index.Record{})
	prefixes := make([]index.Key, len(counts)-1) // of the record before; whole keys always differ
	for r := range x.From("") {
		if r.Deleted() {
			continue
		}
		counts[len(prefixes)]++
		for i, read := 0, false; i < len(prefixes); i++ {
			if prefixes[i] != "" && r.Key().Begins(prefixes[i]) {
				continue
			}
			if !read {
				x.Read(r, row)
			}
			counts[i]++
			prefixes[i], read = x.LeadingKey(row, i+1), true
		}
	}
	return counts
}

// perKey returns how many rows share a value of an index's leading fields.
func (s *Statistics) perKey(x *txn.Index, fields int) float64 {
	rows := float64(max(1, s.OpenedWith))
	if counts := s.distinct[x.Name()]; fields <= len(counts) && counts[fields-1] > 0 {
		return max(1, float64(float32(rows/float64(counts[fields-1]))))
	}
	return rows
}
