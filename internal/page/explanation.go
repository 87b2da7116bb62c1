package page

import (
	"strings"

	"github.com/nextkey/nextkey/explain"
	"github.com/nextkey/nextkey/internal/phrase"
	"github.com/nextkey/nextkey/lockmgr"
)

// holder names the one lane of an explanation's number lines.
const holder = "held"

// Plan is what a statement locks at each isolation level, with one access path.
type Plan struct {
	Heading string  `json:"heading,omitempty"`
	Levels  []Level `json:"levels"`
}

// Level is an explanation, with its indexes as the page draws them.
type Level struct {
	*explain.Explanation
	Summary Remark `json:"summary"`
	// Lines has one for each of the explanation's indexes.
	Lines []Line `json:"lines,omitempty"`
}

// Explanation returns the page of one statement, explained at one isolation level or compared at several.
func Explanation(levels []*explain.Explanation) *Page {
	p := &Page{Title: "What does it lock?", SQL: levels[0].SQL, MySQL: levels[0].MySQL, Sessions: []string{holder}}
	var sample Plan
	production := Plan{Heading: "With a million rows, as in production: the same rows, and the plan for a large table"}
	for _, e := range levels {
		if sample.Levels = append(sample.Levels, levelOf(e)); e.Indexed != nil {
			production.Levels = append(production.Levels, levelOf(e.Indexed))
		}
	}
	if p.Plans = []Plan{sample}; production.Levels != nil {
		p.Plans = append(p.Plans, production)
	}
	return p
}

func levelOf(e *explain.Explanation) Level {
	level := Level{Explanation: e, Summary: Remark{Text: "It returns or changes " + phrase.Count(e.Rows, "row") + "."}}
	for _, path := range e.Paths {
		level.Summary.Details = append(level.Summary.Details, "Access path: "+path.String()+".")
	}
	if e.Error != "" {
		level.Summary.Text, level.Summary.Tone = "It fails, and keeps its locks: "+e.Error, bad
	} else if e.Indexes == nil {
		level.Summary.Text += " It locks no row and no gap."
	}
	for _, x := range e.Indexes {
		level.Lines = append(level.Lines, explainedLine(x))
	}
	return level
}

func explainedLine(x explain.Index) Line {
	line := Line{Name: x.Table + "." + x.Name, Fields: x.Columns, Start: strings.Replace(x.Start, "-", "−", 1)}
	for _, p := range x.Line {
		gap := heldIn(p.Before, lockmgr.Gap)
		if p.Skipped > 0 {
			line.Points = append(line.Points, Point{Folded: p.Skipped, Mixed: p.Before == explain.Mixed, Marks: heldIn(p.Before, lockmgr.NextKey)})
		}
		point := Point{Label: p.Key.String(), Marks: append(gap, heldIn(p.Record, lockmgr.RecordOnly)...)}
		if p.Before == p.Record {
			point.Marks = heldIn(p.Record, lockmgr.NextKey)
		}
		if p.Key == nil {
			point.Label = strings.Replace(x.End, "-", "−", 1)
		}
		line.Points = append(line.Points, point)
	}
	return line
}

func heldIn(mode explain.Mode, kind lockmgr.Kind) []Mark {
	if mode != explain.Shared && mode != explain.Exclusive {
		return nil
	}
	return []Mark{{Session: holder, Mode: string(mode), Text: string(mode), Kind: kind.String(), State: granted}}
}
