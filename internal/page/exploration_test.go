package page

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/explore"
	"github.com/nextkey/nextkey/internal/seeded"
	"github.com/nextkey/nextkey/nextkeytest"
)

func explored(t *testing.T, script string, options explore.Options) *Page {
	t.Helper()
	result, err := explore.Scenario(t.Context(), parsed(t, script), options)
	require.NoError(t, err)
	p, err := Exploration("title", result, nil, nextkey.Options{})
	require.NoError(t, err)
	return p
}

func TestVerdicts(t *testing.T) {
	assert.Contains(t, explored(t, "same-order-transfer.sql", explore.Options{}).Findings[0].Text, "Safe: ")
	assert.Contains(t, explored(t, "same-order-transfer.sql", explore.Options{Budget: 1}).Findings[0].Text, "Incomplete")
	assert.Contains(t, explored(t, "check-then-insert.sql", explore.Options{}).Findings[0].Text, "deadlocks")
	assert.Contains(t, explored(t, "-- @check SELECT COUNT(*) = 0 FROM t\nCREATE TABLE t (id INT);\nA: INSERT INTO t VALUES (1);", explore.Options{}).Findings[0].Text, "violation")
	byStatement := explored(t, "upserts-opposite-order.sql", explore.Options{By: explore.ByStatement, SkipNearby: true})
	assert.Contains(t, byStatement.Findings, Remark{Text: "Deadlocks inside a statement are not covered.", Tone: waiting})
}

func TestPausedStatementEndsInTheStepThatResumesIt(t *testing.T) {
	p := played(t, `CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1), (2);
		-- @pause A before X on t.PRIMARY 2
		A: DELETE FROM t;
		B: SELECT 1;
		-- @resume A`)
	require.Len(t, p.Steps, 3)
	assert.Equal(t, []string{"A t.PRIMARY X 1 held"}, p.drawn(p.restAfter(0), granted))
	require.Len(t, p.Steps[0].Outcomes, 1)
	assert.Contains(t, p.Steps[0].Outcomes[0].Text, "record 2")
	assert.Equal(t, "2 rows affected", p.Steps[2].Outcomes[0].Text)
}

func TestPagesOfWitnessesShowTheirDeadlocks(t *testing.T) {
	witnesses := 0
	seeded.Check(t, func(t *rapid.T) {
		result, err := explore.Scenario(t.Context(), nextkeytest.Programs(2, 3).Draw(t, "programs"), explore.Options{Budget: 200, SkipNearby: true})
		require.NoError(t, err)
		if result.Verdict != explore.Deadlock {
			return
		}
		witnesses++
		checkAgainstTrace(t, result.Findings[0].Witness)
		p, err := Exploration("title", result, nil, nextkey.Options{})
		require.NoError(t, err)
		require.True(t, slices.ContainsFunc(p.Moments, func(m Moment) bool { return m.Victim == result.Findings[0].Deadlock.Victim }))
	})
	assert.Positive(t, witnesses)
}
