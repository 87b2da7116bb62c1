package scenario_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/scenario"
)

// everyDirective is in the first stored format. It must keep playing as it is.
const everyDirective = `CREATE TABLE t (id INT PRIMARY KEY, v INT);
INSERT INTO t VALUES (1, 0), (5, 0), (9, 1);
-- @rows t 3
-- @check SELECT COUNT(*) > 0 FROM t

-- @purge off
-- @note A makes up its mind
-- @pause A before commit
A: DELETE FROM t WHERE id = 5;
-- @pause B when woken
B: SELECT * FROM t WHERE id = 5 FOR UPDATE;
-- @resume A
-- @purge next
-- @resume B
-- @purge on
C: SET transaction_isolation = 'READ-COMMITTED';
-- @pause C before SHARED_WRITE on t
C: DELETE FROM t WHERE v = 1;
-- @pause C before unlocking X,REC_NOT_GAP on t.PRIMARY 1
-- @resume C
-- @pause C before X,REC_NOT_GAP on t.PRIMARY 9
-- @resume C
-- @resume C
`

func TestDirectives(t *testing.T) {
	for _, script := range []string{everyDirective, strings.ReplaceAll(everyDirective, "\n", "\r\n"), strings.ReplaceAll(everyDirective, "\n", "\r")} {
		s, err := scenario.Read(strings.NewReader(script))
		require.NoError(t, err)
		assert.Equal(t, everyDirective, s.String())
		trace, err := s.Run(nextkey.Options{})
		require.NoError(t, err)
		var steps []string
		for _, f := range trace.Steps {
			step := f.Session + string(f.Directive) + " " + f.Outcome.Status
			for _, l := range f.Locks {
				if l.Index != "" {
					step += fmt.Sprintf(" %s:%s", l.Session, l.Data)
				}
			}
			steps = append(steps, step)
		}
		assert.Equal(t, []string{
			"A paused A:5", "B waiting A:5 B:5", "Aresume ok B:5", "purge ok B:9", "Bresume ok", "purge ok",
			"C ok", "C paused", "Cresume paused C:1", "Cresume paused", "Cresume ok",
		}, steps)
	}
}

// A real server finds a record and locks it under one latch, so no row can slip in before it.
func TestPauseLetsNoPhantomIn(t *testing.T) {
	s, err := scenario.Parse(`CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1), (9);
		-- @pause A before X on t.PRIMARY 9
		A: SELECT id FROM t FOR UPDATE;
		B: INSERT INTO t VALUES (5);
		-- @resume A`)
	require.NoError(t, err)
	trace, err := s.Run(nextkey.Options{})
	require.NoError(t, err)
	assert.Len(t, trace.Steps[2].Outcome.Rows, 3)
}

func TestBadDirectives(t *testing.T) {
	for _, line := range []string{"@pause A", "@pause A sometime", "@resume", "@resume A B", "@purge", "@rows t many"} {
		_, err := scenario.Parse("A: BEGIN;\n-- " + line + "\nA: COMMIT;")
		assert.ErrorContains(t, err, "line 2: expected", line)
	}
}
