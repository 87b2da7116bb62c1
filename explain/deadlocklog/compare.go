package deadlocklog

import (
	"fmt"
	"slices"
	"strings"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/internal/sql/parse"
)

// Compare reports whether a simulated deadlock is the one in the report, and if not, a way in which it differs.
//
// They are the same if, going round the cycle, the same kinds of statement wait
// for the same locks on the same indexes, behind locks of the same strength.
// Keys and the victim are not compared, since sample rows differ from
// production's, and neither is what the report does not show.
func (d Deadlock) Compare(found nextkey.Deadlock) (same bool, difference string) {
	switch {
	case !slices.ContainsFunc(d.Transactions, func(t Transaction) bool { return t.WaitsFor != nil }):
		return false, "the log shows no wait to compare with"
	case len(found.Cycle) < len(d.Transactions), len(found.Cycle) > len(d.Transactions) && !d.Partial:
		return false, fmt.Sprintf("it has %d transactions, and the log %d", len(found.Cycle), len(d.Transactions))
	}
	var fewest []string
	for start := range found.Cycle {
		differences := d.differences(slices.Concat(found.Cycle[start:], found.Cycle[:start]))
		if differences == nil {
			return true, ""
		} else if fewest == nil || len(differences) < len(fewest) {
			fewest = differences
		}
	}
	return false, fewest[0]
}

func (d Deadlock) differences(cycle []nextkey.Member) (differences []string) {
	for i, t := range d.Transactions {
		m, ahead := cycle[i], cycle[(i+1)%len(cycle)].Holds
		differs := func(format string, here, there string) {
			differences = append(differences, fmt.Sprintf("%s "+format+", and (%d) of the log "+format, m.Session, here, i+1, there))
		}
		if l := t.WaitsFor; m.Metadata != nil {
			differs("waits for %s", "a metadata lock", "a lock of InnoDB's")
		} else if l != nil && !l.isLike(m.Wants) {
			differs("waits for %s", place(m.Wants.ModeText, m.Wants.Table, m.Wants.Index), place(l.ModeText, l.Table, l.Index))
		} else if l := d.Blocker(i); l != nil && (l.Mode != ahead.Mode || l.Waiting != ahead.Waiting) {
			differs("waits behind %s", strength(ahead.ModeText, ahead.Waiting), strength(l.ModeText, l.Waiting))
		}
		if here, there := verb(m.SQL), verb(t.SQL); here != there && !t.SQLCut && slices.Contains([]string{"SELECT", "INSERT", "REPLACE", "UPDATE", "DELETE"}, there) {
			differs("is in %s", here, there)
		}
	}
	return differences
}

func (l Lock) isLike(other nextkey.Lock) bool {
	return strings.EqualFold(l.Table, other.Table) && strings.EqualFold(l.Index, other.Index) && l.Mode == other.Mode && l.Kind == other.Kind
}

func place(mode, table, index string) string {
	return strings.TrimSuffix(mode+" on "+table+"."+index, ".")
}

func strength(mode string, waiting bool) string {
	if waiting {
		return "a request for " + mode
	}
	return mode
}

func verb(sql string) string { return strings.ToUpper((&parse.Scanner{Text: sql}).Next().Text) }
