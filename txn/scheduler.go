package txn

import (
	"cmp"
	"iter"
	"slices"
)

// coroutine runs the work of one session after another, so that its stack is grown only once.
type coroutine struct {
	session *Session
	resume  func() (struct{}, bool)
	yield   func(struct{}) bool
	stop    func()
}

func newCoroutine() *coroutine {
	c := &coroutine{}
	c.resume, c.stop = iter.Pull(func(yield func(struct{}) bool) {
		for c.yield = yield; ; {
			s := c.session
			s.err = s.work()
			s.work, s.state, s.interrupted = nil, Idle, false
			if !yield(struct{}{}) {
				return
			}
		}
	})
	return c
}

// Settle runs sessions and purge until nothing is left to do without time passing.
func (e *Engine) Settle() {
	for e.running == nil {
		e.resolveDeadlocks()
		if len(e.ready) > 0 {
			e.run(e.ready[0])
		} else if e.HoldPurge || !e.Purge() {
			return
		}
	}
}

// run lets one ready session go on until it ends, waits or pauses.
func (e *Engine) run(s *Session) {
	switch i := slices.Index(e.ready, s); {
	case i < 0:
		return
	case i == 0 && len(e.ready) > 1:
		e.ready = e.ready[1:]
	default:
		e.ready = slices.Delete(e.ready, i, i+1)
	}
	if s.coroutine == nil {
		if s.coroutine, e.spare = e.spare, nil; s.coroutine == nil {
			s.coroutine = newCoroutine()
		}
		s.coroutine.session = s
	}
	caller := e.running
	e.running = s
	s.touch(Progress, Write)
	s.coroutine.resume()
	e.running = caller
	if s.state == Idle {
		if e.spare != nil {
			e.spare.stop()
		}
		e.spare, s.coroutine = s.coroutine, nil
	}
	e.resolveDeadlocks()
}

// suspend hands control back to the scheduler, and returns why the session was woken.
func (s *Session) suspend(state State) error {
	e := s.engine
	s.state = state
	switch {
	case e.running != s:
		e.abort(s, ErrNoWait)
	case s.interrupted, !s.coroutine.yield(struct{}{}):
		e.abort(s, ErrInterrupted)
	case state == Waiting && s.pausesAt(Point{Kind: WhenWoken}):
		why := s.wokenBy
		return cmp.Or(why, s.suspend(Paused))
	}
	err := s.wokenBy
	s.wokenBy = nil
	return err
}

// wake ends a session's wait, with an error unless it got what it waited for.
func (e *Engine) wake(s *Session, err error) {
	if s.state <= Ready {
		return
	}
	if s.touch(Progress, Write); s.state == Waiting {
		e.Touch(Waits, Write)
	}
	e.stopTimer(s)
	s.state, s.wokenBy = Ready, err
	switch {
	case s.coroutine == nil: // a direct call, outside any work
		s.state = Idle
	case s == e.running:
	case err != nil: // a victim rolls back before anyone else goes on
		e.ready = slices.Insert(e.ready, 0, s)
	default:
		e.ready = append(e.ready, s)
	}
}

// abort ends a session's wait and withdraws what it was waiting with.
func (e *Engine) abort(s *Session, err error) {
	e.wake(s, err)
	s.wokenBy = err
	e.locks.Cancel(&s.owner)
	if s.pending != nil && s.pending.Pending {
		e.metadata.Release(s.pending)
	}
}
