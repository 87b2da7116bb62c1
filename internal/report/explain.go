package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/jedib0t/go-pretty/v6/text"

	"github.com/nextkey/nextkey/explain"
)

// How much of an explanation is printed.
const (
	explainWidth   = 88
	shownIntervals = 6
)

// Explanation writes what a statement locks, and then the same for the plan that a large table would get.
func (p Printer) Explanation(e *explain.Explanation) {
	p.line("%s", bold(plain(e.SQL)))
	p.line("%s", faint("MySQL "+e.MySQL+", "+e.Isolation))
	p.planLocks(e)
	if e.Indexed != nil {
		p.productionHeading()
		p.planLocks(e.Indexed)
	}
	p.lineLegend(e)
}

func (p Printer) productionHeading() {
	p.line("\n%s", bold("With "+grouped(explain.ProductionRows)+" rows, as in production"))
	p.line("%s", faint("The same rows, and the plan for a large table"))
}

func (p Printer) planLocks(e *explain.Explanation) {
	p.line("\n%s", plain(outcomeSentence(e)))
	if e.Error != "" {
		p.line("%s", red("It fails, and keeps its locks: "+plain(e.Error)))
	}
	if e.Indexes == nil {
		p.line("It locks no row and no gap.")
	}
	if e.TableLocks == nil && e.Paths != nil {
		p.line("A plain SELECT needs no locks at this level. FOR SHARE and FOR UPDATE do.")
	}
	for _, x := range e.Indexes {
		p.line("\n%s  %s", bold(plain(x.Table+"."+x.Name)), plain(strings.Join(intervalTexts(x), "  ")))
		if isDrawn(x) {
			p.line("")
			p.numberLine(x)
		}
		p.reasons(x.Locks)
	}
	if e.TableLocks != nil {
		p.line("\n%s", bold("Tables"))
		p.reasons(e.TableLocks)
	}
	for _, w := range e.Warnings {
		p.warning(w, "")
	}
	if e.Against != nil {
		for _, probe := range e.Against {
			p.against(probe)
		}
		return
	}
	p.probes(red("Would wait"), e.Probes, true)
	p.probes(green("Would not wait"), e.Probes, false)
}

// isDrawn leaves out the secondary indexes that a write has only kept up to date.
func isDrawn(x explain.Index) bool {
	return x.Clustered || slices.ContainsFunc(x.Locks, func(l explain.Lock) bool { return !l.Implicit })
}

func outcomeSentence(e *explain.Explanation) string {
	rows := grouped(int(e.Rows)) + " rows"
	if e.Rows == 1 {
		rows = "1 row"
	}
	return "Access path: " + cmp.Or(strings.Join(pathTexts(e), ", "), "none") + ". Result: " + rows + "."
}

func pathTexts(e *explain.Explanation) (texts []string) {
	for _, path := range e.Paths {
		texts = append(texts, path.String())
	}
	return texts
}

func intervalTexts(x explain.Index) (texts []string) {
	for _, i := range x.Intervals[:min(len(x.Intervals), shownIntervals)] {
		texts = append(texts, i.String())
	}
	if more := len(x.Intervals) + x.MoreIntervals - len(texts); more > 0 {
		texts = append(texts, "and "+grouped(more)+" more")
	}
	return texts
}

// reasons writes each lock, and after those that share a reason, the reason.
func (p Printer) reasons(locks []explain.Lock) {
	width := 0
	for _, l := range locks {
		width = max(width, len(l.Mode))
	}
	for i, l := range locks {
		covers := plain(l.Covers)
		if l.Implicit {
			covers += " (implicit: not in data_locks)"
		}
		p.hanging(fmt.Sprintf("%-*s  ", width, l.Mode), covers, fmt.Sprint)
		if i+1 == len(locks) || locks[i+1].Why != l.Why {
			p.hanging(strings.Repeat(" ", width+2), l.Why, faint)
		}
	}
}

// hanging writes a paragraph that is indented as far as its label.
func (p Printer) hanging(label, paragraph string, style func(...any) string) {
	width, line := text.StringWidthWithoutEscSequences(label), ""
	for word := range strings.SplitSeq(paragraph, " ") {
		if line != "" && len(indent)+width+cells(line+word) > explainWidth {
			p.note(label + style(strings.TrimSuffix(line, " ")))
			label, line = strings.Repeat(" ", width), ""
		}
		line += word + " "
	}
	p.note(label + style(strings.TrimSuffix(line, " ")))
}

func (p Printer) warning(w explain.Warning, where string) {
	p.line("\n%s%s", yellow("Note: "+string(w.Cause)), where)
	p.hanging("", plain(w.Text), fmt.Sprint)
}

// probes writes those with one outcome. Those that wait come under the lock that they wait on.
func (p Printer) probes(heading string, probes []explain.Probe, waiting bool) {
	var blockers []string
	statements := map[string][]string{}
	for _, probe := range probes {
		if probe.Waits == waiting {
			blocker := blockerPhrase(probe.Blocker)
			if statements[blocker] = append(statements[blocker], probe.SQL); !slices.Contains(blockers, blocker) {
				blockers = append(blockers, blocker)
			}
		}
	}
	if blockers != nil {
		p.line("\n%s", heading)
	}
	for _, blocker := range blockers {
		margin := ""
		if waiting {
			p.note(faint("on " + blocker))
			margin = "  "
		}
		for _, sql := range statements[blocker] {
			p.note(margin + plain(sql))
		}
	}
}

func blockerPhrase(l *explain.Lock) string {
	switch {
	case l == nil:
		return ""
	case l.Index == "":
		return plain(l.Covers + " (" + l.Mode + ")")
	}
	return plain(fmt.Sprintf("%s (%s in %s.%s)", l.Covers, l.Mode, l.Table, l.Index))
}

func (p Printer) against(probe explain.Probe) {
	switch {
	case probe.Waits:
		p.line("\n%s", red("Would wait"))
		p.note(plain(probe.SQL) + "\n  on " + blockerPhrase(probe.Blocker))
		p.hanging("  ", probe.Blocker.Why, faint)
	case probe.Error != "":
		p.line("\n%s", yellow("Would fail without waiting"))
		p.note(plain(probe.SQL + "\n  " + probe.Error))
	default:
		p.line("\n%s", green("Would not wait"))
		p.note(plain(probe.SQL))
	}
}
