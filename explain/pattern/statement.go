package pattern

import (
	"strings"

	"github.com/nextkey/nextkey/internal/sql/parse"
)

// statement is what the words of a statement give away. It is not parsed, because logs cut it short.
type statement struct {
	verb  string
	words map[string]bool
	// target is the table of an INSERT or a REPLACE.
	target string
}

func read(sql string) statement {
	s := statement{words: map[string]bool{}}
	scanner := parse.Scanner{Text: sql}
	var previous parse.Token
	for token := scanner.Next(); token.Kind != parse.End; previous, token = token, scanner.Next() {
		if s.inserts() && len(s.words) <= 3 && (previous.Is("INTO") || previous.Is(".")) {
			s.target = strings.Trim(token.Text, "`")
		} else if token.Kind == parse.Word {
			if s.words[strings.ToUpper(token.Text)] = true; s.verb == "" {
				s.verb = strings.ToUpper(token.Text)
			}
		}
	}
	return s
}

func (s statement) inserts() bool       { return s.verb == "INSERT" || s.verb == "REPLACE" }
func (s statement) insertsValues() bool { return s.inserts() && !s.words["SELECT"] }
func (s statement) copies() bool        { return s.verb != "SELECT" && s.words["SELECT"] }
func (s statement) changes() bool       { return s.verb == "UPDATE" || s.verb == "DELETE" }
func (s statement) readsForUpdate() bool {
	return s.verb == "SELECT" && s.words["FOR"] && s.words["UPDATE"]
}
