// Package nextkeytest helps to test how transactions lock, without a server.
//
// Its generators give [pgregory.net/rapid] small tables, statements and
// schedules. A failure shrinks, and prints a scenario to paste into a file.
package nextkeytest
