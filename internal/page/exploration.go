package page

import (
	"fmt"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/explain/pattern"
	"github.com/nextkey/nextkey/explore"
	"github.com/nextkey/nextkey/internal/phrase"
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
	searched := fmt.Sprintf("%s played, switching sessions at each %v.", phrase.Count(r.Schedules, "schedule"), r.Covers.By)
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
	plans := Remark{Text: "That holds with " + phrase.Sample(r.Covers) + "."}
	for _, plan := range r.Covers.Plans {
		plans.Details = append(plans.Details, plan.Paths+": "+plan.SQL)
	}
	remarks := []Remark{plans}
	for _, caveat := range phrase.Caveats(r.Covers) {
		remarks = append(remarks, Remark{Text: caveat, Tone: waiting})
	}
	if nearby := phrase.NothingNearby(r.Nearby); nearby != "" {
		remarks = append(remarks, Remark{Text: nearby})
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
