package explore

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/catalog"
	"github.com/nextkey/nextkey/internal/sql/parse"
	"github.com/nextkey/nextkey/scenario"
	"github.com/nextkey/nextkey/txn"
)

// Nearby is the outcome of searching variations of a scenario that is safe as written.
type Nearby struct {
	// Tried counts the variations, and Unfinished those of them that were not searched to the end.
	Tried, Unfinished int
	// Finding, if set, is a deadlock, and Change the variation that has it.
	Finding *Finding
	Change  string
}

// The sizes of the search nearby.
const (
	largeTable     = 100_000
	mostSingleRows = 8 // of one index, to leave out one at a time
	mostSchedules  = 8 * sideBudget
)

// variation is a scenario with other data, or with the plans of larger tables.
type variation struct {
	*scenario.Scenario
	change string
}

func searchNearby(ctx context.Context, s *scenario.Scenario, options Options, covered Coverage) (*Nearby, error) {
	variations, err := vary(s, options.DB, covered)
	if err != nil {
		return nil, err
	}
	nearby, spent := &Nearby{}, 0
	options.All, options.Progress = false, nil
	for i, v := range variations {
		options.Budget = max(1, min(sideBudget, (mostSchedules-spent)/(len(variations)-i)))
		v.Checks = nil
		result, err := explore(ctx, v.Scenario, script(v.Scenario), options)
		if err != nil { // a foreign key needs the rows, or the other plan is not modelled
			continue
		}
		if nearby.Tried, spent = nearby.Tried+1, spent+result.Schedules; result.Verdict == Deadlock {
			nearby.Finding, nearby.Change = &result.Findings[0], v.change
			break
		} else if !result.Complete {
			nearby.Unfinished++
		}
	}
	return nearby, nil
}

// vary returns the scenario on large tables, and then without some of the rows that its statements come to.
// Deleting those makes a named row missing, two keys share a gap, or a key lie past the end.
func vary(s *scenario.Scenario, options nextkey.Options, covered Coverage) (all []variation, _ error) {
	large := *s
	large.Rows = map[string]int{}
	for table, rows := range covered.Rows {
		large.Rows[table] = max(rows, largeTable)
	}
	maps.Copy(large.Rows, s.Rows)
	small, err := probe(s, options)
	if err != nil {
		return nil, err
	}
	sizes := []variation{{s, ""}}
	reached, err := probe(&large, options)
	if err != nil {
		reached = small
	} else if !slices.Equal(reached.paths, small.paths) {
		all = []variation{{&large, "with the plans of large tables"}}
		sizes = []variation{all[0], sizes[0]}
	}
	for _, column := range reached.columns {
		for _, condition := range column.conditions() {
			for _, size := range sizes {
				changed := *size.Scenario
				changed.Setup = fmt.Sprintf("%s\nDELETE FROM %s WHERE %s;\n", ended(changed.Setup), column.table, condition)
				change := fmt.Sprintf("without the rows of %s where %s", column.table, condition)
				all = append(all, variation{&changed, strings.TrimSuffix(change+", and "+size.change, ", and ")})
			}
		}
	}
	return all, nil
}

// ended returns a script to which another statement can be added.
func ended(script string) string {
	if script = strings.TrimSpace(script); !strings.HasSuffix(script, ";") {
		script += "\n;"
	}
	return script
}

// reach is what the sessions come to, each running alone.
type reach struct {
	paths   []string
	columns []*column
}

// column is the first of an index, with its values in the records that are locked, in the index's order.
type column struct {
	table, name string
	index       *txn.Index
	values      []index.Value
}

func probe(s *scenario.Scenario, options nextkey.Options) (r reach, _ error) {
	template, err := s.Open(options)
	if err != nil {
		return r, err
	}
	defer template.Close()
	for _, name := range s.Sessions() {
		db, err := template.Fork()
		if err != nil {
			return r, err
		}
		session := db.Session(name)
		session.Break(func(p nextkey.Point) bool {
			r.note(template, p.Lock)
			return false
		})
		for _, step := range s.Steps {
			if step.Session == name && step.Directive == "" {
				result, _ := session.Exec(step.SQL)
				r.paths = append(r.paths, fmt.Sprint(result.Paths))
			}
		}
		db.Close()
	}
	return r, nil
}

func (r *reach) note(db *nextkey.DB, l nextkey.Lock) {
	x := indexOf(db, l)
	if x == nil || l.Key == nil || l.Key[0].IsNull() || x.Name() == index.Generated {
		return
	}
	at := slices.IndexFunc(r.columns, func(c *column) bool { return c.index == x })
	if at < 0 {
		at, r.columns = len(r.columns), append(r.columns, &column{table: quotedTable(l), name: catalog.Quote("", x.FieldNames()[0]), index: x})
	}
	c := r.columns[at]
	if at, found := slices.BinarySearchFunc(c.values, l.Key[0], func(a, b index.Value) int {
		return strings.Compare(string(x.Bound([]index.Value{a})), string(x.Bound([]index.Value{b})))
	}); !found {
		c.values = slices.Insert(c.values, at, l.Key[0])
	}
}

func (c *column) conditions() (conditions []string) {
	if c.index.Fields()[0].Descending {
		slices.Reverse(c.values)
	}
	for _, v := range c.values[:min(len(c.values), mostSingleRows)] {
		conditions = append(conditions, c.name+" = "+parse.Literal(v))
	}
	low, high := parse.Literal(c.values[0]), parse.Literal(c.values[len(c.values)-1])
	if len(c.values) > 1 {
		conditions = append(conditions,
			fmt.Sprintf("%s > %s AND %[1]s < %[3]s", c.name, low, high), fmt.Sprintf("%s BETWEEN %s AND %s", c.name, low, high))
	}
	return append(conditions, c.name+" >= "+low)
}
