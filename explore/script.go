package explore

import (
	"errors"
	"fmt"
	"strings"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/scenario"
)

// script turns a scenario's steps into programs. Directives fix one order, so they are passed over.
func script(s *scenario.Scenario) func(*World) {
	names, programs := s.Sessions(), map[string][]scenario.Step{}
	for _, step := range s.Steps {
		if step.Directive == "" {
			programs[step.Session] = append(programs[step.Session], step)
		}
	}
	return func(w *World) {
		w.script = true
		for _, name := range names {
			w.Go(name, func(session *Session) error {
				for _, step := range programs[name] {
					if session.line = step.Line; !session.ask(wish{statement: statement{sql: step.SQL}}) {
						break
					}
				}
				return nil
			})
		}
	}
}

// malformed reports whether an error is the statement's own fault, in any order. A search that
// passed over a misspelt name would call the script safe without having locked anything.
func malformed(err error) bool {
	e, ok := errors.AsType[*nextkey.Error](err)
	return ok && (strings.HasPrefix(e.SQLState, "42") || strings.HasPrefix(e.SQLState, "21S") || e.SQLState == "3D000")
}

// checkQuery runs one of a scenario's checks, and returns how it was broken, if it was.
func checkQuery(s *nextkey.Session, query string) (broken string, _ error) {
	result, err := s.Exec(query)
	if err != nil {
		return "", fmt.Errorf("the check %q: %w", query, err)
	} else if len(result.Columns) != 1 {
		return "", fmt.Errorf("the check %q must select one value, such as COUNT(*) <= 1", query)
	}
	for _, row := range result.Rows {
		if row[0].IsNull() || row[0].Float() == 0 {
			return fmt.Sprintf("%s gives %v", query, row[0]), nil
		}
	}
	if len(result.Rows) == 0 {
		return query + " gives no row", nil
	}
	return "", nil
}
