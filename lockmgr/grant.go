package lockmgr

import (
	"cmp"
	"slices"
)

// wake reconsiders the requests on a record that were waiting for an owner who has let go.
// Only granted locks can hold them back now: the order of arrival no longer does.
func (m *Manager) wake(q *queue, record Record, released *Owner) {
	if released.behind == nil || m.passOn(q, record, released) {
		return
	}
	var candidates []*object
	for _, l := range q.waiting() {
		if l.owner.Blocker() == released && l.slots.has(record.Slot) {
			candidates = append(candidates, l)
		}
	}
	if len(candidates) > 1 {
		m.sortByPriority(candidates)
	}
	for _, l := range candidates {
		if blocker := q.blocker(l, record.Slot); blocker != nil {
			m.block(l, blocker)
			continue
		}
		q.promote(l)
		m.endWait(l, Woken)
	}
}

// blocker returns the owner of the oldest granted lock that is in a request's way, or nil.
func (q *queue) blocker(request *object, slot uint32) *Owner {
	for _, l := range q.granted() {
		if l.slots.has(slot) && request.waitsFor(l, slot) {
			return l.owner
		}
	}
	return nil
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
	if !slices.ContainsFunc(requests, func(l *object) bool { return l.owner.behind != nil }) {
		return // the oldest are first already
	}
	behind := map[*Owner][]*Owner{}
	for o := range m.waiters {
		behind[o.Blocker()] = append(behind[o.Blocker()], o)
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
