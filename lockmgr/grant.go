package lockmgr

import (
	"cmp"
	"slices"
)

// wake reconsiders the requests on a slot that were waiting for an owner who has let go.
// Only granted locks can hold them back now: the order of arrival no longer does.
func (m *Manager) wake(q *queue, slot uint32, released *Owner) {
	var candidates []*object
	for _, l := range q.waiting {
		if l.owner.blocker == released && l.slots.has(slot) {
			candidates = append(candidates, l)
		}
	}
	if len(candidates) > 1 {
		m.sortByPriority(candidates)
	}
	for _, l := range candidates {
		i := slices.IndexFunc(q.granted, func(other *object) bool { return other.slots.has(slot) && l.waitsFor(other, slot) })
		if i >= 0 {
			m.block(l, q.granted[i].owner)
			continue
		}
		q.waiting, q.granted = without(q.waiting, l), append(q.granted, l)
		m.endWait(l, Woken)
	}
}

// sortByPriority puts first the requests whose owners hold up the most others,
// directly or not. Equals keep their order of arrival.
func (m *Manager) sortByPriority(requests []*object) {
	// A waiter counts as a whole crowd once many later waits have begun, so that it does not starve.
	crowd := len(m.waiters)
	own := func(o *Owner) int {
		if o.waitSince+2*uint64(crowd) <= m.waits {
			return crowd
		}
		return 1
	}
	if !slices.ContainsFunc(requests, func(l *object) bool { return l.owner.holdsUp > 0 }) {
		return // the oldest are first already
	}
	behind := map[*Owner][]*Owner{}
	for o := range m.waiters {
		behind[o.blocker] = append(behind[o.blocker], o)
	}
	weights := map[*Owner]int{}
	for _, l := range requests {
		for pending := []*Owner{l.owner}; len(pending) > 0; pending = pending[1:] {
			weights[l.owner] += own(pending[0])
			for _, o := range behind[pending[0]] {
				if o != l.owner {
					pending = append(pending, o)
				}
			}
		}
	}
	slices.SortStableFunc(requests, func(a, b *object) int { return cmp.Compare(weights[b.owner], weights[a.owner]) })
}
