package explore_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/nextkey/nextkey/internal/seeded"
	"github.com/nextkey/nextkey/nextkeytest"
)

// In these scripts x < y < z are rows, and g < h are keys without rows, in one gap.
// A transaction is written as its session's letter and its statements.
var documented = map[string]struct{ deadlock, cure []string }{
	"opposite order": {
		[]string{"A {add} {x}; {add} {y}", "B {add} {y}; {add} {x}"},
		[]string{"A {add} {x}; {add} {y}", "B {add} {x}; {add} {y}"},
	},
	"one against many": {
		[]string{"A {add} {x}; {add} {y}", "B UPDATE t SET v = 0 WHERE id IN ({y}, {z}); {add} {x}"},
		[]string{"A {add} {x}; {add} {y}", "B {add} {x}; UPDATE t SET v = 0 WHERE id IN ({y}, {z})"},
	},
	"a cycle of three": {
		[]string{"A {add} {x}; {add} {y}", "B {add} {y}; {add} {z}", "C {add} {z}; {add} {x}"},
		[]string{"A {add} {x}; {add} {y}", "B {add} {y}; {add} {z}", "C {add} {x}; {add} {z}"},
	},
	"share, then update": {
		[]string{"A {read} {x} FOR SHARE; {add} {x}", "B {read} {x} FOR SHARE; {add} {x}"},
		[]string{"A {read} {x} FOR UPDATE; {add} {x}", "B {read} {x} FOR UPDATE; {add} {x}"},
	},
	"missing row, then insert": {
		[]string{"A {read} {g} FOR UPDATE; {insert} ({g}, {g}, {g}, 0)", "B {read} {h} FOR UPDATE; {insert} ({h}, {h}, {h}, 0)"},
		[]string{"A {insert} ({g}, {g}, {g}, 0) {upsert}", "B {insert} ({h}, {h}, {h}, 0) {upsert}"},
	},
	"secondary, then primary": {
		[]string{"A UPDATE t SET k = {g} WHERE id = {x}", "B UPDATE t FORCE INDEX (k) SET v = v + 1 WHERE k = {x}"},
		[]string{"A UPDATE t SET k = {g} WHERE id = {x}", "B SELECT id FROM t WHERE k = {x}; {add} {x} AND k = {x}"},
	},
	"three inserts, one rollback": {
		[]string{"A {insert} ({g}, {g}, {g}, 0); ROLLBACK", "B {insert} ({g}, {g}, {g}, 0)", "C {insert} ({g}, {g}, {g}, 0)"},
		[]string{"A {add} {x}; {insert} ({g}, {g}, {g}, 0); ROLLBACK", "B {add} {x}; {insert} ({g}, {g}, {g}, 0)", "C {add} {x}; {insert} ({g}, {g}, {g}, 0)"},
	},
	"duplicate check on a gap": {
		[]string{"A {insert} (-1, 0, {h}, 0); {insert} (-2, 0, {g}, 0)", "B {insert} (-3, 0, {h}, 0)"},
		[]string{"A {insert} (-2, 0, {g}, 0); {insert} (-1, 0, {h}, 0)", "B {insert} (-3, 0, {h}, 0)"},
	},
	"read, ALTER, write": {
		[]string{"A {read} {x}; {add} {x}", "B ALTER TABLE t ADD INDEX v (v)"},
		[]string{"A {read} {x} FOR UPDATE; {add} {x}", "B ALTER TABLE t ADD INDEX v (v)"},
	},
}

func TestDocumentedDeadlocksAndCures(t *testing.T) {
	for name, c := range documented {
		t.Run(name, func(t *testing.T) {
			seeded.Check(t, func(t *rapid.T) {
				tens := slices.Sorted(slices.Values(rapid.SliceOfNDistinct(rapid.IntRange(1, 500), 3, 8, rapid.ID).Draw(t, "rows")))
				first, gap := rapid.IntRange(0, len(tens)-3).Draw(t, "first"), 10*rapid.IntRange(0, 501).Draw(t, "gap")
				setup := "CREATE TABLE t (id INT PRIMARY KEY, k INT, u INT, v INT, KEY k (k), UNIQUE KEY u (u));\n"
				for _, n := range tens {
					setup += fmt.Sprintf("INSERT INTO t VALUES (%d, %[1]d, %[1]d, %d);\n", 10*n, rapid.IntRange(0, 99).Draw(t, "v"))
				}
				fill := strings.NewReplacer(
					"{x}", fmt.Sprint(10*tens[first]), "{y}", fmt.Sprint(10*tens[first+1]), "{z}", fmt.Sprint(10*tens[first+2]), "{g}", fmt.Sprint(gap+3), "{h}", fmt.Sprint(gap+7),
					"{add}", "UPDATE t SET v = v + 1 WHERE id =", "{read}", "SELECT * FROM t WHERE id =", "{insert}", "INSERT INTO t VALUES", "{upsert}", "ON DUPLICATE KEY UPDATE v = v + 1",
				)
				script := func(transactions []string) string {
					text := setup
					for _, tx := range transactions {
						text += fmt.Sprintf("%s: BEGIN; %s; COMMIT;\n", tx[:1], fill.Replace(tx[2:]))
					}
					return text
				}
				nextkeytest.CanDeadlock(t, script(c.deadlock))
				nextkeytest.NeverDeadlocks(t, script(c.cure))
			})
		})
	}
}
