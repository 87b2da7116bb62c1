package report

import (
	"fmt"
	"strings"

	"github.com/nextkey/nextkey/explain/deadlocklog"
	"github.com/nextkey/nextkey/explain/pattern"
	"github.com/nextkey/nextkey/explore"
	"github.com/nextkey/nextkey/internal/phrase"
	"github.com/nextkey/nextkey/scenario"
)

// Exploration is all that was found out about one file.
type Exploration struct {
	Name string
	explore.Result
	Remedies []explore.Remedy
	// Logs are the real deadlocks to compare with.
	Logs        []deadlocklog.Deadlock
	Interrupted bool
}

// Witness returns that of the first finding, or else of the one nearby, or nil.
func (x Exploration) Witness() *scenario.Scenario {
	switch {
	case len(x.Findings) > 0:
		return x.Findings[0].Witness
	case x.Nearby != nil && x.Nearby.Finding != nil:
		return x.Nearby.Finding.Witness
	}
	return nil
}

// Exploration writes a verdict, and what it rests on.
func (p Printer) Exploration(x Exploration) {
	p.line("%s %s %s", bold(plain(x.Name)+":"), verdict(x.Result), faint(fmt.Sprintf("(by %v, as on MySQL %s, %s)", x.Covers.By, x.Covers.MySQL, phrase.Count(x.Schedules, "schedule"))))
	if x.Nearby != nil && x.Nearby.Finding != nil {
		p.line("\n%s", red("It deadlocks "+plain(x.Nearby.Change)+"."))
		p.finding(x, *x.Nearby.Finding)
	}
	for i, f := range x.Findings {
		if len(x.Findings) > 1 {
			p.line("\n%s", bold(fmt.Sprintf("Finding %d of %d", i+1, len(x.Findings))))
		}
		p.finding(x, f)
	}
	p.remedies(x.Remedies)
	switch {
	case x.Verdict == explore.Safe:
		p.coverage(x.Result)
	case x.Interrupted:
		p.note(yellow("Interrupted before all orders were tried."))
	case x.Verdict == explore.Incomplete:
		p.note("Nothing was found, but the budget or the memory ran out first. Raise --budget, or try fewer sessions or rows.")
	}
}

func verdict(r explore.Result) string {
	switch {
	case r.Nearby != nil && r.Nearby.Finding != nil:
		return yellow("safe as written, but not nearby")
	case r.Verdict == explore.Safe:
		return green(r.Verdict)
	case r.Verdict == explore.Incomplete:
		return yellow(r.Verdict)
	}
	return red(r.Verdict)
}

func (p Printer) finding(x Exploration, f explore.Finding) {
	if p.line(""); f.Deadlock == nil {
		p.note(plain(f.Cause))
	} else {
		p.deadlock(*f.Deadlock)
	}
	if same, difference := x.compare(f); same {
		p.note(green("This is the deadlock in the log."))
	} else if difference != "" {
		p.note(yellow("This is not the deadlock in the log: " + plain(difference) + "."))
	}
	p.line("\n%s", "The order, which \"nextkey run\" replays:")
	const longestSetup = 30
	witness := *f.Witness
	if strings.Count(witness.Setup, "\n") > longestSetup {
		witness.Setup = ""
		p.note(faint("-- The set-up is left out here; --witness FILE writes it all."))
	}
	p.note(plain(witness.String()))
	if f.Deadlock == nil {
		return
	}
	if known := pattern.Of(*f.Deadlock); known.Name != pattern.Unknown {
		p.line("\nThe pattern is %s.", bold(string(known.Name)))
		p.note(known.Cause + "\nUsual cures:")
		for _, cure := range known.Cures {
			p.note("- " + cure)
		}
	}
}

// compare reports whether a finding is a deadlock of the logs, or else how it differs from the last.
func (x Exploration) compare(f explore.Finding) (same bool, difference string) {
	for i := 0; i < len(x.Logs) && f.Deadlock != nil && !same; i++ {
		same, difference = x.Logs[i].Compare(*f.Deadlock)
	}
	return same, difference
}

func (p Printer) remedies(remedies []explore.Remedy) {
	if len(remedies) > 0 {
		p.line("\nTried, each with a new search:")
	}
	for _, r := range remedies {
		if r.Cures() {
			p.note(green("cures it: ") + plain(r.Change))
		} else {
			p.note(fmt.Sprintf("no cure:  %s (%s)", plain(r.Change), verdict(r.Result)))
		}
	}
}

func (p Printer) coverage(r explore.Result) {
	p.line("\nNo order goes wrong with %s.", plain(phrase.Sample(r.Covers)))
	var plans [][]string
	for _, plan := range r.Covers.Plans {
		plans = append(plans, []string{plain(plan.Paths), faint(plain(strings.Join(strings.Fields(plan.SQL), " ")))})
	}
	p.columns(plans)
	for _, caveat := range phrase.Caveats(r.Covers) {
		p.line("%s", yellow(caveat))
	}
	if nearby := phrase.NothingNearby(r.Nearby); nearby != "" {
		p.line("%s", nearby)
	}
}

// Verdicts writes the verdicts on several files side by side.
func (p Printer) Verdicts(all []Exploration) {
	var rows [][]string
	for _, x := range all {
		rows = append(rows, []string{plain(x.Name), verdict(x.Result), faint(phrase.Count(x.Schedules, "schedule"))})
	}
	p.line("\n%s", bold("Verdicts"))
	p.columns(rows)
}
