package explore

import (
	"hash/crc32"
	"slices"

	"github.com/nextkey/nextkey/txn"
)

// facts tell which of the state that seldom matters has been seen to. Each is learnt from uses
// that occur in some order even while it is left out, so a search that learns nothing new has missed nothing.
// The exception is plansVary: see [Coverage.PlansAssumed].
type facts struct {
	// sees has for each session those whose changes its plain reads can meet.
	sees [maxSessions]actors
	// crowded has the indexes, modulo 64, in which a request has had a choice of whom to wait for.
	crowded uint64
	// glancedAt has the rows, by a hash, that one session only tests and another really uses.
	glancedAt [16]uint64
	// purgeShows tells that somebody comes across what purge removes.
	purgeShows bool
	// contested has the namespaces in which DDL, or something else, takes strong metadata locks.
	contested uint8
	// plansVary has planning depend on the inserts and deletes of others.
	plansVary bool
	hints
}

// hints are learnt too, but do not change what conflicts.
type hints struct {
	countsChange    bool // a plan reads counts that another session changes
	plansSeenToVary bool
}

func (f facts) with(other facts) facts {
	for i := range f.sees {
		f.sees[i] |= other.sees[i]
	}
	for i := range f.glancedAt {
		f.glancedAt[i] |= other.glancedAt[i]
	}
	f.crowded |= other.crowded
	f.contested |= other.contested
	f.purgeShows = f.purgeShows || other.purgeShows
	f.countsChange = f.countsChange || other.countsChange
	return f
}

func (f facts) sameConflicts(other facts) bool {
	f.hints = other.hints
	return f == other
}

// learn adds what the touches of one schedule show.
func (f facts) learn(touches []touch) facts {
	for i, t := range touches {
		switch {
		case t.Part == txn.Blockers:
			f.crowded |= 1 << (t.Of % 64)
		case t.Part == txn.Names && t.Use == txn.Write:
			f.contested |= 1 << t.Of
		case t.actor < 0:
		case t.Part == txn.Versions:
			for _, u := range touches {
				if u.Part == txn.Records && u.Use == txn.Write && u.actor >= 0 && u.actor != t.actor && u.Overlaps(t.Access) {
					f.sees[t.actor] |= 1 << u.actor
				}
			}
		case t.Part == txn.Glances:
			if word, bit := f.glance(t.Access); *word&bit == 0 && slices.ContainsFunc(touches, func(u touch) bool {
				return u.Part == txn.Records && u.actor != t.actor && u.Overlaps(t.Access)
			}) {
				*word |= bit
			}
		case t.Part == txn.Garbage && !f.purgeShows:
			f.purgeShows = meetsGarbage(touches, i)
		case t.Part == txn.Statistics && t.Use == txn.Read && !f.countsChange:
			f.countsChange = slices.ContainsFunc(touches, func(u touch) bool { return u.actor != t.actor && u.Part == t.Part && u.Conflicts(t.Access) })
		}
	}
	return f
}

// glance returns a row's place in glancedAt. Rows that share one cost only some needless orders.
func (f *facts) glance(row txn.Access) (word *uint64, bit uint64) {
	hash := crc32.ChecksumIEEE([]byte(row.Low)) + uint32(row.Of)
	return &f.glancedAt[hash/64%uint32(len(f.glancedAt))], 1 << (hash % 64)
}

// meetsGarbage reports whether a key that a commit leaves to purge is used by another session, or later by its own.
func meetsGarbage(touches []touch, at int) bool {
	garbage, committed := touches[at], false
	for i, t := range touches {
		committed = committed || i > at && t.Part == txn.Commits
		if (t.Part == txn.Records || t.Part == txn.Gaps) && t.actor >= 0 && (t.actor != garbage.actor || committed) && t.Overlaps(garbage.Access) {
			return true
		}
	}
	return false
}

// footprint returns the accesses of a move that can matter, as far as is known.
func (f *facts) footprint(touches []touch) []txn.Access {
	accesses := make([]txn.Access, 0, len(touches))
	for _, t := range touches {
		if t.Part == txn.Glances {
			if word, bit := f.glance(t.Access); *word&bit != 0 {
				t.Part = txn.Records
			}
		}
		if t.Part == txn.Snapshots {
			for writer := range maxSessions {
				if f.sees[t.Of-1].has(writer) {
					accesses = append(accesses, txn.Access{Part: txn.Commits, Use: txn.Read, Of: writer + 1})
				}
			}
		} else if recent := accesses[max(0, len(accesses)-8):]; f.matters(t.Access) && !slices.Contains(recent, t.Access) {
			accesses = append(accesses, t.Access)
		}
	}
	return accesses
}

func (f *facts) matters(a txn.Access) bool {
	switch a.Part {
	case txn.Glances, txn.Versions, txn.Garbage, txn.Blockers:
		return false
	case txn.Queues:
		return f.crowded&(1<<(a.Of%64)) != 0
	case txn.History:
		return f.purgeShows
	case txn.Statistics:
		return f.plansVary
	case txn.Names:
		return f.contested&(1<<a.Of) != 0
	default:
		return true
	}
}
