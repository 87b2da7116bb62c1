package nextkey_test

import (
	"compress/gzip"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/internal/facts"
	"github.com/nextkey/nextkey/scenario"
)

// recording is a scenario and what a real server did with it.
type recording struct {
	Name, Server, Script string
	Steps                []scenario.Frame
}

func readRecordings(t testing.TB, path string) (all []recording) {
	t.Helper()
	file, err := os.Open(path)
	require.NoError(t, err)
	defer file.Close()
	text, err := gzip.NewReader(file)
	require.NoError(t, err)
	for decoder := json.NewDecoder(text); decoder.More(); {
		var r recording
		require.NoError(t, decoder.Decode(&r))
		all = append(all, r)
	}
	require.NotEmpty(t, all)
	return all
}

func glob(t testing.TB, pattern string) []string {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	return paths
}

func readFile(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(text)
}

// Every recording must agree, except those in known-differences.txt, which must not.
func TestRecordings(t *testing.T) {
	known := map[string]bool{}
	for line := range strings.Lines(readFile(t, "testdata/recordings/known-differences.txt")) {
		names, _, _ := strings.Cut(line, "#")
		for _, name := range strings.Fields(names) {
			known[name] = true
		}
	}
	for _, path := range glob(t, "testdata/recordings/*.gz") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			for _, r := range readRecordings(t, path) {
				s, err := scenario.Parse(r.Script)
				require.NoError(t, err)
				trace, err := s.Run(nextkey.Options{MySQL: r.Server})
				difference, _ := facts.Compare(r.Steps, trace.Steps)
				if known[r.Name] {
					assert.NotNil(t, difference, "%s agrees now: take it off the list", r.Name)
				} else {
					assert.Nil(t, difference, "%s (%v)\n%s", r.Name, err, r.Script)
				}
			}
		})
	}
}

// A transcript is a scenario with what MySQL did as comments. CONTRIBUTING.md tells how to record one.
func TestTranscripts(t *testing.T) {
	for _, path := range append(glob(t, "testdata/transcripts/*.sql"), glob(t, "testdata/applications/*.sql")...) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			recorded := readFile(t, path)
			s, err := scenario.Parse(recorded)
			require.NoError(t, err)
			trace, err := s.Run(nextkey.Options{})
			require.NoError(t, err)
			assert.Equal(t, recorded, facts.Transcript(s, trace.Steps))
		})
	}
}

// Each scenario is recorded on all three versions, and shows a difference between them.
func TestVersions(t *testing.T) {
	for _, path := range glob(t, "testdata/versions/8.4/*.sql") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			s, err := scenario.Parse(readFile(t, path))
			require.NoError(t, err)
			distinct := map[string]bool{}
			for _, version := range []string{"8.0", "8.4", "9.6"} {
				recorded := readFile(t, filepath.Join("testdata/versions", version, filepath.Base(path)))
				trace, err := s.Run(nextkey.Options{MySQL: version})
				require.NoError(t, err)
				assert.Equal(t, recorded, facts.Transcript(s, trace.Steps), version)
				distinct[recorded] = true
			}
			assert.Greater(t, len(distinct), 1)
		})
	}
}
