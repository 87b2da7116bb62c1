package txn

import (
	"cmp"
	"slices"
	"time"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/lockmgr"
)

// Lock is a lock on a table or a record, granted or not.
type Lock struct {
	lockmgr.Lock
	Session *Session
	Table   *Table
	// Index is nil for a table lock.
	Index  *Index
	Record index.Record
}

// Data spells the record as data_locks does, or returns "" for a table lock.
func (l Lock) Data() string {
	if l.Index == nil {
		return ""
	}
	return l.Index.LockData(l.Record)
}

// String returns the lock as in "A t.PRIMARY X,GAP 15", with " waiting" at the end if it is.
func (l Lock) String() string {
	text := l.Session.name + " " + l.Table.name + " " + l.ModeText()
	if l.Index != nil {
		text = l.Session.name + " " + l.Table.name + "." + l.Index.Name() + " " + l.ModeText() + " " + l.Data()
	}
	if l.Waiting {
		text += " waiting"
	}
	return text
}

func (e *Engine) describe(l lockmgr.Lock) Lock {
	described := Lock{Lock: l, Session: e.sessions[l.Owner.ID]}
	if l.Kind == lockmgr.WholeTable {
		described.Table = e.tables[l.Table]
	} else {
		x := e.indexes[l.Record.Index]
		described.Table, described.Index, described.Record = x.table, x, x.recordAt(l.Record)
	}
	return described
}

// Locks returns all locks, session by session.
func (e *Engine) Locks() []Lock {
	var locks []Lock
	for _, s := range e.sessions {
		if s != nil {
			locks = append(locks, s.Locks()...)
		}
	}
	return locks
}

// Locks returns the session's locks by table, index and key. It takes time in proportion to their number.
func (s *Session) Locks() []Lock {
	var locks []Lock
	for l := range s.owner.Locks() {
		locks = append(locks, s.engine.describe(l))
	}
	slices.SortStableFunc(locks, func(a, b Lock) int {
		if a.Table != b.Table || a.Index == nil || b.Index == nil {
			return cmp.Or(cmp.Compare(a.Table.id, b.Table.id), cmp.Compare(b.Kind/lockmgr.WholeTable, a.Kind/lockmgr.WholeTable))
		}
		return cmp.Or(cmp.Compare(a.Index.id, b.Index.id), cmp.Compare(position(a.Record), position(b.Record)))
	})
	return locks
}

// Request returns the table or record lock that the session waits for.
func (s *Session) Request() (Lock, bool) {
	if l, ok := s.owner.Waiting(); ok {
		return s.engine.describe(l), true
	}
	return Lock{}, false
}

// Conflicts returns all locks that are in the way of the session's Request.
func (s *Session) Conflicts() []Lock {
	var locks []Lock
	for _, l := range s.engine.locks.Conflicts(&s.owner) {
		locks = append(locks, s.engine.describe(l))
	}
	return locks
}

// RowWaits counts the waits for record locks.
type RowWaits struct {
	Current, Total int
	Time, Longest  time.Duration
}

// RowWaits returns the counts so far.
func (e *Engine) RowWaits() RowWaits { return e.rowWaits }

// lockChanged keeps the scheduler and the wait-for graph in step with the lock manager.
func (e *Engine) lockChanged(event lockmgr.Event) {
	s := e.sessions[event.Lock.Owner.ID]
	if e.OnAccess != nil {
		e.touchEvent(s, event)
	}
	switch event.Change {
	case lockmgr.Blocked:
		e.graph.Wait(s, e.sessions[s.owner.Blocker().ID])
		e.suspects = append(e.suspects, s)
	case lockmgr.Woken, lockmgr.Dropped:
		e.graph.Stop(s)
		e.wake(s, nil)
	}
	if e.OnLock != nil {
		e.OnLock(event.Change, e.describe(event.Lock))
	}
}

func (e *Engine) unobserved() bool { return e.OnLock == nil && e.OnAccess == nil }

// lockPassedOn spares going through a long queue, unless someone listens.
// The new blocker has just got its lock, so no cycle can have closed.
func (e *Engine) lockPassedOn(from, to *lockmgr.Owner) bool {
	if !e.unobserved() {
		return false
	}
	e.graph.Redirect(e.sessions[from.ID], e.sessions[to.ID])
	return true
}

// TableLocks counts the session's table locks.
func (s *Session) TableLocks() int { return len(slices.Collect(s.owner.Tables())) }

// RecordLocks counts the session's record locks, without listing them.
func (s *Session) RecordLocks() int {
	count := 0
	for range s.owner.Locks() {
		count++
	}
	return count - s.TableLocks()
}

// Grouped returns the session's locks that share a lock object with one of them.
func (s *Session) Grouped(with Lock) []Lock {
	var group []Lock
	object := -1
	for l := range s.owner.Locks() {
		if like := with.Lock; l.Record == like.Record && l.Table == like.Table && l.Mode == like.Mode && l.Kind == like.Kind {
			object = l.Object
		}
	}
	for l := range s.owner.Locks() {
		if l.Object == object {
			group = append(group, s.engine.describe(l))
		}
	}
	return group
}
