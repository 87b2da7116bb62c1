package lockmgr_test

import (
	"fmt"

	"github.com/nextkey/nextkey/lockmgr"
)

// Two owners can hold one gap in X, and then neither can insert into it.
func Example() {
	var m lockmgr.Manager
	a, b := &lockmgr.Owner{ID: 1}, &lockmgr.Owner{ID: 2}
	row := lockmgr.Record{Index: 1, Slot: 15}
	gap := lockmgr.Request{Record: row, Mode: lockmgr.X, Kind: lockmgr.Gap}
	fmt.Println(m.Lock(a, gap), m.Lock(b, gap))

	insert := lockmgr.Request{Record: row, Mode: lockmgr.X, Kind: lockmgr.InsertIntention}
	fmt.Println(m.Lock(b, insert), "for", b.Blocker().ID)

	m.Observe = func(e lockmgr.Event) { fmt.Println(e.Lock.Owner.ID, "gets", e.Lock.ModeText()) }
	m.Release(a)
	// Output:
	// granted granted
	// waiting for 1
	// 2 gets X,GAP,INSERT_INTENTION
}

// The matrix of table locks, as in MySQL's manual.
func ExampleMode_Compatible() {
	modes := []lockmgr.Mode{lockmgr.IS, lockmgr.IX, lockmgr.S, lockmgr.X, lockmgr.AutoInc}
	for _, mode := range modes {
		var with []string
		for _, other := range modes {
			if mode.Compatible(other) {
				with = append(with, other.String())
			}
		}
		fmt.Println(mode, with)
	}
	// Output:
	// IS [IS IX S AUTO_INC]
	// IX [IS IX AUTO_INC]
	// S [IS S]
	// X []
	// AUTO_INC [IS IX]
}

// A reader queues behind a waiting ALTER TABLE, although nothing that is granted is in its way.
func ExampleMetadata() {
	var m lockmgr.Metadata
	table := lockmgr.Object{Schema: "test", Name: "t"}
	idle := m.Lock(&lockmgr.Owner{ID: 1}, table, lockmgr.SharedRead, lockmgr.ForTransaction)
	alter := m.Lock(&lockmgr.Owner{ID: 2}, table, lockmgr.Exclusive, lockmgr.ForTransaction)
	reader := m.Lock(&lockmgr.Owner{ID: 3}, table, lockmgr.SharedRead, lockmgr.ForTransaction)
	fmt.Println(alter.Pending, reader.Pending, m.Blockers(reader)[0].ID)

	m.Release(idle)
	fmt.Println(alter.Pending, reader.Pending)
	// Output:
	// true true 2
	// false true
}
