// Package deadlock finds cycles of waiting transactions and picks the victim that InnoDB would.
//
// Tell a [Graph] who waits for whom, ask it for a cycle, and weigh the members:
//
//	var g deadlock.Graph[string]
//	g.Wait("A", "B")
//	g.Wait("B", "A")
//	if cycle := g.Cycle("B"); cycle != nil {
//		victim := cycle[deadlock.Victim(weightsOf(cycle))]
//	}
//
// # Design
//
// A request can conflict with the locks of many transactions, but InnoDB notes
// only one of them as its blocker, and looks for another when that one lets
// go. So the graph has one edge out of each waiter, and finding a cycle is
// following a chain. The price is that a deadlock can stand unnoticed: if B
// waits for the shared locks of both C and A, and A waits for B, nothing
// happens for as long as C is the noted blocker.
//
// Metadata locks have a detector of their own, which does follow every edge: see [Search].
package deadlock

import "slices"

// Graph is a wait-for graph with one blocker for each waiter. The zero Graph is empty.
type Graph[T comparable] struct {
	edges  map[T]edge[T]
	crowds map[T]*crowd[T] // by blocker
	waits  uint64
}

type edge[T comparable] struct {
	*crowd[T]
	since uint64
}

// crowd is the waiters that have one blocker.
type crowd[T comparable] struct {
	blocker T
	size    int
}

// Wait notes that waiter waits for blocker. If it was waiting already, that is
// the same wait with a new blocker.
func (g *Graph[T]) Wait(waiter, blocker T) {
	if g.edges == nil {
		g.edges, g.crowds = map[T]edge[T]{}, map[T]*crowd[T]{}
	}
	e, waiting := g.edges[waiter]
	if waiting {
		g.leave(e.crowd)
	} else {
		g.waits++
		e.since = g.waits
	}
	if e.crowd = g.crowds[blocker]; e.crowd == nil {
		e.crowd = &crowd[T]{blocker: blocker}
		g.crowds[blocker] = e.crowd
	}
	e.size++
	g.edges[waiter] = e
}

// Redirect notes that all who waited for one blocker now wait for another.
// It costs O(1) if nobody was waiting for that.
func (g *Graph[T]) Redirect(from, to T) {
	c := g.crowds[from]
	if c != nil && g.crowds[to] == nil {
		delete(g.crowds, from)
		c.blocker, g.crowds[to] = to, c
		return
	}
	for waiter, e := range g.edges {
		if e.crowd == c {
			g.Wait(waiter, to)
		}
	}
}

// Stop notes that waiter no longer waits.
func (g *Graph[T]) Stop(waiter T) {
	if e, waiting := g.edges[waiter]; waiting {
		g.leave(e.crowd)
		delete(g.edges, waiter)
	}
}

func (g *Graph[T]) leave(c *crowd[T]) {
	if c.size--; c.size == 0 {
		delete(g.crowds, c.blocker)
	}
}

// Cycle returns the cycle that start is part of, or nil. Each member waits for
// the next and the last for the first; the last is the one whose wait began latest.
func (g *Graph[T]) Cycle(start T) []T {
	if g.crowds[start] == nil {
		return nil
	}
	var path []T
	latest := 0
	for at := start; len(path) < len(g.edges); { // a longer chain has run into some other cycle
		e, waiting := g.edges[at]
		if !waiting {
			break
		}
		if path = append(path, at); e.since > g.edges[path[latest]].since {
			latest = len(path) - 1
		}
		if at = e.blocker; at == start {
			return slices.Concat(path[latest+1:], path[:latest+1])
		}
	}
	return nil
}

// Weight is how much a transaction has done, by InnoDB's measure.
type Weight struct {
	// UndoRecords is one for each row inserted, changed or deleted, and two where a primary key changed.
	UndoRecords int
	// LockObjects is one for each table lock, and one for all record locks
	// of one mode on one page. A request that had to wait has its own.
	LockObjects int
}

// Total returns the number that victims are chosen by.
func (w Weight) Total() int { return w.UndoRecords + w.LockObjects }

// Victim returns the position of the transaction to roll back, given the
// weights of a cycle in the order of [Graph.Cycle]: the lightest, and of
// several the last. So a tie goes against the request that closed the cycle.
func Victim(cycle []Weight) int {
	victim := 0
	for i, w := range cycle {
		if w.Total() <= cycle[victim].Total() {
			victim = i
		}
	}
	return victim
}

// Search returns a cycle through start in a graph where a waiter has any number
// of blockers, or nil. It begins with start, and each member waits for the next.
// Like MySQL's search of metadata locks, it looks at all of a waiter's blockers
// before it follows any.
func Search[T comparable](start T, blockers func(T) []T) []T {
	seen := map[T]bool{start: true}
	var follow func(path []T) []T
	follow = func(path []T) []T {
		next := blockers(path[len(path)-1])
		if slices.Contains(next, start) {
			return path
		}
		for _, blocker := range next {
			if !seen[blocker] {
				seen[blocker] = true
				if cycle := follow(append(path, blocker)); cycle != nil {
					return cycle
				}
			}
		}
		return nil
	}
	return follow([]T{start})
}
