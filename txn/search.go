package txn

import (
	"slices"

	"github.com/nextkey/nextkey/index"
)

// Search says how to read a table: an access path, in the optimizer's terms.
type Search struct {
	Index *Index
	// Ranges are read in this order. Nil is the whole index, upward.
	Ranges []Range
	Lock   Locking
	// IfLocked is what to do about a record that cannot be locked at once.
	IfLocked Patience
	// Where, if set, is the rest of the condition. Below REPEATABLE READ a row
	// that fails it is unlocked again.
	Where func(index.Row) (bool, error)
	// Pushed, if set, is a condition on the columns of a secondary index. It and
	// the end of the range are checked on the entry, before the row is looked
	// up and locked. MySQL pushes conditions down for SELECT only.
	Pushed func(index.Row) (bool, error)
	// Covering tells that only the index's columns are needed. A shared read
	// then leaves the rows alone; an exclusive one locks them all the same.
	Covering bool
	// SemiConsistent is how UPDATE scans the clustered index below REPEATABLE READ:
	// it waits for a locked row only if the committed version passes Where.
	SemiConsistent bool
	// Preview, if set, is given that committed version before the wait.
	Preview func(index.Row) error
}

// Locking is the kind of a read.
type Locking uint8

// The kinds of read.
const (
	Snapshot  Locking = iota // a plain read, which takes no locks and sees old versions
	ForShare                 // S locks on the newest versions
	ForUpdate                // X locks on the newest versions
)

// Patience is what a search does about a record that is locked.
type Patience uint8

// The choices for Search.IfLocked.
const (
	Wait       Patience = iota
	NoWait              // fail with ErrNoWait
	SkipLocked          // leave the row out
)

// Range is a stretch of an index. Its bounds are values for the leading
// fields, of their columns' types, and are in the index's order even where that
// is descending. A bound without values is the end of the index.
type Range struct {
	From, To         []index.Value
	FromOpen, ToOpen bool
	Walk             Walk
}

// Walk is the direction in which a range is read.
type Walk uint8

// The directions.
const (
	Up Walk = iota
	Down
	// DownFromMatch is how `k = 5 ORDER BY ... DESC` is read: like Down, but if
	// nothing matches, only the gap of the record below is locked.
	DownFromMatch
)

// Equal returns the range of the records that begin with these values.
func Equal(values ...index.Value) Range { return Range{From: values, To: values} }

// IsEqual reports whether the range is one value of the leading fields.
func (r *Range) IsEqual() bool {
	return len(r.From) > 0 && !r.FromOpen && !r.ToOpen && slices.Equal(r.From, r.To)
}

// IsUnique reports whether at most one live row of the index can be in the range.
func (r *Range) IsUnique(x *Index) bool {
	return x.Unique() && len(r.From) == x.Declared() && r.IsEqual() && !slices.ContainsFunc(r.From, index.Value.IsNull)
}

// Keys returns the range as the keys from low up to, but not including, high.
func (r *Range) Keys(x *Index) (low, high index.Key) {
	from := x.Bound(r.From)
	if r.IsEqual() {
		return from, from.Above()
	}
	if low, high = from, x.Bound(r.To); r.FromOpen && len(r.From) > 0 {
		low = low.Above()
	}
	if !r.ToOpen || len(r.To) == 0 {
		high = high.Above()
	}
	return low, high
}

// Select returns all the rows that a search finds.
func (tx *Txn) Select(s Search) ([]index.Row, error) {
	var rows []index.Row
	for cursor := tx.Search(s); ; {
		row, err := cursor.Next()
		if row == nil {
			return rows, err
		}
		rows = append(rows, slices.Clone(row))
	}
}
