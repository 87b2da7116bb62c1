package page

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/explain"
	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/ast"
	"github.com/nextkey/nextkey/internal/sql/catalog"
	"github.com/nextkey/nextkey/lockmgr"
	"github.com/nextkey/nextkey/txn"
)

// subject is an index that the page draws.
type subject struct {
	table ast.Name
	index string
}

// camera takes pictures of a database's locks.
type camera struct {
	db       *nextkey.DB
	subjects []subject
	lines    []Line
	latest   map[subject]int // positions in lines
	// Every statement takes metadata locks, but they matter only once something unusual has.
	showsNames bool
	// work counts the records and locks that were looked at.
	work int
}

func (c *camera) moment() Moment {
	var m Moment
	onRecords := map[*txn.Index]map[index.ID][]txn.Lock{}
	for _, l := range c.db.Engine().Locks() {
		if c.work++; l.Index == nil {
			m.Tables = append(m.Tables, TableLock{l.Session.Name(), c.tableName(l.Table), l.ModeText(), stateOf(l.Waiting), why(l)})
			continue
		}
		if onRecords[l.Index] == nil {
			onRecords[l.Index] = map[index.ID][]txn.Lock{}
		}
		onRecords[l.Index][l.Record.ID()] = append(onRecords[l.Index][l.Record.ID()], l)
	}
	for _, s := range c.subjects {
		if t := c.db.Engine().Table(catalog.StorageName(s.table)); t != nil && t.Index(s.index) != nil {
			x := t.Index(s.index)
			c.work += x.Len()
			m.Lines = append(m.Lines, c.keep(s, lineOf(c.tableName(t)+"."+s.index, x, onRecords[x])))
		}
	}
	names := c.db.MetadataLocks()
	m.Tables, m.Waits = append(m.Tables, c.nameLocks(names)...), waitsOf(c.db.Waits(), names)
	if m.Waits != nil {
		m.Mermaid = explain.Waits(c.db).Mermaid()
	}
	return m
}

// tableName leaves out the database, unless that tells two tables apart.
func (c *camera) tableName(t *txn.Table) string {
	at := slices.IndexFunc(c.subjects, func(s subject) bool { return catalog.StorageName(s.table) == t.Name() })
	if at < 0 {
		return t.Name()
	}
	name := c.subjects[at].table
	if slices.ContainsFunc(c.subjects, func(s subject) bool { return s.table.Table == name.Table && s.table != name }) {
		return name.Database + "." + name.Table
	}
	return name.Table
}

// keep stores a line unless it is as it was, and returns its position.
func (c *camera) keep(s subject, line Line) int {
	if at, ok := c.latest[s]; !ok || !reflect.DeepEqual(c.lines[at], line) {
		c.latest[s], c.lines = len(c.lines), append(c.lines, line)
	}
	return c.latest[s]
}

func (c *camera) nameLocks(names []nextkey.MetadataLock) (locks []TableLock) {
	c.showsNames = c.showsNames || slices.ContainsFunc(names, func(l nextkey.MetadataLock) bool { return l.Waiting || l.Mode > lockmgr.SharedWrite })
	for _, l := range names {
		if c.showsNames && (l.Mode != lockmgr.IntentionExclusive || l.Waiting) {
			locks = append(locks, TableLock{l.Session, objectName(l), l.Mode.String(), stateOf(l.Waiting), "A metadata lock: it is on the name, not on rows."})
		}
	}
	return locks
}

func objectName(l nextkey.MetadataLock) string {
	return cmp.Or(l.Object.Name, l.Object.Namespace.String())
}

func waitsOf(rows []nextkey.Wait, names []nextkey.MetadataLock) (waits []Wait) {
	for _, w := range rows {
		waits = withWait(waits, Wait{Waiter: w.Request.Session, Blocker: w.Blocker.Session, Text: conflict(w.Request, w.Blocker)})
	}
	for _, l := range names {
		for _, blocker := range l.Blockers {
			waits = withWait(waits, Wait{Waiter: l.Session, Blocker: blocker, Text: nameConflict(l)})
		}
	}
	return waits
}

// withWait keeps one edge for a pair of sessions: the first, or the one in a cycle.
func withWait(waits []Wait, w Wait) []Wait {
	at := slices.IndexFunc(waits, func(o Wait) bool { return o.Waiter == w.Waiter && o.Blocker == w.Blocker })
	if at < 0 {
		return append(waits, w)
	}
	if w.InCycle {
		waits[at] = w
	}
	return waits
}
