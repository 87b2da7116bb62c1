package explore

import (
	"slices"

	"github.com/nextkey/nextkey/txn"
)

// event is a move that has been made, with what it has touched.
type event struct {
	move
	accesses []txn.Access
	// uses and changes sum the accesses up, a bit for each object, to tell quickly that two events have nothing in common.
	uses, changes uint64
	// clock has for each actor how many events of the schedule lead up to its last one that this depends on.
	clock []int32
}

func newEvent(m move, accesses []txn.Access) *event {
	e := &event{move: m, accesses: accesses}
	for _, a := range accesses {
		bit := uint64(1) << ((int(a.Part)*7 + a.Of) % 64)
		if a.Part == txn.Everything {
			bit = ^uint64(0)
		}
		if e.uses |= bit; a.Use != txn.Read || a.Part == txn.Everything {
			e.changes |= bit
		}
	}
	return e
}

func (e *event) conflicts(other *event) bool {
	if e.uses&other.changes == 0 && other.uses&e.changes == 0 {
		return false
	}
	for _, a := range e.accesses {
		if slices.ContainsFunc(other.accesses, a.Conflicts) {
			return true
		}
	}
	return false
}

// schedule is the events of one order.
type schedule []*event

// before reports whether e depends, directly or not, on the event at i.
func (s schedule) before(i int, e *event) bool { return int(e.clock[s[i].actor]) > i }

// order sets the clock of the next event, and returns those that it races with: they conflict with
// it, nothing stands between, and it could have come first. It could not come before its enabler.
func (s schedule) order(e *event, enabler, actorCount int) (races []int) {
	e.clock = make([]int32, actorCount)
	follow := func(i int) {
		for actor, time := range s[i].clock {
			e.clock[actor] = max(e.clock[actor], time)
		}
	}
	if enabler >= 0 {
		follow(enabler)
	}
	for i := len(s) - 1; i >= 0; i-- {
		if s[i].actor == e.actor {
			follow(i)
			break
		}
	}
	for i := len(s) - 1; i >= 0; i-- {
		if !s.before(i, e) && s[i].conflicts(e) {
			races = append(races, i)
			follow(i)
		}
	}
	e.clock[e.actor] = int32(len(s) + 1)
	return races
}

// reversers returns who could move instead of the event at i, so that the last event comes before that.
func (s schedule) reversers(i int) (first actors) {
	var earlier []int // each actor's first event that does not have to wait for i
	var met actors
	for k := i + 1; k < len(s); k++ {
		e := s[k]
		if met.has(e.actor) || k < len(s)-1 && s.before(i, e) {
			continue
		}
		if !slices.ContainsFunc(earlier, func(j int) bool { return s.before(j, e) }) {
			first |= 1 << e.actor
		}
		met, earlier = met|1<<e.actor, append(earlier, k)
	}
	return first
}
