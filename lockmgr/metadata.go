package lockmgr

import "slices"

// MetadataMode is the strength of a metadata lock.
type MetadataMode uint8

// The modes of metadata locks.
const (
	IntentionExclusive MetadataMode = iota // on a scope: something in it is being changed
	Shared                                 // on a scope: nothing in it may change; on a table: its definition is read
	SharedRead                             // SELECT
	SharedWrite                            // INSERT, UPDATE, DELETE, SELECT ... FOR UPDATE
	SharedUpgradable                       // ALTER TABLE while others may read and write
	SharedReadOnly                         // LOCK TABLES ... READ
	SharedNoWrite                          // ALTER TABLE while others may only read
	SharedNoReadWrite                      // LOCK TABLES ... WRITE
	Exclusive                              // CREATE, DROP, RENAME, the start and end of ALTER; GET_LOCK
)

func (m MetadataMode) String() string {
	return [...]string{
		"INTENTION_EXCLUSIVE", "SHARED", "SHARED_READ", "SHARED_WRITE", "SHARED_UPGRADABLE",
		"SHARED_READ_ONLY", "SHARED_NO_WRITE", "SHARED_NO_READ_WRITE", "EXCLUSIVE",
	}[m]
}

// Compatible reports whether two owners can hold the modes at once.
func (m MetadataMode) Compatible(granted MetadataMode) bool {
	return [...]string{
		//                  IX S SR SW SU SRO SNW SNRW X
		IntentionExclusive: "+-++++++-",
		Shared:             "-+++++++-",
		SharedRead:         "+++++++--",
		SharedWrite:        "+++++----",
		SharedUpgradable:   "++++-+---",
		SharedReadOnly:     "+++-+++--",
		SharedNoWrite:      "+++--+---",
		SharedNoReadWrite:  "++-------",
		Exclusive:          "---------",
	}[m][granted] == '+'
}

// YieldsTo reports whether a request in mode m waits for a pending one, whichever came first.
// This is why everything piles up behind a waiting ALTER TABLE.
func (m MetadataMode) YieldsTo(pending MetadataMode) bool {
	return [...]string{
		//                  IX S SR SW SU SRO SNW SNRW X
		IntentionExclusive: ".y......y",
		Shared:             "........y",
		SharedRead:         ".......yy",
		SharedWrite:        "......yyy",
		SharedUpgradable:   "........y",
		SharedReadOnly:     "...y...yy",
		SharedNoWrite:      "........y",
		SharedNoReadWrite:  "........y",
		Exclusive:          ".........",
	}[m][pending] == 'y'
}

// Covers reports whether m keeps out all that other does.
func (m MetadataMode) Covers(other MetadataMode) bool {
	for third := IntentionExclusive; third <= Exclusive; third++ {
		if m.Compatible(third) && !other.Compatible(third) && (third != IntentionExclusive || m <= Shared) {
			return false
		}
	}
	return true
}

// Namespace is the kind of thing that a metadata lock is on.
type Namespace uint8

// The namespaces.
const (
	TableName  Namespace = iota
	UserLock             // GET_LOCK
	Global               // all changes; FLUSH TABLES WITH READ LOCK takes it
	CommitGate           // all commits of changes; likewise
	SchemaName
)

func (n Namespace) String() string {
	return [...]string{"TABLE", "USER LEVEL LOCK", "GLOBAL", "COMMIT", "SCHEMA"}[n]
}

// Object is a name that can be locked, whether or not anything has it.
type Object struct {
	Namespace    Namespace
	Schema, Name string
}

// Duration is when a metadata lock is released.
type Duration uint8

// The durations.
const (
	ForStatement Duration = iota
	ForTransaction
	UntilReleased
)

func (d Duration) String() string { return [...]string{"STATEMENT", "TRANSACTION", "EXPLICIT"}[d] }

// Ticket is a metadata lock, granted or pending.
type Ticket struct {
	Owner    *Owner
	Object   Object
	Mode     MetadataMode
	Duration Duration
	Pending  bool
	// First is the mode that it was asked for in, before any Change.
	First MetadataMode
}

// Metadata holds the locks that the server takes on names, above InnoDB.
// They and InnoDB's locks know nothing of each other, so a cycle through both
// kinds ends only by a timeout. The zero Metadata is ready to use.
type Metadata struct {
	// Woken, if set, hears of each pending ticket that is granted.
	Woken func(*Ticket)

	queues map[Object]*ticketQueue
}

type ticketQueue struct {
	granted, pending []*Ticket
	count            [Exclusive + 1]int // of both, by mode
}

// Tickets returns the owner's metadata locks, oldest first. Do not change it.
func (o *Owner) Tickets() []*Ticket { return o.tickets }

// Lock asks for a metadata lock and returns its ticket, which may be pending.
// If the owner has one that is as strong and lasts as long, it returns that.
func (m *Metadata) Lock(o *Owner, object Object, mode MetadataMode, duration Duration) *Ticket {
	var stronger *Ticket
	for _, t := range o.tickets {
		if t.Object == object && t.Mode.Covers(mode) {
			if stronger = t; t.Duration == duration {
				return t
			}
		}
	}
	q := m.queues[object]
	if q == nil {
		if m.queues == nil {
			m.queues = map[Object]*ticketQueue{}
		}
		q = &ticketQueue{}
		m.queues[object] = q
	}
	t := &Ticket{Owner: o, Object: object, Mode: mode, Duration: duration, First: mode}
	if t.Pending = stronger == nil && len(q.blockers(t)) > 0; t.Pending {
		q.pending = append(q.pending, t)
	} else {
		q.granted = append(q.granted, t)
	}
	q.count[mode]++
	o.tickets = append(o.tickets, t)
	return t
}

// Blockers returns the owners that a pending ticket waits for.
func (m *Metadata) Blockers(t *Ticket) []*Owner { return m.queues[t.Object].blockers(t) }

func (q *ticketQueue) blockers(t *Ticket) (owners []*Owner) {
	quiet := true
	for mode, count := range q.count {
		quiet = quiet && (count == 0 || t.Mode.Compatible(MetadataMode(mode)))
	}
	if quiet {
		return nil
	}
	for _, other := range q.granted {
		if other.Owner != t.Owner && !t.Mode.Compatible(other.Mode) {
			owners = append(owners, other.Owner)
		}
	}
	for _, other := range q.pending {
		if other.Owner != t.Owner && t.Mode.YieldsTo(other.Mode) {
			owners = append(owners, other.Owner)
		}
	}
	return owners
}

// Release frees a ticket, or withdraws it if it is pending.
func (m *Metadata) Release(t *Ticket) {
	if !slices.Contains(t.Owner.tickets, t) {
		return
	}
	q := m.queues[t.Object]
	t.Owner.tickets, q.granted, q.pending = without(t.Owner.tickets, t), without(q.granted, t), without(q.pending, t)
	q.count[t.Mode]--
	m.wake(q)
}

// Change gives a granted ticket another mode. The owner must hold a lock that covers it.
func (m *Metadata) Change(t *Ticket, mode MetadataMode) {
	q := m.queues[t.Object]
	q.count[t.Mode]--
	q.count[mode]++
	t.Mode = mode
	m.wake(q)
}

// ReleaseAll frees the owner's tickets of a duration, newest first, except for its oldest keep tickets.
func (m *Metadata) ReleaseAll(o *Owner, duration Duration, keep int) {
	for i := len(o.tickets) - 1; i >= keep; i-- {
		if t := o.tickets[i]; t.Duration == duration {
			m.Release(t)
		}
	}
}

func (m *Metadata) wake(q *ticketQueue) {
	for _, t := range slices.Clone(q.pending) {
		if len(q.blockers(t)) == 0 {
			t.Pending, q.pending, q.granted = false, without(q.pending, t), append(q.granted, t)
			if m.Woken != nil {
				m.Woken(t)
			}
		}
	}
}
