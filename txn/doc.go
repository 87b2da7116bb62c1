// Package txn runs transactions on tables, and takes the locks that InnoDB
// takes for them. It has no SQL: a [Search] names the index and the ranges.
//
// Work is done in a [Session], as ordinary straight-line code. Where it has to
// wait for a lock it is suspended, and [Session.Do] returns:
//
//	e := txn.New(txn.Options{})
//	defer e.Close()
//	t, _ := e.CreateTable("t", schema)
//	a, b := e.Connect("A"), e.Connect("B")
//	ta, tb := a.Begin(txn.RepeatableRead), b.Begin(txn.RepeatableRead)
//	a.Do(func() error { return ta.Insert(t, index.Row{index.Int(1)}) })
//	b.Do(func() error { return tb.Insert(t, index.Row{index.Int(1)}) }) // b.State() is Waiting
//	a.Do(ta.Commit)                                                     // b.Err() is a *DuplicateError
//
// # Design
//
// There is no rule for each kind of statement. A [Cursor] walks real records
// and asks for a lock on each, and writes go through the indexes one by one.
// The well-known patterns of locks fall out of that.
//
// An index holds only the newest version of each row. Each change leaves an
// undo record, which serves four ends: rollback restores it, a snapshot reads
// it, purge frees it once no snapshot needs it, and until the commit it stands
// for an X lock that nobody has had to take.
//
// The engine is deterministic. Sessions are coroutines, of which one runs at a
// time, and the clock moves only in [Engine.Advance]. It is not safe for
// concurrent use.
package txn
