package txn

import (
	"iter"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/lockmgr"
)

// Held is a record, and what one session holds on it.
type Held struct {
	Record index.Record
	// Locks are the granted ones. They are valid until the next record.
	Locks []lockmgr.Lock
	// Implicit tells that the record is the session's uncommitted change, which locks it without a listed lock.
	Implicit bool
}

// Along yields every record of an index in order, and then the supremum, with what the session holds there.
func (s *Session) Along(x *Index) iter.Seq[Held] {
	return func(yield func(Held) bool) {
		var locks []lockmgr.Lock
		visit := func(r index.Record) bool {
			locks = locks[:0]
			place := x.place(r)
			for l := range s.engine.locks.On(place) {
				if l.Owner == &s.owner && !l.Waiting {
					locks = append(locks, l)
				}
			}
			implicit := s.txn != nil && len(s.txn.undo) > 0 &&
				!s.engine.locks.Holds(&s.owner, lockmgr.Request{Record: place, Mode: lockmgr.X, Kind: lockmgr.RecordOnly}) && x.implicitOwner(r) == s.txn
			return yield(Held{r, locks, implicit})
		}
		for r := range x.From("") {
			if !visit(r) {
				return
			}
		}
		visit(index.Record{})
	}
}

// OnTables returns the session's locks on whole tables, in the order of their taking.
func (s *Session) OnTables() (locks []Lock) {
	for l := range s.owner.Locks() {
		if l.Kind == lockmgr.WholeTable {
			locks = append(locks, s.engine.describe(l))
		}
	}
	return locks
}
