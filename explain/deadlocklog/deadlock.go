// Package deadlocklog reads InnoDB's reports of deadlocks.
//
// [Parse] finds them in the output of SHOW ENGINE INNODB STATUS or in an error
// log, from MySQL or MariaDB, as people paste them. A [Schema] turns their hex
// fields into values, and a report into a scenario. [Deadlock.Compare] tells
// whether a simulated deadlock is the one in a report.
//
// A report shows only the statement that each transaction was in, and only the
// locks that form the cycle. What it lacks is left zero, and [Deadlock.Caveats] says so.
package deadlocklog

import (
	"fmt"
	"slices"

	"github.com/nextkey/nextkey/explain/pattern"
	"github.com/nextkey/nextkey/lockmgr"
)

// Deadlock is one report.
type Deadlock struct {
	// Line is where it begins in the text, and Time is as the server wrote it.
	Line int    `json:"line"`
	Time string `json:"time,omitempty"`
	// Victim counts from 1. It is 0 if the report does not get that far.
	Victim int `json:"victim,omitempty"`
	// Transactions each wait for the next, and the last for the first.
	Transactions []Transaction `json:"transactions"`
	// Partial tells that the cycle may have more members: older servers show two, and a report may be cut short.
	Partial bool `json:"partial,omitempty"`
	// TooDeep tells that there may have been no cycle: the server gave up looking.
	TooDeep bool `json:"too_deep,omitempty"`

	// omitsRequests marks a whole report of MariaDB's. It lists every lock in a request's way, but no other request.
	omitsRequests bool
}

// Transaction is one member of a cycle.
type Transaction struct {
	ID     string `json:"id,omitempty"`
	Thread string `json:"thread,omitempty"`
	// SQL is the statement that waits. SQLCut tells that its end may be missing.
	SQL    string `json:"sql"`
	SQLCut bool   `json:"sql_cut,omitempty"`
	// Seconds is how long it had been open.
	Seconds int `json:"seconds,omitempty"`
	// UndoRecords and LockObjects add up to the weight by which the victim is chosen.
	UndoRecords int    `json:"undo_records,omitempty"`
	LockObjects int    `json:"lock_objects,omitempty"`
	Holds       []Lock `json:"holds"`
	WaitsFor    *Lock  `json:"waits_for"`
}

// Lock is a lock on a table, or the locks of one mode on the records of one page.
type Lock struct {
	Database  string `json:"database,omitempty"`
	Table     string `json:"table"`
	Partition string `json:"partition,omitempty"`
	// Index is "" for a table lock.
	Index string       `json:"index,omitempty"`
	Mode  lockmgr.Mode `json:"-"`
	Kind  lockmgr.Kind `json:"-"`
	// ModeText is spelled as in performance_schema.data_locks.
	ModeText string `json:"mode"`
	// Waiting is set among Holds too, for a request that is ahead in the queue.
	Waiting bool `json:"waiting,omitempty"`
	// Page is the tablespace and the page in it, as in "16:5".
	Page    string   `json:"page,omitempty"`
	Records []Record `json:"records,omitempty"`
}

// Record is an index record. The server leaves its fields out if the page was not at hand.
type Record struct {
	// Heap tells the records of a page apart.
	Heap    int     `json:"heap"`
	Deleted bool    `json:"deleted,omitempty"`
	Fields  []Field `json:"fields,omitempty"`
	// Key is set by [Schema.Decode], as in "id = 7".
	Key string `json:"key,omitempty"`

	declared int // how many fields it has, whether they are shown or not
}

// Field is one field of a record.
type Field struct {
	Hex  string `json:"hex,omitempty"`
	Null bool   `json:"null,omitempty"`
	// Cut tells that the report has only the beginning of the value, or nothing of it.
	Cut bool `json:"cut,omitempty"`
	// Column and Value are set by [Schema.Decode]. Value is an SQL literal.
	Column string `json:"column,omitempty"`
	Value  string `json:"value,omitempty"`
}

// IsSupremum reports whether the record is the one that ends a page.
func (r Record) IsSupremum() bool { return r.Heap == 1 }

// Next returns the position of the transaction that the one at position i waits for.
func (d Deadlock) Next(i int) int { return (i + 1) % len(d.Transactions) }

// Blocker returns the next transaction's lock that the one at position i waits for, or nil if the report does not show it.
func (d Deadlock) Blocker(i int) *Lock {
	wanted, next := d.Transactions[i].WaitsFor, d.Transactions[d.Next(i)]
	if wanted == nil || d.Next(i) == i {
		return nil
	}
	if at := slices.IndexFunc(next.Holds, wanted.waitsFor); at >= 0 {
		return &next.Holds[at]
	}
	if d.omitsRequests && next.WaitsFor != nil && wanted.waitsFor(*next.WaitsFor) {
		return next.WaitsFor
	}
	return nil
}

func (l Lock) waitsFor(other Lock) bool {
	if l.Database != other.Database || l.Table != other.Table || l.Index != other.Index || l.Page != other.Page || l.Mode.Compatible(other.Mode) {
		return false
	}
	return l.Kind == lockmgr.WholeTable || l.Kind.WaitsFor(other.Kind) && (len(l.Records) == 0 || len(other.Records) == 0 ||
		slices.ContainsFunc(other.Records, func(r Record) bool { return r.Heap == l.Records[0].Heap }))
}

// Pattern names the deadlock's shape, with its usual cures.
func (d Deadlock) Pattern() pattern.Pattern {
	cycle := make([]pattern.Transaction, len(d.Transactions))
	for i, t := range d.Transactions {
		if cycle[i].SQL = t.SQL; t.WaitsFor != nil {
			cycle[i].Wants = t.WaitsFor.byRecord()[0]
		}
		for _, held := range t.Holds {
			cycle[i].Holds = append(cycle[i].Holds, held.byRecord()...)
		}
	}
	return pattern.Match(cycle)
}

func (l Lock) byRecord() (locks []pattern.Lock) {
	lock := pattern.Lock{Table: l.Table, Index: l.Index, Mode: l.Mode, Kind: l.Kind, Waiting: l.Waiting}
	if len(l.Records) == 0 {
		return []pattern.Lock{lock}
	}
	for _, r := range l.Records {
		lock.Key = fmt.Sprint(l.Page, ":", r.Heap)
		locks = append(locks, lock)
	}
	return locks
}

// locks returns every lock of the report.
func (d Deadlock) locks() (locks []Lock) {
	for _, t := range d.Transactions {
		if locks = append(locks, t.Holds...); t.WaitsFor != nil {
			locks = append(locks, *t.WaitsFor)
		}
	}
	return locks
}
