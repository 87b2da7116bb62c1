package txn

import (
	"time"

	"github.com/nextkey/nextkey/deadlock"
	"github.com/nextkey/nextkey/lockmgr"
)

// MetadataLock is a request for a metadata lock.
type MetadataLock struct {
	Object   lockmgr.Object
	Mode     lockmgr.MetadataMode
	Duration lockmgr.Duration
}

// LockMetadata takes a metadata lock, waiting for at most timeout. It can fail
// with ErrDeadlock, ErrTimeout or ErrInterrupted, and rolls nothing back itself.
func (s *Session) LockMetadata(l MetadataLock, timeout time.Duration) (*lockmgr.Ticket, error) {
	e := s.engine
	if err := s.pauseBeforeMetadata(l); err != nil {
		return nil, err
	}
	e.TouchName(l.Object, l.Mode)
	t := e.metadata.Lock(&s.owner, l.Object, l.Mode, l.Duration)
	if !t.Pending {
		return t, nil
	}
	if timeout <= 0 {
		e.metadata.Release(t)
		return nil, ErrTimeout
	}
	s.pending = t
	e.Touch(Waits, Write)
	defer func() { s.pending = nil }()
	// Unlike InnoDB, the requester looks for deadlocks itself, before it waits.
	for t.Pending {
		victim := s.metadataVictim()
		if victim == nil {
			if err := s.suspendFor(Waiting, timeout); err != nil {
				return nil, err
			}
		} else if victim != s {
			e.abort(victim, ErrDeadlock)
		} else {
			e.metadata.Release(t)
			return nil, ErrDeadlock
		}
	}
	return t, nil
}

// metadataVictim returns whom to sacrifice if the session's request closes a cycle:
// a reader or writer before GET_LOCK, and that before DDL; of equals, the nearest to the requester.
func (s *Session) metadataVictim() *Session {
	e := s.engine
	cycle := deadlock.Search(s, (*Session).MetadataBlockers)
	if cycle == nil {
		return nil
	}
	cycle = append(cycle[1:], s)
	d := &Deadlock{Victim: len(cycle) - 1}
	for i, member := range cycle {
		t := member.pending
		d.Cycle = append(d.Cycle, Member{Session: member, Metadata: &MetadataLock{t.Object, t.Mode, t.Duration}})
		if rank(t) < rank(cycle[d.Victim].pending) {
			d.Victim = i
		}
	}
	if e.OnDeadlock != nil {
		e.OnDeadlock(d)
	}
	return cycle[d.Victim]
}

func rank(t *lockmgr.Ticket) int {
	switch {
	case t.Object.Namespace == lockmgr.UserLock:
		return 2
	case t.Object.Namespace == lockmgr.Global || t.Mode >= lockmgr.SharedUpgradable:
		return 3
	case t.Object.Namespace == lockmgr.CommitGate:
		return 0
	}
	return 1
}

// MetadataBlockers returns the sessions that are in the way of the session's pending metadata lock.
func (s *Session) MetadataBlockers() []*Session {
	if s.pending == nil || s.wokenBy != nil || s.state == Paused || !s.pending.Pending {
		return nil
	}
	var blockers []*Session
	for _, owner := range s.engine.metadata.Blockers(s.pending) {
		blockers = append(blockers, s.engine.sessions[owner.ID])
	}
	return blockers
}

// UpgradeMetadata makes a granted lock stronger, keeping it while it waits.
func (s *Session) UpgradeMetadata(t *lockmgr.Ticket, mode lockmgr.MetadataMode, timeout time.Duration) error {
	if t.Mode.Covers(mode) {
		return nil
	}
	held := len(s.Tickets())
	stronger, err := s.LockMetadata(MetadataLock{t.Object, mode, t.Duration}, timeout)
	if err != nil {
		return err
	}
	if s.engine.metadata.Change(t, mode); len(s.Tickets()) > held {
		s.engine.metadata.Release(stronger)
	}
	return nil
}

// DowngradeMetadata makes a granted lock weaker.
func (s *Session) DowngradeMetadata(t *lockmgr.Ticket, mode lockmgr.MetadataMode) {
	s.engine.TouchName(t.Object, t.Mode)
	s.engine.metadata.Change(t, mode)
}

// UnlockMetadata releases one metadata lock.
func (s *Session) UnlockMetadata(t *lockmgr.Ticket) {
	s.engine.TouchName(t.Object, t.Mode)
	s.engine.metadata.Release(t)
}

// ReleaseMetadata releases the metadata locks of a duration, except among the oldest keep Tickets.
func (s *Session) ReleaseMetadata(duration lockmgr.Duration, keep int) {
	for i, t := range s.Tickets() {
		if i >= keep && t.Duration == duration {
			s.engine.TouchName(t.Object, t.Mode)
		}
	}
	s.engine.metadata.ReleaseAll(&s.owner, duration, keep)
}

// Tickets returns the session's metadata locks, oldest first. Do not change it.
func (s *Session) Tickets() []*lockmgr.Ticket { return s.owner.Tickets() }
