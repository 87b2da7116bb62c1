package parse

import "strings"

// Cut returns the first statement of a client's query and what follows it, as a
// server divides them. The rest is "" if no statement follows. A stored program
// takes the whole query, since its body has semicolons of its own.
func Cut(query string) (first, rest string) {
	if !strings.Contains(query, ";") {
		return query, ""
	}
	var opening []Token
	for scanner := (Scanner{Text: query}); ; {
		switch t := scanner.Next(); {
		case t.Kind == End, t.Is(";") && isRoutine(opening):
			return query, ""
		case t.Is(";") && FirstToken(query[t.EndOffset():]).Kind == End:
			return query[:t.Offset], ""
		case t.Is(";"):
			return query[:t.Offset], query[t.EndOffset():]
		case len(opening) < 20:
			opening = append(opening, t)
		}
	}
}

// FirstToken returns the token that a statement begins with.
func FirstToken(sql string) Token { return (&Scanner{Text: sql}).Next() }
