package exec

import (
	"errors"
	"maps"
	"slices"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/ast"
	"github.com/nextkey/nextkey/internal/sql/catalog"
	"github.com/nextkey/nextkey/internal/sql/expr"
	"github.com/nextkey/nextkey/internal/sql/resolve"
	"github.com/nextkey/nextkey/internal/sql/sqlerr"
	"github.com/nextkey/nextkey/lockmgr"
	"github.com/nextkey/nextkey/txn"
)

func (s *Session) alterTable(n *ast.AlterTable) error {
	old, ticket, err := s.claim(n.Name, lockmgr.SharedUpgradable)
	if err != nil {
		return err
	}
	var columns []ast.ColumnDef
	for _, change := range n.Columns {
		if change.New != nil {
			columns = append(columns, *change.New)
		}
	}
	n = new(*n)
	if n.Add, err = s.withReferences(n.Add, columns); err != nil {
		return err
	}
	a, err := catalog.Alter(old, n, !s.SkipForeignKeys)
	if err != nil {
		return err
	}
	added := a.Table.ForeignKeys[len(a.Table.ForeignKeys)-len(n.Add.ForeignKeys):]
	if err := s.checkParents(a.Table, added); err != nil {
		return err
	}
	for _, r := range s.server.relativesOf(old.Name) {
		if r.isChild && a.Table.KeyOn(r.key.ParentColumns) == nil && old.KeyOn(r.key.ParentColumns) != nil {
			return sqlerr.Refuse("changing the key that the foreign key %s refers to", r.key.Name)
		}
	}
	convert, err := s.converter(old, a)
	if err == nil && ticket != nil {
		err = s.lockForAlter(old, ticket, a, n.Lock == "EXCLUSIVE", func() error { return s.copyRows(old, a.Table, added, convert) })
	}
	if err == nil && ticket != nil {
		err = s.excludeFromRelatives(old, a.Table)
	}
	if err != nil {
		return err
	}
	if tx := s.Txn(); tx != nil {
		_, s.started = tx.Commit(), false
	}
	convert, _ = s.converter(old, a) // afresh, since it counts rows and ids
	if err := s.rebuild(old, a.Table, txn.Alteration{Convert: convert, Rebuild: a.Rebuild}); err != nil {
		return err
	}
	if stored := s.server.Engine.Table(old.Storage); n.Add.AutoIncrement > 0 || a.Table.Auto >= 0 && old.Auto < 0 {
		stored.AutoIncrement = max(n.Add.AutoIncrement, s.idAfter(highestID(stored, a.Table.Auto)))
	}
	if n.RenameTo != nil {
		return s.renameTables([][2]ast.Name{{n.Name, *n.RenameTo}})
	}
	return nil
}

// lockForAlter goes through the metadata locks of ALTER TABLE. Whatever the
// algorithm, it ends with an exclusive one, so it waits for every transaction
// that has touched the table, and all who come later wait for it.
func (s *Session) lockForAlter(old *catalog.Table, ticket *lockmgr.Ticket, a *catalog.Alteration, exclusive bool, copyRows func() error) error {
	upgrade := func(mode lockmgr.MetadataMode) error { return s.UpgradeMetadata(ticket, mode, s.nameTimeout) }
	for _, key := range a.Table.ForeignKeys {
		if key.Parent != old.Name && !slices.ContainsFunc(old.ForeignKeys, func(k ast.ForeignKey) bool { return k.Name == key.Name }) {
			if _, err := s.lockName(tableObject(key.Parent), lockmgr.SharedUpgradable, lockmgr.ForTransaction); err != nil {
				return err
			}
		}
	}
	exclusive = exclusive || s.lockedTables != nil
	switch {
	case a.Algorithm == catalog.Copy:
		if err := upgrade(map[bool]lockmgr.MetadataMode{true: lockmgr.Exclusive, false: lockmgr.SharedNoWrite}[exclusive]); err != nil {
			return err
		}
		if err := copyRows(); err != nil {
			return err
		}
	case exclusive:
	case a.Algorithm == catalog.InPlace:
		// It needs the table alone to begin as well. While it builds, those who queued get their turn.
		if err := upgrade(lockmgr.Exclusive); err != nil {
			return err
		}
		if s.DowngradeMetadata(ticket, lockmgr.SharedNoWrite); !a.BlocksWrites {
			s.DowngradeMetadata(ticket, lockmgr.SharedUpgradable)
		}
	}
	return upgrade(lockmgr.Exclusive)
}

// converter returns what makes a row of the new definition from one of the old.
func (s *Session) converter(old *catalog.Table, a *catalog.Alteration) (func(index.Row) (index.Row, error), error) {
	t := a.Table
	// An INSERT without values has the new definition's defaults, generated columns and checks.
	blank, err := resolve.Resolve(&ast.Insert{Values: [][]ast.Expr{{}}}, resolve.Options{Open: func(resolve.Use) (*catalog.Table, error) { return t, nil }})
	if err != nil {
		return nil, err
	}
	r := &run{Session: s, Statement: blank}
	r.env = expr.Env{Rows: make([]index.Row, blank.Slots), Host: r, Strict: s.strict}
	w := r.writer(&blank.Insert.Target, false)
	nextID := w.table.AutoIncrement
	return func(oldRow index.Row) (index.Row, error) {
		w.number++
		row := make(index.Row, len(t.Columns))
		r.env.Rows[w.Slot] = row
		for column, from := range a.From {
			var err error
			switch c := &t.Columns[column]; {
			case from >= 0 && oldRow[from].IsNull() && c.NotNull && !c.AutoIncrement:
				err = sqlerr.NullInData.New()
			case from >= 0:
				err = w.put(column, oldRow[from])
			case w.Defaults[column] != nil:
				err = w.assign(column, nil)
			default:
				row[column] = zeroOf(c)
			}
			if err != nil {
				return nil, err
			}
		}
		if t.Auto >= 0 && old.Auto < 0 && row[t.Auto].Int() == 0 {
			row[t.Auto], nextID = index.Uint(nextID), nextID+1
		}
		return row, w.complete()
	}, nil
}

// copyRows takes the locks of copying a table, which show while the ALTER waits
// to finish: on all its rows, and on their parents under some new foreign keys.
func (s *Session) copyRows(old, t *catalog.Table, keys []ast.ForeignKey, convert func(index.Row) (index.Row, error)) error {
	if s.SkipForeignKeys {
		keys = nil
	}
	for _, key := range keys {
		if _, err := s.lockName(tableObject(key.Parent), lockmgr.SharedReadOnly, lockmgr.ForTransaction); err != nil {
			return err
		}
	}
	for rows := s.tx().Search(txn.Search{Index: s.server.Engine.Table(old.Storage).Clustered(), Lock: txn.ForShare}); ; s.Result.Affected++ {
		row, err := rows.Next()
		if row == nil {
			return err
		}
		row, err = convert(row)
		for i := 0; i < len(keys) && err == nil; i++ {
			err = s.findParent(t, keys[i], row)
		}
		if err != nil {
			return err
		}
	}
}

func (s *Session) findParent(t *catalog.Table, key ast.ForeignKey, row index.Row) error {
	var values []index.Value
	for _, column := range key.Columns {
		values = append(values, row[t.Column(column)])
	}
	if slices.ContainsFunc(values, index.Value.IsNull) {
		return nil
	}
	parent := s.server.tables[key.Parent]
	on := parent.KeyOn(key.ParentColumns)
	if on == nil {
		return sqlerr.Refuse("adding the foreign key %s together with the key that it refers to", key.Name)
	}
	search := txn.Search{Index: s.server.Engine.Table(parent.Storage).Index(on.Name), Ranges: []txn.Range{txn.Equal(values...)}, Lock: txn.ForShare, Covering: true}
	found, err := s.tx().Search(search).Next()
	if found == nil && err == nil {
		return t.Orphaned(key, false)
	}
	return err
}

func highestID(t *txn.Table, column int) (highest uint64) {
	for record := range t.Clustered().From("") {
		if column >= 0 && !record.Deleted() {
			if id := t.Clustered().Row(record)[column]; id.Float() > 0 {
				highest = max(highest, uint64(id.Int()))
			}
		}
	}
	return highest
}

// rebuild gives a table a new definition.
func (s *Session) rebuild(old, t *catalog.Table, a txn.Alteration) error {
	a.Schema, a.ForeignKeys = t.Schema()
	stored, err := s.server.Engine.Alter(s.server.Engine.Table(old.Storage), a)
	if errors.Is(err, txn.ErrBusy) {
		return sqlerr.Refuse("altering %s while a transaction has a lock on it", t.Table)
	} else if err != nil {
		return err
	}
	s.register(t)
	if a.Convert == nil {
		s.server.stored[t.Storage].lastTried = 0
	}
	if statistics := s.server.stored[t.Storage]; a.Rebuild {
		statistics.Analyze(stored)
	} else {
		statistics.AnalyzeNewIndexes(stored)
	}
	return nil
}

// renameTables renames all or none.
func (s *Session) renameTables(pairs [][2]ast.Name) (err error) {
	pairs = slices.Clone(pairs)
	var names []ast.Name
	for i := range pairs {
		for side := range pairs[i] {
			if pairs[i][side], err = s.qualify(pairs[i][side]); err != nil {
				return err
			}
			names = append(names, pairs[i][side])
		}
		if from := pairs[i][0]; s.temporary[from] != nil {
			return sqlerr.Refuse("renaming a temporary table")
		} else if s.lockedTables != nil && s.server.tables[from] != nil {
			if _, err := s.claimName(from, lockmgr.Exclusive); err != nil {
				return err
			}
		}
	}
	if err := s.excludeFrom(names); err != nil {
		return err
	}
	trial := maps.Clone(s.server.tables)
	for _, pair := range pairs {
		_, known := s.server.databases[pair[1].Database]
		switch t := trial[pair[0]]; {
		case t == nil || t.Storage == "":
			return sqlerr.NoSuchTable.New(pair[0].Database, pair[0].Table)
		case trial[pair[1]] != nil:
			return sqlerr.TableExists.New(pair[1].Table)
		case !known:
			return sqlerr.UnknownDatabase.New(pair[1].Database)
		default:
			trial[pair[1]], trial[pair[0]] = t, nil
			if err := s.excludeFromRelatives(t); err != nil {
				return err
			}
		}
	}
	for _, pair := range pairs {
		if err := s.rename(pair[0], pair[1], trial[pair[0]] != nil); err != nil {
			return err
		}
	}
	return nil
}

// rename keeps a locked table locked. Its old name stays locked too if another table is to take it.
func (s *Session) rename(from, to ast.Name, nameReused bool) error {
	server := s.server
	t := new(*server.tables[from])
	if err := server.Engine.RenameTable(server.Engine.Table(t.Storage), catalog.StorageName(to)); err != nil {
		return err
	}
	server.stored[catalog.StorageName(to)] = server.stored[t.Storage]
	delete(server.stored, t.Storage)
	delete(server.tables, from)
	t.Name, t.Storage = to, catalog.StorageName(to)
	s.register(t)
	for _, r := range server.relativesOf(from) {
		child := new(*server.tables[r.Name])
		child.ForeignKeys = slices.Clone(child.ForeignKeys)
		for i := range child.ForeignKeys {
			if child.ForeignKeys[i].Parent == from {
				child.ForeignKeys[i].Parent = to
			}
		}
		s.register(child)
	}
	for i := range s.lockedTables {
		if lock := &s.lockedTables[i]; lock.Name == from {
			ticket, err := s.lockName(tableObject(to), lockmgr.Exclusive, lockmgr.UntilReleased)
			if err != nil {
				return err
			}
			s.DowngradeMetadata(ticket, lockmgr.SharedNoReadWrite)
			old := lock.ticket
			if lock.Name, lock.Alias, lock.ticket = to, to.Table, ticket; nameReused {
				s.DowngradeMetadata(old, lockmgr.SharedNoReadWrite)
				s.lockedTables = append(s.lockedTables, lockedTable{ticket: old})
			} else {
				s.UnlockMetadata(old)
			}
		}
	}
	return nil
}
