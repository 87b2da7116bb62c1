package web

import (
	"github.com/nextkey/nextkey/examples/scenarios"
	"github.com/nextkey/nextkey/internal/page"
)

// course has the files of examples/scenarios in the order to learn from them.
var course = []struct {
	group   string
	lessons [][2]string // file and title
}{
	{"What gets locked", [][2]string{
		{"range-for-update", "A range on the primary key"},
		{"next-key-intervals", "Next-key locks"},
		{"update-by-each-path", "The index decides"},
		{"lock-wait-timeout", "A lock wait timeout"},
	}},
	{"Isolation levels", [][2]string{
		{"phantom-read", "A phantom row"},
		{"no-index-read-committed", "A full scan in READ COMMITTED"},
		{"gap-locks-in-read-committed", "Gap locks in READ COMMITTED"},
		{"overdraft-with-snapshot-read", "A plain read locks nothing"},
	}},
	{"Deadlocks", [][2]string{
		{"opposite-order-transfer", "Two rows in opposite order"},
		{"missing-row-then-insert", "Lock a missing row, then insert it"},
		{"share-then-update", "Share, then update"},
		{"secondary-then-primary", "Two paths to one row"},
		{"three-inserts-one-rollback", "Three inserts and a rollback"},
		{"three-way-cycle", "A cycle of three"},
		{"cheapest-victim", "Who is the victim"},
	}},
	{"Waits that end well", [][2]string{
		{"same-secondary-index-only-waits", "One path to one row"},
		{"upgrade-past-a-waiter", "Upgrading past a waiter"},
		{"optimistic-version", "A version column"},
		{"skip-locked-queue", "A queue with SKIP LOCKED"},
	}},
	{"Whole tables", [][2]string{
		{"alter-blocks-every-reader", "ALTER blocks every reader"},
		{"metadata-deadlock", "A deadlock of metadata locks"},
		{"lock-tables", "LOCK TABLES"},
		{"table-swap", "Swapping a table"},
	}},
	{"To explore", [][2]string{
		{"check-then-insert", "Check, then insert"},
		{"one-row-two-indexes", "One row, two indexes"},
		{"upserts-opposite-order", "Two batches of upserts"},
		{"same-order-transfer", "Two rows in the same order"},
	}},
}

func lessons() (all []page.Lesson) {
	for _, part := range course {
		for _, lesson := range part.lessons {
			script, _ := scenarios.Files.ReadFile(lesson[0] + ".sql")
			all = append(all, page.Lesson{Name: lesson[0], Title: lesson[1], Group: part.group, Script: string(script)})
		}
	}
	return all
}
