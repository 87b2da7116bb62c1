package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/jedib0t/go-pretty/v6/text"

	"github.com/nextkey/nextkey/explain/deadlocklog"
	"github.com/nextkey/nextkey/explain/pattern"
	"github.com/nextkey/nextkey/internal/phrase"
)

// Decoded is a deadlock from a log, with what there is to say about it.
type Decoded struct {
	deadlocklog.Deadlock
	File    string          `json:"file"`
	Pattern pattern.Pattern `json:"pattern"`
	Caveats []string        `json:"caveats"`
}

// Decode writes deadlocks from logs in words, and then counts them by kind if there are several.
func (p Printer) Decode(deadlocks []Decoded) {
	for i, d := range deadlocks {
		if i > 0 {
			p.line("")
		}
		p.decoded(d)
	}
	if len(deadlocks) > 1 {
		p.tally(deadlocks)
	}
}

func (p Printer) decoded(d Decoded) {
	shape := d.Pattern
	p.line("%s %s", red("Deadlock: "+shape.Name), faint(plain(strings.TrimSuffix(fmt.Sprintf("(%s:%d, %s", d.File, d.Line, d.Time), ", ")+")")))
	for i, t := range d.Transactions {
		p.line("\n%s %s", bold(fmt.Sprintf("(%d)", i+1)), bold(strings.ReplaceAll(plain(cmp.Or(t.SQL, "statement unknown")), "\n", "\n"+indent)))
		p.loggedTransaction(t)
	}
	if len(d.Transactions) > 1 {
		p.line("")
		p.loggedCycle(d.Deadlock)
	} else if d.Victim == 1 {
		p.note(red("rolled back"))
	}
	p.sentences("Why", "", []string{shape.Cause})
	p.sentences("Usual cures", "- ", shape.Cures)
	p.sentences("Not certain", "- ", d.Caveats)
}

func (p Printer) loggedTransaction(t deadlocklog.Transaction) {
	if t.LockObjects > 0 {
		p.note(faint(fmt.Sprintf("thread %s, open for %d s, %s and %s", cmp.Or(t.Thread, "unknown"), t.Seconds, phrase.Count(t.UndoRecords, "undo record"), phrase.Count(t.LockObjects, "lock object"))))
	}
	if len(t.Holds) == 0 {
		p.note("holds unknown")
	}
	for _, l := range t.Holds {
		if l.Waiting {
			p.note("is queued for " + plain(l.String()))
		} else {
			p.note(green("holds ") + plain(l.String()))
		}
	}
	if t.WaitsFor == nil {
		p.note("wants unknown")
	} else {
		p.note(yellow("wants ") + plain(t.WaitsFor.String()))
	}
}

func (p Printer) loggedCycle(d deadlocklog.Deadlock) {
	for i, t := range d.Transactions {
		rail, fate, wait := "│  ", "", "waits"
		if i == 0 {
			rail = "┌─▶"
		}
		if d.Victim == i+1 {
			fate = " " + red("rolled back")
		}
		if t.WaitsFor != nil {
			wait = "wants " + t.WaitsFor.ModeText
		}
		switch blocker, next := d.Blocker(i), d.Next(i)+1; {
		case blocker == nil && next == 1 && d.Partial:
			wait += ", and waits for (1), perhaps through others"
		case blocker == nil:
			wait += fmt.Sprintf(", and waits for (%d)", next)
		case blocker.Waiting:
			wait += fmt.Sprintf(", where (%d) is queued first for %s", next, blocker.ModeText)
		default:
			wait += fmt.Sprintf(", where (%d) holds %s", next, blocker.ModeText)
		}
		p.line("%s %s%s\n│    │ %s", rail, bold(fmt.Sprintf("(%d)", i+1)), fate, wait)
		if d.Next(i) > 0 {
			p.line("│    ▼")
		}
	}
	p.line("└────┘")
}

func (p Printer) sentences(title, bullet string, sentences []string) {
	const width = 90
	p.line("\n%s", bold(title))
	for _, sentence := range sentences {
		p.note(bullet + strings.ReplaceAll(text.WrapSoft(plain(sentence), width), "\n", "\n"+strings.Repeat(" ", len(bullet))))
	}
}

func (p Printer) tally(deadlocks []Decoded) {
	type kind struct{ name, places string }
	var kinds []kind
	counts := map[kind]int{}
	for _, d := range deadlocks {
		var places []string
		for _, t := range d.Transactions {
			if l := t.WaitsFor; l != nil {
				places = append(places, strings.TrimSuffix(l.Table+"."+l.Index, "."))
			}
		}
		slices.Sort(places)
		k := kind{string(d.Pattern.Name), plain(strings.Join(slices.Compact(places), ", "))}
		if counts[k]++; counts[k] == 1 {
			kinds = append(kinds, k)
		}
	}
	slices.SortStableFunc(kinds, func(a, b kind) int { return counts[b] - counts[a] })
	var rows [][]string
	for _, k := range kinds {
		rows = append(rows, []string{fmt.Sprint(counts[k]), k.name, k.places})
	}
	p.line("\n%s", bold(phrase.Count(len(deadlocks), "deadlock")))
	p.columns(rows)
}
