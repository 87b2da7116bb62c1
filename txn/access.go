package txn

import (
	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/lockmgr"
)

// Access is a use of state that sessions share. Two pieces of work
// whose accesses do not conflict come to the same in either order.
type Access struct {
	Part Part
	Use  Use
	// Of is the number of an index, a table or a session, as the part says. Forks of one engine agree on it.
	Of int
	// Low and High are the first and the last key, or twice a name.
	Low, High index.Key
}

// Part is a kind of shared state.
type Part uint8

// The parts.
const (
	Everything Part = iota // what no other part describes, such as definitions and global settings
	Records                // of an index: what they hold, and the locks on them
	Gaps                   // of an index: which keys are there, and the locks between them
	Glances                // of an index: rows that a semi-consistent read locks only for as long as it tests them
	Versions               // of an index: the keys that a snapshot is asked for
	Garbage                // of an index: the keys that a commit leaves to purge
	Queues                 // of an index: the order of its lock objects
	Blockers               // of an index: that order has decided whom a request waits for
	TableLocks             // of a table
	Counter                // of a table: its next id, and its AUTO-INC lock
	Attempts               // of a table: ids that were tried ahead of its counter
	Statistics             // of a table: the counts that plans go by
	Names                  // metadata locks, of a namespace
	Snapshots              // of a session: what its plain reads see
	Commits                // of a session
	Progress               // of a session: whether it can go on
	Waits                  // who waits for whom, and since when
	History                // what purge has yet to do, and may
	RowIDs                 // the counter for tables without a key
	Randomness             // the source of RAND() and UUID()
)

// Use is how state is used.
type Use uint8

// The uses. Two reads commute, and so do two additions.
const (
	Read Use = iota
	Add
	Write
)

// Conflicts reports whether the order of two accesses can matter.
func (a Access) Conflicts(b Access) bool {
	return a.Part == Everything || b.Part == Everything || a.Part == b.Part && (a.Use != b.Use || a.Use == Write) && a.Overlaps(b)
}

// Overlaps reports whether two accesses have a key of the same object in common.
func (a Access) Overlaps(b Access) bool { return a.Of == b.Of && a.Low <= b.High && b.Low <= a.High }

// Touch tells OnAccess of state that the layers above the engine keep.
func (e *Engine) Touch(part Part, use Use) { e.touch(Access{Part: part, Use: use}) }

// Touch tells OnAccess of a use of the table's Counter, Attempts or Statistics.
func (t *Table) Touch(part Part, use Use) {
	if t.engine != nil {
		t.engine.touch(Access{Part: part, Use: use, Of: int(t.id)})
	}
}

func (e *Engine) touch(a Access) {
	if e.OnAccess != nil {
		e.OnAccess(e.running, a)
	}
}

func (s *Session) touch(part Part, use Use) {
	s.engine.touch(Access{Part: part, Use: use, Of: s.ID()})
}

// watched spares the work of describing an access that nobody listens for.
func (x *Index) watched() bool { return x.table.engine != nil && x.table.engine.OnAccess != nil }

func (x *Index) touch(part Part, use Use, low, high index.Key) {
	if x.watched() {
		x.table.engine.touch(Access{part, use, int(x.id), low, high})
	}
}

func position(r index.Record) index.Key {
	if r.IsSupremum() {
		return index.Key("").Above()
	}
	return r.Key()
}

// touchGap notes a use of the gap below a record, with both its ends.
func (x *Index) touchGap(use Use, r index.Record) {
	if x.watched() {
		x.touch(Gaps, use, x.Below(position(r)).Record().Key(), position(r))
	}
}

// touchLock notes that a lock is asked for or let go. Gap locks never conflict with each other.
func (x *Index) touchLock(r index.Record, mode lockmgr.Mode, kind lockmgr.Kind) {
	if kind == lockmgr.InsertIntention {
		return
	}
	if kind != lockmgr.RecordOnly {
		x.touchGap(Read, r)
	}
	if kind != lockmgr.Gap && !r.IsSupremum() {
		x.touch(Records, useOf(mode == lockmgr.X), r.Key(), r.Key())
	}
}

// touchRequest is touchLock for a request, which may be only a glance.
func (x *Index) touchRequest(r index.Record, mode lockmgr.Mode, kind lockmgr.Kind, glance bool) {
	if glance {
		x.touch(Glances, Write, r.Key(), r.Key())
	} else {
		x.touchLock(r, mode, kind)
	}
}

func useOf(exclusive bool) Use {
	if exclusive {
		return Write
	}
	return Read
}

func (t *Table) touchLock(mode lockmgr.Mode) {
	if t.Touch(TableLocks, useOf(mode == lockmgr.S || mode == lockmgr.X)); mode == lockmgr.AutoInc {
		t.Touch(Counter, Write)
	}
}

// TouchName tells OnAccess that a metadata lock is taken, let go or looked at.
func (e *Engine) TouchName(object lockmgr.Object, mode lockmgr.MetadataMode) {
	if e.OnAccess != nil {
		weak := mode == lockmgr.IntentionExclusive || mode == lockmgr.SharedRead || mode == lockmgr.SharedWrite
		e.touch(Access{Names, useOf(!weak), int(object.Namespace), index.Key(object.Name), index.Key(object.Name)})
	}
}

// touchChange notes that a record is written. Unless that is in place, its key comes, goes or is marked.
func (tx *Txn) touchChange(x *Index, r index.Record, inPlace bool) {
	if tx.marked = tx.marked || r.Deleted(); !x.watched() {
		return
	}
	a := Access{Records, Write, int(x.id), r.Key(), r.Key()}
	tx.engine.touch(a)
	if tx.written = append(tx.written, a); r.Deleted() {
		a.Part = Garbage
		tx.written = append(tx.written, a)
	}
	if !inPlace {
		x.touch(Gaps, Write, r.Key(), r.Key())
		x.table.Touch(Statistics, Add)
	}
}

// touchRemoval notes that a record has left its index. If there are locks about, they now cover more.
func (e *Engine) touchRemoval(x *Index, r index.Record) {
	x.touch(Records, Write, r.Key(), r.Key())
	x.touch(Gaps, Write, r.Key(), r.Key())
	x.table.Touch(Statistics, Add)
	if next := x.Seek(r.Key()); e.locks.Contested(x.place(r)) || e.locks.Contested(x.place(next)) {
		x.touchGap(Write, next)
	}
}

// touchEnd notes all that a transaction lets go of, its implicit locks included.
func (tx *Txn) touchEnd() {
	e := tx.engine
	for _, a := range tx.written {
		e.touch(a)
	}
	for held := range tx.session.owner.Locks() {
		if l := e.describe(held); l.Index == nil {
			l.Table.touchLock(l.Mode)
		} else {
			l.Index.touchLock(l.Record, l.Mode, l.Kind)
		}
	}
	if tx.isCommitted() {
		if tx.session.touch(Commits, Write); tx.marked {
			e.Touch(History, Write)
		}
	}
}

// touchEvent notes what a change of one session's lock means for the others.
func (e *Engine) touchEvent(s *Session, event lockmgr.Event) {
	queues := Access{Part: Queues, Use: Write, Of: int(event.Lock.Record.Index)}
	switch event.Change {
	case lockmgr.Taken:
		if s != e.running { // it weighs more in a deadlock
			e.Touch(Waits, Read)
			s.touch(Progress, Add)
		}
		if s.objects != s.owner.Objects() && event.Lock.Kind != lockmgr.WholeTable {
			e.touch(queues)
		}
		s.objects = s.owner.Objects()
	case lockmgr.Woken:
		e.touch(queues)
	case lockmgr.Blocked:
		e.Touch(Waits, Write)
		for _, l := range e.locks.Conflicts(&s.owner) {
			if !l.Waiting && l.Owner != s.owner.Blocker() {
				queues.Part = Blockers
				e.touch(queues)
			}
		}
	case lockmgr.Dropped, lockmgr.Returned:
	}
}

// touchStep notes the stretch of the index that the cursor has crossed to come to r.
func (c *Cursor) touchStep(r index.Record) {
	w := &c.walk
	low, high := max(w.low, w.behind), position(r)
	if w.Walk != Up {
		if low, high = r.Key(), w.high; w.behind != "" {
			high = w.behind
		}
	}
	if c.Lock == Snapshot {
		c.touchVersions(c.Index, max(low, w.low), min(high, w.high))
	} else {
		c.Index.touch(Gaps, Read, low, high)
	}
}

func (c *Cursor) touchVersions(x *Index, low, high index.Key) {
	if c.tx.isolation == ReadUncommitted {
		x.touch(Records, Read, low, high)
	} else {
		x.touch(Versions, Read, low, high)
	}
}
