package explore

import (
	"context"
	"math/bits"
	"runtime/metrics"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/scenario"
)

// search plays branches in rounds. What a round consists of, and the order
// in which its outcomes are taken in, do not depend on the number of workers.
type search struct {
	Options
	setup   *scenario.Scenario
	start   func(*World)
	workers []*worker
	memory  memory

	by    Granularity // of the present pass
	facts facts
	open  []*node // those with open moves, oldest first

	mostHeap     uint64
	schedules    int
	findings     []Finding
	plans        map[string][][]nextkey.Path // by SQL
	plansAssumed bool
	faults       faults
}

// worker is what one goroutine plays with.
type worker struct {
	template *nextkey.DB // its own, since forking writes to the source
	touches  []touch     // to use again
}

func newSearch(db *nextkey.DB, setup *scenario.Scenario, start func(*World), options Options) (*search, error) {
	s := &search{Options: options, setup: setup, start: start, plans: map[string][][]nextkey.Path{}, faults: faults{}, mostHeap: liveHeap() + maxMemory}
	s.memory.far, s.memory.after = map[string]bool{}, map[history]statement{}
	for range max(1, options.Workers) {
		template, err := db.Fork()
		if err != nil {
			return nil, err
		}
		s.workers = append(s.workers, &worker{template: template})
	}
	return s, nil
}

func liveHeap() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// finished reports whether there is no need to look further. A stuck order could still be outdone.
func (s *search) finished() bool {
	return !s.All && slices.ContainsFunc(s.findings, func(f Finding) bool { return f.Verdict != Stuck })
}

// run searches until it has played so many schedules in all, and reports whether it has covered every order.
func (s *search) run(ctx context.Context, by Granularity, budget int) (complete bool, _ error) {
	s.by, s.open = by, nil
	for round, began := []*branch{{from: &node{}}}, s.schedules; len(round) > 0; {
		if s.schedules >= budget || s.finished() || ctx.Err() != nil || liveHeap() > s.mostHeap {
			return false, nil
		}
		s.playAll(round)
		known := s.facts
		for _, b := range round {
			if b.err != nil {
				return false, b.err
			}
			s.facts = s.facts.with(b.facts)
			s.notePlans(b.results)
			s.faults.note(b.results)
		}
		if s.schedules += len(round); s.Progress != nil {
			s.Progress(s.schedules)
		}
		if !s.facts.sameConflicts(known) {
			round, s.open = []*branch{{from: &node{}}}, nil
			continue
		}
		for _, b := range round {
			if err := s.takeIn(b); err != nil {
				return false, err
			}
		}
		round = s.nextRound(s.schedules-began < sideBudget, budget-s.schedules)
	}
	return true, nil
}

func (s *search) playAll(round []*branch) {
	var next atomic.Int32
	work := func(w *worker) {
		for i := int(next.Add(1)); i <= len(round); i = int(next.Add(1)) {
			round[i-1].play(s, w)
		}
	}
	var workers sync.WaitGroup
	for _, w := range s.workers[1:min(len(s.workers), len(round))] {
		workers.Go(func() { work(w) })
	}
	work(s.workers[0])
	workers.Wait()
}

// takeIn adds a branch that has been played to the tree, and opens those that its races call for.
func (s *search) takeIn(b *branch) error {
	for i := max(0, slices.Index(b.nodes, b.from)); i < len(b.nodes); i++ {
		n := b.nodes[i]
		if n.played = append(n.played, b.events[i]); len(n.open) > 0 {
			s.list(n)
		}
	}
	for _, r := range b.reversals {
		if r.by&r.at.covered == 0 {
			r.at.cover(bits.TrailingZeros64(uint64(r.by)))
			s.list(r.at)
		}
	}
	for _, t := range b.trouble {
		if s.isNew(t.Finding) {
			var err error
			if t.Witness, err = s.witness(b.events, t); err != nil {
				return err
			}
			s.findings = append(s.findings, t.Finding)
		}
	}
	return nil
}

func (s *search) isNew(f Finding) bool {
	const mostFindings = 100
	return len(s.findings) < mostFindings && !s.finished() && !slices.ContainsFunc(s.findings, func(known Finding) bool {
		return known.Verdict == f.Verdict && (known.Cause == f.Cause || !s.All)
	})
}

func (s *search) list(n *node) {
	if !n.listed {
		n.listed, s.open = true, append(s.open, n)
	}
}

// nextRound takes one open move from each of some nodes. Going wide finds most
// deadlocks early, and going deep keeps the tree small.
func (s *search) nextRound(wide bool, most int) (round []*branch) {
	const size = 64
	count := min(size, len(s.open), max(1, most))
	nodes := s.open[len(s.open)-count:]
	if wide {
		nodes = s.open[:count]
	}
	for _, n := range nodes {
		round = append(round, &branch{from: n, move: &n.open[0]})
		n.open, n.listed = n.open[1:], false
	}
	if clear(nodes); wide {
		s.open = s.open[count:]
	} else {
		s.open = s.open[:len(s.open)-count]
	}
	return round
}
