package lockmgr

import (
	"iter"
	"slices"
)

// Manager holds table and record locks. The zero Manager is ready to use.
type Manager struct {
	// Observe, if set, hears of grants and waits. It must not change the manager.
	Observe func(Event)
	// Quiet, if set, tells whether Observe can do without the next Taken event.
	Quiet func() bool
	// PassedOn, if set, hears that all who waited for one owner now wait for another.
	// Unless it returns true, Observe then hears of them one by one.
	PassedOn func(from, to *Owner) bool

	pages   map[page]*queue
	tables  map[TableID]*tableQueue
	waiters map[*Owner]struct{}
	waits   uint64 // how many have begun
}

// Owner is a transaction, as far as locks are concerned.
type Owner struct {
	// ID is for the caller.
	ID int
	// SkipsGaps keeps the owner's locks from becoming gap locks when
	// their record is removed. READ COMMITTED sets it.
	SkipsGaps bool

	objects      []*object
	tables       []*object // those of the objects that lock tables
	emptyObjects int       // that Moved has only counted
	tickets      []*Ticket
	waiting      *object
	line         *line // that it waits in
	behind       *line // of those that wait for it; nil if none do
	reasons      []reasonSet
	waitSince    uint64 // a value of Manager.waits
}

// Objects returns the number of lock objects that the owner has, the waiting one included.
func (o *Owner) Objects() int { return len(o.objects) + o.emptyObjects }

// Blocker returns the one owner that o is noted as waiting for, or nil.
func (o *Owner) Blocker() *Owner {
	if o.line == nil {
		return nil
	}
	return o.line.blocker
}

// TableID names a table.
type TableID uint32

// Record names an index record by where it is.
type Record struct {
	Index, Page uint32
	// Slot tells the records of a page apart. Slot 0 is the supremum.
	Slot uint32
}

// IsSupremum reports whether r is the pseudo-record above all keys, which has only a gap to lock.
func (r Record) IsSupremum() bool { return r.Slot == 0 }

// Lock is a lock on one table or one record.
type Lock struct {
	Owner *Owner
	// Table is set if Kind is WholeTable, and Record otherwise.
	Table   TableID
	Record  Record
	Mode    Mode
	Kind    Kind
	Reason  Reason
	Waiting bool
	// Object tells which of the owner's lock objects holds the lock, counting from 0.
	Object int
}

// ModeText spells the lock's mode and kind as performance_schema.data_locks does.
func (l Lock) ModeText() string {
	switch {
	case l.Kind == RecordOnly:
		return l.Mode.String() + ",REC_NOT_GAP"
	case l.Kind == Gap:
		return l.Mode.String() + ",GAP"
	case l.Kind == InsertIntention && l.Record.IsSupremum():
		return l.Mode.String() + ",INSERT_INTENTION"
	case l.Kind == InsertIntention:
		return l.Mode.String() + ",GAP,INSERT_INTENTION"
	}
	return l.Mode.String()
}

// Result is the answer to a request.
type Result uint8

// The answers to a request.
const (
	Granted Result = iota // the owner has a new lock
	Covered               // the owner may go on, and has no new lock on the record itself
	Waiting               // the request is queued
	Refused               // the request would have had to wait
)

func (r Result) String() string { return [...]string{"granted", "covered", "waiting", "refused"}[r] }

// Event is something that happened to a lock.
type Event struct {
	Change Change
	Lock   Lock
}

// Change is the kind of an [Event].
type Change uint8

// The changes that are reported.
const (
	Taken    Change = iota // granted at once, or inherited
	Blocked                // has to wait, or now waits for another blocker
	Woken                  // granted after a wait
	Dropped                // no longer waits, because it was cancelled or its record is gone
	Returned               // given back by Unlock
)

func (m *Manager) report(change Change, l *object, slot uint32) {
	if m.Observe != nil && (change != Taken || m.Quiet == nil || !m.Quiet()) {
		m.Observe(Event{change, l.lock(slot)})
	}
}

// Locks yields the owner's locks, object by object in the order of their making.
func (o *Owner) Locks() iter.Seq[Lock] {
	return func(yield func(Lock) bool) {
		for i, l := range o.objects {
			for slot := range l.slots.all() {
				lock := l.lock(slot)
				if lock.Object = i; !yield(lock) {
					return
				}
			}
		}
	}
}

// Waiting returns the request that the owner waits with.
func (o *Owner) Waiting() (Lock, bool) {
	if o.waiting == nil {
		return Lock{}, false
	}
	return o.waiting.lock(o.waiting.slots.first()), true
}

// Conflicts returns all locks that stand between the owner and its request,
// as performance_schema.data_lock_waits does. Requests ahead in the queue count.
func (m *Manager) Conflicts(o *Owner) []Lock {
	w := o.waiting
	if w == nil {
		return nil
	}
	var conflicts []Lock
	slot := w.slots.first()
	add := func(l *object) { conflicts = append(conflicts, l.lock(slot)) }
	if w.kind == WholeTable {
		for l := range m.tables[w.table()].conflictsAhead(w) {
			add(l)
		}
		return conflicts
	}
	q := m.pages[w.page]
	for l := range q.on(slot) {
		if l == w {
			break
		}
		if w.waitsFor(l, slot) && !q.passes(w, l, slot) {
			add(l)
		}
	}
	return conflicts
}

// Release frees all of an owner's locks, as the end of its transaction does.
func (m *Manager) Release(o *Owner) {
	m.Cancel(o)
	for _, l := range slices.Backward(o.objects) {
		m.dequeue(l)
	}
	clear(o.objects)
	o.objects, o.reasons, o.emptyObjects = o.objects[:0], nil, 0
}

// Cancel withdraws the request that the owner waits with, if any.
func (m *Manager) Cancel(o *Owner) {
	if l := o.waiting; l != nil {
		m.endWait(l, Dropped)
		m.discard(l)
	}
}

func (m *Manager) discard(l *object) {
	l.owner.objects = without(l.owner.objects, l)
	m.dequeue(l)
}

func (m *Manager) dequeue(l *object) {
	if l.kind == WholeTable {
		m.dequeueTable(l)
	} else {
		m.dequeueRecords(l)
	}
}

func (m *Manager) beginWait(l *object, blocker *Owner) {
	if m.waiters == nil {
		m.waiters = map[*Owner]struct{}{}
	}
	m.waits++
	l.owner.waiting, l.owner.waitSince = l, m.waits
	m.waiters[l.owner] = struct{}{}
	m.block(l, blocker)
}

func (m *Manager) block(l *object, blocker *Owner) {
	l.owner.joinLine(blocker)
	m.report(Blocked, l, l.slots.first())
}

func (m *Manager) endWait(l *object, how Change) {
	l.owner.waiting = nil
	l.owner.leaveLine()
	delete(m.waiters, l.owner)
	m.report(how, l, l.slots.first())
}

func without[T comparable](list []T, item T) []T {
	switch i := slices.Index(list, item); {
	case i < 0:
		return list
	case i == 0 && len(list) > 1: // the head of a long queue
		clear(list[:1])
		return list[1:]
	default:
		return slices.Delete(list, i, i+1)
	}
}
