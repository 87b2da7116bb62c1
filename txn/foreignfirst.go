package txn

import (
	"slices"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/lockmgr"
)

// checkFirst enforces foreign keys as Options.ForeignKeysFirst has it: before
// the row is touched, and by ordinary searches. Old is nil for an insert, and row for a delete.
func (w write) checkFirst(old, row index.Row) error {
	if !w.engine.ForeignKeysFirst || w.session.SkipForeignKeys {
		return nil
	}
	for _, c := range w.table.constraints {
		if c.parent != nil && c.parent.table == w.table && old != nil {
			if err := w.searchChildren(c, old, row); err != nil {
				return err
			}
		}
	}
	for _, c := range w.table.constraints {
		if c.child.table == w.table && row != nil && (w.cause == nil || w.cause.constraint != c) {
			if err := w.searchParent(c, old, row); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w write) searchParent(c *constraint, old, row index.Row) error {
	values := c.values(c.child, row)
	switch {
	case values == nil, old != nil && slices.Equal(values, c.values(c.child, old)):
		return nil
	case c.parent == nil:
		return c.violated(false)
	case c.parent.table == w.table && slices.Equal(values, c.values(c.parent, row)):
		return nil // it is its own parent
	}
	parent, err := w.searchFor(c.parent, values, ForShare).Next()
	if parent == nil && err == nil {
		return c.violated(false)
	}
	return err
}

func (w write) searchChildren(c *constraint, old, row index.Row) error {
	values := c.leaving(old, row)
	if values == nil {
		return nil
	}
	lock := ForUpdate
	if c.action(row) == Restrict {
		lock = ForShare
	}
	for children := w.searchFor(c.child, values, lock); ; {
		child, err := children.Next()
		if child == nil {
			return err
		}
		cause, err := w.cascade(c, row)
		if err == nil {
			err = w.changeChild(cause, slices.Clone(child), row)
		}
		if err != nil {
			return err
		}
	}
}

func (w write) searchFor(x *Index, values []index.Value, lock Locking) *Cursor {
	cursor := w.Search(Search{Index: x, Ranges: []Range{Equal(values...)}, Lock: lock, Covering: true})
	cursor.reason = lockmgr.ForeignKey
	return cursor
}
