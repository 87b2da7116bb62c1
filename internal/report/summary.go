package report

import (
	"github.com/nextkey/nextkey/explain/pattern"
	"github.com/nextkey/nextkey/explore"
)

// Summary is an [Exploration] for JSON. The first finding's fields stand at the top.
type Summary struct {
	File string `json:"file"`
	findingSummary
	Schedules int              `json:"schedules"`
	Error     string           `json:"error,omitempty"`
	Covers    *coverSummary    `json:"covers,omitempty"`
	Findings  []findingSummary `json:"findings,omitempty"`
	Nearby    *findingSummary  `json:"nearby,omitempty"`
	Remedies  []remedySummary  `json:"remedies,omitempty"`
}

type findingSummary struct {
	Verdict explore.Verdict  `json:"verdict,omitempty"`
	Change  string           `json:"change,omitempty"`
	Cause   string           `json:"cause,omitempty"`
	Witness string           `json:"witness,omitempty"`
	Pattern *pattern.Pattern `json:"pattern,omitempty"`
	LikeLog *bool            `json:"like_log,omitempty"`
}

type coverSummary struct {
	MySQL                string         `json:"mysql"`
	By                   string         `json:"by"`
	Complete             bool           `json:"complete"`
	Rows                 map[string]int `json:"rows"`
	Plans                []explore.Plan `json:"plans,omitempty"`
	PlansAssumed         bool           `json:"plans_assumed,omitempty"`
	Variations           int            `json:"variations,omitempty"`
	UnfinishedVariations int            `json:"unfinished_variations,omitempty"`
}

type remedySummary struct {
	Change   string          `json:"change"`
	Verdict  explore.Verdict `json:"verdict"`
	Cures    bool            `json:"cures"`
	Scenario string          `json:"scenario"`
}

// Summary returns the exploration of a file for JSON, or the error that it has ended in.
func (x Exploration) Summary(file string, err error) Summary {
	if err != nil {
		return Summary{File: file, Error: err.Error()}
	}
	c := x.Covers
	s := Summary{File: file, Schedules: x.Schedules}
	s.Covers = &coverSummary{MySQL: c.MySQL, By: c.By.String(), Complete: x.Complete, Rows: c.Rows, Plans: c.Plans, PlansAssumed: c.PlansAssumed}
	if s.Verdict = x.Verdict; len(x.Findings) > 0 {
		s.findingSummary = x.summarize(x.Findings[0])
	}
	for i := 0; i < len(x.Findings) && len(x.Findings) > 1; i++ {
		s.Findings = append(s.Findings, x.summarize(x.Findings[i]))
	}
	if n := x.Nearby; n != nil {
		if s.Covers.Variations, s.Covers.UnfinishedVariations = n.Tried, n.Unfinished; n.Finding != nil {
			s.Nearby = new(x.summarize(*n.Finding))
			s.Nearby.Change = n.Change
		}
	}
	for _, r := range x.Remedies {
		s.Remedies = append(s.Remedies, remedySummary{r.Change, r.Result.Verdict, r.Cures(), r.Scenario.String()})
	}
	return s
}

func (x Exploration) summarize(f explore.Finding) findingSummary {
	s := findingSummary{Verdict: f.Verdict, Cause: f.Cause, Witness: f.Witness.String()}
	if f.Deadlock != nil {
		s.Pattern = new(pattern.Of(*f.Deadlock))
	}
	if same, _ := x.compare(f); x.Logs != nil {
		s.LikeLog = &same
	}
	return s
}
