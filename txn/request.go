package txn

import (
	"cmp"
	"errors"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/lockmgr"
)

// errLookAgain tells the caller of lock that others have run meanwhile. The
// record may have changed or gone, so the caller finds it again and asks again.
var errLookAgain = errors.New("look again")

// untilSure repeats a step for as long as it is told to look again.
func untilSure(step func() error) error {
	for {
		if err := step(); err != errLookAgain && err != errPaused { //nolint:errorlint // never wrapped
			return err
		}
	}
}

// place returns the lock manager's name for a record. Record ids stand in for places in pages.
func (x *Index) place(r index.Record) lockmgr.Record {
	if r.IsSupremum() {
		return lockmgr.Record{Index: x.id}
	}
	n := uint32(r.ID()) - 1
	return lockmgr.Record{Index: x.id, Page: n / x.perPage, Slot: n%x.perPage + 1}
}

func (x *Index) recordAt(place lockmgr.Record) index.Record {
	return x.ByID(index.ID(place.Page*x.perPage + place.Slot))
}

// lock asks for a lock on a record, and waits if it must. It reports whether the lock is new.
func (tx *Txn) lock(x *Index, r index.Record, request lockmgr.Request) (bool, error) {
	s, locks := tx.session, &tx.engine.locks
	if x.table.Private {
		return false, nil
	}
	request.Record = x.place(r)
	if s.PauseAt != nil {
		if err := s.pauseBeforeRequest(request); err != nil {
			return false, err
		}
	}
	x.touchRequest(r, request.Mode, request.Kind, s.glancing)
	if request.Reason == lockmgr.DuplicateCheck || request.Reason == lockmgr.ForeignKey && !tx.engine.ForeignKeysFirst {
		s.owner.SkipsGaps = false // a constraint must stay checked to the end of the statement
	}
	// An insert cares only for the gap, and who changes a secondary entry has its row already.
	if request.Kind != lockmgr.InsertIntention && (x.Clustered() || !request.Implicit) {
		if writer := x.implicitOwner(r); writer != nil {
			x.touch(Records, Read, r.Key(), r.Key())
			locks.MakeExplicit(&writer.session.owner, request.Record)
		}
	}
	switch result := locks.Lock(&s.owner, request); result {
	case lockmgr.Refused:
		return false, errRefused
	case lockmgr.Waiting:
		if request.Kind == lockmgr.InsertIntention {
			x.touchGap(Write, r)
		}
		return false, cmp.Or(s.waitForRecord(), errLookAgain)
	default:
		return result == lockmgr.Granted, nil
	}
}

func (s *Session) waitForRecord() error {
	e, counts := s.engine, &s.engine.rowWaits
	since := e.now
	counts.Current++
	counts.Total++
	err := s.suspendFor(Waiting, s.LockWaitTimeout)
	counts.Current--
	counts.Time, counts.Longest = counts.Time+e.now-since, max(counts.Longest, e.now-since)
	return err
}

// errRefused is the answer to a request with NoWait that would have had to.
var errRefused = errors.New("refused")

// LockTable takes InnoDB's lock on a whole table. Searches and writes take their intention locks themselves.
func (tx *Txn) LockTable(t *Table, mode lockmgr.Mode) error {
	s, locks := tx.session, &tx.engine.locks
	if !tx.open() {
		return ErrEnded
	}
	if t.Private || s.owner.HoldsTable(t.id, mode) {
		return nil
	}
	reason := lockmgr.Intention
	if mode == lockmgr.AutoInc {
		reason = lockmgr.AutoIncrement
	} else if mode >= lockmgr.S {
		reason = lockmgr.Requested
	}
	if s.PauseAt != nil {
		if err := s.pause(s.point(BeforeRequest, lockmgr.Lock{Table: t.id, Mode: mode, Kind: lockmgr.WholeTable, Reason: reason})); err != nil {
			return err
		}
	}
	if t.touchLock(mode); !locks.InUse(t.id) {
		t.estimatePages()
	}
	if locks.LockTable(&s.owner, t.id, mode, reason) == lockmgr.Waiting {
		return s.suspendFor(Waiting, s.LockWaitTimeout)
	}
	return nil
}

// AutoIncInUse reports whether any transaction holds or awaits the table's AUTO_INC lock.
func (e *Engine) AutoIncInUse(t *Table) bool {
	t.Touch(Counter, Read)
	return e.locks.AutoIncInUse(t.id)
}
