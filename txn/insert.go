package txn

import (
	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/lockmgr"
)

// write is the change of one row, on its way through the table's indexes.
type write struct {
	*Txn
	table *Table
	// checkMode is what duplicates are locked in: X if the statement is going to change them.
	checkMode lockmgr.Mode
	cause     *cascade
}

// Overwriting returns the transaction as REPLACE and ON DUPLICATE KEY UPDATE
// use it: its writes lock the duplicates that they find in X, not in S.
func (tx *Txn) Overwriting() Writer { return Writer{tx, lockmgr.X} }

// Writer changes rows for a transaction. Each change is whole or not at all.
type Writer struct {
	tx        *Txn
	checkMode lockmgr.Mode
}

// Writer returns the transaction as plain INSERT, UPDATE and DELETE use it.
func (tx *Txn) Writer() Writer { return Writer{tx, lockmgr.S} }

// Insert adds a row: first to the clustered index, then to each secondary one.
// It fails with a [*DuplicateError] or a [*ForeignKeyError], and keeps the locks that found that out.
func (tx *Txn) Insert(t *Table, row index.Row) error { return tx.Writer().Insert(t, row) }

// Insert is like [Txn.Insert].
func (w Writer) Insert(t *Table, row index.Row) error {
	row, err := t.fit(row)
	if err != nil {
		return err
	}
	return w.change(t, func(w write) error {
		if err := w.checkFirst(nil, row); err != nil {
			return err
		}
		if err := w.LockTable(t, lockmgr.IX); err != nil {
			return err
		}
		if t.hasRowID() {
			row = append(row, w.engine.nextRowID())
		}
		for _, x := range t.indexes {
			if err := w.insertRecord(x, row); err != nil {
				return err
			}
		}
		t.rows++
		return nil
	})
}

// change runs the change of one row, and undoes it if it fails.
func (w Writer) change(t *Table, apply func(write) error) error {
	if !w.tx.open() {
		return ErrEnded
	}
	w.tx.engine.linkForeignKeys()
	start := w.tx.Savepoint()
	err := apply(write{Txn: w.tx, table: t, checkMode: w.checkMode})
	// A timeout or a deadlock takes more with it; Statement sees to that.
	if t.changed++; err != nil && err != ErrDeadlock { //nolint:errorlint // never wrapped
		w.tx.RollbackTo(start)
	}
	return err
}

func (e *Engine) nextRowID() index.Value {
	e.lastRowID++
	e.Touch(RowIDs, Write)
	return index.RowID(e.lastRowID)
}

// insertRecord adds a row's record to one index.
func (w write) insertRecord(x *Index, row index.Row) error {
	return untilSure(func() error {
		if err := w.checkParents(x, row); err != nil {
			return err
		}
		if !x.Clustered() {
			if err := w.checkUnique(x, row); err != nil {
				return err
			}
		}
		if w.engine.locks.NoRecordLocks() && w.session.PauseAt == nil && !x.watched() { // as in a bulk load: no gap to look at
			if record, added := x.Add(row); added {
				w.noteInserted(x, record)
				return nil
			}
		}
		key := x.Key(row)
		next := x.Seek(key)
		x.touch(Gaps, Read, key, key)
		if next.Key() == key {
			return w.revive(x, next, row)
		}
		_, err := w.lock(x, next, lockmgr.Request{Mode: lockmgr.X, Kind: lockmgr.InsertIntention, Reason: lockmgr.Inserting})
		if err != nil {
			return err
		}
		record := x.Put(row)
		w.touchChange(x, record, false)
		w.engine.locks.Inserted(x.place(record), x.place(next))
		w.noteInserted(x, record)
		return nil
	})
}

func (w write) noteInserted(x *Index, record index.Record) {
	if x.Clustered() {
		w.logChange(w.table, index.Record{}, record)
	} else {
		x.Restore(record.Hinted(w.lastRow))
	}
}

// revive writes over the record that has the row's key, if that is deleted. No gap is involved.
func (w write) revive(x *Index, old index.Record, row index.Row) error {
	if x.Clustered() {
		_, err := w.lock(x, old, lockmgr.Request{Mode: w.checkMode, Kind: lockmgr.RecordOnly, Reason: lockmgr.DuplicateCheck})
		if err != nil {
			return err
		}
		if !old.Deleted() {
			return &DuplicateError{x, row}
		}
	}
	if err := w.claim(x, old); err != nil {
		return err
	}
	if record := w.overwrite(x, old, row); x.Clustered() {
		w.logChange(w.table, old, record)
	}
	return nil
}

func (w write) overwrite(x *Index, old index.Record, row index.Row) index.Record {
	record := x.Replace(old, row)
	w.touchChange(x, record, !old.Deleted())
	w.noteSize(x, old, record)
	return record
}

// noteSize tells the lock manager if a record that someone may be waiting for has had to move.
func (tx *Txn) noteSize(x *Index, old, record index.Record) {
	if tx.engine.rowWaits.Current > 0 && !x.SameSize(old, record) {
		tx.engine.locks.Moved(x.place(record))
	}
}

// claim waits until nobody else has a lock on a record that is about to change.
func (w write) claim(x *Index, r index.Record) error {
	_, err := w.lock(x, r, lockmgr.Request{Mode: lockmgr.X, Kind: lockmgr.RecordOnly, Reason: lockmgr.Changing, Implicit: true})
	return err
}

// uniqueKey returns the part of a row's key that no other row may have, if there is one.
func (x *Index) uniqueKey(row index.Row) (index.Key, bool) {
	if !x.Unique() {
		return "", false
	}
	return x.leadingKey(row, x.Declared())
}

// leadingKey returns the first fields of a row's key, unless one is NULL and so equals nothing.
func (x *Index) leadingKey(row index.Row, count int) (index.Key, bool) {
	for i := range count {
		if row[x.Fields()[i].Column].IsNull() {
			return "", false
		}
	}
	return x.LeadingKey(row, count), true
}

// checkUnique looks for a live entry with the row's unique key. If there is
// any entry with that key, it locks them and the gaps around, in every isolation
// level: two rows could otherwise each slip in beside a deleted entry.
func (w write) checkUnique(x *Index, row index.Row) error {
	unique, ok := x.uniqueKey(row)
	if ok && x.watched() {
		x.touch(Gaps, Read, unique, unique.Above())
	}
	if !ok || !x.Seek(unique).Key().Begins(unique) {
		return nil
	}
	for entries := x.Up(unique); ; entries.Next() {
		entry := entries.Record()
		same := entry.Key().Begins(unique)
		request := lockmgr.Request{Mode: w.checkMode, Kind: lockmgr.NextKey, Reason: lockmgr.DuplicateCheck}
		if !same && w.checkMode == lockmgr.S {
			request.Kind = lockmgr.Gap
		}
		if _, err := w.lock(x, entry, request); err != nil || !same {
			return err
		}
		if !entry.Deleted() {
			return &DuplicateError{x, row}
		}
	}
}
