// Package nextkey simulates the locking of MySQL's InnoDB, in process. Give it
// SQL from several sessions and it tells which locks each takes, who waits, and
// who is the victim of a deadlock.
//
//	db, _ := nextkey.New(nextkey.Options{})
//	defer db.Close()
//	db.Load("CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (10), (15)")
//
//	a, b := db.Session("A"), db.Session("B")
//	a.Exec("BEGIN")
//	a.Exec("SELECT * FROM t WHERE id >= 10 AND id < 15 FOR UPDATE")
//	result, _ := b.Exec("INSERT INTO t VALUES (12)") // result.Status is Waiting
//	fmt.Println(db.Locks())
//	result, _ = a.Exec("COMMIT") // result.Resumed has B's insert
//
// No call blocks. A statement that has to wait returns as [Waiting], and the
// later call that lets it finish reports it in [Result.Resumed].
//
// # Errors
//
// What MySQL would answer with an error is an [*Error] with the same number.
// What MySQL would run but the model cannot vouch for, such as a trigger, is
// [ErrNotModelled]. Use [errors.Is] for both.
//
// # Time and order
//
// The same calls always give the same results. Time is virtual: it passes in
// SLEEP(), [Session.Wait] and [DB.Advance], and nowhere else. After each call,
// sessions that were woken run one at a time until all is at rest, and then
// deleted rows are purged. [Session.Start] and [Session.Step] go through a
// statement one lock request at a time instead.
//
// A DB is not safe for concurrent use, but its forks are independent of it.
//
// # Layers
//
// Below the SQL are four packages that can be used alone:
// [github.com/nextkey/nextkey/txn] for transactions and searches, and under
// it index, lockmgr and deadlock. Package scenario plays scripts.
package nextkey
