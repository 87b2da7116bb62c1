package txn

import "slices"

// CanPurge reports whether purge could now get to a transaction that has delete-marked a record.
func (e *Engine) CanPurge() bool {
	tx := e.nextToPurge()
	return tx != nil && e.seenByAll(tx)
}

func (e *Engine) nextToPurge() *Txn {
	if i := slices.IndexFunc(e.history, func(tx *Txn) bool { return tx.marked }); i >= 0 {
		return e.history[i]
	}
	return nil
}

func (e *Engine) seenByAll(tx *Txn) bool {
	return len(e.snapshots) == 0 || tx.committed < e.snapshots[0].snapshot
}

// Purge forgets the old versions that no snapshot needs, and removes the
// delete-marked records that only they kept. It reports whether there were any.
func (e *Engine) Purge() bool { return e.purgeThrough(nil) }

// PurgeNext is like Purge, but stops after the first transaction that has delete-marked a record.
func (e *Engine) PurgeNext() bool { return e.purgeThrough(e.nextToPurge()) }

func (e *Engine) purgeThrough(last *Txn) (purged bool) {
	for len(e.history) > 0 && e.seenByAll(e.history[0]) {
		tx := e.history[0]
		if tx.marked {
			e.Touch(History, Write)
		}
		for _, c := range tx.undo {
			e.purge(c)
		}
		if tx.undo, e.history[0], e.history, purged = nil, nil, e.history[1:], true; tx == last {
			break
		}
	}
	return purged
}

// Purged returns how many records purge has removed.
func (e *Engine) Purged() int { return e.purged }

// purge frees a change, which is the oldest that its row has.
func (e *Engine) purge(c *change) {
	t, clustered := c.table, c.table.Clustered()
	if len(t.undo) == 0 { // dropped or rebuilt
		return
	}
	record := clustered.ByID(c.id)
	if c.writer.marked {
		clustered.touch(Records, Read, record.Key(), record.Key())
	}
	newest := t.undo[record.ID()]
	if newest == c {
		newest = nil
		t.setUndo(record.ID(), nil)
	}
	for newer := newest; newer != nil; newer = newer.older {
		if newer.older == c {
			newer.older = nil
		}
	}
	if !c.inserted() && !c.inPlace && len(t.indexes) > 1 {
		oldRow := clustered.Row(c.before)
		for _, x := range t.indexes[1:] {
			entry, ok := x.Get(x.Key(oldRow))
			if ok && entry.Deleted() && !x.belongsTo(entry.Key(), record) && !x.neededBy(entry.Key(), newest) {
				e.remove(x, entry)
				e.purged++
			}
		}
	}
	if record.Deleted() && newest == nil {
		e.remove(clustered, record)
		e.purged++
	}
}
