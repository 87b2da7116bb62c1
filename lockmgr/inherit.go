package lockmgr

import "slices"

// Inserted reports a new record just before next. It splits next's gap, so
// whoever had that locked gets the lower half too.
func (m *Manager) Inserted(record, next Record) {
	var gaps []*object
	for l := range m.pages[next.page()].on(next.Slot) {
		if l.kind.hasGap() {
			gaps = append(gaps, l)
		}
	}
	for _, l := range gaps {
		m.grant(l.owner, record, l.mode, Gap, Inherited)
	}
}

// Removed reports that the record just before next is gone, by purge or by
// rollback. Its place is now part of next's gap, so its locks become gap locks
// there, even those that were still waiting. Their waits end.
//
// This is how two inserts that waited for a third can deadlock when it rolls back:
// each inherits the gap, and each then needs it.
func (m *Manager) Removed(record, next Record) {
	q := m.pages[record.page()]
	locks := slices.Collect(q.on(record.Slot))
	for _, l := range locks {
		if l.kind != InsertIntention && !l.owner.SkipsGaps {
			m.grant(l.owner, next, l.mode, Gap, Inherited)
		}
	}
	for _, l := range locks {
		if l.isWaiting() {
			q.remove(l)
			q.addGranted(0, l)
			m.endWait(l, Dropped)
		}
		l.remove(record.Slot)
	}
}

// Moved reports that a record has changed its size, and so its place in the page.
// InnoDB parks its locks elsewhere and brings them back, and each move leaves an
// empty object behind for every request that waits. Those count in a deadlock.
func (m *Manager) Moved(record Record) {
	q := m.pages[record.page()]
	for _, l := range slices.Collect(q.on(record.Slot)) {
		if l.isWaiting() && l.moved { // more of the same need only be counted
			l.owner.emptyObjects += 2
			continue
		}
		for moves := 0; moves < 2 && l.isWaiting(); moves++ {
			l.moved = true
			left := newObject(l.owner, record, l.mode, l.kind, l.reason)
			left.remove(record.Slot)
			q.addGranted(0, left)
		}
	}
}

// Contested reports whether the record's page has any lock at all.
// If not, there is no need to find a neighbour for Inserted or Removed.
func (m *Manager) Contested(r Record) bool { return m.pages[r.page()] != nil }

// NoRecordLocks reports whether nobody holds or awaits a lock on any record.
func (m *Manager) NoRecordLocks() bool { return len(m.pages) == 0 }
