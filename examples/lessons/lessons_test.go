// Package lessons_test checks the claims of the lessons. A claim is a comment after its step that begins with "=>".
package lessons_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/internal/realserver"
	"github.com/nextkey/nextkey/scenario"
)

func eachLesson(t *testing.T, check func(t *testing.T, text string, s *scenario.Scenario)) {
	t.Helper()
	files, err := filepath.Glob("*.sql")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		t.Run(file, func(t *testing.T) {
			text, err := os.ReadFile(file)
			require.NoError(t, err)
			s, err := scenario.Parse(string(text))
			require.NoError(t, err)
			check(t, string(text), s)
		})
	}
}

func TestClaims(t *testing.T) {
	eachLesson(t, func(t *testing.T, text string, s *scenario.Scenario) {
		trace, err := s.Run(nextkey.Options{})
		require.NoError(t, err)
		checkClaims(t, text, s, trace.Steps)
	})
}

func TestClaimsOnServer(t *testing.T) {
	dsn := os.Getenv("NEXTKEY_MYSQL_DSN")
	if dsn == "" {
		t.Skip("NEXTKEY_MYSQL_DSN is not set")
	}
	server, err := realserver.Connect(t.Context(), dsn)
	require.NoError(t, err)
	defer server.Close()
	eachLesson(t, func(t *testing.T, text string, s *scenario.Scenario) {
		verdict, err := server.Verify(t.Context(), s)
		if err != nil && strings.Contains(err.Error(), "needs innodb_autoinc_lock_mode") {
			t.Skip(err)
		}
		require.NoError(t, err)
		assert.Nil(t, verdict.Difference)
		checkClaims(t, text, s, verdict.Frames)
	})
}

var claimed = regexp.MustCompile(`-- => (.*)`)

func checkClaims(t *testing.T, text string, s *scenario.Scenario, frames []scenario.Frame) {
	t.Helper()
	require.Len(t, frames, len(s.Steps))
	require.Regexp(t, claimed, text)
	lines := strings.Split(text, "\n")
	for i, step := range slices.Backward(s.Steps) {
		claims := claimed.FindStringSubmatch(strings.Join(lines[step.Line-1:], "\n"))
		if lines = lines[:step.Line-1]; claims == nil {
			claims = []string{"", "goes on"}
		}
		for claim := range strings.SplitSeq(claims[1], "; ") {
			if locks, found := strings.CutPrefix(claim, "locks "); found {
				assert.ElementsMatch(t, strings.Split(locks, " and "), recordLocks(frames[i]), "line %d", step.Line)
			} else {
				assert.Contains(t, truths(frames[i]), claim, "line %d", step.Line)
			}
		}
	}
}

func recordLocks(f scenario.Frame) (locks []string) {
	for _, l := range f.Locks {
		if l.Session == f.Session && l.Index != "" {
			locks = append(locks, l.Index+" "+l.Mode+" "+l.Data)
		}
	}
	return locks
}

// truths returns all that can be claimed of a step, and of the statements that it lets end.
func truths(f scenario.Frame) []string {
	all := phrases(f.Outcome)
	for _, r := range f.Resumed {
		for _, phrase := range phrases(r.Outcome) {
			all = append(all, r.Session+" "+phrase)
		}
	}
	return all
}

func phrases(o scenario.Outcome) []string {
	switch o.Status {
	case "waiting":
		return []string{"waits"}
	case "error":
		return []string{fmt.Sprint("fails with ", o.Error)}
	}
	seen := "sees"
	for _, row := range o.Rows {
		var cells []string
		for _, cell := range row {
			cells = append(cells, *cmp.Or(cell, new("NULL")))
		}
		seen += " (" + strings.Join(cells, ", ") + ")"
	}
	if len(o.Rows) == 0 {
		seen += " nothing"
	}
	return []string{"goes on", fmt.Sprint("changes ", o.Affected), seen}
}
