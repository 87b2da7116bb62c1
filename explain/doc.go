// Package explain says what a statement locks, why, and whom that holds up, in terms that need no expert.
//
//	e, _ := explain.Statement(db, "SELECT * FROM t WHERE id >= 10 AND id < 15 FOR UPDATE", explain.Options{})
//	e.Indexes[0].Intervals // X [10, 15)
//	e.Probes               // INSERT INTO t (id) VALUES (12) would wait; ... (7) would not
//
// [Statement] explains one statement, and [Compare] does so at each isolation level.
// For sessions that you drive yourself, [Held] draws their locks on number lines,
// [Why] gives the reason for a lock, and [Waits] the wait-for graph.
//
// Nothing here knows the rules of locking. The statement is run, each lock tells why
// it was taken, and whether another statement would wait is found by running that too.
//
// The package does no I/O, and builds for GOOS=js GOARCH=wasm.
package explain
