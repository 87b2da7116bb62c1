package deadlock_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/nextkey/nextkey/deadlock"
)

func TestRedirectMovesAllWaiters(t *testing.T) {
	for _, alreadyWaitedFor := range []string{"C", "other"} {
		var g deadlock.Graph[string]
		g.Wait("A", "holder")
		g.Wait("B", "holder")
		g.Wait("D", alreadyWaitedFor)
		g.Redirect("holder", "C")
		g.Wait("holder", "A")
		assert.Nil(t, g.Cycle("holder"))
		g.Wait("C", "B")
		assert.Equal(t, []string{"B", "C"}, g.Cycle("C"))
	}
}
