package deadlocklog

import (
	"encoding/json"
	"iter"
	"regexp"
	"strconv"
	"strings"
)

// lineStart matches how the lines of a report begin.
const lineStart = `\*\*\* (?:\(\d+\) )?[A-Z]{2}|TRANSACTION \S+, ACTIVE|mysql tables in use|(?:LOCK WAIT )?\d+ lock struct|(?:MySQL|MariaDB) thread id|RECORD LOCKS|TABLE LOCK|Record lock,|\d+: (?:len \d|SQL )`

var (
	plainText    = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ", "\ufeff", "")
	escapedBreak = regexp.MustCompile(`(\\n|#012) *(?:` + lineStart + `)`)
	escape       = regexp.MustCompile(`(?:\\u[0-9a-fA-F]{4})+|\\.`)
	runTogether  = regexp.MustCompile(`TRANSACTION: +TRANSACTION \S+, ACTIVE`)
	lostBreak    = regexp.MustCompile(` (` + lineStart + `)`)
	// The thread's state can end in "update" too, so the statement begins at the last verb of the first run.
	lostStatement = regexp.MustCompile(`(?i)(query id \d+ .*?(?: update)?) ((?:select|insert|replace|update|delete|with) )`)
)

// pastedLines yields the lines that the server wrote, each with the number of the line of text that it is in.
func pastedLines(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		number := 0
		for pasted := range strings.Lines(plainText.Replace(text)) {
			number++
			for line := range strings.SplitSeq(restore(strings.TrimSuffix(pasted, "\n")), "\n") {
				if !yield(number, strings.TrimSuffix(line, "\r")) {
					return
				}
			}
		}
	}
}

// restore undoes what clients and log shippers do to line breaks.
func restore(line string) string {
	var entry struct{ Log, Msg, Message, TextPayload string }
	if strings.HasPrefix(line, "{") && json.Unmarshal([]byte(line), &entry) == nil {
		if message := entry.Log + entry.Msg + entry.Message + entry.TextPayload; message != "" {
			line = strings.TrimSuffix(message, "\n")
		}
	}
	const mostLayers = 3
	for range mostLayers {
		if strings.Contains(line, "\n") || !strings.Contains(line, `\n`) && !strings.Contains(line, "#012") {
			break
		}
		found := escapedBreak.FindAllStringSubmatch(line, 2)
		if found == nil || len(found) == 1 && strings.Contains(line, "'") { // one may be in a statement's string
			break
		} else if found[0][1] == "#012" { // syslog
			return strings.NewReplacer("#012", "\n", "#011", "\t", "#015", "").Replace(line)
		}
		line = escape.ReplaceAllStringFunc(line, unescape)
	}
	if strings.Contains(line, "TRANSACTION: ") && runTogether.MatchString(line) {
		return lostStatement.ReplaceAllString(lostBreak.ReplaceAllString(line, "\n$1"), "$1\n$2")
	}
	return line
}

func unescape(sequence string) string {
	var text string
	if json.Unmarshal([]byte(`"`+sequence+`"`), &text) == nil {
		return text
	} else if sequence == `\'` {
		return "'"
	}
	return sequence
}

var digitsOrSpace = regexp.MustCompile(`[\d\s]+`)

// withoutPrefix takes from a line what a log or a quotation has put before another one. Its numbers may differ.
func withoutPrefix(line, prefix string) string {
	if rest, found := strings.CutPrefix(line, prefix); found {
		return rest
	}
	const longest = 300
	if len(prefix) > longest {
		return line
	}
	words := strings.TrimRight(prefix, " \t")
	like, err := regexp.Compile("^" + digitsOrSpace.ReplaceAllLiteralString(regexp.QuoteMeta(words), `[\d\s]+`) + `\s{0,` + strconv.Itoa(len(prefix)-len(words)) + `}`)
	if err != nil {
		return line
	}
	return like.ReplaceAllLiteralString(line, "")
}
