package txn

import (
	"errors"
	"slices"
	"time"

	"github.com/nextkey/nextkey/deadlock"
	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/lockmgr"
)

// Isolation is a transaction isolation level.
type Isolation uint8

// The isolation levels. The zero value is MySQL's default.
const (
	RepeatableRead Isolation = iota
	ReadCommitted
	ReadUncommitted
	Serializable
)

func (i Isolation) String() string {
	return [...]string{"REPEATABLE READ", "READ COMMITTED", "READ UNCOMMITTED", "SERIALIZABLE"}[i]
}

// LocksGaps reports whether searches at this level lock gaps and keep the rows that did not match.
func (i Isolation) LocksGaps() bool { return i == RepeatableRead || i == Serializable }

// Txn is a transaction. Its methods that can wait belong inside its session's
// work; called directly, they fail with ErrNoWait where they would have to.
type Txn struct {
	session   *Session
	engine    *Engine
	id        uint64
	isolation Isolation
	began     time.Duration
	undo      []*change
	lastRow   index.ID // the one that it has last locked or written, and so is likely to need next
	snapshot  uint64   // it sees the commits below this; 0 without a snapshot
	committed uint64   // its place among the commits; 0 until then
	marked    bool     // it has delete-marked a record
	written   []Access // kept for OnAccess only
}

// Begin starts a transaction, committing the session's open one first.
func (s *Session) Begin(isolation Isolation) *Txn {
	if s.txn != nil {
		_ = s.txn.Commit()
	}
	s.engine.lastTxnID++
	s.txn = &Txn{session: s, engine: s.engine, id: s.engine.lastTxnID, isolation: isolation, began: s.engine.now}
	s.owner.SkipsGaps = !isolation.LocksGaps()
	return s.txn
}

// ID returns the transaction's number, counting from 1.
func (tx *Txn) ID() uint64 { return tx.id }

// Isolation returns the transaction's isolation level.
func (tx *Txn) Isolation() Isolation { return tx.isolation }

// Began returns the time at which the transaction began.
func (tx *Txn) Began() time.Duration { return tx.began }

// Weight returns what a deadlock's victim is chosen by.
func (tx *Txn) Weight() deadlock.Weight {
	return deadlock.Weight{UndoRecords: len(tx.undo), LockObjects: tx.session.owner.Objects()}
}

func (tx *Txn) open() bool { return tx.session.txn == tx }

// Commit makes the changes visible and releases all locks.
func (tx *Txn) Commit() error {
	if !tx.open() {
		return ErrEnded
	}
	if e := tx.engine; len(tx.undo) > 0 {
		e.commits++
		tx.committed, e.history = e.commits, append(e.history, tx)
	}
	tx.end()
	return nil
}

// Rollback undoes the changes and then releases all locks.
func (tx *Txn) Rollback() error {
	if !tx.open() {
		return ErrEnded
	}
	tx.undoTo(0, false)
	tx.end()
	return nil
}

func (tx *Txn) end() {
	if tx.engine.OnAccess != nil {
		tx.touchEnd()
	}
	tx.closeSnapshot()
	tx.session.txn, tx.session.objects = nil, 0
	tx.engine.locks.Release(&tx.session.owner)
}

// Savepoint is a point in a transaction to roll back to.
type Savepoint int

// Savepoint returns the present point.
func (tx *Txn) Savepoint() Savepoint { return Savepoint(len(tx.undo)) }

// RollbackTo undoes the changes since a savepoint. All locks stay.
func (tx *Txn) RollbackTo(s Savepoint) {
	if tx.open() {
		tx.undoTo(int(s), true)
	}
}

// Statement runs work as one statement. If that fails its changes are undone,
// and after a deadlock the whole transaction is. Below REPEATABLE READ, each
// statement has a snapshot of its own.
func (tx *Txn) Statement(work func() error) error {
	start := tx.Savepoint()
	err := work()
	if !tx.open() {
		return err
	}
	if errors.Is(err, ErrDeadlock) || errors.Is(err, ErrTimeout) && tx.engine.RollbackOnTimeout {
		_ = tx.Rollback()
		return err
	}
	if err != nil {
		tx.RollbackTo(start)
	}
	tx.releaseAutoInc()
	if !tx.isolation.LocksGaps() {
		tx.session.owner.SkipsGaps = true
		tx.closeSnapshot()
	}
	return err
}

func (tx *Txn) releaseAutoInc() {
	e, owner := tx.engine, &tx.session.owner
	if e.OnAccess != nil {
		for id := range owner.Tables() {
			if owner.HoldsTable(id, lockmgr.AutoInc) {
				e.tables[id].Touch(Counter, Write)
			}
		}
	}
	e.locks.ReleaseAutoInc(owner)
}

// TakeSnapshot fixes what plain reads see, unless that is fixed already.
// The first plain read does this by itself.
func (tx *Txn) TakeSnapshot() {
	if e := tx.engine; tx.snapshot == 0 && tx.open() {
		tx.snapshot, e.snapshots = e.commits+1, append(e.snapshots, tx)
		tx.session.touch(Snapshots, Write)
		e.Touch(History, Read)
	}
}

func (tx *Txn) closeSnapshot() {
	if e := tx.engine; tx.snapshot != 0 {
		e.Touch(History, useOf(e.OnAccess != nil && e.nextToPurge() != nil))
		i := slices.Index(e.snapshots, tx)
		tx.snapshot, e.snapshots = 0, slices.Delete(e.snapshots, i, i+1)
	}
}
