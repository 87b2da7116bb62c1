package nextkeytest

import (
	"context"
	"fmt"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/explore"
	"github.com/nextkey/nextkey/scenario"
)

// T is what the assertions need of a [testing.T] or a [rapid.T].
type T interface {
	Helper()
	Fatalf(format string, args ...any)
	Context() context.Context
}

// NeverDeadlocks fails the test unless every order of the script's sessions is
// safe, down to single lock requests. A failure prints a scenario to paste.
// It holds for the script's own rows: vary those with a generator.
func NeverDeadlocks(t T, script string) {
	t.Helper()
	switch result := search(t, script); result.Verdict {
	case explore.Safe:
	case explore.Incomplete:
		t.Fatalf("no verdict after %d schedules of\n%s", result.Schedules, script)
	case explore.Deadlock, explore.Violation, explore.Stuck:
		t.Fatalf("%s: %s\n%s", result.Verdict, result.Findings[0].Cause, result.Findings[0].Witness)
	}
}

// CanDeadlock fails the test unless some order of the script's sessions deadlocks, and returns that.
func CanDeadlock(t T, script string) explore.Finding {
	t.Helper()
	result := search(t, script)
	if result.Verdict != explore.Deadlock {
		t.Fatalf("no deadlock, but the verdict %s, for\n%s", result.Verdict, script)
		return explore.Finding{}
	}
	return result.Findings[0]
}

func search(t T, script string) (result explore.Result) {
	t.Helper()
	s, err := scenario.Parse(script)
	if err == nil && len(s.Steps) == 0 {
		err = fmt.Errorf("no steps, such as %q", "A: BEGIN;")
	}
	if err == nil {
		result, err = explore.Scenario(t.Context(), s, explore.Options{SkipNearby: true})
	}
	if err != nil {
		t.Fatalf("%v, in\n%s", err, script)
	}
	return result
}

// Blocks fails the test unless second has to wait while the transaction that has run first is open.
func Blocks(t T, setup, first, second string) {
	t.Helper()
	if s, waits := against(t, setup, first, second); !waits {
		t.Fatalf("B does not wait:\n%s", s)
	}
}

// DoesNotBlock is the opposite of [Blocks].
func DoesNotBlock(t T, setup, first, second string) {
	t.Helper()
	if s, waits := against(t, setup, first, second); waits {
		t.Fatalf("B waits:\n%s", s)
	}
}

func against(t T, setup, first, second string) (s *scenario.Scenario, waits bool) {
	t.Helper()
	s = &scenario.Scenario{Setup: setup, Steps: []scenario.Step{{Session: "A", SQL: "BEGIN"}, {Session: "A", SQL: first}, {Session: "B", SQL: second}}}
	db, err := s.Open(nextkey.Options{})
	if err != nil {
		t.Fatalf("%v, in\n%s", err, s)
		return s, false
	}
	defer db.Close()
	for _, step := range s.Steps {
		result, err := db.Session(step.Session).Exec(step.SQL)
		if waits = result.Status == nextkey.Waiting; err != nil {
			t.Fatalf("%s: %v, in\n%s", step.Session, err, s)
		}
	}
	return s, waits
}
