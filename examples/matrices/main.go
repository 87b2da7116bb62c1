// Matrices prints which locks wait for which, as package lockmgr decides it.
package main

import (
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/nextkey/nextkey/lockmgr"
)

func main() {
	fmt.Println("Table locks. IS and IX only announce row locks, so they never wait for each other.")
	matrix([]lockmgr.Mode{lockmgr.IS, lockmgr.IX, lockmgr.S, lockmgr.X, lockmgr.AutoInc},
		func(wanted, held lockmgr.Mode) bool { return !wanted.Compatible(held) })

	fmt.Println("\nLocks on one record, unless both are shared. A gap lock never waits, and nothing waits for an insert intention.")
	matrix([]lockmgr.Kind{lockmgr.RecordOnly, lockmgr.Gap, lockmgr.NextKey, lockmgr.InsertIntention}, lockmgr.Kind.WaitsFor)

	fmt.Println("\nMetadata locks: of a read, a write, a running ALTER, and the start and end of one.")
	matrix([]lockmgr.MetadataMode{lockmgr.SharedRead, lockmgr.SharedWrite, lockmgr.SharedUpgradable, lockmgr.Exclusive},
		func(wanted, held lockmgr.MetadataMode) bool { return !wanted.Compatible(held) })
}

func matrix[T fmt.Stringer](locks []T, waits func(wanted, held T) bool) {
	rows := []string{`wanted \ held`}
	for _, wanted := range locks {
		rows[0] += "\t" + wanted.String()
		row := wanted.String()
		for _, held := range locks {
			row += map[bool]string{true: "\twaits", false: "\t."}[waits(wanted, held)]
		}
		rows = append(rows, row)
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, strings.Join(rows, "\n"))
	_ = table.Flush()
}
