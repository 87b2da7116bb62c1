package explore_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/explore"
	"github.com/nextkey/nextkey/scenario"
)

// Each case here is a whole search, so there are fewer unless -rapid.checks asks for more.
func TestMain(m *testing.M) {
	_ = flag.Set("rapid.checks", "25")
	m.Run()
}

func parse(t require.TestingT, script string) *scenario.Scenario {
	s, err := scenario.Parse(script)
	require.NoError(t, err)
	return s
}

// requireReplays checks that a witness, as text, plays to the deadlock that was found, or breaks the check.
func requireReplays(t require.TestingT, f explore.Finding) {
	witness := parse(t, f.Witness.String())
	db, err := witness.Open(nextkey.Options{})
	require.NoError(t, err)
	defer db.Close()
	var cycles [][]string
	for played, err := range witness.Play(db) {
		require.NoError(t, err, witness.String())
		if played.Session == "check" {
			require.Equal(t, "[[0]]", fmt.Sprint(played.Result.Rows), witness.String())
		}
		for _, d := range played.Result.Deadlocks {
			cycles = append(cycles, wants(d))
		}
	}
	if f.Deadlock != nil {
		require.Contains(t, cycles, wants(*f.Deadlock), witness.String())
	}
}

func wants(d nextkey.Deadlock) (locks []string) {
	for _, m := range d.Cycle {
		locks = append(locks, m.Wants.String())
	}
	slices.Sort(locks)
	return locks
}

func TestVerdicts(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.sql")
	require.NotEmpty(t, files)
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			script, err := os.ReadFile(file)
			require.NoError(t, err)
			var want [2]explore.Verdict
			_, err = fmt.Sscanf(string(script), "-- expect: statement=%s lock=%s", &want[explore.ByStatement], &want[explore.ByLock])
			require.NoError(t, err)
			for by, verdict := range want {
				result, err := explore.Scenario(t.Context(), parse(t, string(script)), explore.Options{By: explore.Granularity(by), SkipNearby: true})
				require.NoError(t, err)
				require.Equal(t, verdict, result.Verdict, "by %v", explore.Granularity(by))
				for _, f := range result.Findings {
					requireReplays(t, f)
					if want[explore.ByStatement] == verdict {
						require.NotContains(t, f.Witness.String(), "@pause")
					}
				}
			}
		})
	}
}
