package exec

import (
	"errors"
	"slices"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/ast"
	"github.com/nextkey/nextkey/internal/sql/resolve"
	"github.com/nextkey/nextkey/internal/sql/sqlerr"
	"github.com/nextkey/nextkey/txn"
)

// inserter runs INSERT and REPLACE.
type inserter struct {
	*writer
	in  *resolve.Insert
	by  txn.Writer
	ids reservation
	// left are the columns that the statement gives no value.
	left    []int
	firstID uint64
}

func (r *run) insert() error {
	in := r.Insert
	n := &inserter{writer: r.writer(&in.Target, in.Ignore), in: in, by: r.Txn().Writer()}
	if in.Replace || in.Set != nil {
		n.by = r.Txn().Overwriting()
	}
	for column := range in.Table.Columns {
		if !slices.Contains(in.Columns, column) {
			n.left = append(n.left, column)
		}
	}
	// LAST_INSERT_ID() changes only now, so that the statement itself reads the old one.
	defer func() {
		if n.firstID != 0 {
			r.lastInsertID, r.Result.InsertID = n.firstID, n.firstID
		} else if r.Result.Matched == 0 { // IGNORE has passed over every row
			r.Result.InsertID = 0
		}
	}()
	if in.Query != nil {
		return n.insertSelected()
	}
	for i := range r.valueRows() {
		values := in.Values[min(i, len(in.Values)-1)]
		if r.listed != nil {
			copy(r.env.Params, r.listed[i])
		}
		err := n.insertRow(func(i, column int) error { return n.assign(column, values[i]) })
		if err != nil {
			return err
		}
	}
	return nil
}

// valueRows returns how many rows an INSERT has after VALUES.
func (r *run) valueRows() int { return max(len(r.Insert.Values), len(r.listed)) }

func (n *inserter) insertSelected() error {
	insert := func(row index.Row) error {
		if err := n.env.Keep(row, row); err != nil { // for the indexes and the undo log too
			return err
		}
		err := n.insertRow(func(i, column int) error { return n.put(column, row[i]) })
		n.activity = "fetching rows"
		return err
	}
	if !slices.ContainsFunc(n.Sources, func(s *resolve.Source) bool { return s.Table == n.Table && !s.Target }) {
		return n.query(n.in.Query, insert)
	}
	// It reads its own table, so it must have read all before it writes any.
	var rows []index.Row
	var sources []snapshot
	err := n.query(n.in.Query, func(row index.Row) error {
		rows, sources = append(rows, row), append(sources, n.snapshot(n.in.Query.Blocks[0].Tables()))
		return n.env.Keep(row)
	})
	for i := 0; i < len(rows) && err == nil; i++ {
		n.restore(sources[i])
		err = insert(rows[i])
	}
	return err
}

func (n *inserter) insertRow(set func(i, column int) error) error {
	n.number++
	n.activity = "inserting"
	row := make(index.Row, len(n.Table.Columns))
	n.env.Rows[n.Slot] = row
	for i, column := range n.in.Columns {
		if err := set(i, column); err != nil {
			return err
		}
	}
	for _, column := range n.left {
		if err := n.assign(column, nil); err != nil {
			return err
		}
	}
	if err := n.complete(); err != nil {
		return n.forgive(err)
	}
	next := n.ids.next
	id, err := n.fillID(row)
	if err != nil {
		return err
	}
	n.noteTried(row)
	inserted, err := n.write(row)
	if inserted && n.firstID == 0 {
		n.firstID = id
	} else if !inserted && (next > 0 || id > 0) { // the id is free for the next row
		if n.ids.next = next; next == 0 {
			n.ids.next = id
		}
	}
	return n.forgive(err)
}

// write inserts a row, or does what the statement asks for with its duplicate. It reports whether the row went in.
func (n *inserter) write(row index.Row) (bool, error) {
	for {
		err := n.by.Insert(n.table, row)
		duplicate, _ := errors.AsType[*txn.DuplicateError](err)
		if err == nil || duplicate != nil {
			if counted := n.afterAttempt(row, err == nil); counted != nil {
				return false, counted
			}
		}
		if err == nil {
			n.Result.Affected++
			n.Result.Matched++
		}
		if duplicate == nil || duplicate.Index.Table() != n.table || !n.in.Replace && n.Set == nil {
			return err == nil, err
		}
		rows, err := n.Txn().Select(byKey(duplicate.Index, row, txn.ForUpdate))
		if err != nil {
			return false, err
		} else if rows == nil {
			return false, sqlerr.KeyNotFound.New(n.Table.Table)
		}
		if !n.in.Replace {
			return false, n.updateDuplicate(rows[0], row)
		}
		if done, err := n.replace(duplicate.Index, rows[0], row); done || err != nil {
			return err == nil, err
		}
	}
}

func (n *inserter) updateDuplicate(old, refused index.Row) error {
	if n.Result.Affected == 0 { // the id that was given has not gone in
		n.Result.InsertID = 0
	}
	n.env.Rows[n.Slot], n.env.Rows[n.in.NewSlot] = slices.Clone(old), refused
	if err := n.assignAll(n.Set); err != nil {
		return err
	}
	changed, err := n.update(n.by, old)
	if n.Result.Matched++; changed {
		n.Result.Affected += 2
		n.Result.Matched++
		if auto := n.Table.Auto; auto >= 0 && n.Result.InsertID == 0 {
			n.Result.InsertID = uint64(n.env.Rows[n.Slot][auto].Int())
		}
	}
	return err
}

// replace gets a duplicate out of a row's way, and reports whether the row is then in.
// If no later unique key can object and no child can care, the old row is simply updated.
func (n *inserter) replace(x *txn.Index, old, row index.Row) (bool, error) {
	at := slices.IndexFunc(n.Table.Keys, func(key ast.Key) bool { return key.Name == x.Name() })
	if slices.ContainsFunc(n.Table.Keys[at+1:], func(key ast.Key) bool { return key.Unique }) ||
		slices.ContainsFunc(n.server.relativesOf(n.Table.Name), func(r relative) bool { return r.isChild }) {
		n.Result.Affected++
		n.Result.Matched++
		return false, n.by.Delete(n.table, old)
	}
	changes := int64(1)
	if !slices.Equal(old[:len(row)], row) {
		changes++
	}
	n.Result.Affected, n.Result.Matched = n.Result.Affected+changes, n.Result.Matched+changes
	err := n.by.Update(n.table, old, row)
	if auto := n.Table.Auto; err == nil && auto >= 0 && row[auto] != old[auto] {
		err = n.countPast(row[auto])
	}
	return true, err
}
