package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/nextkey/nextkey/explain"
)

// Modes differ in shape, so that a number line can be read without colour.
var (
	recordMarks = map[explain.Mode]string{explain.Free: "○", explain.Shared: "◐", explain.Exclusive: "●"}
	gapMarks    = map[explain.Mode]string{explain.Free: "─", explain.Shared: "═", explain.Exclusive: "━", explain.Mixed: "╍"}
	modeColours = map[explain.Mode]func(...any) string{explain.Free: faint, explain.Shared: yellow, explain.Exclusive: red, explain.Mixed: yellow}
)

// terminal measures as terminals draw, whatever the locale: CJK takes two cells, and the marks one.
var terminal = &runewidth.Condition{StrictEmojiNeutral: true}

func cells(text string) int { return terminal.StringWidth(text) }

func grouped(n int) string { return message.NewPrinter(language.English).Sprint(n) }

func gapOf(mode explain.Mode, width int) string {
	return modeColours[mode](strings.Repeat(gapMarks[mode], width))
}

// segment is a piece of a number line: a label for each field of the key, over a mark and the gap after it.
type segment struct {
	labels      []string
	record, gap explain.Mode
	marked      bool
}

func (s segment) width() (width int) {
	const narrowest, space = 3, 2
	for _, label := range s.labels {
		width = max(width, cells(label))
	}
	return max(width, narrowest) + space
}

func (s segment) drawn() string {
	mark, rest := "", s.width()
	if s.marked {
		mark, rest = modeColours[s.record](recordMarks[s.record]), rest-1
	}
	return mark + gapOf(s.gap, rest)
}

// shortened cuts the middle out of a long label, since keys that are neighbours differ at their end.
func shortened(label string) string {
	const head, tail = 12, 9
	if cells(label) <= head+1+tail {
		return label
	}
	return terminal.Truncate(label, head, "") + "…" + strings.TrimLeft(terminal.TruncateLeft(label, cells(label)-tail, ""), " ")
}

func segmentsOf(x explain.Index) []segment {
	segments := []segment{{labels: []string{x.Start}}}
	for _, point := range x.Line {
		if segments[len(segments)-1].gap = point.Before; point.Skipped > 0 {
			segments = append(segments, segment{labels: []string{"(" + grouped(point.Skipped) + " more)"}, gap: point.Before})
		}
		s := segment{record: point.Record, marked: true}
		for _, field := range point.Key {
			s.labels = append(s.labels, shortened(plain(field)))
		}
		if point.Key != nil {
			segments = append(segments, s)
		}
	}
	return segments
}

// numberLine draws an index with each column of its key on a row, and wraps it like text.
func (p Printer) numberLine(x explain.Index) {
	margin := 0
	for _, name := range x.Columns {
		margin = max(margin, cells(plain(name))+2)
	}
	for rest := segmentsOf(x); len(rest) > 0; {
		fit, used := 0, len(indent)+margin
		for ; fit < len(rest) && (fit == 0 || used+rest[fit].width() <= explainWidth); fit++ {
			used += rest[fit].width()
		}
		for field, name := range x.Columns {
			row := faint(terminal.FillRight(plain(name), margin))
			for _, s := range rest[:fit] {
				row += terminal.FillRight(append(s.labels, make([]string, len(x.Columns))...)[field], s.width())
			}
			if field == 0 && fit == len(rest) {
				row += x.End
			}
			p.note(row)
		}
		line := strings.Repeat(" ", margin)
		for _, s := range rest[:fit] {
			line += s.drawn()
		}
		if last := rest[fit-1].gap; fit == len(rest) {
			line += gapOf(last, cells(x.End))
		}
		p.note(line + "\n\n")
		rest = rest[fit:]
	}
}

// lineLegend explains the marks that the number lines have used.
func (p Printer) lineLegend(e *explain.Explanation) {
	records, gaps := map[explain.Mode]bool{}, map[explain.Mode]bool{}
	for ; e != nil; e = e.Indexed {
		for _, x := range slices.DeleteFunc(slices.Clone(e.Indexes), func(x explain.Index) bool { return !isDrawn(x) }) {
			for _, point := range x.Line {
				records[point.Record], gaps[point.Before] = records[point.Record] || point.Key != nil, true
			}
		}
	}
	var entries []string
	for _, mode := range []explain.Mode{explain.Exclusive, explain.Shared, explain.Free} {
		name := cmp.Or(string(mode), "free")
		if records[mode] {
			entries = append(entries, modeColours[mode](recordMarks[mode])+" "+name+" record")
		}
		if gaps[mode] {
			entries = append(entries, gapOf(mode, 2)+" "+name+" gap")
		}
	}
	if gaps[explain.Mixed] {
		entries = append(entries, gapOf(explain.Mixed, 2)+" partly locked")
	}
	if entries != nil {
		p.line("\n%s", strings.Join(entries, "   "))
	}
}
