package txn

import (
	"cmp"
	"slices"
	"strings"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/lockmgr"
)

// ForeignKey ties columns of a table to those of a parent.
// Each side needs an index that begins with its columns.
type ForeignKey struct {
	Name               string
	Columns            []string
	Parent             string
	ParentColumns      []string
	OnDelete, OnUpdate Action
}

// Action is what happens to the children when their parent's key goes away.
type Action uint8

// The actions.
const (
	Restrict Action = iota
	Cascade
	SetNull
)

// constraint is a foreign key with the indexes that serve it.
type constraint struct {
	ForeignKey
	child, parent *Index // the parent's is nil while there is no such table
}

// cascade is why a child row is being changed.
type cascade struct {
	*constraint
	updatesParent bool
	cause         *cascade
}

const maxCascadeDepth = 15

func (t *Table) indexOn(columns []string) *Index {
	for _, x := range t.indexes {
		if fields := x.Fields(); len(fields) >= len(columns) && slices.EqualFunc(fields[:len(columns)], columns, func(f index.Field, name string) bool {
			return f.Prefix == 0 && f.Column < len(t.schema.Columns) && strings.EqualFold(t.schema.Columns[f.Column].Name, name)
		}) {
			return x
		}
	}
	return nil
}

// linkForeignKeys attaches foreign keys to their indexes, in InnoDB's order: by name.
func (e *Engine) linkForeignKeys() {
	if e.linked {
		return
	}
	e.linked = true
	var all []*constraint
	for _, t := range e.byName {
		t.constraints = nil
		for _, key := range t.foreignKeys {
			all = append(all, &constraint{ForeignKey: key, child: t.indexOn(key.Columns)})
		}
	}
	slices.SortFunc(all, func(a, b *constraint) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.child.id, b.child.id))
	})
	for _, c := range all {
		child, parent := c.child.table, e.byName[c.Parent]
		if child.constraints = append(child.constraints, c); parent != nil {
			c.parent = parent.indexOn(c.ParentColumns)
		}
		if c.parent != nil && parent != child {
			parent.constraints = append(parent.constraints, c)
		}
	}
}

func (c *constraint) violated(referenced bool) error {
	return &ForeignKeyError{c.child.table, c.ForeignKey, referenced}
}

// values returns the row's side of the foreign key, or nil if any of it is NULL.
func (c *constraint) values(x *Index, row index.Row) []index.Value {
	values := make([]index.Value, len(c.Columns))
	for i := range values {
		if values[i] = row[x.Fields()[i].Column]; values[i].IsNull() {
			return nil
		}
	}
	return values
}

// leaving returns the parent's side of the foreign key, if a change of old into row takes it away.
func (c *constraint) leaving(old, row index.Row) []index.Value {
	values := c.values(c.parent, old)
	if row != nil && slices.Equal(values, c.values(c.parent, row)) {
		return nil
	}
	return values
}

// action returns what becomes of the children of a parent that turns into row, or is deleted if that is nil.
func (c *constraint) action(row index.Row) Action {
	if row == nil {
		return c.OnDelete
	}
	return c.OnUpdate
}

// constraintsByIndex returns the foreign keys to check as the write passes through each index.
func (w write) constraintsByIndex() []*constraint {
	if w.engine.ForeignKeysFirst || w.session.SkipForeignKeys {
		return nil
	}
	return w.table.constraints
}

// checkParents makes sure that a record about to enter x has its parents, and locks them in S.
func (w write) checkParents(x *Index, row index.Row) error {
	for _, c := range w.constraintsByIndex() {
		if c.child != x {
			continue
		}
		values := c.values(x, row)
		if values == nil || w.cause != nil && w.cause.constraint == c {
			continue
		}
		if c.parent == nil {
			return c.violated(false)
		}
		found := false
		err := w.lockMatches(c.parent, values, func(index.Record) (bool, error) {
			found = true
			return false, nil
		})
		if err != nil {
			return err
		}
		if !found {
			return c.violated(false)
		}
	}
	return nil
}

// checkChildren deals with the rows that refer to a record of x that has just been marked.
func (w write) checkChildren(x *Index, old, row index.Row) error {
	for _, c := range w.constraintsByIndex() {
		if c.parent != x {
			continue
		}
		values := c.leaving(old, row)
		if values == nil {
			continue
		}
		err := untilSure(func() error {
			return w.lockMatches(c.child, values, func(child index.Record) (bool, error) { return true, w.follow(c, child, row) })
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// lockMatches locks the records of x that begin with values, calling visit
// on each live one for as long as it asks for more, and then the gap after them.
func (w write) lockMatches(x *Index, values []index.Value, visit func(index.Record) (more bool, _ error)) error {
	if err := w.LockTable(x.table, lockmgr.IS); err != nil {
		return err
	}
	key, gaps := x.Bound(values), w.isolation.LocksGaps()
	for from := key; ; {
		r := x.Seek(from)
		x.touch(Gaps, Read, from, position(r))
		matches := r.Key().Begins(key)
		request := lockmgr.Request{Mode: lockmgr.S, Kind: lockmgr.RecordOnly, Reason: lockmgr.ForeignKey}
		switch {
		case !matches && !gaps:
			return nil
		case !matches:
			request.Kind = lockmgr.Gap
		case r.Deleted() && gaps:
			request.Kind = lockmgr.NextKey
		}
		if _, err := w.lock(x, r, request); err == errPaused { //nolint:errorlint // never wrapped
			continue
		} else if err != nil || !matches {
			return err
		}
		if from = r.Key().Above(); !r.Deleted() {
			if more, err := visit(r); err != nil || !more {
				return err
			}
		}
	}
}

// follow goes from a child's entry to its row, and changes that as the foreign key asks.
func (w write) follow(c *constraint, entry index.Record, parentRow index.Row) error {
	cause, err := w.cascade(c, parentRow)
	if err != nil {
		return err
	}
	t := c.child.table
	if err := w.LockTable(t, lockmgr.IX); err != nil {
		return err
	}
	var record index.Record
	err = afterPauses(func() error {
		record = c.child.rowOf(entry)
		_, err := w.lock(t.Clustered(), record, lockmgr.Request{Mode: lockmgr.X, Kind: lockmgr.RecordOnly, Reason: lockmgr.ForeignKey})
		return err
	})
	if err != nil || record.Deleted() {
		return err
	}
	return w.changeChild(cause, t.Clustered().Row(record), parentRow)
}

// cascade returns the cause for changing a child, or why it may not be changed.
func (w write) cascade(c *constraint, parentRow index.Row) (*cascade, error) {
	action := c.action(parentRow)
	deletes := parentRow == nil && action == Cascade
	cause, depth := &cascade{c, parentRow != nil, w.cause}, 0
	for above := cause; above != nil; above = above.cause {
		// Updates could go round for ever, so none may return to a table that is being updated.
		if depth++; action == Restrict || !deletes && above.updatesParent && above.parent.table == c.child.table {
			return nil, c.violated(true)
		}
	}
	if depth >= maxCascadeDepth {
		return nil, ErrCascadeTooDeep
	}
	return cause, nil
}

func (w write) changeChild(c *cascade, old, parentRow index.Row) error {
	t, action := c.child.table, c.action(parentRow)
	child := write{Txn: w.Txn, table: t, checkMode: w.checkMode, cause: c}
	if t.changed++; parentRow == nil && action == Cascade {
		return child.replace(old, nil)
	}
	row := slices.Clone(old)
	for i := range c.Columns {
		var value index.Value
		if action == Cascade {
			value = parentRow[c.parent.Fields()[i].Column]
		}
		row[c.child.Fields()[i].Column] = value
	}
	row, err := t.fit(row)
	if err != nil {
		return c.violated(true)
	}
	return child.replace(old, row)
}
