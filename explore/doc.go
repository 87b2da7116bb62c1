// Package explore tries every order of a set of transactions, and finds the
// deadlock, or shows that there is none.
//
// [Scenario] takes a script's steps as one program for each session. [Programs]
// takes Go functions, which can branch on what they read, retry, and add switch
// points of their own. Both give a [Verdict], and for what they find a witness:
// a scenario that replays to the same end.
//
// # How it searches
//
// A session runs from one point at which InnoDB lets go of its latches to the
// next; that is an event. The engine tells which shared state each event uses
// (see [txn.Access]). Events that use nothing in common come to the same in either
// order, so only one order is played: this is partial-order reduction, with
// source sets and sleep sets (Abdulla, Aronis, Jonsson and Sagonas, 2014). A paused
// statement cannot be copied, so each order is played from a fork of the set-up.
//
// Some state is used by nearly every event, and nearly never matters: the order
// of commits, say, or whether purge has run. The search leaves it out until an
// order shows that it can matter, and then starts again with it.
package explore
