package txn

import "github.com/nextkey/nextkey/index"

// undoTo rolls back the newest changes until keep are left.
func (tx *Txn) undoTo(keep int, partial bool) {
	for len(tx.undo) > max(keep, 0) {
		c := tx.undo[len(tx.undo)-1]
		if c.inserted() {
			tx.undoInsert(c, partial)
		} else {
			tx.undoChange(c)
		}
		tx.undo = tx.undo[:len(tx.undo)-1]
	}
}

func (tx *Txn) undoInsert(c *change, partial bool) {
	t := c.table
	record, _ := t.Clustered().Get(c.key)
	row := t.Clustered().Row(record)
	remove := func(x *Index, r index.Record) {
		// The transaction goes on, and must not lose its claim on the key with
		// the record. Made explicit, the lock passes to the gap. This is why a
		// failed insert can leave the supremum locked.
		if partial && tx.isolation.LocksGaps() && !t.Private {
			tx.engine.locks.MakeExplicit(&tx.session.owner, x.place(r))
		}
		tx.engine.remove(x, r)
	}
	for _, x := range t.indexes[1:] {
		if entry, ok := x.Get(x.Key(row)); ok {
			remove(x, entry)
		}
	}
	remove(t.Clustered(), record)
	t.setUndo(record.ID(), nil)
	t.rows = max(0, t.rows-1)
}

// undoChange undoes an update, a delete, or an insert over a deleted record.
// The change may have stopped halfway through the secondary indexes.
func (tx *Txn) undoChange(c *change) {
	t, clustered := c.table, c.table.Clustered()
	record, _ := clustered.Get(c.key)
	row, oldRow := clustered.Row(record), clustered.Row(c.before)
	for _, x := range t.indexes[1:] {
		if record.Deleted() == c.before.Deleted() && !x.Differ(row, oldRow) {
			continue
		}
		if entry, ok := x.Get(x.Key(row)); ok && !record.Deleted() {
			if x.neededBy(entry.Key(), c) {
				x.Restore(entry.Marked(true))
			} else {
				tx.engine.remove(x, entry)
			}
		}
		if !c.before.Deleted() {
			x.Put(oldRow)
		}
	}
	clustered.Restore(c.before)
	t.setUndo(record.ID(), c.older)
	if c.before.Deleted() && c.older == nil { // purge has been here already
		tx.engine.remove(clustered, c.before)
	}
}

// remove takes a record out of its index, and passes its locks to the next.
func (e *Engine) remove(x *Index, r index.Record) {
	x.Remove(r)
	if place := x.place(r); e.locks.Contested(place) {
		e.locks.Removed(place, x.place(x.Seek(r.Key())))
	}
}
