package explore

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/lockmgr"
	"github.com/nextkey/nextkey/txn"
)

// The limits of a search.
const (
	maxSessions = 32
	maxMoves    = 20_000 // in one schedule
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

// trouble is a finding without its witness yet.
type trouble struct {
	Finding
	at int // the move that it came with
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
	if !s.running && !p.script && !s.shares {
		s.wish.statement, p.err = p.search.memory.pin(s)
	}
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

// describe names a deadlock by who waits for what, wherever its cycle begins.
func describe(d nextkey.Deadlock) string {
	var waits []string
	for _, m := range d.Cycle {
		at := nextkey.Point{Lock: m.Wants}
		if m.Metadata != nil {
			at = nextkey.Point{Kind: txn.BeforeMetadata, Metadata: *m.Metadata}
		}
		waits = append(waits, m.Session+" wants "+strings.TrimPrefix(at.String(), "before "))
	}
	slices.Sort(waits)
	return strings.Join(waits, "; ")
}

// judge looks at the state in which nobody can move.
func (p *play) judge() {
	report := func(verdict Verdict, cause string) {
		p.trouble = append(p.trouble, trouble{Finding{Verdict: verdict, Cause: cause}, p.moves - 1})
	}
	var waiting []string
	for i, s := range p.sessions {
		switch {
		case s.err != nil && p.deadlock[i].Deadlock != nil && isDeadlock(s.err):
			p.trouble = append(p.trouble, p.deadlock[i])
		case s.err != nil:
			report(Violation, s.name+" fails: "+s.err.Error())
		case s.blocked:
			waiting = append(waiting, s.name+" waits for ever at: "+s.wish.label)
		case !s.ended:
			waiting = append(waiting, s.name+" waits for ever at: "+s.wish.String())
		}
	}
	switch {
	case p.cut || p.trouble != nil:
	case waiting != nil:
		report(Stuck, strings.Join(waiting, "; "))
	case len(p.checks)+len(p.search.setup.Checks) > 0:
		if broken := p.check(); broken != "" {
			report(Violation, broken)
		}
	}
}

// isDeadlock goes by the number as well, since a driver has an error type of its own.
func isDeadlock(err error) bool {
	return errors.Is(err, nextkey.ErrDeadlock) || strings.Contains(err.Error(), "1213 (40001)")
}

const checker = "check"

func (p *play) check() (broken string) {
	p.db.Engine().OnAccess = nil
	for _, s := range p.sessions {
		s.sql.Close()
	}
	session := p.db.Session(checker)
	for _, query := range p.search.setup.Checks {
		if broken, p.err = checkQuery(session, query); broken != "" || p.err != nil {
			return broken
		}
	}
	for _, invariant := range p.checks {
		if err := invariant(session); err != nil {
			return err.Error()
		}
	}
	return ""
}
