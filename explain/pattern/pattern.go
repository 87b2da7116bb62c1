// Package pattern names the shape of a deadlock, and gives its usual cures.
//
// [Of] takes a simulated deadlock. [Match] takes a description from anywhere
// else, such as a server's log, in which parts may be unknown.
//
// A pattern is read from the locks of the cycle and the statements that wait.
// The statements before those are not seen, so a cure is a thing to try.
package pattern

import (
	"slices"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/lockmgr"
)

// Pattern is a shape of deadlock.
type Pattern struct {
	Name Name `json:"name"`
	// Cause says in a sentence or two how such a deadlock comes about.
	Cause string `json:"cause"`
	// Cures are sentences, the likeliest first.
	Cures []string `json:"cures"`
}

// Name is a pattern's name, fit for a heading.
type Name string

// The patterns.
const (
	OppositeOrder     Name = "rows in opposite order"
	TwoIndexes        Name = "one table through two indexes"
	SharedThenWrite   Name = "shared lock, then write"
	WideningLock      Name = "wider lock behind a waiter"
	GapThenInsert     Name = "gap lock, then insert"
	InsertIntoScan    Name = "insert into a scanned range"
	DuplicateCheck    Name = "duplicate check, then insert"
	ForeignKey        Name = "foreign key check"
	CopyAgainstWrites Name = "copy against writes"
	AutoIncrement     Name = "AUTO-INC lock"
	TableLock         Name = "table lock"
	SchemaChange      Name = "metadata locks"
	NamedLocks        Name = "named locks in opposite order"
	Unknown           Name = "unknown"
)

// Transaction is one member of a cycle. What is unknown is left zero.
type Transaction struct {
	// SQL is the statement that waits. It may be cut short.
	SQL   string
	Wants Lock
	// Holds are its locks that the member before it waits for, and any others that are known.
	Holds []Lock
}

// Lock is a lock on a record, or with Kind [lockmgr.WholeTable] on a table. Without a Table it is unknown.
type Lock struct {
	Table, Index string
	Mode         lockmgr.Mode
	Kind         lockmgr.Kind
	// Key tells the records of an index apart, in any spelling. "" is unknown.
	Key string
	// Waiting marks a request that is in the way only because it is ahead in the queue.
	Waiting bool
	// Reason is left zero if it is unknown.
	Reason lockmgr.Reason
}

// Of returns the pattern of a simulated deadlock.
func Of(d nextkey.Deadlock) Pattern {
	var members []Transaction
	for _, m := range d.Cycle {
		if m.Metadata != nil {
			return describe(metadataName(d))
		}
		members = append(members, Transaction{SQL: m.SQL, Wants: lockOf(m.Wants), Holds: []Lock{lockOf(m.Holds)}})
	}
	return Match(members)
}

func lockOf(l nextkey.Lock) Lock {
	return Lock{Table: l.Table, Index: l.Index, Mode: l.Mode, Kind: l.Kind, Key: l.Data, Waiting: l.Waiting, Reason: l.Reason}
}

func metadataName(d nextkey.Deadlock) Name {
	if slices.ContainsFunc(d.Cycle, func(m nextkey.Member) bool {
		return m.Metadata == nil || m.Metadata.Object.Namespace != lockmgr.UserLock
	}) {
		return SchemaChange
	}
	return NamedLocks
}

// Match returns the pattern of a cycle in which each transaction waits for the
// next, and the last for the first. It is [Unknown] unless every wait is known.
func Match(transactions []Transaction) Pattern {
	c := newCycle(transactions)
	p := describe(c.name())
	if p.Name != Unknown {
		p.Cures = append(p.Cures, c.statementCures(p.Name)...)
	}
	p.Cures = append(p.Cures, retry)
	return p
}
