package txn

import (
	"fmt"
	"slices"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/lockmgr"
)

// Table is a table of one engine.
type Table struct {
	// AutoIncrement is the next id to give out. Rollback does not take ids back.
	AutoIncrement uint64
	// Private marks a temporary table, which only one session uses and so needs no locks.
	Private bool

	engine      *Engine
	name        string
	id          lockmgr.TableID
	schema      index.Schema
	indexes     []*Index
	foreignKeys []ForeignKey
	constraints []*constraint        // that it is the child or the parent in
	undo        map[index.ID]*change // each row's newest change that is not purged
	rows        int
	changed     int
}

// Index is an index of a table. Read it freely, but change it only through a transaction.
type Index struct {
	*index.Index

	table   *Table
	id      uint32
	perPage uint32 // how many record ids share a lock object
	builtAt uint64 // snapshots from before this commit cannot use the index
}

// CreateTable adds an empty table.
func (e *Engine) CreateTable(name string, schema index.Schema, foreignKeys ...ForeignKey) (*Table, error) {
	if e.byName[name] != nil {
		return nil, fmt.Errorf("table %s exists", name)
	}
	t, err := e.newTable(name, schema, foreignKeys)
	if err != nil {
		return nil, err
	}
	e.add(t)
	return t, nil
}

func (e *Engine) newTable(name string, schema index.Schema, foreignKeys []ForeignKey) (*Table, error) {
	indexes, err := index.New(schema)
	if err != nil {
		return nil, fmt.Errorf("table %s: %w", name, err)
	}
	e.commits++
	t := &Table{AutoIncrement: 1, name: name, schema: schema, foreignKeys: foreignKeys}
	for _, x := range indexes {
		t.indexes = append(t.indexes, &Index{Index: x, table: t, builtAt: e.commits})
	}
	for _, key := range foreignKeys {
		if t.indexOn(key.Columns) == nil || len(key.Columns) != len(key.ParentColumns) {
			return nil, fmt.Errorf("table %s: foreign key %s needs an index, and as many columns as its parent's", name, key.Name)
		}
	}
	return t, nil
}

func (e *Engine) add(t *Table) {
	t.id, t.engine = lockmgr.TableID(len(e.tables)), e
	e.tables, e.byName[t.name], e.linked = append(e.tables, t), t, false
	for _, x := range t.indexes {
		x.id = uint32(len(e.indexes))
		e.indexes = append(e.indexes, x)
	}
	t.estimatePages()
}

// estimatePages decides which records share a page. It must not change while any is locked.
func (t *Table) estimatePages() {
	for _, x := range t.indexes {
		x.perPage = uint32(x.RecordsPerPage())
	}
}

func (t *Table) clone() *Table {
	clone := *t
	clone.undo, clone.indexes = nil, make([]*Index, len(t.indexes))
	for i, x := range t.indexes {
		clone.indexes[i] = &Index{Index: x.Clone(), table: &clone, builtAt: x.builtAt}
	}
	return &clone
}

// Table returns the table with this name, or nil.
func (e *Engine) Table(name string) *Table { return e.byName[name] }

// Tables returns all tables, oldest first.
func (e *Engine) Tables() []*Table {
	return slices.DeleteFunc(slices.Clone(e.tables), func(t *Table) bool { return t == nil })
}

// DropTable removes a table. It fails with ErrBusy while a transaction has a lock on it.
func (e *Engine) DropTable(t *Table) error {
	if e.locks.InUse(t.id) {
		return ErrBusy
	}
	delete(e.byName, t.name)
	e.tables[t.id], e.linked, t.undo = nil, false, nil
	for _, x := range t.indexes {
		e.indexes[x.id] = nil
	}
	return nil
}

// RenameTable gives a table a name that no other has. Foreign keys follow it.
func (e *Engine) RenameTable(t *Table, name string) error {
	if e.byName[name] != nil {
		return fmt.Errorf("table %s exists", name)
	}
	for _, child := range e.byName {
		child.foreignKeys = slices.Clone(child.foreignKeys) // forks share them
		for i := range child.foreignKeys {
			if key := &child.foreignKeys[i]; key.Parent == t.name {
				key.Parent = name
			}
		}
	}
	delete(e.byName, t.name)
	t.name, e.byName[name], e.linked = name, t, false
	return nil
}

// Name returns the table's name.
func (t *Table) Name() string { return t.name }

// Schema returns the columns and keys that the table was made with. Do not change them.
func (t *Table) Schema() index.Schema { return t.schema }

// Indexes returns the table's indexes, the clustered one first. Do not change it.
func (t *Table) Indexes() []*Index { return t.indexes }

// Clustered returns the index that holds the rows.
func (t *Table) Clustered() *Index { return t.indexes[0] }

// Index returns the index with this name, or nil.
func (t *Table) Index(name string) *Index {
	for _, x := range t.indexes {
		if x.Name() == name {
			return x
		}
	}
	return nil
}

// Table returns the table that the index belongs to.
func (x *Index) Table() *Table { return x.table }

// Rows returns InnoDB's running count of rows, which the optimizer goes by. It
// includes uncommitted changes, and a rollback does not correct it.
func (t *Table) Rows() int { return t.rows }

// Changed returns how many rows were written since the last Recount.
func (t *Table) Changed() int { return t.changed }

// Recount sets Rows to the number of rows without a delete mark, as ANALYZE TABLE does.
func (t *Table) Recount() {
	t.rows, t.changed = 0, 0
	for r := range t.Clustered().From("") {
		if !r.Deleted() {
			t.rows++
		}
	}
}

// SpansPages reports whether the table is larger than a page, past which its layout is an estimate.
func (t *Table) SpansPages() bool { return t.Clustered().Len() > int(t.Clustered().perPage) }

func (t *Table) hasRowID() bool { return t.Clustered().Name() == index.Generated }

// fit returns a row with each value in its column's type, and room for a row id.
func (t *Table) fit(row index.Row) (index.Row, error) {
	columns := t.schema.Columns
	if len(row) != len(columns) && (!t.hasRowID() || len(row) != len(columns)+1) {
		return nil, fmt.Errorf("table %s has %d columns, not %d", t.name, len(columns), len(row))
	}
	fitted := make(index.Row, len(columns), len(columns)+1)
	for i := range columns {
		var fit index.Fit
		fitted[i], fit = columns[i].Type.Convert(row[i])
		if fit != index.Exact && fitted[i] != row[i] || row[i].IsNull() && !columns[i].Nullable {
			return nil, fmt.Errorf("column %s.%s cannot hold %v", t.name, columns[i].Name, row[i])
		}
	}
	return fitted, nil
}
