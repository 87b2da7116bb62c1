package lockmgr

import "iter"

// On yields all locks on a record, the granted before the waiting. Their Object is not set.
func (m *Manager) On(r Record) iter.Seq[Lock] {
	return func(yield func(Lock) bool) {
		for l := range m.pages[r.page()].on(r.Slot) {
			if !yield(l.lock(r.Slot)) {
				return
			}
		}
	}
}
