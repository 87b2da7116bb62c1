package lockmgr

import (
	"iter"
	"slices"
)

// tableQueue holds the locks on one table, in the order of arrival.
type tableQueue struct {
	locks []*object
	count [modes]int
}

// conflictsAhead yields what came before l and conflicts with it, granted or not.
func (q *tableQueue) conflictsAhead(l *object) iter.Seq[*object] {
	return func(yield func(*object) bool) {
		for _, other := range q.locks {
			if other == l || l.waitsFor(other, 0) && !yield(other) {
				return
			}
		}
	}
}

// mayConflict spares the walk through a queue that has only intention locks.
func (q *tableQueue) mayConflict(mode Mode) bool {
	for other, count := range q.count {
		if count > 0 && !mode.Compatible(Mode(other)) {
			return true
		}
	}
	return false
}

// LockTable asks for a table lock. An owner that is waiting must not ask.
func (m *Manager) LockTable(o *Owner, table TableID, mode Mode, reason Reason) Result {
	if o.HoldsTable(table, mode) {
		return Covered
	}
	q := m.tables[table]
	if q == nil {
		if m.tables == nil {
			m.tables = map[TableID]*tableQueue{}
		}
		q = &tableQueue{}
		m.tables[table] = q
	}
	l := newObject(o, Record{Index: uint32(table)}, mode, WholeTable, reason)
	o.tables = append(o.tables, l)
	var blocker *Owner
	if q.mayConflict(mode) {
		for other := range q.conflictsAhead(l) {
			blocker = other.owner // the nearest
		}
	}
	q.locks = append(q.locks, l)
	q.count[mode]++
	if blocker != nil {
		m.beginWait(l, blocker)
		return Waiting
	}
	m.report(Taken, l, 0)
	return Granted
}

// HoldsTable reports whether the owner has a granted lock on the table that covers mode.
func (o *Owner) HoldsTable(table TableID, mode Mode) bool {
	return slices.ContainsFunc(o.tables, func(l *object) bool { return l.table() == table && l.mode.Covers(mode) && !l.isWaiting() })
}

// Tables yields the table of each of the owner's table locks.
func (o *Owner) Tables() iter.Seq[TableID] {
	return func(yield func(TableID) bool) {
		for _, l := range o.tables {
			if !yield(l.table()) {
				return
			}
		}
	}
}

// AutoIncInUse reports whether anyone holds or awaits the table's AUTO_INC lock.
func (m *Manager) AutoIncInUse(table TableID) bool {
	q := m.tables[table]
	return q != nil && q.count[AutoInc] > 0
}

// ReleaseAutoInc frees the owner's AUTO_INC locks, as the end of a statement does.
func (m *Manager) ReleaseAutoInc(o *Owner) {
	for i := len(o.tables) - 1; i >= 0; i-- {
		if l := o.tables[i]; l.mode == AutoInc {
			m.discard(l)
		}
	}
}

func (m *Manager) dequeueTable(l *object) {
	q := m.tables[l.table()]
	l.owner.tables, q.locks = without(l.owner.tables, l), without(q.locks, l)
	q.count[l.mode]--
	if !q.mayConflict(l.mode) {
		return
	}
next:
	for _, w := range q.locks {
		if !w.isWaiting() {
			continue
		}
		for other := range q.conflictsAhead(w) {
			m.block(w, other.owner)
			continue next
		}
		m.endWait(w, Woken)
	}
}

// InUse reports whether anyone holds or awaits a lock on the table.
func (m *Manager) InUse(table TableID) bool {
	q := m.tables[table]
	return q != nil && len(q.locks) > 0
}
