package explain_test

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/explain"
	"github.com/nextkey/nextkey/internal/realserver"
	"github.com/nextkey/nextkey/internal/seeded"
	"github.com/nextkey/nextkey/nextkeytest"
	"github.com/nextkey/nextkey/scenario"
)

func load(t require.TestingT, schema string, options nextkey.Options) *nextkey.DB {
	db, err := (&scenario.Scenario{Setup: schema}).Open(options)
	require.NoError(t, err)
	return db
}

func (x exercise) explain(t require.TestingT, options nextkey.Options) *explain.Explanation {
	db := load(t, x.Schema, options)
	defer db.Close()
	e, err := explain.Statement(db, x.SQL, explain.Options{Isolation: x.Level, Against: []string{x.Against}})
	require.NoError(t, err, "%+v", x)
	return e
}

// beside is the scenario in which B runs a statement while A holds the exercise's locks.
func (x exercise) beside(sql string) *scenario.Scenario {
	s := &scenario.Scenario{Setup: x.Schema}
	for _, turn := range []scenario.Step{{Session: "A", SQL: x.SQL}, {Session: "B", SQL: sql}} {
		for _, sql := range []string{"SET SESSION TRANSACTION ISOLATION LEVEL " + x.Level.String(), "BEGIN", turn.SQL} {
			s.Steps = append(s.Steps, scenario.Step{Session: turn.Session, SQL: sql})
		}
	}
	return s
}

func lastFrame(t require.TestingT, s *scenario.Scenario) scenario.Frame {
	trace, err := s.Run(nextkey.Options{})
	require.NoError(t, err)
	return trace.Steps[len(trace.Steps)-1]
}

// checkClaim holds a probe against what became of its statement.
func checkClaim(t assert.TestingT, probe explain.Probe, s *scenario.Scenario, f scenario.Frame) {
	want := "ok"
	if probe.Waits {
		want = "waiting"
	} else if probe.Error != "" {
		want = "error"
	}
	if !assert.Equal(t, want, f.Outcome.Status, "%#v", s) || !probe.Waits {
		return
	}
	wanted := f.Locks[slices.IndexFunc(f.Locks, func(l scenario.Lock) bool { return l.Session == "B" && l.Status == "WAITING" })]
	assert.True(t, slices.ContainsFunc(f.Locks, func(l scenario.Lock) bool {
		b := probe.Blocker
		return l.Session == "A" && l.Table == b.Table && l.Index == b.Index && l.Mode == b.Mode && l.Index == wanted.Index && l.Data == wanted.Data
	}), "it waits for %+v, not on %+v%#v", wanted, probe.Blocker, s)
}

func TestEveryClaimIsWhatHappens(t *testing.T) {
	claims := map[bool]int{}
	seeded.Check(t, func(t *rapid.T) {
		x := exercises().Draw(t, "exercise")
		e := x.explain(t, nextkey.Options{})
		for stated := false; e != nil; e, stated = e.Indexed, true {
			for _, probe := range append(e.Probes, e.Against...) {
				s := x.beside(probe.SQL)
				for i := 0; stated && i < len(e.Paths); i++ {
					s.SetRows(e.Paths[i].Table, explain.ProductionRows)
				}
				checkClaim(t, probe, s, lastFrame(t, s))
				claims[probe.Waits]++
			}
		}
	})
	t.Logf("%d would wait, %d would not", claims[true], claims[false])
	assert.Greater(t, min(claims[true], claims[false]), 100)
}

// In a large table the made-up statements share one run of the statement.
func TestClaimsInALargeTable(t *testing.T) {
	schema := counted(1200)
	for _, sql := range []string{"DELETE FROM t WHERE c BETWEEN 100 AND 120", "UPDATE t SET c = c + 1 WHERE id > 2390"} {
		x := exercise{Schema: schema, SQL: sql, Against: "INSERT INTO t VALUES (9999, 101, 0)"}
		e := x.explain(t, nextkey.Options{})
		assert.Greater(t, len(e.Probes), 6)
		for _, probe := range append(e.Probes, e.Against...) {
			s := x.beside(probe.SQL)
			checkClaim(t, probe, s, lastFrame(t, s))
		}
	}
}

func connect(t *testing.T) *realserver.Server {
	t.Helper()
	dsn := os.Getenv("NEXTKEY_MYSQL_DSN")
	if dsn == "" {
		t.Skip("needs a server: run it under .ci/with-mysql")
	}
	server, err := realserver.Connect(t.Context(), dsn)
	require.NoError(t, err)
	t.Cleanup(func() { server.Close() })
	return server
}

// checkOn runs an explanation's claims on a server, and returns their number and the scenarios in which anything differs.
func (x exercise) checkOn(t *testing.T, server *realserver.Server) (claims int, differing []*scenario.Scenario) {
	t.Helper()
	e := x.explain(t, server.Options)
	for _, probe := range append(e.Probes, e.Against...) {
		s := x.beside(probe.SQL)
		verdict, err := server.Verify(t.Context(), s)
		require.NoError(t, err, "%#v", s)
		if checkClaim(t, probe, s, verdict.Frames[len(s.Steps)-1]); verdict.Difference != nil {
			differing = append(differing, s)
		}
		claims++
	}
	return claims, differing
}

var realExercises = flag.Int("exercises", 100, "how many explanations to check on a real server")

func TestClaimsHoldOnARealServer(t *testing.T) {
	server, claims, count := connect(t), 0, *realExercises
	for seed := range count {
		checked, _ := exercises().Example(seed).checkOn(t, server)
		claims += checked
	}
	t.Logf("%d claims in %d explanations", claims, count)
	assert.Greater(t, claims, count)
}

func contains(i explain.Interval, id int) bool {
	from, _ := strconv.Atoi(i.From.String())
	to, _ := strconv.Atoi(i.To.String())
	return (i.From == nil || from < id || from == id && !i.FromOpen) && (i.To == nil || id < to || id == to && !i.ToOpen)
}

// An id is in an interval if and only if taking it waits: by locking its row, or inserting it where there is none.
func TestIntervalsAreWhatIsLocked(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		table := nextkeytest.Tables("t").Draw(t, "table")
		table.Indexed, table.Unique = false, false
		x := exercise{Schema: table.Setup(), SQL: nextkeytest.Statements(table).Draw(t, "sql"), Against: "SELECT 1", Level: rapid.SampledFrom(levels).Draw(t, "level")}
		var intervals []explain.Interval
		for _, index := range x.explain(t, nextkey.Options{}).Indexes {
			intervals = index.Intervals
		}
		for id := range nextkeytest.MaxKey + 2 {
			s := x.beside(fmt.Sprintf("INSERT INTO t VALUES (%d, 0, 0, 0) ON DUPLICATE KEY UPDATE v = 1", id))
			inside := slices.ContainsFunc(intervals, func(i explain.Interval) bool { return contains(i, id) })
			require.Equal(t, lastFrame(t, s).Outcome.Status == "waiting", inside, "%d in %v", id, intervals)
		}
	})
}
