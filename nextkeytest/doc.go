// Package nextkeytest tests locking code without a server.
//
// [Open] gives a test a *sql.DB of its own, and [App] runs functions that take
// one in every order. For property tests there are rapid generators, such as
// [Tables] and [Programs], and assertions, such as [NeverDeadlocks] and [Blocks].
package nextkeytest
