package nextkey

import (
	"cmp"

	"github.com/nextkey/nextkey/txn"
)

// Point is a place inside a statement at which a real server lets other sessions run.
type Point struct {
	Kind txn.PointKind
	// Lock is set before a request and before an unlock, and Metadata before a request for that.
	Lock     Lock
	Metadata MetadataLock
}

// String names the point, as in "before X,REC_NOT_GAP on t.PRIMARY 5" or "before commit".
func (p Point) String() string {
	lock := p.Lock.ModeText + " on " + p.Lock.Table
	if p.Lock.Index != "" {
		lock += "." + p.Lock.Index + " " + p.Lock.Data
	}
	switch p.Kind {
	case txn.BeforeRequest:
		return "before " + lock
	case txn.BeforeUnlock:
		return "before unlocking " + lock
	case txn.BeforeMetadata:
		return "before " + p.Metadata.ModeText + " on " + cmp.Or(p.Metadata.Object.Name, p.Metadata.Object.Namespace.String())
	case txn.BeforeCommit:
		return "before commit"
	default:
		return "when woken"
	}
}

// Break has the session's statements be [Paused] at each point that at accepts,
// until it is replaced or nil is given. [Session.Resume] lets them go on.
func (s *Session) Break(at func(Point) bool) {
	s.breakAt = at
	s.arm()
}

// Point returns where the session's statement is paused, if it is.
func (s *Session) Point() Point { return s.point }

func (s *Session) arm() {
	if s.inner.PauseAt = nil; s.until != nil || s.breakAt != nil {
		s.inner.PauseAt = s.pausesAt
	}
}

func (s *Session) pausesAt(inner txn.Point) bool {
	s.point = Point{Kind: inner.Kind, Lock: s.db.lock(inner.Lock)}
	if m := inner.Metadata; inner.Kind == txn.BeforeMetadata {
		s.point.Metadata = MetadataLock{Session: s.Name(), Object: m.Object, Mode: m.Mode, ModeText: m.Mode.String()}
	}
	return s.breakAt != nil && s.breakAt(s.point) || s.until != nil && inner.Kind == txn.BeforeRequest && s.until(s.point.Lock)
}
