package page

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/examples/scenarios"
	"github.com/nextkey/nextkey/internal/seeded"
	"github.com/nextkey/nextkey/nextkeytest"
	"github.com/nextkey/nextkey/scenario"
)

func parsed(t *testing.T, script string) *scenario.Scenario {
	t.Helper()
	if text, err := scenarios.Files.ReadFile(script); err == nil {
		script = string(text)
	}
	s, err := scenario.Parse(script)
	require.NoError(t, err)
	return s
}

// played takes a script, or the name of a documented scenario.
func played(t *testing.T, script string) *Page {
	t.Helper()
	p, err := Play("title", parsed(t, script), nextkey.Options{})
	require.NoError(t, err)
	return p
}

// restAfter returns the moment at which a step is over.
func (p *Page) restAfter(step int) (last Moment) {
	for _, m := range p.Moments {
		if m.Step == step {
			last = m
		}
	}
	return last
}

// drawn lists the locks on the number lines.
func (p *Page) drawn(m Moment, states ...State) (locks []string) {
	for _, at := range m.Lines {
		for _, point := range p.Lines[at].Points {
			for _, mark := range point.Marks {
				if slices.Contains(states, mark.State) {
					locks = append(locks, fmt.Sprint(mark.Session, " ", p.Lines[at].Name, " ", mark.Text, " ", point.Label, " ", mark.State))
				}
			}
		}
	}
	slices.Sort(locks)
	return slices.Compact(locks)
}

func checkAgainstTrace(t require.TestingT, s *scenario.Scenario) {
	trace, err := s.Run(nextkey.Options{})
	require.NoError(t, err)
	p, err := Play("title", s, nextkey.Options{})
	require.NoError(t, err)
	isFolded := slices.ContainsFunc(p.Lines, func(l Line) bool { return slices.ContainsFunc(l.Points, func(p Point) bool { return p.Folded > 0 }) })
	for step, frame := range trace.Steps {
		var listed []string
		for _, l := range frame.Locks {
			if l.Index != "" {
				data := strings.Replace(l.Data, "supremum pseudo-record", "+∞", 1)
				listed = append(listed, fmt.Sprint(l.Session, " ", l.Table, ".", l.Index, " ", l.Mode, " ", data, " ", stateOf(l.Status == "WAITING")))
			}
		}
		m := p.restAfter(step)
		require.False(t, m.Minor)
		if !isFolded {
			require.ElementsMatch(t, listed, p.drawn(m, granted, awaited), "step %d", step+1)
		}
		for _, w := range frame.Waits {
			require.True(t, slices.ContainsFunc(m.Waits, func(o Wait) bool { return o.Waiter == w.Waiter && o.Blocker == w.Blocker }), "step %d: %v", step+1, w)
		}
	}
	for _, line := range p.Lines {
		for _, point := range line.Points {
			requireCompatible(t, line.Name, point)
		}
	}
}

// requireCompatible is the rule that no picture may break, even in the middle of a step.
func requireCompatible(t require.TestingT, name string, point Point) {
	holdsRecord := func(m Mark) bool { return m.State == granted && (m.Kind == "record" || m.Kind == "next-key") }
	for _, a := range point.Marks {
		for _, b := range point.Marks {
			require.False(t, a.Session != b.Session && holdsRecord(a) && holdsRecord(b) && a.Mode == "X", "%s %s: %v and %v", name, point.Label, a, b)
		}
	}
}

func TestPagesOfDocumentedScenariosHaveTheLocksOfTheirTraces(t *testing.T) {
	names, err := fs.Glob(scenarios.Files, "*.sql")
	require.NoError(t, err)
	require.NotEmpty(t, names)
	for _, name := range names {
		t.Run(name, func(t *testing.T) { checkAgainstTrace(t, parsed(t, name)) })
	}
}

func TestPagesOfRandomScenariosHaveTheLocksOfTheirTraces(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) { checkAgainstTrace(t, nextkeytest.Scenarios().Draw(t, "scenario")) })
}

func TestDeadlockIsShownBeforeTheVictimRollsBack(t *testing.T) {
	for name, members := range map[string]int{"missing-row-then-insert.sql": 2, "three-way-cycle.sql": 3, "metadata-deadlock.sql": 2} {
		p := played(t, name)
		at := slices.IndexFunc(p.Moments, func(m Moment) bool { return m.Victim != "" })
		require.Positive(t, at, name)
		assert.False(t, p.Moments[at].Minor, name)
		assert.Len(t, slices.DeleteFunc(p.Moments[at].Waits, func(w Wait) bool { return !w.InCycle }), members, name)
	}
}

func TestLateOutcomeGoesToTheStepThatWaited(t *testing.T) {
	p := played(t, `CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1);
		A: BEGIN; A: DELETE FROM t WHERE id = 1;
		B: DELETE FROM t WHERE id = 1;
		B: SELECT 7;`)
	waited, next := p.Steps[2].Outcomes, p.Steps[3].Outcomes
	require.Len(t, waited, 2)
	assert.Equal(t, "waits for A", waited[0].Text)
	assert.Contains(t, waited[1].Text, "1205")
	assert.Equal(t, 3, p.Moments[waited[1].From].Step)
	require.Len(t, next, 1)
	assert.Equal(t, [][]string{{"7"}, {"7"}}, next[0].Rows)
}

func TestUncommittedInsertIsDrawnInEveryIndex(t *testing.T) {
	p := played(t, "CREATE TABLE t (id INT PRIMARY KEY, k INT, KEY (k));\nA: BEGIN; A: INSERT INTO t VALUES (1, 2); A: COMMIT;")
	assert.Equal(t, []string{"A t.PRIMARY implicit 1 implicit", "A t.k implicit 2, 1 implicit"}, p.drawn(p.restAfter(1), implicit))
	assert.Empty(t, p.drawn(p.restAfter(2), implicit))
}

func TestTablesMayComeAndGo(t *testing.T) {
	checkAgainstTrace(t, parsed(t, `CREATE TABLE t (id INT PRIMARY KEY, v INT);
		A: BEGIN; A: INSERT INTO t VALUES (1, 1); A: RENAME TABLE t TO u; A: ALTER TABLE u ADD KEY (v DESC);
		A: BEGIN; A: UPDATE u SET v = 2; B: DROP TABLE u; A: COMMIT;
		A: CREATE TABLE u (n INT); A: CREATE TEMPORARY TABLE x (n INT);
		A: BEGIN; A: INSERT INTO x VALUES (1); A: INSERT INTO u SELECT * FROM x; B: DELETE FROM u; A: SELECT SLEEP(60);`))
}

func tableOf(rows int) string {
	var values []string
	for id := 1; id <= rows; id++ {
		values = append(values, fmt.Sprintf("(%d, %d)", id, id%2))
	}
	return "CREATE TABLE t (id INT PRIMARY KEY, odd INT); INSERT INTO t VALUES " + strings.Join(values, ",") + ";\n"
}

func TestLongRunsAreFolded(t *testing.T) {
	p := played(t, tableOf(1000)+"A: BEGIN; A: SELECT * FROM t WHERE id > 100 AND id <= 600 FOR UPDATE;")
	m := p.restAfter(1)
	var points []string
	for _, point := range p.Lines[m.Lines[0]].Points {
		points = append(points, fmt.Sprintf("%s/%d/%d", point.Label, point.Folded, len(point.Marks)))
	}
	assert.Equal(t, "1/0/0 /98/0 100/0/0 101/0/1 /498/1 600/0/1 601/0/0 /398/0 1000/0/0 +∞/0/0", strings.Join(points, " "))
	assert.Contains(t, m.Remarks[len(m.Remarks)-1].Text, "401 more lock events")
}

func TestWhatIsNotDrawnIsCounted(t *testing.T) {
	p := played(t, tableOf(200)+"A: SET TRANSACTION ISOLATION LEVEL READ COMMITTED; A: BEGIN; A: SELECT * FROM t WHERE odd FOR UPDATE;")
	points := p.Lines[p.restAfter(2).Lines[0]].Points
	require.Len(t, points, mostPoints+2)
	assert.Equal(t, Point{Folded: 200 - mostPoints, Mixed: true}, points[mostPoints])
}

func TestRefusals(t *testing.T) {
	_, err := Play("", parsed(t, strings.Repeat("A: BEGIN;\n", mostSteps+1)), nextkey.Options{})
	assert.ErrorContains(t, err, "at most 1000 steps")
	_, err = Play("", parsed(t, "A: BEGIN;\nA: XA START 'x';"), nextkey.Options{})
	assert.ErrorIs(t, err, nextkey.ErrNotModelled)
}

func TestTextStaysText(t *testing.T) {
	const awkward = `</script><!--<script> "quoted" & </title>`
	p := played(t, "-- "+awkward+"\nCREATE TABLE t (id INT);\nA: SELECT '"+awkward+"';")
	p.Title = awkward
	var html bytes.Buffer
	require.NoError(t, p.Write(&html))
	assert.Equal(t, 2, strings.Count(html.String(), "</script>"))
	assert.Equal(t, 1, strings.Count(html.String(), "</title>"))
	var read Page
	require.NoError(t, json.Unmarshal(regexp.MustCompile(`id="page-data">(.*?)</script>`).FindSubmatch(html.Bytes())[1], &read))
	assert.Equal(t, awkward, read.Intro)
	assert.Equal(t, awkward, read.Steps[0].Outcomes[0].Rows[1][0])
}
