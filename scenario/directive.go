package scenario

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/internal/sql/parse"
)

// A directive is a comment line that begins with one of these words after an @. Other tools pass over it.
var directive = regexp.MustCompile(`(?i)^\s*--\s+@(rows)\b\s*(.*?)\s*$`)

// obey takes in the directives that stand before a statement.
func (s *Scenario) obey(piece parse.Piece) error {
	if !strings.Contains(piece.Before, "@") {
		return nil
	}
	line := piece.Line - strings.Count(piece.Before, "\n")
	for text := range strings.Lines(piece.Before) {
		if m := directive.FindStringSubmatch(text); m != nil {
			if err := s.stateRows(m[2]); err != nil {
				return &nextkey.LineError{Line: line, Err: err}
			}
		}
		line++
	}
	return nil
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
	script.WriteString("\n")
	for _, step := range s.Steps {
		fmt.Fprintf(&script, "%s: %s;\n", step.Session, step.SQL)
	}
	return strings.TrimLeft(script.String(), "\n")
}

// GoString is String on lines of its own, so that a failing property test shows a script to paste.
func (s *Scenario) GoString() string { return "\n" + s.String() }
