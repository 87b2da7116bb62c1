package txn

import (
	"slices"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/lockmgr"
)

// Update replaces a row that a ForUpdate search has returned.
func (tx *Txn) Update(t *Table, old, row index.Row) error { return tx.Writer().Update(t, old, row) }

// Delete marks a row that a ForUpdate search has returned, in the clustered
// index and then in each secondary one. Purge removes the records later.
func (tx *Txn) Delete(t *Table, row index.Row) error { return tx.Writer().Delete(t, row) }

// Update is like [Txn.Update].
func (w Writer) Update(t *Table, old, row index.Row) error {
	row, err := t.fit(row)
	if err != nil {
		return err
	}
	return w.change(t, func(w write) error { return w.replace(old, row) })
}

// Delete is like [Txn.Delete].
func (w Writer) Delete(t *Table, row index.Row) error {
	return w.change(t, func(w write) error { return w.replace(row, nil) })
}

// replace changes the row with old's clustered key into row, or deletes it if row is nil.
//
// A record cannot move within an index. Where its key changes it is marked
// and a new one is inserted, with all the checks and waits of an insert.
func (w write) replace(old, row index.Row) error {
	t, clustered := w.table, w.table.Clustered()
	record, err := w.claimRow(old)
	if err == nil && w.engine.ForeignKeysFirst && len(t.constraints) > 0 {
		if err = w.checkFirst(clustered.Row(record), row); err == nil {
			record, err = w.claimRow(old) // a cascade can have come round to it
		}
	}
	if err != nil {
		return err
	}
	if old = clustered.Row(record); row != nil && t.hasRowID() {
		row = append(row[:len(old)-1:len(old)-1], old[len(old)-1])
	}
	if slices.Equal(old, row) {
		return nil
	}
	if row != nil && !slices.ContainsFunc(t.indexes, func(x *Index) bool { return x.Differ(old, row) }) {
		w.logChange(t, record, w.overwrite(clustered, record, row)).inPlace = true
		return nil
	}
	for _, x := range t.indexes {
		if row != nil && !x.Differ(old, row) {
			if x.Clustered() {
				w.logChange(t, record, w.overwrite(x, record, row))
			}
			continue
		}
		if x.Clustered() {
			w.restore(x, record.Marked(true))
			w.logChange(t, record, record)
		} else if err := w.markEntry(x, x.Key(old)); err != nil {
			return err
		}
		if err := w.checkChildren(x, old, row); err != nil {
			return err
		}
		if row != nil {
			if err := w.insertRecord(x, row); err != nil {
				return err
			}
		}
	}
	if row == nil {
		t.rows = max(0, t.rows-1)
	}
	return nil
}

func (w write) claimRow(row index.Row) (record index.Record, _ error) {
	clustered := w.table.Clustered()
	for _, f := range clustered.Fields() {
		if f.Column >= len(row) {
			return record, ErrNoRow
		}
	}
	if err := w.LockTable(w.table, lockmgr.IX); err != nil {
		return record, err
	}
	err := untilSure(func() error {
		if record = clustered.Find(row, w.lastRow); record.IsSupremum() {
			return ErrNoRow
		}
		w.lastRow = record.ID()
		return w.claim(clustered, record)
	})
	if err == nil && record.Deleted() {
		err = ErrNoRow
	}
	return record, err
}

// markEntry delete-marks a secondary entry. This is where a writer that holds
// the row can wait for a reader that holds the entry and wants the row.
func (w write) markEntry(x *Index, key index.Key) error {
	return untilSure(func() error {
		entry, _ := x.Get(key)
		if entry.IsSupremum() || entry.Deleted() {
			return nil
		}
		err := w.claim(x, entry)
		if err == nil {
			w.restore(x, entry.Marked(true))
		}
		return err
	})
}
