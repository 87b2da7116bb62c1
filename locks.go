package nextkey

import (
	"cmp"
	"slices"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/lockmgr"
	"github.com/nextkey/nextkey/txn"
)

// Lock is a row of performance_schema.data_locks, with the reason for it.
type Lock struct {
	Session         string
	Database, Table string
	// Index is "" for a table lock.
	Index   string
	Mode    lockmgr.Mode
	Kind    lockmgr.Kind
	Waiting bool
	Reason  lockmgr.Reason
	// Key is the record's fields, nil for the supremum. A gap lock is on the record after the gap.
	Key []index.Value
	// ModeText and Data are LOCK_MODE and LOCK_DATA, in MySQL's spelling.
	ModeText, Data string
}

// String returns the lock as in "A t.PRIMARY X,GAP 15", with " waiting" at the end if it is.
func (l Lock) String() string {
	text := l.Session + " " + l.Table + " " + l.ModeText
	if l.Index != "" {
		text = l.Session + " " + l.Table + "." + l.Index + " " + l.ModeText + " " + l.Data
	}
	if l.Waiting {
		text += " waiting"
	}
	return text
}

func (db *DB) lock(l txn.Lock) Lock {
	if l.Session == nil {
		return Lock{}
	}
	t := db.server.Definition(l.Table)
	lock := Lock{
		Session: l.Session.Name(), Database: t.Database, Table: t.Table, Mode: l.Mode, Kind: l.Kind, Waiting: l.Waiting, Reason: l.Reason, ModeText: l.ModeText(),
	}
	if l.Index != nil {
		lock.Index, lock.Key, lock.Data = l.Index.Name(), l.Index.Values(l.Record), l.Data()
	}
	return lock
}

// Locks returns all of InnoDB's locks, by session, table, index and key.
// A row that is only held by its uncommitted change has none, until someone runs into it.
func (db *DB) Locks() []Lock {
	var locks []Lock
	for _, l := range db.server.Engine.Locks() {
		locks = append(locks, db.lock(l))
	}
	return slices.CompactFunc(locks, func(a, b Lock) bool {
		return a.Session == b.Session && a.Database == b.Database && a.Table == b.Table && a.Index == b.Index && a.ModeText == b.ModeText && a.Data == b.Data && a.Waiting == b.Waiting
	})
}

// Wait is a row of performance_schema.data_lock_waits: a request, and one lock in its way.
type Wait struct{ Request, Blocker Lock }

// Waits returns the waits for InnoDB's locks. Those for metadata locks are in [DB.MetadataLocks].
func (db *DB) Waits() []Wait {
	var waits []Wait
	for _, s := range db.server.Engine.Sessions() {
		request, _ := s.Request()
		for _, blocker := range s.Conflicts() {
			waits = append(waits, Wait{db.lock(request), db.lock(blocker)})
		}
	}
	return waits
}

// MetadataLock is a row of performance_schema.metadata_locks.
type MetadataLock struct {
	Session string
	Object  lockmgr.Object
	Mode    lockmgr.MetadataMode
	// ModeText is LOCK_TYPE, which can be an earlier mode of a lock that ALTER TABLE has upgraded.
	ModeText string
	Waiting  bool
	// Blockers are the sessions that a waiting one waits for.
	Blockers []string
}

// String returns the lock as in "A t SHARED_READ", with " waiting" at the end if it is.
func (l MetadataLock) String() string {
	text := l.Session + " " + cmp.Or(l.Object.Name, l.Object.Namespace.String()) + " " + l.Mode.String()
	if l.Waiting {
		text += " waiting"
	}
	return text
}

// MetadataLocks returns the locks on names: of tables, from GET_LOCK, and the global ones.
func (db *DB) MetadataLocks() []MetadataLock {
	var locks []MetadataLock
	for _, s := range db.server.Engine.Sessions() {
		for _, t := range s.Tickets() {
			lock := MetadataLock{Session: s.Name(), Object: t.Object, Mode: t.Mode, ModeText: db.server.ShownMode(t).String(), Waiting: t.Pending}
			for _, blocker := range s.MetadataBlockers() {
				if t.Pending && !slices.Contains(lock.Blockers, blocker.Name()) {
					lock.Blockers = append(lock.Blockers, blocker.Name())
				}
			}
			locks = append(locks, lock)
		}
	}
	return locks
}
