package txn

import (
	"time"

	"github.com/google/btree"
)

// timer is the end of a sleep, or the timeout of a wait.
type timer struct {
	since, deadline time.Duration
	order           uint64
	session         *Session
}

// Now returns how much virtual time has passed.
func (e *Engine) Now() time.Duration { return e.now }

// NextDeadline returns how long it is until a sleep ends or a wait times out, if any will.
func (e *Engine) NextDeadline() (time.Duration, bool) {
	if e.timers == nil {
		return 0, false
	}
	next, ok := e.timers.Min()
	return next.deadline - e.now, ok
}

// Advance lets time pass. Everything comes to rest after each sleep that ends and each wait that times out.
func (e *Engine) Advance(d time.Duration) {
	for d = max(d, 0); ; {
		e.Settle()
		wait, ok := e.NextDeadline()
		if !ok || wait > d {
			e.now = later(e.now, d)
			return
		}
		next, _ := e.timers.Min()
		e.now, d = next.deadline, d-wait
		if next.session.state == Sleeping {
			e.wake(next.session, nil)
		} else {
			e.abort(next.session, ErrTimeout)
		}
	}
}

// later adds without overflow: the clock stops after 292 years.
func later(now, d time.Duration) time.Duration { return now + min(d, 1<<63-1-now) }

// Sleep suspends the session's work while that much time passes.
func (s *Session) Sleep(d time.Duration) error {
	s.engine.sleepers++
	defer func() { s.engine.sleepers-- }()
	return s.suspendFor(Sleeping, d)
}

// Sleepers returns how many sessions are in Sleep.
func (e *Engine) Sleepers() int { return e.sleepers }

// WaitingSince returns when the session's present wait or sleep began.
func (s *Session) WaitingSince() time.Duration { return s.timer.since }

func (s *Session) suspendFor(state State, limit time.Duration) error {
	e := s.engine
	if e.timers == nil {
		e.timers = btree.NewG(8, func(a, b timer) bool {
			return a.deadline < b.deadline || a.deadline == b.deadline && a.order < b.order
		})
	}
	e.waits++
	e.Touch(Waits, Write)
	s.timer = timer{e.now, later(e.now, max(limit, 0)), e.waits, s}
	e.timers.ReplaceOrInsert(s.timer)
	return s.suspend(state)
}

func (e *Engine) stopTimer(s *Session) {
	if s.timer.session != nil {
		e.timers.Delete(s.timer)
		s.timer = timer{}
	}
}
