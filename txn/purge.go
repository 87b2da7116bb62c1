package txn

// CanPurge reports whether any committed change is older than all snapshots.
func (e *Engine) CanPurge() bool {
	return len(e.history) > 0 && (len(e.snapshots) == 0 || e.history[0].committed < e.snapshots[0].snapshot)
}

// Purge forgets the old versions that no snapshot needs, and removes the
// delete-marked records that only they kept. It reports whether there were any.
func (e *Engine) Purge() (purged bool) {
	for ; e.CanPurge(); purged = true {
		tx := e.history[0]
		for _, c := range tx.undo {
			e.purge(c)
		}
		tx.undo, e.history[0], e.history = nil, nil, e.history[1:]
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
	record, _ := clustered.Get(c.key)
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
	if !c.inserted() && len(t.indexes) > 1 {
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
