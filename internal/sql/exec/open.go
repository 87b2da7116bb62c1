package exec

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/nextkey/nextkey/internal/sql/ast"
	"github.com/nextkey/nextkey/internal/sql/catalog"
	"github.com/nextkey/nextkey/internal/sql/resolve"
	"github.com/nextkey/nextkey/internal/sql/sqlerr"
	"github.com/nextkey/nextkey/lockmgr"
	"github.com/nextkey/nextkey/txn"
)

func (s *Session) qualify(name ast.Name) (ast.Name, error) {
	if name.Database = cmp.Or(name.Database, s.database); name.Database == "" {
		return name, sqlerr.NoDatabaseSelected.New()
	}
	return name, nil
}

func tableObject(name ast.Name) lockmgr.Object {
	return lockmgr.Object{Schema: name.Database, Name: name.Table}
}

func (s *Session) lockName(object lockmgr.Object, mode lockmgr.MetadataMode, duration lockmgr.Duration) (*lockmgr.Ticket, error) {
	s.lastAsked = txn.MetadataLock{Object: object, Mode: mode, Duration: duration}
	return s.LockMetadata(s.lastAsked, s.nameTimeout)
}

// intendToWrite waits while FLUSH TABLES WITH READ LOCK is in force.
func (s *Session) intendToWrite(duration lockmgr.Duration) (*lockmgr.Ticket, error) {
	if s.readOnly {
		return nil, sqlerr.ReadOnlyTxn.New()
	} else if s.readLock != nil {
		return nil, sqlerr.ConflictsReadLock.New()
	}
	return s.lockName(lockmgr.Object{Namespace: lockmgr.Global}, lockmgr.IntentionExclusive, duration)
}

// open finds a table for a statement, and takes its metadata lock.
func (s *Session) open(use resolve.Use) (*catalog.Table, error) {
	name, err := s.qualify(use.Name)
	if err != nil {
		return nil, err
	}
	if t := s.temporary[name]; t != nil {
		return t, nil
	}
	if isSystemDatabase(name.Database) {
		return systemTable(name)
	}
	held := len(s.Tickets())
	if s.lockedTables != nil {
		err = s.checkLocked(name, use)
	} else {
		err = s.lockForUse(name, use.Write)
	}
	if err != nil {
		return nil, err
	}
	t := s.server.tables[name]
	switch {
	case t == nil:
		s.ReleaseMetadata(lockmgr.ForTransaction, held)
		return nil, sqlerr.NoSuchTable.New(name.Database, name.Table)
	case t.Unmodelled != "":
		return nil, sqlerr.Refuse("%s, as in %s,", t.Unmodelled, t.Table)
	case !s.opened[t]:
		if s.opened == nil {
			s.opened = map[*catalog.Table]bool{}
		}
		s.opened[t] = true
		s.reopen(t)
	}
	return t, nil
}

// reopen does what InnoDB does when a session first uses a table.
func (s *Session) reopen(t *catalog.Table) {
	stored, table := s.server.stored[t.Storage], s.server.Engine.Table(t.Storage)
	stored.OpenedWith = table.Rows()
	// A counter that a failed insert has just reached looks to InnoDB like one fresh from disk, and it moves on.
	if table.Touch(txn.Attempts, txn.Read); table.AutoIncrement == stored.lastTried {
		table.Touch(txn.Counter, txn.Write)
		table.Touch(txn.Attempts, txn.Write)
		table.AutoIncrement++
	}
}

func (s *Session) lockForUse(name ast.Name, write bool) error {
	mode := lockmgr.SharedRead
	if write {
		mode = lockmgr.SharedWrite
		if _, err := s.intendToWrite(lockmgr.ForStatement); err != nil {
			return err
		}
	}
	_, err := s.lockName(tableObject(name), mode, lockmgr.ForTransaction)
	return err
}

// resolve opens a statement's tables and resolves it, unless it was resolved against the same before.
func (s *Session) resolve(p prepared) (*resolve.Statement, error) {
	s.backsOff = len(s.Tickets()) == 0
	defer func() { s.backsOff = false }()
	for again := false; ; again = true {
		statement, err := s.tryResolve(p)
		if err == nil {
			err = s.lockRelatives(statement)
		}
		// A victim with nothing to lose steps back and tries again.
		if !s.backsOff || !errors.Is(err, txn.ErrDeadlock) {
			return statement, err
		}
		s.ReleaseMetadata(lockmgr.ForTransaction, 0)
		s.ReleaseMetadata(lockmgr.ForStatement, 0)
		if !again {
			continue
		}
		// Two such victims could keep each other going. On a server they spin until
		// both happen to have let go; here they wait, with empty hands, for what they were denied.
		denied, err := s.LockMetadata(s.lastAsked, s.nameTimeout)
		if err != nil {
			return nil, err
		}
		s.UnlockMetadata(denied)
	}
}

func (s *Session) tryResolve(p prepared) (*resolve.Statement, error) {
	last := p.last.Load()
	same := last != nil && last.loose == s.loose
	for i := 0; same && i < len(last.Opened); i++ {
		t, err := s.open(last.Opened[i].Use)
		if err != nil {
			return nil, err
		}
		same = t == last.Opened[i].Table
	}
	if same {
		return last.Statement, nil
	}
	resolved, err := resolve.Resolve(p.Statement, resolve.Options{Open: s.open, LooseGrouping: s.loose, Literals: p.literals})
	if err == nil && !resolved.Particular {
		p.last.Store(&resolution{resolved, s.loose})
	}
	return resolved, err
}

// relative is the other end of a foreign key.
type relative struct {
	ast.Name
	key     ast.ForeignKey
	isChild bool
}

// relativesOf returns a table's parents and children.
func (s *Server) relativesOf(name ast.Name) []relative {
	if s.relatives == nil {
		s.relatives = map[ast.Name][]relative{}
		for _, child := range s.sortedTables() {
			for _, key := range child.ForeignKeys {
				s.relatives[child.Name] = append(s.relatives[child.Name], relative{key.Parent, key, false})
				s.relatives[key.Parent] = append(s.relatives[key.Parent], relative{child.Name, key, true})
			}
		}
	}
	return s.relatives[name]
}

func (s *Server) sortedTables() []*catalog.Table {
	return slices.SortedFunc(maps.Values(s.tables), func(a, b *catalog.Table) int { return compareNames(a.Name, b.Name) })
}

func compareNames(a, b ast.Name) int {
	return cmp.Or(cmp.Compare(a.Database, b.Database), cmp.Compare(a.Table, b.Table))
}

// writing is the kinds of change that a statement can make to a table.
type writing struct {
	ast.Name
	inserts, updates, deletes bool
}

// lockRelatives takes the metadata locks of the tables that foreign keys can lead a statement to.
func (s *Session) lockRelatives(statement *resolve.Statement) error {
	var writes []writing
	if in := statement.Insert; in != nil {
		writes = append(writes, writing{in.Table.Name, true, in.Set != nil, in.Replace})
	} else if c := statement.Change; c != nil {
		for _, t := range c.Targets {
			writes = append(writes, writing{t.Table.Name, false, !c.Delete, c.Delete})
		}
	}
	for _, w := range writes {
		if err := s.refuseTriggers(w); err != nil {
			return err
		}
	}
	return s.server.reach(writes, func(name ast.Name, write bool) error {
		if t := s.server.tables[name]; t != nil && t.Unmodelled != "" && (!s.Loading || !s.SkipForeignKeys) {
			return sqlerr.Refuse("%s, as in %s,", t.Unmodelled, t.Table)
		} else if s.lockedTables != nil {
			return nil
		}
		return s.lockForUse(name, write)
	})
}

func (s *Session) refuseTriggers(w writing) error {
	if t := s.server.tables[w.Name]; t != nil && t.Triggers != nil && s.temporary[w.Name] == nil {
		for i, event := range []string{"INSERT", "UPDATE", "DELETE"} {
			if name := t.Triggers[event]; name != "" && []bool{w.inserts, w.updates, w.deletes}[i] {
				return sqlerr.Refuse("the trigger %s", name)
			}
		}
	}
	return nil
}

// reach visits the tables that some writes can read or change through foreign keys.
func (s *Server) reach(writes []writing, visit func(name ast.Name, write bool) error) error {
	for i := 0; i < len(writes); i++ {
		w := writes[i]
		for _, r := range s.relativesOf(w.Name) {
			next := writing{Name: r.Name}
			if r.isChild {
				next.deletes = w.deletes && r.key.OnDelete == txn.Cascade
				next.updates = w.deletes && r.key.OnDelete == txn.SetNull || w.updates && r.key.OnUpdate != txn.Restrict
			}
			if !w.updates && (r.isChild && !w.deletes || !r.isChild && !w.inserts) {
				continue
			}
			if err := visit(r.Name, next.updates || next.deletes); err != nil {
				return err
			}
			if (next.updates || next.deletes) && !slices.Contains(writes, next) {
				writes = append(writes, next)
			}
		}
	}
	return nil
}
