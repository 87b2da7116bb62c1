package txn

import (
	"slices"

	"github.com/nextkey/nextkey/index"
)

// Alteration is a new definition for a table.
type Alteration struct {
	Schema      index.Schema
	ForeignKeys []ForeignKey
	// Convert turns a row of the old definition into one of the new. Nil leaves the table empty.
	Convert func(index.Row) (index.Row, error)
	// Rebuild keeps only the live rows, so that older snapshots cannot read the table.
	// Without it they lose only the new indexes, and the clustered key must stay as it is.
	Rebuild bool
}

// Alter replaces a table and returns the new one. It changes nothing if it fails,
// as it does with ErrBusy while a transaction has a lock on the table.
func (e *Engine) Alter(old *Table, a Alteration) (*Table, error) {
	t, err := e.newTable(old.name, a.Schema, a.ForeignKeys)
	if err != nil {
		return nil, err
	}
	for _, x := range t.indexes {
		if kept := old.Index(x.Name()); !a.Rebuild && kept != nil {
			x.builtAt = kept.builtAt
		}
	}
	moved := map[*change]change{}
	for r := range old.Clustered().From("") {
		if a.Convert != nil && (!a.Rebuild || !r.Deleted()) {
			if err := e.moveRow(old, t, r, a, moved); err != nil {
				return nil, err
			}
		}
	}
	if err := e.DropTable(old); err != nil {
		return nil, err
	}
	for c, becomes := range moved {
		*c = becomes
	}
	if t.Private = old.Private; a.Convert != nil {
		t.AutoIncrement = old.AutoIncrement
	}
	if t.rows = old.rows; a.Rebuild {
		t.Recount()
	}
	e.add(t)
	return t, nil
}

// moveRow copies a row to the new table, with its old versions unless that is rebuilt.
// It notes in moved what each of the row's changes is to become.
func (e *Engine) moveRow(old, t *Table, r index.Record, a Alteration, moved map[*change]change) error {
	var changes []*change
	for c := old.undo[r.ID()]; c != nil && !a.Rebuild; c = c.older {
		changes = append(changes, c)
	}
	put := func(version index.Record, newest bool) (index.Record, error) {
		oldRow := old.Clustered().Row(version)
		row, err := a.Convert(oldRow)
		if err == nil {
			row, err = t.fit(row)
		}
		if err != nil {
			return version, err
		}
		if t.hasRowID() && a.Rebuild {
			row = append(row, e.nextRowID())
		} else if t.hasRowID() {
			row = append(row, oldRow[len(oldRow)-1])
		}
		return t.load(row, newest && !version.Deleted(), version.Deleted(), e.commits)
	}
	versions := make([]index.Record, len(changes))
	for i, c := range slices.Backward(changes) {
		if !c.inserted() {
			var err error
			if versions[i], err = put(c.before, false); err != nil {
				return err
			}
		}
	}
	stored, err := put(r, true)
	for i, c := range changes {
		moved[c] = change{writer: c.writer, table: t, id: stored.ID(), before: versions[i], older: c.older}
	}
	if len(changes) > 0 {
		t.setUndo(stored.ID(), changes[0])
	}
	return err
}

// load stores a version of a row in all indexes, without locks or undo.
// An index that is being built now gets only live rows.
func (t *Table) load(row index.Row, live, deleted bool, now uint64) (stored index.Record, _ error) {
	for _, x := range t.indexes {
		if live && x.hasLiveDuplicate(row) && (x.builtAt == now || !x.Clustered()) {
			return stored, &DuplicateError{x, row}
		}
		switch {
		case x.Clustered():
			stored = x.Put(row).Marked(deleted)
			x.Restore(stored)
		case live:
			x.Restore(x.Put(row).Hinted(stored.ID()))
		case x.builtAt < now:
			x.Restore(x.Put(row).Marked(true))
		}
	}
	return stored, nil
}

func (x *Index) hasLiveDuplicate(row index.Row) bool {
	unique, ok := x.uniqueKey(row)
	if !ok {
		return false
	}
	for r := range x.From(unique) {
		if !r.Key().Begins(unique) || !r.Deleted() {
			return r.Key().Begins(unique)
		}
	}
	return false
}
