package txn

import (
	"cmp"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/lockmgr"
)

// readLocking locks a record and reads its newest version.
func (c *Cursor) readLocking(r index.Record) (verdict, error) {
	w, x := &c.walk, c.Index
	kind, needed := c.kindFor(r)
	if !needed {
		return finish, nil
	}
	reason := lockmgr.Scanned
	if !w.inside {
		reason = lockmgr.EndOfRange
	}
	if c.glancesAt(r) {
		if verdict, settled, err := c.readSemiConsistently(r, reason); settled || err != nil {
			return verdict, err
		}
	}
	if err := c.lock(x, r, kind, reason); err != nil || kind == lockmgr.Gap {
		return finish, err
	}
	if kind == lockmgr.NextKey && x.Clustered() && w.Walk == Up && len(w.To) == x.Declared() && r.Key().Above() == w.high {
		w.reachedTo = true
	}
	if r.Deleted() {
		// A secondary index can hold the same unique key again, for another row.
		if c.Unlock(); w.unique && x.Clustered() {
			return finish, nil
		}
		return skip, nil
	}
	if x.Read(r, c.row); x.Clustered() {
		c.tx.lastRow = r.ID()
		verdict, err := c.offer()
		if c.SemiConsistent && (verdict != skip || err != nil) { // it was more than a glance
			x.touchLock(r, c.mode(), kind)
		}
		return verdict, err
	}
	return c.readRowOf(r)
}

// kindFor decides how much of a record and its gap a search needs. It is a
// next-key lock, except where InnoDB can tell that less keeps phantoms out.
func (c *Cursor) kindFor(r index.Record) (_ lockmgr.Kind, needed bool) {
	w, clustered := &c.walk, c.Index.Clustered()
	switch {
	case !c.locksGaps(), w.unique && !r.Deleted():
		return lockmgr.RecordOnly, true
	case !clustered || w.Walk != Up:
		return lockmgr.NextKey, true
	case r.Key() == w.low: // id >= 10, and this is 10
		return lockmgr.RecordOnly, true
	case !w.inside: // id < 15, and this is 15; with id <= 10 not even the gap is in the range
		return lockmgr.Gap, !w.reachedTo
	}
	return lockmgr.NextKey, true
}

// readRowOf goes from a locked secondary entry to its row.
func (c *Cursor) readRowOf(entry index.Record) (verdict, error) {
	if c.Pushed != nil && !c.walk.inside {
		c.Unlock()
		return finish, nil
	}
	if verdict, err := c.filter(c.Pushed); verdict != deliver || err != nil {
		return verdict, err
	}
	if c.Covering && c.Lock == ForShare {
		return c.offer()
	}
	clustered := c.Index.table.Clustered()
	var row index.Record
	err := afterPauses(func() error {
		row = clustered.Find(c.row, entry.Hint())
		return c.lock(clustered, row, lockmgr.RecordOnly, lockmgr.RowOfEntry)
	})
	if err != nil {
		return finish, err
	}
	if row.Deleted() {
		c.Unlock()
		return skip, nil
	}
	clustered.Read(row, c.row)
	c.tx.lastRow = row.ID()
	return c.offer()
}

// glancesAt reports whether the cursor would rather test a locked row than wait for it.
func (c *Cursor) glancesAt(r index.Record) bool {
	return c.SemiConsistent && !c.walk.unique && c.walk.insisted != r.Key()
}

// readSemiConsistently settles a row that another holds, if its committed version is not wanted.
func (c *Cursor) readSemiConsistently(r index.Record, reason lockmgr.Reason) (_ verdict, settled bool, _ error) {
	patience := c.IfLocked
	c.IfLocked = NoWait
	err := c.lock(c.Index, r, lockmgr.RecordOnly, reason)
	if c.IfLocked = patience; err != errRefused { //nolint:errorlint // never wrapped
		return skip, false, err
	}
	committed, live := c.Index.table.version(r, (*Txn).isCommitted)
	if !live {
		return skip, true, nil
	}
	c.Index.Read(committed, c.row)
	if verdict, err := c.offer(); verdict != deliver || err != nil {
		return verdict, true, err
	}
	if c.walk.insisted = r.Key(); c.Preview != nil {
		return skip, false, cmp.Or(c.Preview(c.row), errLookAgain)
	}
	return skip, false, nil
}

func (c *Cursor) mode() lockmgr.Mode {
	if c.Lock == ForUpdate {
		return lockmgr.X
	}
	return lockmgr.S
}

func (c *Cursor) lock(x *Index, r index.Record, kind lockmgr.Kind, reason lockmgr.Reason) error {
	c.tx.session.glancing = c.glancesAt(r)
	fresh, err := c.tx.lock(x, r, lockmgr.Request{Mode: c.mode(), Kind: kind, Reason: cmp.Or(c.reason, reason), NoWait: c.IfLocked != Wait})
	c.tx.session.glancing = false
	// A lock that was waited for is held by the time it is asked for again, so it is never given back.
	if fresh && !c.tx.isolation.LocksGaps() && c.count < len(c.fresh) {
		c.fresh[c.count] = x.place(r)
		c.count++
	}
	return err
}

// Unlock gives back the locks that the present row has cost, below REPEATABLE READ.
func (c *Cursor) Unlock() {
	s, e := c.tx.session, c.tx.engine
	if c.count > 0 && s.PauseAt != nil {
		_ = s.pause(s.point(BeforeUnlock, lockmgr.Lock{Record: c.fresh[0], Mode: c.mode(), Kind: lockmgr.RecordOnly})) // the next wait fails instead
	}
	for _, place := range c.fresh[:c.count] {
		if x := e.indexes[place.Index]; x.watched() {
			x.touchRequest(x.recordAt(place), c.mode(), lockmgr.RecordOnly, c.SemiConsistent && !c.walk.unique)
		}
		e.locks.Unlock(&s.owner, place, c.mode())
	}
	c.count = 0
}
