package lockmgr

import "slices"

// Inserted reports a new record just before next. It splits next's gap, so
// whoever had that locked gets the lower half too.
func (m *Manager) Inserted(record, next Record) {
	for _, l := range slices.Collect(m.pages[next.page()].on(next.Slot)) {
		if l.kind.hasGap() {
			m.grant(l.owner, record, l.mode, Gap, Inherited)
		}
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
			q.waiting, q.granted = without(q.waiting, l), slices.Insert(q.granted, 0, l)
			m.endWait(l, Dropped)
		}
		l.remove(record.Slot)
	}
}

// Contested reports whether the record's page has any lock at all.
// If not, there is no need to find a neighbour for Inserted or Removed.
func (m *Manager) Contested(r Record) bool { return m.pages[r.page()] != nil }
