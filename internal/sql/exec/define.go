package exec

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/ast"
	"github.com/nextkey/nextkey/internal/sql/catalog"
	"github.com/nextkey/nextkey/internal/sql/resolve"
	"github.com/nextkey/nextkey/internal/sql/sqlerr"
	"github.com/nextkey/nextkey/lockmgr"
	"github.com/nextkey/nextkey/txn"
)

// define runs DDL, which commits before and after unless it is about a temporary table.
func (s *Session) define(statement ast.Statement, params []index.Value) error {
	if n, ok := statement.(*ast.CreateTable); ok && n.Temporary {
		return s.createTable(n, params)
	} else if n, ok := statement.(*ast.DropTables); ok && n.Temporary {
		return s.dropTables(n)
	}
	if s.readOnly {
		return sqlerr.ReadOnlyTxn.New()
	}
	if err := s.commit(); err != nil {
		return err
	}
	_, err := s.intendToWrite(lockmgr.ForStatement)
	if err == nil {
		err = s.redefine(statement, params)
	}
	for _, lock := range s.lockedTables {
		if lock.Write {
			s.DowngradeMetadata(lock.ticket, lockmgr.SharedNoReadWrite)
		}
	}
	if err != nil {
		s.rollback()
		return err
	}
	return s.commit()
}

func (s *Session) redefine(statement ast.Statement, params []index.Value) error {
	switch n := statement.(type) {
	case *ast.CreateTable:
		return s.createTable(n, params)
	case *ast.AlterTable:
		return s.alterTable(n)
	case *ast.DropTables:
		return s.dropTables(n)
	case *ast.RenameTables:
		return s.renameTables(n.Pairs)
	case *ast.Truncate:
		return s.truncate(n.Name)
	case *ast.Analyze:
		return s.analyze(n.Names)
	case *ast.CreateDatabase:
		return s.createDatabase(n)
	case *ast.DropDatabase:
		return s.dropDatabase(n)
	case *ast.CreateView:
		name, err := s.qualify(n.Name)
		if err == nil && s.server.tables[name] == nil {
			s.server.tables[name] = &catalog.Table{Name: name, Definition: ast.Definition{Unmodelled: "a view"}}
		}
		return err
	case *ast.CreateTrigger:
		t, _, err := s.claim(n.Table, lockmgr.Exclusive)
		if err == nil {
			t = new(*t)
			t.Triggers = maps.Collect(maps.All(t.Triggers))
			t.Triggers[n.Event] = n.Name
			s.register(t)
		}
		return err
	}
	return sqlerr.Refuse("this statement")
}

// register makes a definition the current one for its name.
func (s *Session) register(t *catalog.Table) {
	if s.server.stored[t.Storage] == nil {
		s.server.stored[t.Storage] = &stored{}
	}
	if s.server.stored[t.Storage].Table = t; !t.Temporary {
		s.server.tables[t.Name], s.server.relatives = t, nil
		return
	}
	if s.temporary == nil {
		s.temporary = map[ast.Name]*catalog.Table{}
	}
	s.temporary[t.Name] = t
}

func (s *Server) drop(t *catalog.Table) error {
	if stored := s.Engine.Table(t.Storage); stored != nil {
		if err := s.Engine.DropTable(stored); err != nil {
			return sqlerr.Refuse("dropping %s while a transaction has a lock on it", t.Table)
		}
	}
	if delete(s.stored, t.Storage); !t.Temporary {
		delete(s.tables, t.Name)
		s.relatives = nil
	}
	return nil
}

// claimName takes the metadata lock that DDL needs on a name. Under LOCK TABLES it must be locked for writing already.
func (s *Session) claimName(name ast.Name, mode lockmgr.MetadataMode) (*lockmgr.Ticket, error) {
	if s.lockedTables == nil {
		return s.lockName(tableObject(name), mode, lockmgr.ForTransaction)
	}
	at := slices.IndexFunc(s.lockedTables, func(l lockedTable) bool { return l.Name == name })
	if at < 0 {
		return nil, sqlerr.NotLocked.New(name.Table)
	} else if !s.lockedTables[at].Write {
		return nil, sqlerr.LockedForReading.New(name.Table)
	}
	return s.lockedTables[at].ticket, s.UpgradeMetadata(s.lockedTables[at].ticket, mode, s.nameTimeout)
}

// claim finds a table for DDL. A temporary one has no ticket.
func (s *Session) claim(name ast.Name, mode lockmgr.MetadataMode) (*catalog.Table, *lockmgr.Ticket, error) {
	name, err := s.qualify(name)
	if t := s.temporary[name]; t != nil || err != nil {
		return t, nil, err
	}
	ticket, err := s.claimName(name, mode)
	if t := s.server.tables[name]; err == nil && (t == nil || t.Storage == "") {
		err = sqlerr.NoSuchTable.New(name.Database, name.Table)
	}
	return s.server.tables[name], ticket, err
}

// excludeFrom takes exclusive locks on names, in their order.
func (s *Session) excludeFrom(names []ast.Name) error {
	for _, name := range slices.SortedFunc(slices.Values(names), compareNames) {
		if _, err := s.lockName(tableObject(name), lockmgr.Exclusive, lockmgr.ForTransaction); err != nil {
			return err
		}
	}
	return nil
}

// excludeFromRelatives locks the tables whose foreign keys a change of definitions touches.
func (s *Session) excludeFromRelatives(tables ...*catalog.Table) error {
	var names []ast.Name
	for _, t := range tables {
		for _, key := range t.ForeignKeys {
			names = append(names, key.Parent)
		}
		for _, r := range s.server.relativesOf(t.Name) {
			names = append(names, r.Name)
		}
	}
	return s.excludeFrom(names)
}

func (s *Session) createTable(n *ast.CreateTable, params []index.Value) error {
	name, err := s.qualify(n.Name)
	if err != nil {
		return err
	}
	text, known := s.server.databases[name.Database]
	if !known {
		return sqlerr.UnknownDatabase.New(name.Database)
	}
	exists := func() bool {
		return n.Temporary && s.temporary[name] != nil || !n.Temporary && s.server.tables[name] != nil
	}
	if !n.Temporary {
		ticket, err := s.claimName(name, lockmgr.Shared)
		if err == nil && !exists() {
			err = s.UpgradeMetadata(ticket, lockmgr.Exclusive, s.nameTimeout)
		}
		if err != nil {
			return err
		}
	}
	if exists() && n.IfNotExists {
		return nil
	} else if exists() {
		return sqlerr.TableExists.New(name.Table)
	}
	definition, fill, err := s.definitionOf(n)
	if err != nil {
		return err
	}
	t, err := catalog.New(name, definition, text)
	if err != nil {
		return err
	}
	if t.Temporary = n.Temporary; t.Temporary {
		t.Storage = fmt.Sprintf("#%d/%s", s.ID(), t.Storage)
	}
	if err := s.create(t); err != nil || fill == nil {
		return err
	}
	if err = s.manipulate(unresolved(fill), params, (*run).execute); err != nil && !t.Temporary {
		s.rollback()
	}
	if err != nil {
		err = s.translate(err)
		delete(s.temporary, name)
		_ = s.server.drop(t)
	}
	return err
}

func (s *Session) create(t *catalog.Table) error {
	if err := s.checkParents(t, t.ForeignKeys); err != nil {
		return err
	}
	if err := s.excludeFromRelatives(t); err != nil {
		return err
	}
	schema, foreignKeys := t.Schema()
	stored, err := s.server.Engine.CreateTable(t.Storage, schema, foreignKeys...)
	if err != nil {
		return sqlerr.Refuse("a table that the engine rejects (%v)", err)
	}
	stored.AutoIncrement, stored.Private = max(1, t.AutoIncrement), t.Temporary
	s.register(t)
	return nil
}

func (s *Session) checkParents(t *catalog.Table, keys []ast.ForeignKey) error {
	for _, key := range keys {
		parent := s.server.tables[key.Parent]
		if key.Parent == t.Name {
			parent = t
		}
		if parent == nil && !s.SkipForeignKeys {
			return sqlerr.NoParentTable.New(key.Parent.Table)
		} else if parent != nil {
			if err := t.CheckParent(key, parent, s.server.Version.ParentKeysAreUnique); err != nil {
				return err
			}
		}
	}
	return nil
}

// definitionOf returns what a new table consists of, and the statement that fills it, if any.
func (s *Session) definitionOf(n *ast.CreateTable) (ast.Definition, *ast.Insert, error) {
	d := n.Definition
	if n.Like != nil {
		model, err := s.open(resolve.Use{Name: *n.Like, Alias: n.Like.Table})
		if err != nil {
			return d, nil, err
		}
		d = model.Definition
		d.ForeignKeys, d.AutoIncrement = nil, 0
	}
	d, err := s.withReferences(d, n.Columns)
	if n.Fill == nil || err != nil {
		return d, nil, err
	}
	resolved, err := s.resolve(unresolved(n.Fill.Query))
	if err != nil {
		return d, nil, err
	}
	fill, declared := *n.Fill, &catalog.Table{Definition: d}
	d.Columns = slices.DeleteFunc(slices.Clone(d.Columns), func(c ast.ColumnDef) bool { return slices.Contains(resolved.Query.Names, c.Name) })
	for i, e := range resolved.Query.Columns {
		column := catalog.ColumnFor(resolved.Query.Names[i], e.Type, e.Nullable)
		if at := declared.Column(column.Name); at >= 0 {
			column = declared.Columns[at]
		}
		d.Columns, fill.Columns = append(d.Columns, column), append(fill.Columns, ast.Column{Name: column.Name})
	}
	return d, &fill, nil
}

func (s *Session) dropTables(n *ast.DropTables) error {
	var names []ast.Name
	for _, name := range n.Names {
		name, err := s.qualify(name)
		if err != nil {
			return err
		}
		names = append(names, name)
	}
	slices.SortFunc(names, compareNames)
	var tables []*catalog.Table
	for _, name := range slices.Compact(names) {
		t := s.temporary[name]
		if t == nil && !n.Temporary {
			if _, err := s.claimName(name, lockmgr.Exclusive); err != nil {
				return err
			}
			t = s.server.tables[name]
		}
		if t != nil {
			tables = append(tables, t)
		} else if !n.IfExists {
			return sqlerr.UnknownTable.New(name.Database + "." + name.Table)
		}
	}
	for _, t := range tables {
		if child := s.otherChild(t, names); child != nil {
			return sqlerr.DropReferenced.New(t.Table, child.key.Name, child.Table)
		}
	}
	if err := s.excludeFromRelatives(tables...); err != nil {
		return err
	}
	for _, t := range tables {
		if err := s.server.drop(t); err != nil {
			return err
		}
		delete(s.temporary, t.Name)
		s.forgetLocked(t.Name)
	}
	return nil
}

// otherChild returns a child of a table that is not among some names, while foreign keys are checked.
func (s *Session) otherChild(t *catalog.Table, names []ast.Name) *relative {
	for _, r := range s.server.relativesOf(t.Name) {
		if r.isChild && !s.SkipForeignKeys && !t.Temporary && !slices.Contains(names, r.Name) {
			return &r
		}
	}
	return nil
}

func (s *Session) forgetLocked(name ast.Name) {
	s.lockedTables = slices.DeleteFunc(s.lockedTables, func(l lockedTable) bool {
		if l.Name == name {
			s.UnlockMetadata(l.ticket)
		}
		return l.Name == name
	})
	if !slices.ContainsFunc(s.lockedTables, func(l lockedTable) bool { return l.Alias != "" }) {
		s.releaseTables()
	}
}

func (s *Session) truncate(name ast.Name) error {
	t, _, err := s.claim(name, lockmgr.Exclusive)
	if err != nil {
		return err
	}
	if child := s.otherChild(t, []ast.Name{t.Name}); child != nil {
		return sqlerr.TruncateReferenced.New(fmt.Sprintf("`%s`.`%s`, CONSTRAINT `%s`", child.Database, child.Table, child.key.Name))
	}
	return s.rebuild(t, t, txn.Alteration{Rebuild: true})
}

func (s *Session) analyze(names []ast.Name) error {
	s.Result.Columns = textColumns("Table", "Op", "Msg_type", "Msg_text")
	for _, name := range names {
		t, err := s.open(resolve.Use{Name: name, Alias: name.Table})
		if err != nil {
			return err
		}
		if t.Storage != "" {
			s.server.stored[t.Storage].Analyze(s.server.Engine.Table(t.Storage))
		}
		s.Result.Rows = append(s.Result.Rows, texts(t.Database+"."+t.Table, "analyze", "status", "OK"))
	}
	return nil
}

func (s *Session) createDatabase(n *ast.CreateDatabase) error {
	name := cmp.Or(n.Name, s.database)
	old, exists := s.server.databases[name]
	switch {
	case n.Alter && exists:
		s.server.databases[name] = catalog.Complete(n.Text, old)
	case n.Alter:
		return sqlerr.UnknownDatabase.New(name)
	case !exists && !isSystemDatabase(name):
		s.server.databases[name] = catalog.Complete(n.Text, s.server.defaultText())
	case !n.IfNotExists:
		return sqlerr.DatabaseExists.New(name)
	}
	s.Result.Affected = 1
	return nil
}

func (s *Session) dropDatabase(n *ast.DropDatabase) error {
	if _, exists := s.server.databases[n.Name]; !exists && !n.IfExists {
		return sqlerr.NoDatabaseToDrop.New(n.Name)
	}
	drop := &ast.DropTables{IfExists: true}
	for _, t := range s.server.sortedTables() {
		if t.Database == n.Name {
			drop.Names = append(drop.Names, t.Name)
		}
	}
	if err := s.dropTables(drop); err != nil {
		return err
	}
	if delete(s.server.databases, n.Name); s.database == n.Name {
		s.database = ""
	}
	return nil
}
