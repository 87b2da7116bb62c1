package txn

import (
	"slices"
	"time"

	"github.com/google/btree"

	"github.com/nextkey/nextkey/deadlock"
	"github.com/nextkey/nextkey/lockmgr"
)

// Options are the settings of an engine. The zero Options are MySQL's defaults.
type Options struct {
	// NoDeadlockDetection leaves deadlocks to the timeout: innodb_deadlock_detect = OFF.
	NoDeadlockDetection bool
	// RollbackOnTimeout has a timeout roll back the transaction, not just the statement.
	RollbackOnTimeout bool
	// ForeignKeysFirst checks and cascades foreign keys before a row is written,
	// as MySQL 9.6 does above InnoDB, and not index by index while it is.
	ForeignKeysFirst bool
	// HoldPurge keeps deleted records until [Engine.Purge] is called.
	HoldPurge bool
}

// Engine is a set of tables, and the sessions that work on them.
type Engine struct {
	// Options can be changed at any time.
	Options
	// OnLock and OnDeadlock, if set, hear of events as they happen. They must not change the engine.
	OnLock     func(lockmgr.Change, Lock)
	OnDeadlock func(*Deadlock)
	// OnAccess, if set, hears of each use of shared state. The session is nil outside all work, as in purge.
	OnAccess func(*Session, Access)

	tables    []*Table // by id; nil where dropped
	byName    map[string]*Table
	indexes   []*Index // by id
	linked    bool     // foreign keys are attached to their indexes
	lastRowID uint64
	lastTxnID uint64
	purged    int
	commits   uint64
	history   []*Txn // committed and not yet purged, oldest first
	snapshots []*Txn // with an open snapshot, oldest first

	locks    lockmgr.Manager
	metadata lockmgr.Metadata
	graph    deadlock.Graph[*Session]
	suspects []*Session // whose blocker is new since the last look for deadlocks

	sessions []*Session // by the id of their lock owner; nil where closed
	ready    []*Session
	running  *Session
	spare    *coroutine
	now      time.Duration
	timers   *btree.BTreeG[timer]
	waits    uint64
	rowWaits RowWaits
	sleepers int
}

// New returns an engine without tables.
func New(options Options) *Engine {
	const firstRowID = 0x200 // as on a new server
	e := &Engine{Options: options, byName: map[string]*Table{}, lastRowID: firstRowID - 1}
	e.locks.Observe, e.locks.Quiet, e.locks.PassedOn = e.lockChanged, e.unobserved, e.lockPassedOn
	e.metadata.Woken = func(t *lockmgr.Ticket) { e.wake(e.sessions[t.Owner.ID], nil) }
	return e
}

// Sessions returns the open sessions, oldest first.
func (e *Engine) Sessions() []*Session {
	return slices.DeleteFunc(slices.Clone(e.sessions), func(s *Session) bool { return s == nil })
}

// Fork returns an engine with the same tables, rows and time, and no sessions.
// Rows are shared until either changes them, so it is cheap, and afterwards the
// two can be used concurrently. It fails with ErrBusy unless all sessions are
// idle, outside a transaction and without metadata locks.
func (e *Engine) Fork() (*Engine, error) {
	for _, s := range e.sessions {
		if s != nil && (s.state != Idle || s.txn != nil || len(s.owner.Tickets()) > 0) {
			return nil, ErrBusy
		}
	}
	e.Purge()
	fork := New(e.Options)
	fork.lastRowID, fork.lastTxnID, fork.commits, fork.now = e.lastRowID, e.lastTxnID, e.commits, e.now
	for _, t := range e.tables {
		if t != nil {
			fork.add(t.clone())
		}
	}
	return fork, nil
}

// Close ends all sessions. Suspended work leaks its goroutine without it.
func (e *Engine) Close() {
	e.OnLock, e.OnDeadlock, e.OnAccess = nil, nil, nil
	for _, s := range e.sessions {
		if s != nil && s.coroutine != nil {
			e.running, s.interrupted = s, true
			s.coroutine.stop()
			e.running, s.coroutine, s.state = nil, nil, Idle
		}
	}
	e.ready = nil
	if e.spare != nil {
		e.spare.stop()
		e.spare = nil
	}
}
