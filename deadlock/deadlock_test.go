package deadlock_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/nextkey/nextkey/deadlock"
	"github.com/nextkey/nextkey/internal/seeded"
)

func TestVictimIsTheLightestAndOfEqualsTheLast(t *testing.T) {
	assert.Equal(t, 0, deadlock.Victim([]deadlock.Weight{{UndoRecords: 1, LockObjects: 2}, {LockObjects: 4}}))
	assert.Equal(t, 1, deadlock.Victim([]deadlock.Weight{{UndoRecords: 1, LockObjects: 2}, {LockObjects: 3}, {UndoRecords: 9}}))
}

func TestNewBlockerIsTheSameWait(t *testing.T) {
	var g deadlock.Graph[string]
	g.Wait("B", "C")
	g.Wait("A", "B")
	g.Wait("B", "A")
	assert.Equal(t, []string{"B", "A"}, g.Cycle("B"))
	g.Stop("A")
	assert.Nil(t, g.Cycle("B"))
}

func TestLongCycle(t *testing.T) {
	const length = 10_000
	var g deadlock.Graph[int]
	for i := range length {
		g.Wait(i, (i+1)%length)
	}
	assert.Len(t, g.Cycle(7), length)
}

const nodes = 6

// reachesItself is the slow and obvious test for a cycle.
func reachesItself(start int, blockers [][]int) bool {
	reached := slices.Clone(blockers[start])
	for range nodes {
		for _, node := range reached {
			reached = append(reached, blockers[node]...)
		}
		slices.Sort(reached)
		reached = slices.Compact(reached)
	}
	return slices.Contains(reached, start)
}

func TestCyclesAgreeWithReachability(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		var g deadlock.Graph[int]
		all, first := make([][]int, nodes), make([][]int, nodes)
		for waiter := range all {
			others := rapid.IntRange(0, nodes-1).Filter(func(n int) bool { return n != waiter })
			if all[waiter] = rapid.SliceOfN(others, 0, 2).Draw(t, "blockers"); len(all[waiter]) > 0 {
				first[waiter] = all[waiter][:1]
				g.Wait(waiter, all[waiter][0])
			}
		}
		for start := range nodes {
			check := func(cycle []int, blockers [][]int) {
				require.Equal(t, reachesItself(start, blockers), slices.Contains(cycle, start))
				for i, waiter := range cycle {
					require.Contains(t, blockers[waiter], cycle[(i+1)%len(cycle)])
				}
			}
			check(g.Cycle(start), first)
			check(deadlock.Search(start, func(n int) []int { return all[n] }), all)
		}
	})
}
