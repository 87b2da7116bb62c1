package explore

import (
	"maps"
	"slices"
	"strings"

	"github.com/nextkey/nextkey"
)

// notePlans keeps the paths that statements have taken, and learns whether any has taken two.
func (s *search) notePlans(results []nextkey.Result) {
	samePath := func(a, b nextkey.Path) bool {
		return a.Table == b.Table && a.Access == b.Access && slices.Equal(a.Indexes, b.Indexes)
	}
	// A statement that finds no row, or fails, can end before it has planned all its tables.
	differs := func(a, b []nextkey.Path) bool {
		common := min(len(a), len(b))
		return !slices.EqualFunc(a[:common], b[:common], samePath)
	}
	for _, r := range results {
		known := s.plans[r.SQL]
		switch i := slices.IndexFunc(known, func(paths []nextkey.Path) bool { return !differs(paths, r.Paths) }); {
		case r.Paths == nil:
		case i < 0:
			if s.plans[r.SQL] = append(known, r.Paths); known != nil {
				s.facts.plansSeenToVary, s.facts.plansVary, s.facts.purgeShows = true, true, true
			}
		case len(r.Paths) > len(known[i]):
			known[i] = r.Paths
		}
	}
}

func (s *search) coverage(db *nextkey.DB) Coverage {
	c := Coverage{MySQL: db.Version(), By: s.By, Retries: s.Retries, Rows: map[string]int{}, PlansAssumed: s.plansAssumed}
	for _, sql := range slices.Sorted(maps.Keys(s.plans)) {
		for _, paths := range s.plans[sql] {
			var texts []string
			for _, path := range paths {
				texts = append(texts, path.String())
			}
			c.Plans = append(c.Plans, Plan{sql, strings.Join(texts, ", ")})
		}
	}
	for _, t := range db.Engine().Tables() {
		c.Rows[tableName(t)] = t.Rows()
	}
	return c
}
