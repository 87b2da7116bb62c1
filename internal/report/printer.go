// Package report writes results for a person at a terminal.
package report

import (
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/fatih/color"
	"github.com/jedib0t/go-pretty/v6/table"
)

// Printer writes to one output, in colour if that is a terminal.
type Printer struct{ Out io.Writer }

var (
	bold   = color.New(color.Bold).Sprint
	faint  = color.New(color.Faint).Sprint
	green  = color.New(color.FgGreen).Sprint
	yellow = color.New(color.FgYellow).Sprint
	red    = color.New(color.FgRed, color.Bold).Sprint
)

const indent = "    "

func (p Printer) line(format string, args ...any) { _, _ = fmt.Fprintf(p.Out, format+"\n", args...) }

// note writes indented text.
func (p Printer) note(text string) {
	for line := range strings.Lines(text) {
		p.line("%s", strings.TrimRight(indent+line, " \n"))
	}
}

// columns writes rows with their cells aligned, however wide their characters are.
func (p Printer) columns(rows [][]string) {
	t := table.NewWriter()
	t.Style().Options, t.Style().Box.PaddingLeft, t.Style().Box.PaddingRight = table.OptionsNoBordersAndSeparators, "", "  "
	for _, cells := range rows {
		row := make(table.Row, len(cells))
		for i, cell := range cells {
			row[i] = cell
		}
		t.AppendRow(row)
	}
	p.note(t.Render())
}

// plain keeps a user's text from moving the cursor or changing colours.
func plain(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
