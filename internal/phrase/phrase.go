// Package phrase has the sentences that the terminal and the page share.
package phrase

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/explore"
)

// Count returns a number with its noun, as in "1 row" and "2 rows".
func Count[N int | int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// EstimatedVictim is the caveat on a deadlock in a table of several pages.
const EstimatedVictim = "The victim is an estimate: locks are counted by the page, and a table here is larger than one."

// Victim says who is rolled back and why, and what each member weighs where that decides.
func Victim(d *nextkey.Deadlock) (why string, weights []string) {
	victim := d.Cycle[slices.IndexFunc(d.Cycle, func(m nextkey.Member) bool { return m.Session == d.Victim })]
	tied := slices.ContainsFunc(d.Cycle, func(m nextkey.Member) bool { return m.Session != d.Victim && m.Weight.Total() == victim.Weight.Total() })
	switch why = d.Victim + " is the victim: "; {
	case victim.Metadata != nil:
		return why + "reads and writes give way to GET_LOCK and DDL, and among equals the latest request does", nil
	case !tied:
		why += "it weighs least"
	case d.Cycle[len(d.Cycle)-1].Session == d.Victim:
		why += "none weighs less, and it waited last"
	default:
		why += "of the lightest, it comes last in the cycle"
	}
	for _, m := range d.Cycle {
		w := m.Weight
		weights = append(weights, fmt.Sprintf("%s weighs %d: %s and %s", m.Session, w.Total(), Count(w.UndoRecords, "undo record"), Count(w.LockObjects, "lock object")))
	}
	return why, weights
}

// Sample names the data that a search has covered, as in "2 rows in t and these plans".
func Sample(c explore.Coverage) string {
	var tables []string
	for _, name := range slices.Sorted(maps.Keys(c.Rows)) {
		tables = append(tables, Count(c.Rows[name], "row")+" in "+strings.TrimPrefix(name, "test."))
	}
	sample := cmp.Or(strings.Join(tables, ", "), "no tables")
	if len(c.Plans) > 0 {
		sample += " and these plans"
	}
	return sample
}

// Caveats are what a safe verdict leaves out.
func Caveats(c explore.Coverage) (caveats []string) {
	if c.PlansAssumed {
		caveats = append(caveats, "Rows that others insert or delete meanwhile could tip a plan. Such orders are not all covered.")
	}
	if c.By == explore.ByStatement {
		caveats = append(caveats, "Deadlocks inside a statement are not covered.")
	}
	return caveats
}

// NothingNearby says how far a search nearby has gone without a deadlock, or returns "".
func NothingNearby(n *explore.Nearby) string {
	switch {
	case n == nil || n.Finding != nil || n.Tried == 0:
		return ""
	case n.Unfinished > 0:
		return fmt.Sprintf("No deadlock was found in %s of the data and the plans, %d of them searched only in part.", Count(n.Tried, "variation"), n.Unfinished)
	}
	return "There is no deadlock in " + Count(n.Tried, "variation") + " of the data and the plans either."
}
