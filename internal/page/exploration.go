package page

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/explain/pattern"
	"github.com/nextkey/nextkey/explore"
)

// Exploration returns the page of a search: its verdict, and its first witness lock by lock.
func Exploration(title string, result explore.Result, remedies []explore.Remedy, options nextkey.Options) (*Page, error) {
	findings := result.Findings
	if result.Nearby != nil && result.Nearby.Finding != nil {
		findings = []explore.Finding{*result.Nearby.Finding}
	}
	if len(findings) == 0 {
		return &Page{Title: title, MySQL: result.Covers.MySQL, Findings: verdictOf(result)}, nil
	}
	first := findings[0]
	p, err := Play(title, first.Witness, options)
	if err != nil {
		return nil, err
	}
	p.Findings, p.LockByLock, p.Advice = verdictOf(result), true, adviceOn(first, remedies)
	if script := first.Witness.String(); len(script) <= mostSetup {
		p.Witness = script
	}
	return p, nil
}

func verdictOf(r explore.Result) []Remark {
	searched := fmt.Sprintf("%s played, switching sessions at each %v.", count(r.Schedules, "schedule"), r.Covers.By)
	switch {
	case r.Verdict == explore.Incomplete:
		return []Remark{{Text: "Incomplete: nothing was found, but not every order was tried.", Tone: waiting, Details: []string{searched}}}
	case r.Nearby != nil && r.Nearby.Finding != nil:
		return []Remark{{Text: "Safe as written, but it deadlocks " + r.Nearby.Change + ".", Tone: bad, Details: []string{searched + " Below is that deadlock."}}}
	case r.Verdict == explore.Safe:
		return append([]Remark{{Text: "Safe: no order goes wrong.", Tone: good, Details: []string{searched}}}, coverageOf(r)...)
	}
	text := "Some order deadlocks. Step through it below."
	if r.Verdict != explore.Deadlock {
		text = fmt.Sprintf("The verdict is %s: %s", r.Verdict, r.Findings[0].Cause)
	}
	if len(r.Findings) > 1 {
		searched += fmt.Sprintf(" This is the first of %d findings.", len(r.Findings))
	}
	return []Remark{{Text: text, Tone: bad, Details: []string{searched}}}
}

func coverageOf(r explore.Result) []Remark {
	var tables []string
	for _, name := range slices.Sorted(maps.Keys(r.Covers.Rows)) {
		tables = append(tables, count(r.Covers.Rows[name], "row")+" in "+strings.TrimPrefix(name, "test."))
	}
	plans := Remark{Text: "That holds with " + cmp.Or(strings.Join(tables, ", "), "no tables") + " and these plans."}
	for _, plan := range r.Covers.Plans {
		plans.Details = append(plans.Details, plan.Paths+": "+plan.SQL)
	}
	remarks := []Remark{plans}
	if r.Covers.PlansAssumed {
		remarks = append(remarks, Remark{Text: "Rows that others insert or delete meanwhile could tip a plan. Such orders are not all covered.", Tone: waiting})
	}
	if r.Covers.By == explore.ByStatement {
		remarks = append(remarks, Remark{Text: "Deadlocks inside a statement are not covered.", Tone: waiting})
	}
	if n := r.Nearby; n != nil && n.Tried > 0 {
		nearby := Remark{Text: "No deadlock was found in " + count(n.Tried, "variation") + " of the data and the plans either."}
		if n.Unfinished > 0 {
			nearby.Details = []string{fmt.Sprintf("Searched only in part: %d.", n.Unfinished)}
		}
		remarks = append(remarks, nearby)
	}
	return remarks
}

func adviceOn(f explore.Finding, remedies []explore.Remedy) (advice []Remark) {
	if f.Deadlock == nil {
		return nil
	}
	if known := pattern.Of(*f.Deadlock); known.Name != pattern.Unknown {
		advice = []Remark{{Text: "The pattern is " + string(known.Name) + ".", Details: []string{known.Cause}}, {Text: "Usual cures", Details: known.Cures}}
	}
	for _, r := range remedies {
		if r.Cures() {
			advice = append(advice, Remark{Text: "Tried, and it cures it", Tone: good, Details: []string{r.Change}})
		} else {
			advice = append(advice, Remark{Text: "Tried, and not shown to cure it", Details: []string{r.Change}})
		}
	}
	return advice
}
