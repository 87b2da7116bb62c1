package txn

import (
	"slices"

	"github.com/nextkey/nextkey/deadlock"
)

// Deadlock is a cycle of waits, as it stood when it was found.
type Deadlock struct {
	// Cycle has each member waiting for the next, and the last for the first.
	// The last is the one whose wait began latest.
	Cycle []Member
	// Victim is a position in Cycle.
	Victim int
	// Estimated tells that a member has locks in a table larger than a page, which makes its weight an estimate.
	Estimated bool
}

// Member is one session in a deadlock.
type Member struct {
	Session *Session
	// Wants is its request, and Holds its lock that the member before it waits
	// for. That can be a request too, which is ahead in the queue.
	Wants, Holds Lock
	Weight       deadlock.Weight
	// Metadata is set instead of all three in a cycle of metadata locks.
	Metadata *MetadataLock
}

// resolveDeadlocks follows the chains from the waiters whose blockers have
// changed. InnoDB does this in a thread of its own, so a request is never
// refused outright: it waits first, and then someone is woken as the victim.
func (e *Engine) resolveDeadlocks() {
	if e.NoDeadlockDetection {
		e.suspects = slices.DeleteFunc(e.suspects, func(s *Session) bool { return s.state != Waiting })
		return
	}
	for i := 0; i < len(e.suspects); i++ {
		cycle := e.graph.Cycle(e.suspects[i])
		if cycle == nil {
			continue
		}
		weights := make([]deadlock.Weight, len(cycle))
		for i, s := range cycle {
			weights[i] = s.txn.Weight()
		}
		victim := deadlock.Victim(weights)
		if e.OnDeadlock != nil {
			e.OnDeadlock(describeCycle(cycle, weights, victim))
		}
		e.abort(cycle[victim], ErrDeadlock)
	}
	e.suspects = e.suspects[:0]
}

func describeCycle(cycle []*Session, weights []deadlock.Weight, victim int) *Deadlock {
	d := &Deadlock{Cycle: make([]Member, len(cycle)), Victim: victim}
	for i, s := range cycle {
		member, next := &d.Cycle[i], &d.Cycle[(i+1)%len(cycle)]
		member.Session, member.Weight = s, weights[i]
		member.Wants, _ = s.Request()
		for id := range s.owner.Tables() {
			d.Estimated = d.Estimated || s.engine.tables[id].SpansPages()
		}
		conflicts := s.Conflicts()
		if at := slices.IndexFunc(conflicts, func(l Lock) bool { return l.Session == cycle[(i+1)%len(cycle)] }); at >= 0 {
			next.Holds = conflicts[at]
		}
	}
	return d
}
