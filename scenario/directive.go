package scenario

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/internal/sql/parse"
)

// Directive is a step that is written as a comment, such as "-- @resume A". Other tools pass over it.
type Directive string

// The directives that are steps.
const (
	// Pause has a session stop when it next comes to the point that the argument names: see [nextkey.Point.String].
	Pause Directive = "pause"
	// Resume lets a paused session go on.
	Resume Directive = "resume"
	// Purge with "off" keeps deleted records until "on". With "next" it removes those of the oldest transaction.
	Purge Directive = "purge"
	// Note is what a session's program does outside the database.
	Note Directive = "note"
)

var (
	directive = regexp.MustCompile(`(?i)^\s*--\s+@(rows|check|pause|resume|purge|note)\b\s*(.*?)\s*$`)
	point     = regexp.MustCompile(`(?i)^(when woken|before commit|before (unlocking )?\S+ on .+)$`)
	// oneLine keeps text inside its comment.
	oneLine = strings.NewReplacer("\n", " ", "\r", " ")
)

// obey takes in the directives that stand before a statement.
func (s *Scenario) obey(piece parse.Piece, spellings names) error {
	if !strings.Contains(piece.Before, "@") {
		return nil
	}
	line := piece.Line - strings.Count(piece.Before, "\n")
	for text := range strings.Lines(piece.Before) {
		var err error
		switch m := directive.FindStringSubmatch(text); {
		case m == nil:
		case strings.EqualFold(m[1], "rows"):
			err = s.stateRows(m[2])
		case strings.EqualFold(m[1], "check"):
			s.Checks = append(s.Checks, strings.TrimSuffix(m[2], ";"))
		default:
			err = s.direct(Step{Directive: Directive(strings.ToLower(m[1])), Argument: m[2], Line: line}, spellings)
		}
		if err != nil {
			return &nextkey.LineError{Line: line, Err: err}
		}
		line++
	}
	return nil
}

func (s *Scenario) direct(step Step, spellings names) error {
	if step.Directive != Purge {
		session, rest, _ := strings.Cut(step.Argument, " ")
		step.Session, step.Argument = spellings.of(session), strings.TrimSpace(rest)
	} else {
		step.Argument = strings.ToLower(step.Argument)
	}
	switch {
	case step.Directive == Purge && !slices.Contains([]string{"off", "next", "on"}, step.Argument):
		return errors.New(`expected "off", "next" or "on" after @purge`)
	case step.Directive == Pause && !point.MatchString(step.Argument):
		return errors.New(`expected a session and a point, as in "-- @pause A before X,REC_NOT_GAP on t.PRIMARY 5"`)
	case step.Directive == Resume && (step.Session == "" || step.Argument != ""):
		return errors.New(`expected a session, as in "-- @resume A"`)
	}
	s.Steps = append(s.Steps, step)
	return nil
}

// PauseAt returns the step that has a session stop at a point.
func PauseAt(session string, p nextkey.Point) Step {
	return Step{Session: session, Directive: Pause, Argument: pointName(p)}
}

func pointName(p nextkey.Point) string { return oneLine.Replace(p.String()) }

// String returns the step as a line of a script.
func (s Step) String() string {
	if s.Directive == "" {
		return s.Session + ": " + s.SQL + ";"
	}
	return strings.TrimSpace("-- @" + string(s.Directive) + " " + strings.TrimSpace(oneLine.Replace(s.Session+" "+s.Argument)))
}

func (s *Scenario) stateRows(text string) error {
	table, count, _ := strings.Cut(text, " ")
	rows, err := strconv.Atoi(strings.NewReplacer(",", "", "_", "", " ", "").Replace(count))
	if err != nil || rows < 0 {
		return fmt.Errorf(`expected a table and a count, as in "-- @rows orders 1000000", not %q`, text)
	}
	s.SetRows(table, rows)
	return nil
}

// SetRows states the row count to plan a table for.
func (s *Scenario) SetRows(table string, rows int) {
	if s.Rows == nil {
		s.Rows = map[string]int{}
	}
	s.Rows[table] = rows
}

// String returns the scenario as a script that Parse reads back.
func (s *Scenario) String() string {
	var script strings.Builder
	for line := range strings.Lines(strings.TrimSpace(s.Setup)) {
		if !directive.MatchString(line) {
			script.WriteString(line)
		}
	}
	if setup := script.String(); setup != "" && !strings.HasSuffix(setup, ";") {
		script.WriteString("\n;")
	}
	if script.Len() > 0 {
		script.WriteString("\n")
	}
	for _, table := range slices.Sorted(maps.Keys(s.Rows)) {
		fmt.Fprintf(&script, "-- @rows %s %d\n", table, s.Rows[table])
	}
	for _, check := range s.Checks {
		fmt.Fprintf(&script, "-- @check %s\n", oneLine.Replace(check))
	}
	script.WriteString("\n")
	for _, step := range s.Steps {
		fmt.Fprintln(&script, step)
	}
	return strings.TrimLeft(script.String(), "\n")
}

// GoString is String on lines of its own, so that a failing property test shows a script to paste.
func (s *Scenario) GoString() string { return "\n" + s.String() }
