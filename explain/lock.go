package explain

import (
	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/internal/sql/exec"
	"github.com/nextkey/nextkey/lockmgr"
	"github.com/nextkey/nextkey/txn"
)

// Lock is a lock on a table or a record, or several in one index that are alike.
type Lock struct {
	Table string `json:"table"`
	// Index is "" for a lock on the table.
	Index string `json:"index,omitempty"`
	// Mode is LOCK_MODE as MySQL spells it, such as "X,GAP". For a metadata lock it is LOCK_TYPE.
	Mode string `json:"mode"`
	// Count is how many locks this stands for, and Keys are the first few of their records. A nil key is the supremum.
	Count int   `json:"count"`
	Keys  []Key `json:"keys,omitempty"`
	// Covers says what is locked, as in "the gap before 15".
	Covers string `json:"covers"`
	// Implicit marks the lock of an uncommitted change, which data_locks does not list until someone runs into it.
	Implicit bool `json:"implicit,omitempty"`
	// Reason is a word or two, and Why a sentence.
	Reason string `json:"reason"`
	Why    string `json:"why"`
}

func lockOf(server *exec.Server, l txn.Lock) Lock {
	lock := Lock{Table: server.Definition(l.Table).Table, Mode: l.ModeText(), Count: 1, Reason: l.Reason.String()}
	supremum := l.Index != nil && l.Record.IsSupremum()
	lock.Why = why(l.Reason, l.Kind, supremum)
	if l.Index == nil {
		lock.Covers = "table " + lock.Table
		return lock
	}
	lock.Index, lock.Keys = l.Index.Name(), []Key{keyOf(l.Index, l.Record)}
	lock.Covers = covers(l.Kind, l.Index.Clustered(), 1, lock.Keys[0].String())
	if supremum {
		lock.Covers = "the gap at the end"
	}
	return lock
}

// covers names what some locks of one kind are on.
func covers(kind lockmgr.Kind, clustered bool, count int, keys string) string {
	one, many := "entry ", "entries "
	if clustered {
		one, many = "row ", "rows "
	}
	forms := [2]string{one + keys, many + keys}
	switch kind {
	case lockmgr.NextKey:
		forms = [2]string{forms[0] + " and the gap before it", forms[1] + ", each with the gap before it"}
	case lockmgr.Gap, lockmgr.InsertIntention:
		forms = [2]string{"the gap before " + keys, "the gaps before " + keys}
	}
	return forms[min(count, 2)-1]
}

// Why gives the reason that a lock or a request carries, as one sentence.
func Why(l nextkey.Lock) string { return why(l.Reason, l.Kind, l.Index != "" && l.Key == nil) }

func why(reason lockmgr.Reason, kind lockmgr.Kind, supremum bool) string {
	switch {
	case reason == lockmgr.Scanned && kind == lockmgr.RecordOnly:
		return "The search read this record, and did not need the gap before it."
	case reason == lockmgr.Scanned && kind == lockmgr.Gap:
		return "The search read a record that was locked already, and added the gap so that no new row can appear there."
	case reason == lockmgr.EndOfRange && supremum:
		return "The search ran to the end of the index, and no new row may appear there."
	case reason == lockmgr.EndOfRange && kind == lockmgr.Gap:
		return "The search ends in this gap, and no new row may appear in it."
	case reason == lockmgr.ForeignKey && (kind == lockmgr.Gap || supremum):
		return "A foreign key was checked, and no row may appear where it found no more."
	}
	return [...]string{
		lockmgr.Scanned:        "A search locks each record that it reads, matching or not, and the gap before it so that no new row can appear there.",
		lockmgr.EndOfRange:     "This record is outside the range, but the search had to lock and read it to find that out.",
		lockmgr.RowOfEntry:     "A search through a secondary index also locks the row behind an entry.",
		lockmgr.DuplicateCheck: "A write looked here for another row with the same unique key, and what it found must stay true.",
		lockmgr.ForeignKey:     "A foreign key was checked or cascaded here, and what it found must stay true.",
		lockmgr.Inherited:      "A record came or went beside a lock, so that lock was passed on to this gap.",
		lockmgr.MadeExplicit:   "What a transaction has written or deleted is its own until it ends.",
		lockmgr.Changing:       "This record is about to be changed or deleted, so nobody else may hold it.",
		lockmgr.Inserting:      "An insert needs this gap, and waits for anyone who has locked it.",
		lockmgr.Intention:      "This only announces row locks in the table, and holds up no read or write.",
		lockmgr.AutoIncrement:  "An insert holds the AUTO_INCREMENT counter until its statement ends.",
		lockmgr.Requested:      "LOCK TABLES or a change of the table's definition asked for the whole table.",
	}[reason]
}
