package nextkeytest_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"

	"github.com/nextkey/nextkey/internal/seeded"
	"github.com/nextkey/nextkey/nextkeytest"
)

func TestUpsertsOfOneKeyTakeTurns(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		table := nextkeytest.Tables("t").Draw(t, "table")
		key := rapid.IntRange(1, nextkeytest.MaxKey).Draw(t, "key")
		upsert := fmt.Sprintf("INSERT INTO t VALUES (%d, 0, 0, 0) ON DUPLICATE KEY UPDATE v = v + 1", key)
		nextkeytest.Blocks(t, table.Setup(), upsert, upsert)
		nextkeytest.NeverDeadlocks(t, table.Setup()+"A: "+upsert+"; B: "+upsert+";")
	})
}

// complaints collects the failures of assertions.
type complaints struct{ text string }

func (*complaints) Helper()                             {}
func (*complaints) Context() context.Context            { return context.Background() }
func (c *complaints) Fatalf(format string, args ...any) { c.text += fmt.Sprintf(format, args...) }

func TestAssertionsFail(t *testing.T) {
	const setup = "CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1), (2);"
	const one, two = "DELETE FROM t WHERE id = 1;", "DELETE FROM t WHERE id = 2;"
	for want, assertion := range map[string]func(nextkeytest.T){
		"A: " + one: func(t nextkeytest.T) {
			nextkeytest.NeverDeadlocks(t, setup+"A: BEGIN;"+one+two+"COMMIT; B: BEGIN;"+two+one+"COMMIT;")
		},
		"no steps":         func(t nextkeytest.T) { nextkeytest.NeverDeadlocks(t, setup) },
		"the verdict safe": func(t nextkeytest.T) { nextkeytest.CanDeadlock(t, setup+"A:"+one+"B:"+two) },
		"B does not wait":  func(t nextkeytest.T) { nextkeytest.Blocks(t, setup, one, two) },
		"B waits":          func(t nextkeytest.T) { nextkeytest.DoesNotBlock(t, setup, one, one) },
		"ERROR 1146":       func(t nextkeytest.T) { nextkeytest.DoesNotBlock(t, setup, one, "DELETE FROM missing") },
	} {
		var c complaints
		assertion(&c)
		assert.Contains(t, c.text, want)
	}
}
