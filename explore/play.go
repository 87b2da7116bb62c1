package explore

import (
	"errors"
	"fmt"
	"slices"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/lockmgr"
	"github.com/nextkey/nextkey/txn"
)

// The limits of a search.
const (
	maxSessions = 32
	maxMoves    = 20_000  // in one schedule
	maxMemory   = 1 << 30 // that the heap may grow by
)

// ErrUnrepeatable is the error for a Go program that does not do the same under the same order.
var ErrUnrepeatable = errors.New("a program is not repeatable")

// sharedVariables is the state of Go programs, as one more part beside the engine's.
const sharedVariables txn.Part = 63

// move is one actor's turn. The actors are the sessions, and after them purge.
type move struct{ actor, variant int }

// actors is a set of them.
type actors uint64

func (a actors) has(actor int) bool { return a&(1<<actor) != 0 }

// touch is an access, with the actor of the session that made it, or -1.
type touch struct {
	txn.Access
	actor int
}

// play is one schedule in progress.
type play struct {
	World
	search *search
	db     *nextkey.DB

	moves   int
	touches []touch
	results []nextkey.Result
	movable actors
	enabler []int // for each actor, the move since which it can move, or -1

	trouble  []trouble
	deadlock []trouble // each session's latest loss
	cut      bool      // a session was stopped, so the end state means nothing
	err      error
}

func (s *search) newPlay(w *worker) (*play, error) {
	db, err := w.template.Fork()
	if err != nil {
		return nil, err
	}
	p := &play{search: s, db: db, touches: w.touches[:0]}
	if s.start(&p.World); len(p.sessions) > maxSessions {
		return nil, fmt.Errorf("%d sessions are more than the %d that can be explored", len(p.sessions), maxSessions)
	}
	for i, session := range p.sessions {
		if session.db, session.sql = db, db.Session(session.name); session.sql.ID() != i+1 {
			return nil, fmt.Errorf("two programs are named %s", session.name)
		}
		if s.by == ByLock {
			session.sql.Break(s.switchesAt)
		}
	}
	db.Engine().HoldPurge = s.by == ByLock
	db.Engine().OnAccess = func(session *txn.Session, a txn.Access) {
		t := touch{a, -1}
		if session != nil {
			t.actor = session.ID() - 1
		}
		p.touches = append(p.touches, t)
	}
	p.enabler, p.deadlock = make([]int, len(p.sessions)+1), make([]trouble, len(p.sessions))
	for _, session := range p.sessions {
		session.begin()
	}
	p.noteMovable(-1)
	return p, nil
}

// switchesAt leaves out the points before locks that nothing here can be in the way of.
func (s *search) switchesAt(p nextkey.Point) bool {
	if p.Kind == txn.BeforeMetadata {
		return s.facts.contested&(1<<p.Metadata.Object.Namespace) != 0
	}
	// Whoever locks a whole table has kept others out by its metadata lock already.
	return p.Kind != txn.BeforeRequest || p.Lock.Reason != lockmgr.Intention
}

func (p *play) close() {
	for _, s := range p.sessions {
		s.halt()
	}
	p.db.Close()
}

func (p *play) isPurge(actor int) bool { return actor == len(p.sessions) }

func (p *play) variants(actor int) int {
	if p.isPurge(actor) {
		return 1
	}
	return p.sessions[actor].variants()
}

func (p *play) noteMovable(mover int) {
	var movable actors
	for i, s := range p.sessions {
		if s.canMove() {
			movable |= 1 << i
		}
	}
	if p.search.facts.purgeShows && p.db.Engine().CanPurge() {
		movable |= 1 << len(p.sessions)
	}
	for actor := range p.enabler {
		if actor == mover || !p.movable.has(actor) {
			p.enabler[actor] = p.moves - 1
		}
	}
	p.movable = movable
}

func (p *play) add(part txn.Part, of int) {
	p.touches = append(p.touches, touch{txn.Access{Part: part, Use: txn.Write, Of: of}, -1})
}

// make makes a move, and returns what it has touched.
func (p *play) make(m move) []touch {
	first, began := len(p.touches), p.db.Engine().Now()
	switch {
	case !p.movable.has(m.actor) || m.variant >= p.variants(m.actor):
		p.err = fmt.Errorf("%w: the same order has taken another course", ErrUnrepeatable)
	case p.moves == maxMoves:
		p.err = fmt.Errorf("one order has more than %d switch points: use fewer rows, and Await instead of a loop that polls", maxMoves)
	case p.isPurge(m.actor):
		p.db.Engine().PurgeNext()
		p.deliver(p.db.Advance(0))
	case p.sessions[m.actor].wish.sql == "":
		p.pass(p.sessions[m.actor], m.variant)
	default:
		p.run(p.sessions[m.actor])
	}
	if p.db.Engine().Now() != began {
		p.add(txn.Everything, 0)
	}
	for _, s := range p.sessions {
		if s.blocked && s.wish.ready() {
			s.blocked = false
			p.add(txn.Progress, s.sql.ID())
		}
	}
	p.moves++
	p.noteMovable(m.actor)
	return p.touches[first:]
}

// pass takes a program past a switch point of its own.
func (p *play) pass(s *Session, choice int) {
	p.add(sharedVariables, 0)
	p.add(txn.Progress, s.sql.ID())
	if s.blocked = s.wish.ready != nil && !s.wish.ready(); !s.blocked {
		s.choice, s.shares = choice, true
		s.advance()
	}
}

// run begins a session's statement, or lets it go on.
func (p *play) run(s *Session) {
	var result nextkey.Result
	p.pin(s)
	if s.running {
		result, _ = s.sql.Resume(nil)
	} else {
		s.running = true
		result = s.wish.run(s.sql)
	}
	p.reach(s)
	if p.deliver(result.News); result.Status == nextkey.Done {
		p.end(s, result)
	}
}

// pin settles the statement that a Go program is about to begin, unless shared variables could have had a say in it.
func (p *play) pin(s *Session) {
	if !s.running && s.wish.sql != "" && !p.script && !s.shares {
		s.wish.statement, p.err = p.search.memory.pin(s)
	}
}

func (p *play) reach(s *Session) {
	if p.search.memory.reachesFar(s.wish.sql) {
		p.add(txn.Everything, 0)
	}
}

func (p *play) named(name string) int {
	return slices.IndexFunc(p.sessions, func(s *Session) bool { return s.name == name })
}

func (p *play) deliver(news nextkey.News) {
	for _, d := range news.Deadlocks {
		t := trouble{Finding{Verdict: Deadlock, Cause: describe(d), Deadlock: &d}, p.moves}
		if p.deadlock[p.named(d.Victim)] = t; p.search.Retries == 0 {
			p.trouble = append(p.trouble, t)
		}
	}
	for _, result := range news.Resumed {
		s := p.sessions[p.named(result.Session)]
		p.reach(s)
		p.end(s, result)
	}
}

// end hands a program the result of its statement.
func (p *play) end(s *Session, result nextkey.Result) {
	result.News = nextkey.News{}
	s.running, s.result = false, result
	if p.results = append(p.results, result); !p.script {
		s.see(result)
	}
	if errors.Is(result.Err, nextkey.ErrNotModelled) {
		if p.err = fmt.Errorf("%s: %s: %w", s.name, s.wish.statement, result.Err); s.line > 0 {
			p.err = &nextkey.LineError{Line: s.line, Err: result.Err}
		}
	}
	if errors.Is(result.Err, nextkey.ErrDeadlock) {
		s.losses++
	}
	if s.losses > p.search.Retries {
		p.cut = true
		s.halt()
	} else {
		s.advance()
	}
}
