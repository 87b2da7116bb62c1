package explore_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/explore"
	"github.com/nextkey/nextkey/internal/seeded"
	"github.com/nextkey/nextkey/nextkeytest"
	"github.com/nextkey/nextkey/scenario"
)

// recording returns a scenario's sessions as programs that note, in ends, all that they saw and the rows that they left.
func recording(s *scenario.Scenario, ends map[string]bool) func(*explore.World) {
	return func(w *explore.World) {
		seen := map[string][]string{}
		for _, name := range s.Sessions() {
			w.Go(name, func(session *explore.Session) error {
				for _, step := range s.Steps {
					if step.Session == name {
						r, _ := session.Exec(step.SQL)
						seen[name] = append(seen[name], fmt.Sprint(r.Rows, r.Affected, r.InsertID, r.Err))
					}
				}
				return nil
			})
		}
		w.Check(func(session *nextkey.Session) error {
			r, err := session.Exec("SELECT * FROM t ORDER BY id")
			ends[fmt.Sprint(seen, r.Rows)] = true
			return err
		})
	}
}

// compare holds the reduced search against an unreduced one: all orders if pick is nil, else a sample.
func compare(t *rapid.T, s *scenario.Scenario, most int, pick func(int) int) {
	options := explore.Options{By: rapid.SampledFrom([]explore.Granularity{explore.ByLock, explore.ByLock, explore.ByStatement}).Draw(t, "by"), All: true, Budget: 3000}
	// Without retries the deadlocks are compared, and with them what the sessions see afterwards.
	for _, options.Retries = range []int{0, 100} {
		reducedEnds, ends, reducedCauses := map[string]bool{}, map[string]bool{}, map[string]bool{}
		result, err := explore.Programs(t.Context(), s, recording(s, reducedEnds), options)
		require.NoError(t, err)
		if !result.Complete || result.Covers.PlansAssumed {
			return
		}
		for _, f := range result.Findings {
			reducedCauses[f.Cause] = true
		}
		causes, all, err := explore.Unreduced(s, recording(s, ends), options, most, pick)
		require.NoError(t, err)
		for cause := range causes {
			require.Contains(t, reducedCauses, cause)
		}
		for end := range ends {
			require.Contains(t, reducedEnds, end)
		}
		if all {
			require.Equal(t, causes, reducedCauses)
			require.Equal(t, ends, reducedEnds)
		}
		if len(causes) == 0 {
			return
		}
	}
}

func TestReductionLosesNoOrder(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		s := nextkeytest.Programs(2, 2).Draw(t, "programs")
		if rapid.Bool().Draw(t, "autocommit") {
			s.Steps = slices.DeleteFunc(s.Steps, func(step scenario.Step) bool { return !strings.Contains(step.SQL, " ") })
		}
		compare(t, s, 300, nil)
	})
}

func TestReductionLosesNoRandomOrder(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(1, 2))
		compare(t, rapid.OneOf(nextkeytest.Programs(3, 3), familyPrograms()).Draw(t, "programs"), 100, random.IntN)
	})
}

// familyPrograms generates programs on the other shared state: foreign keys, counters, and metadata locks.
func familyPrograms() *rapid.Generator[*scenario.Scenario] {
	forms := []string{
		"INSERT INTO t (parent) VALUES (%d)", "DELETE FROM p WHERE id = %d", "UPDATE t SET parent = %d WHERE id = 1", "INSERT INTO p VALUES (%d, 0)",
		"UPDATE p SET v = v + 1 WHERE id = %d", "SELECT * FROM t JOIN p ON p.id = t.parent WHERE t.id = %d FOR UPDATE", "SELECT COUNT(*) FROM t WHERE parent = %d",
		"INSERT INTO t (parent) SELECT id FROM p WHERE id >= %d", "INSERT INTO t VALUES (%d, 1)", "SELECT GET_LOCK('%d', 9)", "SELECT RELEASE_LOCK('%d')",
		"ALTER TABLE p COMMENT '%d'", "SELECT * FROM p WHERE id = %d FOR SHARE NOWAIT", "SELECT v FROM p WHERE id = %d",
		"/* %d */ LOCK TABLES p WRITE", "/* %d */ LOCK TABLES t READ", "/* %d */ UNLOCK TABLES", "/* %d */ BEGIN", "/* %d */ ROLLBACK",
	}
	return rapid.Custom(func(t *rapid.T) *scenario.Scenario {
		s := &scenario.Scenario{Setup: fmt.Sprintf(`SET GLOBAL innodb_autoinc_lock_mode = %d; SET GLOBAL transaction_isolation = '%s';
CREATE TABLE p (id INT PRIMARY KEY, v INT);
CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, parent INT, FOREIGN KEY (parent) REFERENCES p (id) ON DELETE %s);
INSERT INTO p VALUES (1, 0), (3, 0); INSERT INTO t VALUES (1, 1), (2, 3);`, rapid.IntRange(0, 2).Draw(t, "mode"),
			rapid.SampledFrom([]string{"REPEATABLE-READ", "READ-COMMITTED", "READ-UNCOMMITTED"}).Draw(t, "isolation"),
			rapid.SampledFrom([]string{"CASCADE", "RESTRICT", "SET NULL"}).Draw(t, "action"))}
		for _, name := range []string{"A", "B", "C"}[:rapid.IntRange(2, 3).Draw(t, "sessions")] {
			program := []string{rapid.SampledFrom([]string{"BEGIN", "DO 0"}).Draw(t, "begin")}
			for range rapid.IntRange(1, 3).Draw(t, "statements") {
				program = append(program, fmt.Sprintf(rapid.SampledFrom(forms).Draw(t, "form"), rapid.IntRange(1, 4).Draw(t, "key")))
			}
			for _, sql := range append(program, "COMMIT") {
				s.Steps = append(s.Steps, scenario.Step{Session: name, SQL: sql})
			}
		}
		return s
	})
}

func TestWitnessesReplay(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		s := rapid.OneOf(nextkeytest.Programs(3, 3), familyPrograms()).Draw(t, "programs")
		s.Checks = []string{fmt.Sprintf("SELECT COUNT(*) <> %d FROM t", rapid.IntRange(0, 4).Draw(t, "rows"))}
		result, err := explore.Scenario(t.Context(), s, explore.Options{All: true, Budget: 300, SkipNearby: true})
		require.NoError(t, err)
		for _, f := range result.Findings {
			requireReplays(t, f)
		}
	})
}

func TestWorkersDoNotChangeTheAnswer(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		s := nextkeytest.Programs(3, 2).Draw(t, "programs")
		one, err := explore.Scenario(t.Context(), s, explore.Options{All: true, Budget: 200, SkipNearby: true, Workers: 1})
		require.NoError(t, err)
		many, err := explore.Scenario(t.Context(), s, explore.Options{All: true, Budget: 200, SkipNearby: true, Workers: 5})
		require.NoError(t, err)
		require.Equal(t, one, many)
	})
}
