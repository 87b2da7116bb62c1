package nextkey

import (
	"github.com/nextkey/nextkey/deadlock"
	"github.com/nextkey/nextkey/lockmgr"
	"github.com/nextkey/nextkey/txn"
)

// Deadlock is a cycle of waits, as it stood when it was found.
type Deadlock struct {
	// Cycle has each member waiting for the next, and the last for the first.
	// The last is the one whose wait began latest.
	Cycle []Member
	// Victim is the session that was rolled back.
	Victim string
	// Estimated tells that a member had locks in an index larger than a page.
	// Weights count locks by the page, so a real server's victim could differ.
	Estimated bool
}

// Member is one session in a deadlock.
type Member struct {
	Session, SQL string
	// Wants is its request, and Holds its lock that the member before it waits
	// for. That can be a request too, which is ahead in the queue.
	Wants, Holds Lock
	// Weight is what the victim is chosen by: the lightest, and of equals the last.
	Weight deadlock.Weight
	// Metadata is its request instead, in a cycle of metadata locks.
	Metadata *MetadataLock
}

func (db *DB) deadlockFound(inner *txn.Deadlock) {
	d := Deadlock{Victim: inner.Cycle[inner.Victim].Session.Name(), Estimated: inner.Estimated}
	for _, m := range inner.Cycle {
		member := Member{Session: m.Session.Name(), SQL: db.server.Session(m.Session).SQL, Wants: db.lock(m.Wants), Holds: db.lock(m.Holds), Weight: m.Weight}
		if m.Metadata != nil {
			member.Metadata = &MetadataLock{Session: member.Session, Object: m.Metadata.Object, Mode: m.Metadata.Mode, ModeText: m.Metadata.Mode.String(), Waiting: true}
		}
		d.Cycle = append(d.Cycle, member)
	}
	if db.news.Deadlocks = append(db.news.Deadlocks, d); db.observe != nil {
		db.observe(Event{Kind: DeadlockFound, Deadlock: &d})
	}
}

// Event is something that happens while statements run.
type Event struct {
	Kind EventKind
	// One of these is set, as the kind says.
	Lock     Lock
	Deadlock *Deadlock
	Result   *Result
}

// EventKind is the kind of an [Event].
type EventKind uint8

// The kinds of event. The first five have a Lock.
const (
	LockTaken    = EventKind(lockmgr.Taken)    // granted at once, or inherited
	LockBlocked  = EventKind(lockmgr.Blocked)  // it has to wait, or now waits for someone else
	LockGranted  = EventKind(lockmgr.Woken)    // after a wait
	LockDropped  = EventKind(lockmgr.Dropped)  // its wait has ended without it
	LockReturned = EventKind(lockmgr.Returned) // READ COMMITTED has given it back early

	DeadlockFound EventKind = iota
	StatementEnded
)

func (k EventKind) String() string {
	return [...]string{"taken", "blocked", "granted", "dropped", "returned", "deadlock", "ended"}[k]
}

// Observe has a function called for each event, until it is replaced or nil is given.
// The function may list locks, but must not run statements.
func (db *DB) Observe(observe func(Event)) {
	if db.observe, db.server.Engine.OnLock = observe, nil; observe != nil {
		db.server.Engine.OnLock = func(change lockmgr.Change, l txn.Lock) { observe(Event{Kind: EventKind(change), Lock: db.lock(l)}) }
	}
}
