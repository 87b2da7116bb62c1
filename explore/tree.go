package explore

import (
	"math/bits"
	"slices"

	"github.com/nextkey/nextkey"
)

// node is a state in the tree of schedules. It is kept only while a branch at or below it is open.
type node struct {
	parent *node
	last   *event // the one that leads here
	// asleep are moves that need not come next: an earlier branch has made them, and nothing since conflicts with them.
	asleep []*event
	// played are the first events of the branches from here, and open the moves whose branches are yet to be played.
	played []*event
	open   []move
	// covered are the actors that are asleep, played or open.
	covered actors
	listed  bool // among the search's open nodes
	// variants is kept for the actors that have a choice here.
	variants map[int]int
}

// reversal is the wish that one of some actors moves at a node.
type reversal struct {
	at *node
	by actors
}

// branch is one schedule: the way to a node, one move from there, and then any moves that are not asleep.
type branch struct {
	from *node
	move *move // nil at the root

	events    schedule
	nodes     []*node // the state before each event
	reversals []reversal
	facts     facts
	trouble   []trouble
	results   []nextkey.Result
	err       error
}

// cover opens a branch for each variant of an actor's move.
func (n *node) cover(actor int) {
	n.covered |= 1 << actor
	for variant := range max(1, n.variants[actor]) {
		n.open = append(n.open, move{actor, variant})
	}
}

// child returns the state after an event. It only reads n, which other branches may be passing through.
func (n *node) child(e *event) *node {
	child := &node{parent: n, last: e}
	for _, others := range [][]*event{n.asleep, n.played} {
		for _, other := range others {
			if other.actor != e.actor && !other.conflicts(e) {
				child.asleep, child.covered = append(child.asleep, other), child.covered|1<<other.actor
			}
		}
	}
	return child
}

// play plays the branch, and notes the races among its events.
func (b *branch) play(s *search, w *worker) {
	p, err := s.newPlay(w)
	if b.err = err; err != nil {
		return
	}
	defer p.close()
	for n := b.from; n.parent != nil; n = n.parent {
		b.events, b.nodes = append(b.events, n.last), append(b.nodes, n.parent)
	}
	slices.Reverse(b.events)
	slices.Reverse(b.nodes)
	for i := 0; i < len(b.events) && p.err == nil; i++ {
		p.make(b.events[i].move)
	}
	for n, next := b.from, b.move; p.err == nil; next = nil {
		if next == nil {
			if next = n.choose(p); next == nil {
				break
			}
		}
		n = b.extend(p, n, *next)
	}
	if p.movable == 0 && p.err == nil {
		p.judge()
	}
	w.touches = p.touches
	b.facts, b.trouble, b.results, b.err = s.facts.learn(p.touches), p.trouble, p.results, p.err
}

// choose picks the first move at a new node: the same actor's again, if that can be.
func (n *node) choose(p *play) *move {
	awake := p.movable &^ n.covered
	if awake == 0 {
		return nil
	}
	for actor := range p.sessions {
		if count := p.variants(actor); count > 1 {
			if n.variants == nil {
				n.variants = map[int]int{}
			}
			n.variants[actor] = count
		}
	}
	actor := bits.TrailingZeros64(uint64(awake))
	if n.last != nil && awake.has(n.last.actor) {
		actor = n.last.actor
	}
	n.cover(actor)
	first := n.open[0]
	n.open = n.open[1:]
	return &first
}

func (b *branch) extend(p *play, n *node, m move) *node {
	enabler := p.enabler[m.actor]
	e := newEvent(m, p.search.facts.footprint(p.make(m)))
	races := b.events.order(e, enabler, len(p.enabler))
	b.events, b.nodes = append(b.events, e), append(b.nodes, n)
	for _, i := range races {
		b.reversals = append(b.reversals, reversal{b.nodes[i], b.events.reversers(i)})
	}
	return n.child(e)
}
