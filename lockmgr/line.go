package lockmgr

import "slices"

// line is the owners that have one blocker. They share it, so that it can change for all at once.
type line struct {
	blocker *Owner
	length  int
	// A line is plain while all in it want this one record, not its gap, and hold up nobody themselves.
	plain  bool
	record Record
}

func (o *Owner) joinLine(blocker *Owner) {
	o.leaveLine()
	request := o.waiting.lock(o.waiting.slots.first())
	if blocker.behind == nil {
		blocker.behind = &line{blocker: blocker, plain: true, record: request.Record}
	}
	o.line = blocker.behind
	o.line.length++
	if request.Record != o.line.record || request.Kind != NextKey && request.Kind != RecordOnly || o.behind != nil {
		o.line.plain = false
	}
	if blocker.line != nil {
		blocker.line.plain = false
	}
}

func (o *Owner) leaveLine() {
	if line := o.line; line != nil {
		if o.line, line.length = nil, line.length-1; line.length == 0 {
			line.blocker.behind = nil
		}
	}
}

// passOn is a short cut through wake for a hot row, where that would take time in proportion to the queue.
// If the first of a plain line gets the record in X, all the others now wait for it.
func (m *Manager) passOn(q *queue, record Record, released *Owner) bool {
	line := released.behind
	if !line.plain || line.record != record || line.length == 1 {
		return false
	}
	first := q.waiting()[slices.IndexFunc(q.waiting(), func(l *object) bool { return l.owner.line == line })]
	if first.mode != X || q.blocker(first, record.Slot) != nil {
		return false
	}
	q.promote(first)
	m.endWait(first, Woken)
	released.behind, first.owner.behind, line.blocker = nil, line, first.owner
	if m.PassedOn == nil || !m.PassedOn(released, first.owner) {
		for _, l := range q.waiting() {
			if l.owner.line == line {
				m.report(Blocked, l, record.Slot)
			}
		}
	}
	return true
}
