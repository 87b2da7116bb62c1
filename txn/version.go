package txn

import "github.com/nextkey/nextkey/index"

// change is an undo record: what one write replaced in the clustered index.
type change struct {
	writer  *Txn
	table   *Table
	id      index.ID
	inPlace bool         // no index has had its key changed
	before  index.Record // the supremum if the row was not there
	older   *change
}

func (c *change) inserted() bool { return c.before.IsSupremum() }

// logChange notes that the transaction has replaced before with after.
func (tx *Txn) logChange(t *Table, before, after index.Record) *change {
	c := &change{writer: tx, table: t, id: after.ID(), before: before, older: t.undo[after.ID()]}
	t.setUndo(after.ID(), c)
	tx.undo, tx.lastRow = append(tx.undo, c), c.id
	return c
}

func (t *Table) setUndo(id index.ID, c *change) {
	switch {
	case c == nil:
		delete(t.undo, id)
	case t.undo == nil:
		t.undo = map[index.ID]*change{id: c}
	default:
		t.undo[id] = c
	}
}

// version returns the newest version of a row whose writer is accepted, and whether the row was live then.
func (t *Table) version(r index.Record, accept func(writer *Txn) bool) (index.Record, bool) {
	for c := t.undo[r.ID()]; c != nil && !accept(c.writer); c = c.older {
		r = c.before
	}
	return r, !r.IsSupremum() && !r.Deleted()
}

// sees reports whether a plain read sees a writer's changes.
func (tx *Txn) sees(writer *Txn) bool {
	return writer == tx || writer.isCommitted() && writer.committed < tx.snapshot || tx.isolation == ReadUncommitted
}

func (tx *Txn) isCommitted() bool { return tx.committed != 0 }

// rowOf returns the clustered record that a secondary entry points to.
func (x *Index) rowOf(entry index.Record) index.Record {
	return x.table.Clustered().Find(x.Row(entry), entry.Hint())
}

// belongsTo reports whether a version of a row is live and has the entry with this key.
func (x *Index) belongsTo(key index.Key, version index.Record) bool {
	return !version.IsSupremum() && !version.Deleted() && x.Key(x.table.Clustered().Row(version)) == key
}

// neededBy reports whether an old version, from c back, has the entry with this key.
func (x *Index) neededBy(key index.Key, c *change) bool {
	for ; c != nil; c = c.older {
		if x.belongsTo(key, c.before) {
			return true
		}
	}
	return false
}

// implicitOwner returns the open transaction that holds a record by having changed it, if any.
//
// A secondary entry does not say who wrote it. It is held if the row's writer
// has made a difference to it: in some version since just before that writer,
// the row had the entry although it is now marked, or lacked it although it is live.
func (x *Index) implicitOwner(r index.Record) *Txn {
	if r.IsSupremum() || len(x.table.undo) == 0 {
		return nil
	}
	row := r
	if !x.Clustered() {
		row = x.rowOf(r)
	}
	newest := x.table.undo[row.ID()]
	if newest == nil || newest.writer.isCommitted() {
		return nil
	}
	for c := newest; c != nil && c.writer == newest.writer; c = c.older {
		if x.Clustered() || x.belongsTo(r.Key(), c.before) == r.Deleted() {
			return c.writer
		}
	}
	return nil
}
