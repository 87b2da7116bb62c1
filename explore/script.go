package explore

import (
	"errors"
	"fmt"
	"slices"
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

// faults has for each statement the error that is its own fault, or nil once it has ended in any other way.
// A search that passed over a misspelt name would call a script safe without having locked anything.
type faults map[scenario.Step]error

func (f faults) note(results []nextkey.Result) {
	for _, r := range results {
		step := scenario.Step{Session: r.Session, SQL: r.SQL}
		if fault, known := f[step]; !malformed(r.Err) && (!known || fault != nil) {
			f[step] = nil
		} else if !known {
			f[step] = r.Err
		}
	}
}

// fault returns the error of the first step that has never worked. Where DDL
// could have come first, only a search of all orders shows that it never does.
func (s *search) fault(complete bool) error {
	if !complete && slices.ContainsFunc(s.setup.Steps, func(step scenario.Step) bool { return step.SQL != "" && s.memory.reachesFar(step.SQL) }) {
		return nil
	}
	for _, step := range s.setup.Steps {
		if err := s.faults[scenario.Step{Session: step.Session, SQL: step.SQL}]; err != nil {
			return &nextkey.LineError{Line: step.Line, Err: err}
		}
	}
	return nil
}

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
