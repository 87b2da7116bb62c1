package parse

import (
	"iter"
	"strings"
)

// Piece is one statement of a script.
type Piece struct {
	// SQL is without its label and its delimiter. It is "" in the piece that ends a script.
	SQL string
	// Label is the word before a colon that the statement begins with, if any.
	Label string
	// Before is the comments and space since the last statement.
	Before string
	// Offset and Line are where the statement or its label begins. Lines count from 1.
	Offset, Line int
	// Unfinished tells that the script ends inside a string, a name or a comment.
	Unfinished bool
}

// Split cuts a script into statements as the mysql client does, DELIMITER and \G included.
// A label at the start of a line also ends the statement before it.
func Split(script string) iter.Seq[Piece] {
	return func(yield func(Piece) bool) {
		s := &splitter{Scanner: Scanner{Text: script}, delimiter: ";", line: 1}
		for {
			piece, more := s.next()
			if (piece.SQL != "" || piece.Label != "" || !more) && !yield(piece) || !more {
				return
			}
		}
	}
}

type splitter struct {
	Scanner
	delimiter     string
	line, counted int // the line that the text has reached at an offset
	gap           int // where the text after the last statement begins
}

// start returns where a token begins, taking in the opening of a /*! comment.
func (s *splitter) start(t Token) int {
	if s.versioned {
		return min(t.Offset, s.opened)
	}
	return t.Offset
}

func (s *splitter) isLabel(t Token) bool {
	rest := strings.TrimLeft(s.Text[t.EndOffset():], " \t")
	return t.Kind == Word && s.delimiter == ";" && strings.HasPrefix(rest, ":") && !strings.HasPrefix(rest, ":=")
}

func (s *splitter) next() (p Piece, more bool) {
	t := s.Next()
	start := s.start(t)
	s.line, s.counted = s.line+strings.Count(s.Text[s.counted:start], "\n"), start
	p.Offset, p.Line, p.Before = start, s.line, s.Text[min(s.gap, start):start]
	switch {
	case t.Kind == End:
		return p, false
	case t.Is("DELIMITER"):
		rest, _, _ := strings.Cut(s.Text[s.Offset:], "\n")
		if s.Offset += len(rest); strings.TrimSpace(rest) != "" {
			s.delimiter = strings.Fields(rest)[0]
		}
		return p, true
	case s.isLabel(t):
		p.Label = t.Text
		s.Next()
		t = s.Next()
		start = s.start(t)
	}
	end := start
	for ; t.Kind != End; t = s.Next() {
		if at, size := s.delimiterIn(t); at >= 0 {
			if s.Offset = at + size; t.Kind == Word {
				end = max(start, at)
			}
			break
		}
		if s.isLabel(t) && strings.Contains(s.Text[end:t.Offset], "\n") {
			s.Offset = t.Offset
			break
		}
		end, p.Unfinished = t.EndOffset(), t.Kind == Unfinished
	}
	if p.SQL = strings.TrimSpace(s.Text[start:max(end, s.closed)]); p.SQL != "" {
		s.gap = s.Offset
	}
	return p, true
}

// delimiterIn returns where a delimiter begins within a token, as $$ can in END$$, and its length; or -1.
func (s *splitter) delimiterIn(t Token) (at, size int) {
	if t.Kind != Sign && (t.Kind != Word || s.delimiter == ";") {
		return -1, 0
	}
	for at = t.Offset; at < t.EndOffset(); at++ {
		if strings.HasPrefix(s.Text[at:], s.delimiter) {
			return at, len(s.delimiter)
		} else if strings.HasPrefix(s.Text[at:], `\G`) {
			return at, len(`\G`)
		}
	}
	return -1, 0
}
