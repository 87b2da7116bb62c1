// Package scenario reads scripts of SQL from several sessions, plays them, and traces what happens.
//
// A script has a set-up, and then steps that each name their session:
//
//	CREATE TABLE t (id INT PRIMARY KEY);
//	INSERT INTO t VALUES (10), (15);
//
//	A: BEGIN;
//	A: SELECT * FROM t WHERE id = 12 FOR UPDATE;
//	B: INSERT INTO t VALUES (13);
//
// [Read] or [Parse] gives a [Scenario], and [Scenario.Run] its [Trace].
// docs/scenarios.md describes both formats in full.
package scenario

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/internal/sql/parse"
)

// MaxSize is the largest script that Read takes, in bytes.
const MaxSize = 1 << 30

// Scenario is a set-up and the steps that follow it.
type Scenario struct {
	// Setup is the script up to the first step, as written.
	Setup string
	// Rows are the row counts to plan for, by table: see [nextkey.DB.SetRowCount].
	Rows map[string]int
	// Checks are queries that must be true at the end of every order, when the scenario is explored.
	Checks []string
	Steps  []Step
}

// Step is a statement in a session, or else a directive.
type Step struct {
	Session, SQL string
	// Directive is set instead of SQL, with what follows its session's name as Argument.
	Directive Directive
	Argument  string
	// Line is where the step begins in its script, or 0.
	Line int
}

// ReadText returns a file's text without its byte order mark, and with plain line ends.
func ReadText(r io.Reader) (string, error) {
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), MaxSize+1))
	if len(data) > MaxSize {
		return "", fmt.Errorf("larger than %d MB", MaxSize>>20)
	}
	if !bytes.Contains(data, []byte("\n")) {
		return strings.ReplaceAll(string(data), "\r", "\n"), err
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n"), err
}

// Read parses a script from a file.
func Read(r io.Reader) (*Scenario, error) {
	text, err := ReadText(r)
	if err != nil {
		return nil, err
	}
	return Parse(text)
}

// Parse parses a script. Its error is a [*nextkey.LineError]. The SQL is not looked at before it runs.
func Parse(script string) (*Scenario, error) {
	s := &Scenario{Setup: script}
	spellings := names{}
	for piece := range parse.Split(script) {
		if err := s.add(piece, spellings); err != nil {
			if _, placed := errors.AsType[*nextkey.LineError](err); !placed {
				err = &nextkey.LineError{Line: piece.Line, Err: err}
			}
			return nil, err
		}
	}
	return s, nil
}

// names has each session's first spelling, since letter case does not tell sessions apart.
type names map[string]string

func (n names) of(session string) string {
	key := strings.ToLower(session)
	if n[key] == "" {
		n[key] = session
	}
	return n[key]
}

func (s *Scenario) add(piece parse.Piece, spellings names) error {
	first := s.Steps == nil
	if err := s.obey(piece, spellings); err != nil {
		return err
	}
	if first && (piece.Label != "" || s.Steps != nil) {
		s.Setup = s.Setup[:piece.Offset-len(piece.Before)]
	}
	switch {
	case piece.Unfinished:
		return errors.New("a quote or a comment in this statement is never closed")
	case piece.Label != "" && piece.SQL == "":
		return fmt.Errorf("no statement after %q", piece.Label+":")
	case piece.Label != "":
		s.Steps = append(s.Steps, Step{Session: spellings.of(piece.Label), SQL: piece.SQL, Line: piece.Line})
	case piece.SQL == "" || s.Steps == nil:
	case !strings.Contains(piece.Before, "\n"): // A: BEGIN; SELECT 1;
		s.Steps = append(s.Steps, Step{Session: s.Steps[len(s.Steps)-1].Session, SQL: piece.SQL, Line: piece.Line})
	default:
		return errors.New(`this statement comes after the first step, so it needs a session, as in "A: COMMIT;"`)
	}
	return nil
}

// Sessions returns the names of the sessions, in the order of their first steps.
func (s *Scenario) Sessions() []string {
	var names []string
	seen := map[string]bool{"": true}
	for _, step := range s.Steps {
		if !seen[step.Session] {
			seen[step.Session], names = true, append(names, step.Session)
		}
	}
	return names
}
