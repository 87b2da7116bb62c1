package deadlocklog

import (
	"regexp"
	"slices"
	"strings"

	"github.com/nextkey/nextkey/lockmgr"
)

const name = "(`(?:[^`]|``)*`|\"(?:[^\"]|\"\")*\"|[^\\s.`\"]+)"

var (
	lockLine = regexp.MustCompile(`(?:RECORD LOCKS (?:space id (\d+) page no (\d+) )?.*?index (.+?) of|TABLE LOCK) table (?:` + name + `\.)?` + name +
		`(?: /\* (.*?) \*/)? (?:trx id (\w+)(?: \d+)? )?lock\\?[_ ]mode (IS|IX|S|X|AUTO-INC)\b(.*)`)
	lockWords  = regexp.MustCompile(`^( locks gap before rec| locks rec but not gap)?( insert intention)?( waiting)?(?: ?$| ?[^a-z ]| lock hold)`)
	wrapped    = regexp.MustCompile(`^\W*(?:locks|rec|but|not|gap|before|insert|intention|waiting)\b`)
	recordLine = regexp.MustCompile(`Record lock, heap no (\d+)(?: PHYSICAL RECORD: n\\?_fields (\d+);.*info bits (\d+)|\s*$| P)`)
	fieldLine  = regexp.MustCompile(`(?:^|\W)(\d+): +(?:len (\d+); hex ([0-9a-f]*);(.*)|SQL (NULL|DEFAULT))`)
	cutField   = regexp.MustCompile(`; \(total \d+ bytes|\.\.\.\(truncated\)`)
)

// ownedLock is a lock with the id of its transaction, and the position of the one that it is listed under.
type ownedLock struct {
	Lock
	owner  string
	waiter int
}

// lockReader reads the locks of one section.
type lockReader struct {
	locks []ownedLock
	// heading is the first line of a lock, kept until it is clear that no more of it was wrapped onto the next.
	heading string
	lost    bool // the latest heading could not be read, so its records have no lock
}

func (r *lockReader) read(line string) {
	const longestHeading = 2000
	if strings.Contains(line, "RECORD LOCKS") || strings.Contains(line, "TABLE LOCK") {
		r.endHeading(true)
		r.heading = squeeze(line)
	} else if m := recordLine.FindStringSubmatch(line); m != nil {
		if r.endHeading(true); len(r.locks) > 0 && !r.lost {
			const deleteMark = 32
			l := &r.locks[len(r.locks)-1]
			l.Records = append(l.Records, Record{Heap: number(m[1]), declared: number(m[2]), Deleted: number(m[3])&deleteMark != 0})
		}
	} else if r.heading != "" && len(r.heading) < longestHeading && (wrapped.MatchString(line) || !lockLine.MatchString(r.heading)) {
		r.heading = squeeze(r.heading + " " + strings.TrimLeft(line, "> \t"))
	}
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }

// endHeading drops a heading that may be cut short, since "lock_mode X" is the beginning of three other modes.
func (r *lockReader) endHeading(whole bool) {
	if r.heading == "" {
		return
	}
	m := lockLine.FindStringSubmatch(r.heading)
	if r.heading, r.lost = "", true; m == nil {
		return
	}
	words := lockWords.FindStringSubmatch(m[9])
	if words == nil || !whole && words[3] == "" {
		return
	}
	l := Lock{Index: unquote(m[3]), Database: unquote(m[4]), Table: unquote(m[5]), Partition: strings.ReplaceAll(m[6], "`", ""), Waiting: words[3] != ""}
	if database, table, joined := strings.Cut(l.Table, "/"); joined && l.Database == "" {
		l.Database, l.Table = database, table
	}
	if m[1] != "" {
		l.Page = m[1] + ":" + m[2]
	}
	l.Mode = map[string]lockmgr.Mode{"IS": lockmgr.IS, "IX": lockmgr.IX, "S": lockmgr.S, "X": lockmgr.X, "AUTO-INC": lockmgr.AutoInc}[m[8]]
	var place lockmgr.Record // the supremum, where an insert intention has no word about the gap
	switch {
	case m[3] == "":
		l.Kind = lockmgr.WholeTable
	case words[2] != "":
		l.Kind, place.Slot = lockmgr.InsertIntention, uint32(min(1, len(words[1])))
	case words[1] == " locks gap before rec":
		l.Kind = lockmgr.Gap
	case words[1] != "":
		l.Kind = lockmgr.RecordOnly
	}
	l.ModeText = lockmgr.Lock{Mode: l.Mode, Kind: l.Kind, Record: place}.ModeText()
	r.locks, r.lost = append(r.locks, ownedLock{Lock: l, owner: m[7]}), false
}

func unquote(name string) string {
	for _, quote := range []string{"`", `"`} {
		if len(name) >= 2 && strings.HasPrefix(name, quote) && strings.HasSuffix(name, quote) {
			return strings.ReplaceAll(name[1:len(name)-1], quote+quote, quote)
		}
	}
	return name
}

// readField reports whether the line is a field. One that does not come next in its record is left out.
func (r *lockReader) readField(line string) bool {
	m := fieldLine.FindStringSubmatch(line)
	if m == nil || r.heading != "" || r.lost || len(r.locks) == 0 || len(r.locks[len(r.locks)-1].Records) == 0 {
		return m != nil
	}
	records := r.locks[len(r.locks)-1].Records
	record := &records[len(records)-1]
	if number(m[1]) == len(record.Fields) && len(m[3]) == 2*number(m[2]) && !record.IsSupremum() {
		const shownBytes = 30
		mayBeCut := number(m[2]) == shownBytes && !strings.Contains(m[4], ";;")
		record.Fields = append(record.Fields, Field{Hex: m[3], Null: m[5] == "NULL", Cut: m[5] == "DEFAULT" || mayBeCut || cutField.MatchString(m[4])})
	}
	return true
}

func (r *lockReader) end(whole bool) []ownedLock {
	r.endHeading(whole)
	locks := r.locks
	if last := len(locks) - 1; !whole && last >= 0 { // "heap no 1" may be the beginning of another number
		locks[last].Records = slices.DeleteFunc(locks[last].Records, func(r Record) bool { return r.declared == 0 })
	}
	*r = lockReader{}
	return locks
}
