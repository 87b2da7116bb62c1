package txn

import (
	"cmp"
	"errors"
	"slices"

	"github.com/nextkey/nextkey/lockmgr"
)

// Point is a place inside a piece of work at which InnoDB holds no latch, so that others can run.
type Point struct {
	Kind PointKind
	// Lock is set before a request and before an unlock, and Metadata before a request for that.
	Lock     Lock
	Metadata MetadataLock
}

// PointKind is the kind of a [Point].
type PointKind uint8

// The kinds of point.
const (
	BeforeRequest  PointKind = iota // for a table or record lock that is not held already
	BeforeUnlock                    // of a row that did not match, below REPEATABLE READ
	BeforeMetadata                  // a request for a metadata lock
	BeforeCommit                    // of a statement that is its own transaction
	WhenWoken                       // a wait for a lock has ended, one way or another
)

// errPaused tells the caller of lock that the session has paused instead of asking.
// InnoDB finds a record and locks it under one latch, so a pause really comes before
// both: the caller looks again from where it came, and may find another record.
var errPaused = errors.New("paused")

// afterPauses repeats a step until it has got past its pause.
func afterPauses(step func() error) error {
	for {
		if err := step(); err != errPaused { //nolint:errorlint // never wrapped
			return err
		}
	}
}

func (s *Session) pausesAt(p Point) bool {
	return s.PauseAt != nil && s.engine.running == s && !s.interrupted && s.PauseAt(p)
}

func (s *Session) pause(p Point) error {
	if s.pausesAt(p) {
		return s.suspend(Paused)
	}
	return nil
}

func (s *Session) point(kind PointKind, l lockmgr.Lock) Point {
	l.Owner = &s.owner
	return Point{Kind: kind, Lock: s.engine.describe(l)}
}

func (s *Session) pauseBeforeRequest(r lockmgr.Request) error {
	if s.holds(r) {
		return nil
	}
	resumed := s.pausedFor != nil && *s.pausedFor == r
	if s.pausedFor = nil; resumed || !s.pausesAt(s.point(BeforeRequest, lockmgr.Lock{Record: r.Record, Mode: r.Mode, Kind: r.Kind, Reason: r.Reason})) {
		return nil
	}
	s.pausedFor = &r
	return cmp.Or(s.suspend(Paused), errPaused)
}

func (s *Session) pauseBeforeMetadata(l MetadataLock) error {
	if s.PauseAt == nil || slices.ContainsFunc(s.Tickets(), func(t *lockmgr.Ticket) bool { return t.Object == l.Object && t.Mode.Covers(l.Mode) }) {
		return nil
	}
	return s.pause(Point{Kind: BeforeMetadata, Metadata: l})
}

// holds reports whether a request would add nothing, even if its record and its gap are held apart.
func (s *Session) holds(r lockmgr.Request) bool {
	part := func(kind lockmgr.Kind) bool {
		return s.engine.locks.Holds(&s.owner, lockmgr.Request{Record: r.Record, Mode: r.Mode, Kind: kind})
	}
	return part(r.Kind) || r.Kind == lockmgr.NextKey && part(lockmgr.RecordOnly) && part(lockmgr.Gap)
}

// PauseBeforeCommit is the point between a statement's last row and its automatic commit.
func (s *Session) PauseBeforeCommit() {
	if s.owner.Objects() > 0 {
		_ = s.pause(Point{Kind: BeforeCommit}) // it is too late to interrupt
	}
}
