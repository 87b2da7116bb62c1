package report

import (
	"slices"
	"strings"

	"github.com/nextkey/nextkey/explain"
)

// Comparison writes the explanations of [explain.Compare] side by side.
func (p Printer) Comparison(levels []*explain.Explanation) {
	p.line("%s", bold(plain(levels[0].SQL)))
	p.line("%s", faint("MySQL "+levels[0].MySQL))
	p.sideBySide(levels)
	if levels[0].Indexed != nil {
		var indexed []*explain.Explanation
		for _, e := range levels {
			indexed = append(indexed, e.Indexed)
		}
		p.productionHeading()
		p.sideBySide(indexed)
	}
}

// sideBySide has a column for each level. What a row is about comes last, since SQL is long.
func (p Printer) sideBySide(levels []*explain.Explanation) {
	var rows [][]string
	row := func(about string, cell func(*explain.Explanation) string) {
		var cells []string
		for _, e := range levels {
			cells = append(cells, cell(e))
		}
		rows = append(rows, append(cells, plain(about)))
	}
	row("", func(e *explain.Explanation) string { return strings.Replace(e.Isolation, " ", "\n", 1) })
	for _, name := range indexNames(levels) {
		row(name, func(e *explain.Explanation) string { return heldIn(e, name) })
	}
	if len(rows) == 1 {
		row("", func(*explain.Explanation) string { return "no locks" })
	}
	probes := func(e *explain.Explanation) []explain.Probe {
		if e.Against != nil {
			return e.Against
		}
		return e.Probes
	}
	for i, probe := range probes(levels[0]) {
		if i == 0 {
			rows = append(rows, []string{""})
		}
		row(probe.SQL, func(e *explain.Explanation) string { return probeOutcome(probes(e)[i]) })
	}
	p.line("\n%s\n", plain(outcomeSentence(levels[0])))
	if levels[0].Error != "" {
		p.line("%s\n", red("It fails, and keeps its locks: "+plain(levels[0].Error)))
	}
	p.columns(rows)
	p.warningsByLevel(levels)
}

func indexNames(levels []*explain.Explanation) (names []string) {
	for _, e := range levels {
		for _, x := range e.Indexes {
			if name := x.Table + "." + x.Name; !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

func heldIn(e *explain.Explanation, name string) string {
	for _, x := range e.Indexes {
		if x.Table+"."+x.Name == name {
			return plain(strings.Join(intervalTexts(x), "\n"))
		}
	}
	return faint("nothing")
}

func probeOutcome(probe explain.Probe) string {
	if probe.Waits {
		return red("waits")
	} else if probe.Error != "" {
		return yellow("fails")
	}
	return green("runs")
}

func (p Printer) warningsByLevel(levels []*explain.Explanation) {
	var warnings []explain.Warning
	where := map[explain.Warning][]string{}
	for _, e := range levels {
		for _, w := range e.Warnings {
			if where[w] = append(where[w], e.Isolation); len(where[w]) == 1 {
				warnings = append(warnings, w)
			}
		}
	}
	for _, w := range warnings {
		p.warning(w, " ("+strings.Join(where[w], ", ")+")")
	}
}
