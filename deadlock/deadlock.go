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
	edges   map[T]edge[T]
	waiters map[T]int // how many wait for each blocker
	waits   uint64
}

type edge[T comparable] struct {
	blocker T
	since   uint64
}

// Wait notes that waiter waits for blocker. If it was waiting already, that is
// the same wait with a new blocker.
func (g *Graph[T]) Wait(waiter, blocker T) {
	if g.edges == nil {
		g.edges, g.waiters = map[T]edge[T]{}, map[T]int{}
	}
	e, waiting := g.edges[waiter]
	if waiting {
		g.relieve(e.blocker)
	} else {
		g.waits++
		e.since = g.waits
	}
	g.edges[waiter] = edge[T]{blocker, e.since}
	g.waiters[blocker]++
}

// Stop notes that waiter no longer waits.
func (g *Graph[T]) Stop(waiter T) {
	if e, waiting := g.edges[waiter]; waiting {
		g.relieve(e.blocker)
		delete(g.edges, waiter)
	}
}

func (g *Graph[T]) relieve(blocker T) {
	if g.waiters[blocker]--; g.waiters[blocker] == 0 {
		delete(g.waiters, blocker)
	}
}

// Cycle returns the cycle that start is part of, or nil. Each member waits for
// the next and the last for the first; the last is the one whose wait began latest.
func (g *Graph[T]) Cycle(start T) []T {
	if g.waiters[start] == 0 {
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
