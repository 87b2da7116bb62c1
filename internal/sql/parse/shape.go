package parse

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/nextkey/nextkey/index"
)

// Shape is a statement with question marks for its plain literals. Statements that
// differ only in those have one shape, so that only the first need be parsed.
type Shape struct {
	// Text is the SQL. Of the rows of an INSERT it has just the first.
	Text []byte
	// Literals has a value for each question mark.
	Literals []index.Value
	// Rows are the literals of each row of an INSERT. Each in turn stands for the first of Literals.
	Rows []index.Row
}

// shaper reads a statement token by token. It leaves a literal in place
// wherever the grammar or a column's name could depend on it.
type shaper struct {
	Scanner
	Shape
	before, token Token
	written       int // how much of the SQL is dealt with
}

// ShapeOf returns the shape of a SELECT, INSERT, REPLACE, UPDATE or DELETE, if it is plain enough to have one.
// The text is appended to buffer. It does not check the syntax.
func ShapeOf(sql string, buffer []byte) (Shape, bool) {
	s := shaper{Scanner: Scanner{Text: sql}, Shape: Shape{Text: buffer}}
	s.advance()
	inserts := s.is("INSERT") || s.is("REPLACE")
	if !inserts && !s.is("SELECT") && !s.is("UPDATE") && !s.is("DELETE") || len(sql) > MaxSize || !utf8.ValidString(sql) {
		return Shape{}, false
	}
	lifting := false
	for s.advance(); s.token.Kind != End; s.advance() {
		switch {
		case s.is("?"), s.is("SELECT"), s.is("GROUP"), s.isOddNumber():
			return Shape{}, false
		case inserts && !lifting && s.Rows == nil && (s.is("VALUES") || s.is("VALUE")) && s.peek().Is("("):
			if !s.rows() {
				return Shape{}, false
			}
		case s.is("WHERE"), s.is("SET") && s.before.Kind != Sign && !s.before.Is("CHARACTER"), s.is("UPDATE") && inserts:
			lifting = true
		case s.is("ORDER"), s.is("HAVING"), s.is("LIMIT"):
			lifting = false
		case lifting && (s.token.Kind == Number || s.token.Kind == String) && s.isOperand():
			if v, ok := plainLiteral(s.token); ok {
				s.lift(s.token.Offset, v)
			}
		}
	}
	s.Shape.Text = append(s.Shape.Text, sql[s.written:]...)
	return s.Shape, len(s.Literals) > 0
}

func (s *shaper) advance() { s.before, s.token = s.token, s.Next() }

func (s *shaper) is(text string) bool { return s.token.Is(text) }

func (s *shaper) peek() Token {
	ahead := s.Scanner
	return ahead.Next()
}

// isOddNumber reports whether the token could be the start of 1e+5, of which the scanner makes three.
func (s *shaper) isOddNumber() bool {
	text := s.token.Text
	return (isDigit(text[0]) || text[0] == '.') && text[len(text)-1]|0x20 == 'e'
}

func (s *shaper) isOperand() bool {
	if s.token.Kind == String && s.peek().Kind == String { // 'a' 'b' is one string
		return false
	}
	if s.before.Kind == Sign {
		return strings.ContainsAny(s.before.Text, "=<>(,+-*/%")
	}
	return slices.ContainsFunc([]string{"BETWEEN", "AND", "LIKE", "WHEN", "THEN", "ELSE"}, s.before.Is)
}

// lift puts a question mark for the text from an offset to the end of the token.
func (s *shaper) lift(from int, v index.Value) {
	s.Shape.Text = append(append(s.Shape.Text, s.Scanner.Text[s.written:from]...), '?')
	s.Literals, s.written = append(s.Literals, v), s.token.EndOffset()
}

// rows reads the rows after VALUES, and reports whether all have the shape of the first.
func (s *shaper) rows() bool {
	var first []byte
	for count := 1; ; count++ {
		if s.advance(); !s.is("(") {
			return false
		}
		if count == 1 {
			s.Shape.Text = append(s.Shape.Text, s.Scanner.Text[s.written:s.token.Offset]...)
		}
		start := len(s.Shape.Text)
		if s.written = s.token.Offset; !s.row() {
			return false
		}
		s.Shape.Text, s.written = append(s.Shape.Text, s.Scanner.Text[s.written:s.Offset]...), s.Offset
		if count == 1 {
			first = s.Shape.Text[start:]
		} else if string(s.Shape.Text[start:]) == string(first) {
			s.Shape.Text = s.Shape.Text[:start]
		} else {
			return false
		}
		if s.Rows = append(s.Rows, s.Literals); !s.peek().Is(",") {
			s.Literals = slices.Clone(s.Rows[0])
			return len(s.Literals) > 0
		}
		s.Literals = make([]index.Value, 0, len(s.Literals))
		s.advance()
	}
}

// row reads up to the end of a row, lifting the literals that are whole values.
func (s *shaper) row() bool {
	for depth := 1; depth > 0; {
		begins := depth == 1 && (s.is("(") || s.is(","))
		s.advance()
		from, negative := s.token.Offset, begins && s.is("-") && s.peek().Kind == Number
		if negative {
			s.advance()
		}
		switch v, plain := plainLiteral(s.token); {
		case begins && (plain || s.is("NULL")) && s.endsValue():
			if n, scale, _ := v.Fixed(); negative && v.Kind() == index.KindInt {
				v = index.Int(-n)
			} else if negative {
				v = index.Fixed(-n, scale)
			}
			s.lift(from, v)
		case s.is("("):
			depth++
		case s.is(")"):
			depth--
		case s.token.Kind == End, s.is("?"), s.is("SELECT"):
			return false
		}
	}
	return true
}

func (s *shaper) endsValue() bool {
	rest := strings.TrimLeft(s.Scanner.Text[s.Offset:], " \n")
	return rest != "" && (rest[0] == ',' || rest[0] == ')')
}

// plainLiteral returns the value of a string, or of a number of at most 18 digits.
func plainLiteral(t Token) (index.Value, bool) {
	const longest = 18
	if t.Kind == String {
		return index.Text(unescape(t.Text[1:len(t.Text)-1], t.Text[0])), true
	} else if t.Kind != Number || len(t.Text) > longest {
		return index.Value{}, false
	}
	whole, fraction, pointed := strings.Cut(t.Text, ".")
	n, err := strconv.ParseUint(whole+fraction, 10, 63)
	if pointed {
		return index.Fixed(int64(n), len(fraction)), err == nil && whole != "" && fraction != ""
	}
	return index.Int(int64(n)), err == nil
}

func unescape(text string, quote byte) string {
	const letters, meanings = "0bnrtZ", "\x00\b\n\r\t\x1a"
	if strings.IndexByte(text, '\\') < 0 && strings.IndexByte(text, quote) < 0 {
		return text
	}
	out := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		c := text[i]
		switch c {
		case quote:
			i++
		case '\\':
			i++
			if c = text[i]; c == '%' || c == '_' { // kept for LIKE
				out = append(out, '\\')
			} else if at := strings.IndexByte(letters, c); at >= 0 {
				c = meanings[at]
			}
		}
		out = append(out, c)
	}
	return string(out)
}
