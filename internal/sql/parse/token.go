package parse

import (
	"strings"
)

// Token is a word, a literal or a sign of SQL text.
type Token struct {
	Kind TokenKind
	// Text is the token as written, and Offset is where.
	Text   string
	Offset int
}

// TokenKind is a kind of token.
type TokenKind uint8

// The kinds of token.
const (
	End TokenKind = iota
	Word
	Quoted // a name in backticks
	String
	Number
	Sign
	Hint       // /*+ ... */
	Unfinished // a string, name or comment that the text ends in
)

// Is reports whether the token is this word or sign, in any letter case.
func (t Token) Is(text string) bool {
	return len(t.Text) == len(text) && (t.Kind == Word || t.Kind == Sign) && strings.EqualFold(t.Text, text)
}

// EndOffset returns where the text after the token begins.
func (t Token) EndOffset() int { return t.Offset + len(t.Text) }

// name returns what a word or a quoted name stands for.
func (t Token) name() string {
	if t.Kind == Quoted || t.Kind == String {
		quote := t.Text[:1]
		return strings.ReplaceAll(t.Text[1:len(t.Text)-1], quote+quote, quote)
	}
	return t.Text
}

// Scanner cuts SQL text into tokens. It skips comments, but reads inside /*! ... */ as MySQL does.
type Scanner struct {
	Text string
	// Offset is where the next token is looked for.
	Offset         int
	versioned      bool // inside /*! ... */
	opened, closed int  // where the latest of those began and ended
	commentEnd     int
}

// Next returns the next token, of kind End if there is none.
func (s *Scanner) Next() Token {
	for s.Offset < len(s.Text) {
		start, rest := s.Offset, s.Text[s.Offset:]
		kind, size := s.measure(rest)
		if s.Offset += size; kind != End {
			return Token{kind, rest[:size], start}
		}
	}
	return Token{Offset: len(s.Text)}
}

// measure returns the kind and length of what rest begins with; End stands for space and comments.
func (s *Scanner) measure(rest string) (TokenKind, int) {
	switch c := rest[0]; {
	case isSpace(c):
		return End, 1
	case c == '\'' || c == '"':
		return closed(String, rest)
	case c == '`':
		return closed(Quoted, rest)
	case isDigit(c) || c == '.' && len(rest) > 1 && isDigit(rest[1]):
		return number(rest)
	case isLetter(c):
		return Word, span(rest, 0, isLetter)
	case c == '#' || strings.HasPrefix(rest, "--") && (len(rest) == 2 || rest[2] <= ' '):
		return End, span(rest, 0, func(c byte) bool { return c != '\n' })
	case s.versioned && strings.HasPrefix(rest, "*/"):
		s.versioned, s.closed = false, s.Offset+2
		return End, 2
	case strings.HasPrefix(rest, "/*"):
		return s.comment(rest)
	}
	return Sign, 1
}

func (s *Scanner) comment(rest string) (TokenKind, int) {
	const newest = "90600"
	if s.commentEnd < s.Offset+4 { // or else it is the same as for the last, which this one is inside
		s.commentEnd = s.Offset + strings.Index(rest[2:], "*/") + 4
	}
	end := s.commentEnd - s.Offset
	if end < 4 {
		return Unfinished, len(rest)
	}
	if rest[2] == '+' {
		return Hint, end
	}
	if version := rest[3:span(rest, 3, isDigit)]; rest[2] == '!' && len(version) <= len(newest) && version <= newest {
		s.versioned, s.opened = true, s.Offset
		return End, 3 + len(version)
	}
	return End, end
}

func closed(kind TokenKind, rest string) (TokenKind, int) {
	for i := 1; i < len(rest); i++ {
		switch {
		case rest[i] == '\\' && kind == String, rest[i] == rest[0] && i+1 < len(rest) && rest[i+1] == rest[0]:
			i++
		case rest[i] == rest[0]:
			return kind, i + 1
		}
	}
	return Unfinished, len(rest)
}

func number(rest string) (TokenKind, int) {
	end := span(rest, 0, isDigit)
	if end < len(rest) && rest[end] == '.' {
		return Number, span(rest, end+1, isLetter)
	}
	if word := span(rest, end, isLetter); word > end { // 0x1F, 1e3, 2nd
		return Word, word
	}
	return Number, end
}

func span(text string, from int, in func(byte) bool) int {
	for from < len(text) && in(text[from]) {
		from++
	}
	return from
}

func isSpace(c byte) bool { return c == ' ' || '\t' <= c && c <= '\r' }
func isDigit(c byte) bool { return '0' <= c && c <= '9' }
func isLetter(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || isDigit(c) || c == '_' || c == '$' || c >= 0x80
}
