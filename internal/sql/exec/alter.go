package exec

import (
	"cmp"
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
	if ticket != nil {
		if err := s.lockForAlter(old, ticket, a, n.Lock == "EXCLUSIVE"); err != nil {
			return err
		}
		if err := s.excludeFromRelatives(old, a.Table); err != nil {
			return err
		}
	}
	if tx := s.Txn(); tx != nil {
		_, s.started = tx.Commit(), false
	}
	if err := s.applyAlter(old, a, added); err != nil {
		return err
	}
	if stored := s.server.Engine.Table(old.Storage); n.Add.AutoIncrement > 0 {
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
func (s *Session) lockForAlter(old *catalog.Table, ticket *lockmgr.Ticket, a *catalog.Alteration, exclusive bool) error {
	upgrade := func(mode lockmgr.MetadataMode) error { return s.UpgradeMetadata(ticket, mode, s.nameTimeout) }
	switch {
	case exclusive || s.lockedTables != nil:
	case a.Algorithm == catalog.Copy:
		if err := upgrade(lockmgr.SharedNoWrite); err != nil {
			return err
		}
		// The copy is a locking read, whose locks show while it waits to finish.
		if _, err := s.tx().Select(txn.Search{Index: s.server.Engine.Table(old.Storage).Clustered(), Lock: txn.ForShare}); err != nil {
			return err
		}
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

func (s *Session) applyAlter(old *catalog.Table, a *catalog.Alteration, added []ast.ForeignKey) error {
	t := a.Table
	// An INSERT without values has the new definition's defaults, generated columns and checks.
	blank, err := resolve.Resolve(&ast.Insert{Values: [][]ast.Expr{{}}}, resolve.Options{Open: func(resolve.Use) (*catalog.Table, error) { return t, nil }})
	if err != nil {
		return err
	}
	r := &run{Session: s, Statement: blank}
	r.env = expr.Env{Rows: make([]index.Row, blank.Slots), Host: r, Strict: s.strict}
	w := r.writer(&blank.Insert.Target, false)
	nextID := w.table.AutoIncrement
	convert := func(oldRow index.Row) (index.Row, error) {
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
		return row, cmp.Or(w.complete(), s.checkOrphan(t, added, row))
	}
	if err := s.rebuild(old, t, txn.Alteration{Convert: convert, Rebuild: a.Rebuild}); err != nil {
		return err
	}
	if stored := s.server.Engine.Table(t.Storage); t.Auto >= 0 && old.Auto < 0 {
		stored.AutoIncrement = highestID(stored, t.Auto) + 1
	}
	if a.Algorithm == catalog.Copy {
		s.Result.Affected = int64(w.number)
	}
	return nil
}

// checkOrphan makes sure that a row has its parents under some new foreign keys.
func (s *Session) checkOrphan(t *catalog.Table, keys []ast.ForeignKey, row index.Row) error {
	for _, key := range keys {
		var values []index.Value
		for _, column := range key.Columns {
			values = append(values, row[t.Column(column)])
		}
		if s.SkipForeignKeys || slices.ContainsFunc(values, index.Value.IsNull) {
			continue
		}
		parent := s.server.tables[key.Parent]
		on := parent.KeyOn(key.ParentColumns)
		if on == nil {
			return sqlerr.Refuse("adding the foreign key %s together with the key that it refers to", key.Name)
		}
		x := s.server.Engine.Table(parent.Storage).Index(on.Name)
		wanted, found := x.Bound(values), false
		for record := range x.From(wanted) {
			if found = record.Key().Begins(wanted); !found || !record.Deleted() {
				break
			}
			found = false
		}
		if !found {
			return sqlerr.NoReferencedRow.New("`" + t.Database + "`.`" + t.Table + "`, " + t.ForeignKeyText(key))
		}
	}
	return nil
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
		if err := s.rename(pair[0], pair[1]); err != nil {
			return err
		}
	}
	return nil
}

func (s *Session) rename(from, to ast.Name) error {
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
			ticket, err := s.lockName(tableObject(to), lockmgr.SharedNoReadWrite, lockmgr.UntilReleased)
			if err != nil {
				return err
			}
			s.UnlockMetadata(lock.ticket)
			lock.Name, lock.Alias, lock.ticket = to, to.Table, ticket
		}
	}
	return nil
}
