package deadlock_test

import (
	"fmt"

	"github.com/nextkey/nextkey/deadlock"
)

func Example() {
	weights := map[string]deadlock.Weight{
		"A": {UndoRecords: 5, LockObjects: 3},
		"B": {UndoRecords: 1, LockObjects: 3},
		"C": {UndoRecords: 2, LockObjects: 3},
	}
	var g deadlock.Graph[string]
	g.Wait("A", "B")
	g.Wait("B", "C")
	fmt.Println(g.Cycle("B"))

	g.Wait("C", "A")
	cycle := g.Cycle("C")
	var weighed []deadlock.Weight
	for _, member := range cycle {
		weighed = append(weighed, weights[member])
	}
	fmt.Println(cycle, "victim", cycle[deadlock.Victim(weighed)])
	// Output:
	// []
	// [A B C] victim B
}
