package txn

import "github.com/nextkey/nextkey/index"

// undoTo rolls back the newest changes until keep are left.
func (tx *Txn) undoTo(keep int, partial bool) {
	for len(tx.undo) > max(keep, 0) {
		c := tx.undo[len(tx.undo)-1]
		if c.inserted() {
			tx.undoInsert(c, partial)
		} else {
			tx.undoChange(c, partial)
		}
		tx.undo = tx.undo[:len(tx.undo)-1]
	}
}

func (tx *Txn) undoInsert(c *change, partial bool) {
	t := c.table
	record := t.Clustered().ByID(c.id)
	row := t.Clustered().Row(record)
	for _, x := range t.indexes[1:] {
		if entry, ok := x.Get(x.Key(row)); ok {
			tx.keepClaim(x, entry, partial)
			tx.engine.remove(x, entry)
		}
	}
	tx.keepClaim(t.Clustered(), record, partial)
	tx.engine.remove(t.Clustered(), record)
	t.setUndo(record.ID(), nil)
}

// undoChange undoes an update, a delete, or an insert over a deleted record.
func (tx *Txn) undoChange(c *change, partial bool) {
	t, clustered := c.table, c.table.Clustered()
	record := clustered.ByID(c.id)
	if !c.inPlace {
		tx.undoEntries(c, record, partial)
	}
	tx.keepClaim(clustered, record, partial)
	clustered.Restore(c.before)
	tx.touchChange(clustered, c.before, record.Deleted() == c.before.Deleted())
	tx.noteSize(clustered, record, c.before)
	t.setUndo(record.ID(), c.older)
	if c.before.Deleted() && c.older == nil { // purge has been here already
		tx.engine.remove(clustered, c.before)
	}
}

// undoEntries undoes a change in the secondary indexes, through which it may have got only halfway.
func (tx *Txn) undoEntries(c *change, record index.Record, partial bool) {
	row, oldRow := c.table.Clustered().Row(record), c.table.Clustered().Row(c.before)
	for _, x := range c.table.indexes[1:] {
		if record.Deleted() == c.before.Deleted() && !x.Differ(row, oldRow) {
			continue
		}
		if entry, ok := x.Get(x.Key(row)); ok && !record.Deleted() && !entry.Deleted() {
			if tx.keepClaim(x, entry, partial); x.neededBy(entry.Key(), c) {
				tx.restore(x, entry.Marked(true))
			} else {
				tx.engine.remove(x, entry)
			}
		}
		if !c.before.Deleted() {
			tx.touchChange(x, x.Put(oldRow), false)
		}
	}
}

// keepClaim makes the implicit lock on a record explicit before its change is
// undone, if the transaction goes on: it must not lose its claim on the key.
// If the record goes, the lock passes to the gap. This is why a failed insert
// can leave the supremum locked.
func (tx *Txn) keepClaim(x *Index, r index.Record, partial bool) {
	if partial && tx.isolation.LocksGaps() && !x.table.Private {
		tx.engine.locks.MakeExplicit(&tx.session.owner, x.place(r))
	}
}

// restore stores a record whose delete mark has changed.
func (tx *Txn) restore(x *Index, r index.Record) {
	x.Restore(r)
	tx.touchChange(x, r, false)
}

// remove takes a record out of its index, and passes its locks to the next.
func (e *Engine) remove(x *Index, r index.Record) {
	if x.Remove(r); x.watched() {
		e.touchRemoval(x, r)
	}
	if place := x.place(r); e.locks.Contested(place) {
		e.locks.Removed(place, x.place(x.Seek(r.Key())))
	}
}
