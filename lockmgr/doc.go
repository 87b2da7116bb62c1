// Package lockmgr is InnoDB's lock system: table locks, the four kinds of
// record lock, their queues, and MySQL's metadata locks above them.
//
// A [Manager] never blocks. It answers a request, and tells its [Manager.Observe]
// function when a request that had to wait is granted:
//
//	var m lockmgr.Manager
//	a, b := &lockmgr.Owner{ID: 1}, &lockmgr.Owner{ID: 2}
//	row := lockmgr.Record{Index: 1, Slot: 15}
//	m.Lock(a, lockmgr.Request{Record: row, Mode: lockmgr.X, Kind: lockmgr.Gap})             // Granted
//	m.Lock(b, lockmgr.Request{Record: row, Mode: lockmgr.X, Kind: lockmgr.InsertIntention}) // Waiting
//	m.Release(a)                                                                            // b's is granted
//
// # Design
//
// A gap has no name of its own. It is locked on the record that follows it,
// so the manager must hear when a record comes or goes ([Manager.Inserted],
// [Manager.Removed]) to keep the same stretch of keys protected.
//
// Locks are grouped as in InnoDB: one lock object holds all that an owner has
// in one mode on one page, as a bitmap. That keeps a lock on a million rows
// small, and the number of objects is half of a deadlock victim's weight.
//
// The manager knows records only as numbers. It does not look for deadlocks,
// but reports each waiter's blocker for whoever does. It is not safe for
// concurrent use.
package lockmgr
