package deadlocklog

import (
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/parse"
	"github.com/nextkey/nextkey/lockmgr"
)

// String says what is locked, as in "X,GAP on t.PRIMARY: the gap before (id = 10)".
func (l Lock) String() string {
	if l.Kind == lockmgr.WholeTable {
		return l.ModeText + " on table " + l.Table
	}
	place := l.Table + "." + l.Index
	if l.Partition != "" {
		place += " (" + l.Partition + ")"
	}
	return l.ModeText + " on " + place + ": " + l.extent()
}

func (l Lock) extent() string {
	const mostShown = 4
	var keys, parts []string
	for _, r := range l.Records {
		if !r.IsSupremum() {
			keys = append(keys, r.describe(l.Index))
		}
	}
	if len(keys) < len(l.Records) {
		parts = []string{"the gap up to the supremum"}
	}
	if len(keys) > 0 || parts == nil {
		phrases := map[lockmgr.Kind][2]string{
			lockmgr.NextKey:         {"%s and the gap before it", "%s, each with the gap before it"},
			lockmgr.RecordOnly:      {"just %s", "just %s"},
			lockmgr.Gap:             {"the gap before %s", "the gaps before %s"},
			lockmgr.InsertIntention: {"the gap before %s", "the gaps before %s"},
		}[l.Kind]
		list := strings.Join(keys[:min(len(keys), mostShown)], ", ")
		if len(keys) > mostShown {
			list += fmt.Sprintf(" and %d more", len(keys)-mostShown)
		} else if len(keys) == 0 {
			list = "a record that is not shown"
		}
		parts = slices.Insert(parts, 0, fmt.Sprintf(phrases[min(1, max(0, len(keys)-1))], list))
	}
	if l.Kind == lockmgr.InsertIntention {
		return "to insert into " + strings.Join(parts, ", and ")
	}
	return strings.Join(parts, ", and ")
}

func (r Record) describe(indexName string) string {
	key := r.Key
	if key == "" {
		var fields []string
		for _, f := range r.likelyKey(indexName) {
			fields = append(fields, f.raw())
		}
		key = strings.Join(fields, ", ")
	}
	if key == "" {
		key = fmt.Sprint("heap no ", r.Heap)
	}
	if r.Deleted {
		return "the deleted (" + key + ")"
	}
	return "(" + key + ")"
}

// likelyKey does without a schema: in a row, the key ends at the writer's id and the undo pointer.
func (r Record) likelyKey(indexName string) []Field {
	for i := 1; i+1 < len(r.Fields) && (indexName == index.Primary || indexName == index.Generated); i++ {
		if r.hasSystemFieldsAt(i) {
			return r.Fields[:i]
		}
	}
	return r.Fields
}

func (r Record) hasSystemFieldsAt(i int) bool {
	return len(r.Fields[i].Hex) == 2*6 && len(r.Fields[i+1].Hex) == 2*7
}

func (f Field) bytes() []byte {
	b, _ := hex.DecodeString(f.Hex)
	return b
}

// raw spells a field of unknown type: as text if it reads as such, and else in hex.
func (f Field) raw() string {
	text := string(f.bytes())
	switch {
	case f.Null:
		return "NULL"
	case utf8.ValidString(text) && !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }):
		return f.marked(parse.Literal(index.Text(text)))
	}
	return f.marked("0x" + f.Hex)
}

func (f Field) marked(value string) string {
	if f.Cut {
		return value + "…"
	}
	return value
}

// Caveats says in sentences what the report leaves unknown, or could be taken to mean and does not.
func (d Deadlock) Caveats() (caveats []string) {
	add := func(applies bool, format string, args ...any) {
		if applies {
			caveats = append(caveats, fmt.Sprintf(format, args...))
		}
	}
	add(d.TooDeep, "The server gave up following a long chain of waits, so there may have been no cycle at all.")
	add(d.Victim == 0, "The victim is unknown: the report ends before naming one.")
	add(d.Partial && !d.TooDeep, "The cycle may have more members than the report shows, so whom (%d) waits for is not certain.", len(d.Transactions))
	for i, t := range d.Transactions {
		add(t.SQL == "", "The statement of (%d) is unknown.", i+1)
		add(t.SQLCut, "The statement of (%d) may be cut short.", i+1)
		add(t.WaitsFor == nil, "What (%d) waits for is unknown.", i+1)
		add(len(t.Holds) == 0, "What (%d) holds is unknown.", i+1)
	}
	add(slices.ContainsFunc(d.locks(), func(l Lock) bool { return slices.ContainsFunc(l.Records, Record.IsSupremum) }),
		"The supremum is the end of a page. It is the end of the index only if that page is the last.")
	add(true, "Earlier statements, other locks and the isolation levels are not in a report. A held lock may come from an earlier statement.")
	return caveats
}
