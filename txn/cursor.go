package txn

import (
	"cmp"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/lockmgr"
)

// Cursor reads the rows of a [Search] one by one, locking as it goes.
// So a caller that stops early, as LIMIT does, has locked no further.
type Cursor struct {
	Search
	tx      *Txn
	row     index.Row
	started bool
	reason  lockmgr.Reason // of all its locks, unless it is Scanned
	walk    walk
	// The locks that the present row has cost, to give back if it is not wanted.
	fresh [2]lockmgr.Record
	count int
}

// walk is the state of reading one range.
type walk struct {
	*Range
	records   *index.Cursor
	low, high index.Key
	equal     bool // read upward by equality, so InnoDB itself sees where it ends
	unique    bool
	inside    bool      // the present record is in the range
	delivered bool      // InnoDB has handed a row of this range to the server
	insisted  index.Key // the row that a semi-consistent read has decided to wait for
	behind    index.Key // the record before this one, if any
	reachedTo bool      // the record with the very key of To has been locked
}

// verdict is what to do after looking at a record.
type verdict uint8

const (
	skip verdict = iota
	deliver
	finish // the range is over
)

var wholeIndex = []Range{{}}

// Search returns a cursor. Nothing is locked before its first Next.
func (tx *Txn) Search(s Search) *Cursor {
	if s.Ranges == nil {
		s.Ranges = wholeIndex
	}
	s.SemiConsistent = s.SemiConsistent && s.Index.Clustered() && !tx.isolation.LocksGaps()
	return &Cursor{Search: s, tx: tx, row: s.Index.Row(index.Record{})}
}

// Next returns the next row, or nil at the end. The row is valid until the next call.
func (c *Cursor) Next() (index.Row, error) {
	if !c.tx.open() {
		return nil, ErrEnded
	}
	for w := &c.walk; ; {
		if w.records == nil {
			if len(c.Ranges) == 0 {
				return nil, nil
			}
			if err := c.open(); err != nil {
				return nil, err
			}
		} else if w.unique && w.delivered {
			w.records = nil
			continue
		} else {
			w.records.Next()
		}
		switch verdict, err := c.visit(); {
		case err != nil:
			return nil, err
		case verdict == deliver:
			return c.row, nil
		case verdict == finish:
			w.records = nil
		}
	}
}

// open begins the next range.
func (c *Cursor) open() error {
	if err := c.start(); err != nil {
		return err
	}
	r, x := &c.Ranges[0], c.Index
	c.Ranges = c.Ranges[1:]
	w := walk{Range: r, equal: r.Walk == Up && r.IsEqual(), unique: r.Walk == Up && r.IsUnique(x)}
	w.low, w.high = r.Keys(x)
	w.records = w.seek(x)
	if c.walk = w; r.Walk == Up || !c.locksGaps() {
		return nil
	}
	// Going down, the gap above the first record would be left out.
	return untilSure(func() error { return c.lock(x, x.Seek(w.high), lockmgr.Gap, lockmgr.EndOfRange) })
}

// seek returns a cursor on the first record that the walk has not passed.
func (w *walk) seek(x *Index) *index.Cursor {
	switch {
	case w.Walk != Up:
		return x.Below(cmp.Or(w.behind, w.high))
	case w.behind != "":
		return x.Up(w.behind.Above())
	}
	return x.Up(w.low)
}

func (c *Cursor) start() error {
	if c.started {
		return nil
	}
	c.started = true
	if c.tx.snapshot != 0 && c.tx.snapshot <= c.Index.builtAt {
		return ErrSnapshotTooOld
	}
	switch c.Lock {
	case ForShare:
		return c.tx.LockTable(c.Index.table, lockmgr.IS)
	case ForUpdate:
		return c.tx.LockTable(c.Index.table, lockmgr.IX)
	}
	c.tx.TakeSnapshot()
	return nil
}

func (c *Cursor) locksGaps() bool { return c.Lock != Snapshot && c.tx.isolation.LocksGaps() }

// visit deals with the record under the cursor.
func (c *Cursor) visit() (verdict, error) {
	c.count = 0
	for r := c.walk.records.Record(); ; {
		if c.Index.watched() {
			c.touchStep(r)
		}
		verdict, err := c.read(r)
		switch err {
		case errPaused: //nolint:errorlint // never wrapped
			c.walk.records = c.walk.seek(c.Index)
			r = c.walk.records.Record()
		case errRefused:
			if c.walk.behind = r.Key(); c.IfLocked == SkipLocked {
				return skip, nil
			}
			return finish, ErrNoWait
		case errLookAgain:
			waitedAt := r
			if r = c.walk.records.Record(); r.Key() != waitedAt.Key() {
				c.count = 0
			}
		default:
			c.walk.behind = r.Key()
			return verdict, err
		}
	}
}

func (c *Cursor) read(r index.Record) (verdict, error) {
	w := &c.walk
	w.inside = w.low <= r.Key() && r.Key() < w.high
	switch {
	case r.IsSupremum() && w.Walk != Up: // below the first record there is nothing to lock
		return finish, nil
	case r.IsSupremum(), !w.inside && (w.equal || w.Walk == DownFromMatch && !w.delivered):
		if c.locksGaps() {
			return finish, c.lock(c.Index, r, lockmgr.Gap, lockmgr.EndOfRange)
		}
		return finish, nil
	case c.Lock == Snapshot:
		return c.readSnapshot(r)
	}
	return c.readLocking(r)
}

// offer hands the row to the server, which only now can tell that it is past
// the range or fails the condition.
func (c *Cursor) offer() (verdict, error) {
	c.walk.delivered = true
	if !c.walk.inside {
		if c.walk.Walk == Up { // the server's backward reader does not unlock
			c.Unlock()
		}
		return finish, nil
	}
	return c.filter(c.Where)
}

func (c *Cursor) filter(condition func(index.Row) (bool, error)) (verdict, error) {
	if condition == nil {
		return deliver, nil
	}
	wanted, err := condition(c.row)
	if wanted || err != nil {
		return deliver, err
	}
	c.Unlock()
	return skip, nil
}

// readSnapshot reads the version of a row that the transaction sees.
func (c *Cursor) readSnapshot(r index.Record) (verdict, error) {
	x, t := c.Index, c.Index.table
	if !c.walk.inside {
		return finish, nil
	}
	if x.watched() && !x.Clustered() {
		row := x.rowOf(r)
		c.touchVersions(t.Clustered(), row.Key(), row.Key())
	}
	if settled := len(t.undo) == 0 && !r.Deleted(); settled && (x.Clustered() || c.Covering) {
		x.Read(r, c.row)
	} else {
		row := r
		if !x.Clustered() {
			x.Read(r, c.row)
			row = t.Clustered().Find(c.row, r.Hint())
		}
		version, live := t.version(row, c.tx.sees)
		if !live {
			return skip, nil
		}
		// A secondary index has entries for all versions; only the one for this version counts.
		if t.Clustered().Read(version, c.row); !x.Clustered() && !settled && x.Key(c.row) != r.Key() {
			return skip, nil
		}
	}
	if verdict, err := c.filter(c.Pushed); verdict != deliver || err != nil {
		return verdict, err
	}
	return c.offer()
}
