package txn

import (
	"time"

	"github.com/nextkey/nextkey/lockmgr"
)

// Session is one connection: it does one piece of work at a time, in at most one transaction.
type Session struct {
	// LockWaitTimeout is innodb_lock_wait_timeout. It begins as 50 seconds.
	LockWaitTimeout time.Duration
	// SkipForeignKeys is foreign_key_checks = 0.
	SkipForeignKeys bool
	// PauseAt, if set, is asked at each point that the session's work comes to.
	// On true the session is Paused until [Session.Resume].
	PauseAt func(Point) bool

	name   string
	engine *Engine
	owner  lockmgr.Owner
	txn    *Txn

	state       State
	coroutine   *coroutine
	work        func() error
	err         error // how the last work ended
	wokenBy     error // how the present wait ended
	interrupted bool
	timer       timer
	pending     *lockmgr.Ticket
	pausedFor   *lockmgr.Request // so that it does not pause there twice
	glancing    bool             // its request is that of a semi-consistent read
	objects     int              // how many lock objects OnAccess has heard of
}

// State is what a session is doing.
type State uint8

// The states of a session.
const (
	Idle     State = iota
	Ready          // it can go on, or is running
	Paused         // see Session.PauseAt
	Waiting        // for a lock
	Sleeping       // for the clock
)

func (s State) String() string {
	return [...]string{"idle", "ready", "paused", "waiting", "sleeping"}[s]
}

// Connect opens a session.
func (e *Engine) Connect(name string) *Session {
	s := &Session{LockWaitTimeout: 50 * time.Second, name: name, engine: e}
	s.owner.ID = len(e.sessions)
	e.sessions = append(e.sessions, s)
	return s
}

// Name returns the name that the session was opened with.
func (s *Session) Name() string { return s.name }

// ID returns the session's number, counting from 1.
func (s *Session) ID() int { return s.owner.ID + 1 }

// State returns what the session is doing.
func (s *Session) State() State { return s.state }

// Err returns the error of the work that ended last.
func (s *Session) Err() error { return s.err }

// Txn returns the open transaction, or nil.
func (s *Session) Txn() *Txn { return s.txn }

// Start makes an idle session ready to do some work, without running it.
func (s *Session) Start(work func() error) error {
	if s.state != Idle {
		return ErrBusy
	}
	s.work, s.err, s.state, s.pausedFor = work, nil, Ready, nil
	s.engine.ready = append(s.engine.ready, s)
	return nil
}

// Do runs work as one statement of the open transaction, if there is one, and
// then lets everything come to rest. It returns the work's error if that has
// ended; see [Session.State] for whether it has.
func (s *Session) Do(work func() error) error {
	err := s.Start(func() error {
		if s.txn != nil {
			return s.txn.Statement(work)
		}
		return work()
	})
	if err != nil {
		return err
	}
	s.engine.Settle()
	return s.err
}

// Resume makes a paused session ready.
func (s *Session) Resume() {
	if s.state == Paused {
		s.engine.wake(s, nil)
	}
}

// Interrupt has the session's work fail with ErrInterrupted at its present or next wait, as KILL QUERY does.
func (s *Session) Interrupt() {
	if s.interrupted = s.state != Idle; s.state > Ready {
		s.engine.abort(s, ErrInterrupted)
	}
}

// Close interrupts the session's work, rolls back its transaction and frees its metadata locks.
func (s *Session) Close() {
	e := s.engine
	if s.Interrupt(); s.state == Ready && s != e.running {
		e.run(s)
	}
	if s.txn != nil {
		_ = s.txn.Rollback()
	}
	for duration := lockmgr.ForStatement; duration <= lockmgr.UntilReleased; duration++ {
		s.ReleaseMetadata(duration, 0)
	}
	e.sessions[s.owner.ID] = nil
}
