package lockmgr

import (
	"slices"
)

// Request asks for a lock on a record.
type Request struct {
	Record Record
	Mode   Mode
	Kind   Kind
	Reason Reason
	// NoWait has the request refused where it would wait.
	NoWait bool
	// Implicit leaves no lock behind unless there was a conflict. A writer needs
	// none, since the changed record names it. Insert intentions are always implicit.
	Implicit bool
}

// held returns a granted lock of the owner's that makes a request needless.
func (q *queue) held(o *Owner, slot uint32, mode Mode, kind Kind) *object {
	if q == nil || kind == InsertIntention {
		return nil
	}
	for _, l := range slices.Backward(q.granted()) {
		if l.owner == o && l.slots.has(slot) && l.mode.Covers(mode) && (l.kind == kind || l.kind == NextKey) {
			return l
		}
	}
	return nil
}

// passes reports whether an X request may overtake a waiting X request, which
// it may if its owner is in that one's way anyhow:
//
//	A: S granted; B: X waits for A; A: X granted, where queueing would deadlock.
//
// An insert intention never passes: the waiter's gap would be split under it.
func (q *queue) passes(request, waiter *object, slot uint32) bool {
	if !waiter.isWaiting() || request.kind == InsertIntention || request.mode != X || waiter.mode != X {
		return false
	}
	return q.held(request.owner, slot, S, RecordOnly) != nil
}

// Lock asks for a record lock. An owner that is waiting must not ask.
func (m *Manager) Lock(o *Owner, r Request) Result {
	q, slot := m.pages[r.Record.page()], r.Record.Slot
	r.Kind = r.Kind.on(r.Record)
	if q.held(o, slot, r.Mode, r.Kind) != nil {
		return Covered
	}
	// With the record in hand only the gap is missing, and a gap never waits.
	if r.Kind == NextKey && q.held(o, slot, r.Mode, RecordOnly) != nil {
		if q.held(o, slot, r.Mode, Gap) == nil {
			m.grant(o, r.Record, r.Mode, Gap, r.Reason)
		}
		return Covered
	}
	request, passed := object{owner: o, mode: r.Mode, kind: r.Kind}, false
	for other := range q.on(slot) {
		switch {
		case !request.waitsFor(other, slot):
		case q.passes(&request, other, slot):
			passed = true
		case r.NoWait:
			return Refused
		default:
			l := newObject(o, r.Record, r.Mode, r.Kind, r.Reason)
			q.objects = append(q.objects, l)
			m.beginWait(l, other.owner)
			return Waiting
		}
	}
	if (r.Implicit || r.Kind == InsertIntention) && !passed {
		return Covered
	}
	m.grantIn(q, o, r.Record, r.Mode, r.Kind, r.Reason)
	return Granted
}

// on returns the kind as it is kept on a record. InnoDB keeps all locks on the supremum as next-key locks.
func (k Kind) on(r Record) Kind {
	if r.IsSupremum() && k != InsertIntention {
		return NextKey
	}
	return k
}

// Holds reports whether the owner has a granted lock that covers the request.
func (m *Manager) Holds(o *Owner, r Request) bool {
	return m.pages[r.Record.page()].held(o, r.Record.Slot, r.Mode, r.Kind.on(r.Record)) != nil
}

// MakeExplicit gives the writer of an uncommitted record the X lock that it
// holds by implication, so that others have something to queue behind.
func (m *Manager) MakeExplicit(writer *Owner, r Record) {
	if !m.Holds(writer, Request{Record: r, Mode: X, Kind: RecordOnly}) {
		m.grant(writer, r, X, RecordOnly, MadeExplicit)
	}
}

// grant sets a bit in a fitting object of the owner's, or in a new one.
func (m *Manager) grant(o *Owner, r Record, mode Mode, kind Kind, reason Reason) {
	m.grantIn(m.pages[r.page()], o, r, mode, kind.on(r), reason)
}

func (m *Manager) grantIn(q *queue, o *Owner, r Record, mode Mode, kind Kind, reason Reason) {
	if q == nil {
		if m.pages == nil {
			m.pages = map[page]*queue{}
		}
		q = &queue{}
		m.pages[r.page()] = q
	}
	for _, l := range slices.Backward(q.granted()) {
		if l.owner == o && l.mode == mode && l.kind == kind {
			if !l.slots.has(r.Slot) {
				l.add(r.Slot, reason)
				m.report(Taken, l, r.Slot)
			}
			return
		}
	}
	l := newObject(o, r, mode, kind, reason)
	q.addGranted(q.grants, l)
	m.report(Taken, l, r.Slot)
}

func newObject(o *Owner, r Record, mode Mode, kind Kind, reason Reason) *object {
	l := &object{owner: o, page: r.page(), mode: mode, kind: kind, reason: reason}
	l.slots.set(r.Slot)
	o.objects = append(o.objects, l)
	return l
}

// Unlock gives back one RecordOnly lock early, as READ COMMITTED does for a
// row that did not match. The object stays, and still counts.
func (m *Manager) Unlock(o *Owner, r Record, mode Mode) {
	q := m.pages[r.page()]
	for l := range q.on(r.Slot) {
		if l.owner == o && l.mode == mode && l.kind == RecordOnly && !l.isWaiting() {
			m.report(Returned, l, r.Slot)
			l.remove(r.Slot)
			m.wake(q, r, o)
			return
		}
	}
}

func (m *Manager) dequeueRecords(l *object) {
	q := m.pages[l.page]
	if q.remove(l); len(q.waiting()) > 0 {
		for slot := range l.slots.all() {
			m.wake(q, Record{l.page.index, l.page.number, slot}, l.owner)
		}
	} else if q.grants == 0 {
		delete(m.pages, l.page)
	}
}
