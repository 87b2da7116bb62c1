package explore

import (
	"cmp"
	"context"
	"runtime"
	"slices"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/scenario"
)

// Granularity is where a search switches sessions.
type Granularity uint8

// The granularities.
const (
	// ByLock switches at every [nextkey.Point], and varies who wakes first and whether purge has run.
	ByLock Granularity = iota
	// ByStatement switches only where a statement ends or waits, as a script played on a real server does.
	ByStatement
)

func (g Granularity) String() string { return [...]string{"lock", "statement"}[g] }

// DefaultBudget is how many schedules a search plays before it gives up.
const DefaultBudget = 200_000

// Options say how to search. The zero Options search by lock, as on MySQL 8.4.
type Options struct {
	DB nextkey.Options
	By Granularity
	// Budget is the most schedules to play. The default is DefaultBudget.
	Budget int
	// All goes on after the first finding, to list each distinct one.
	All bool
	// Retries is how many deadlocks a Go program may survive in one schedule. With 0
	// any deadlock is a finding; otherwise only one that a program returns as its error.
	// Schedules in which a program loses more often are not covered.
	Retries int
	// SkipNearby leaves out the searches of nearby data that follow a safe verdict on a scenario.
	SkipNearby bool
	// Workers is how many schedules are played at once, which never changes the answer. The default
	// is all cores for a scenario, and 1 for Go programs, since those may share variables.
	Workers int
	// Progress, if set, is told now and then how many schedules have been played.
	Progress func(schedules int)
}

// Verdict is the answer of a search.
type Verdict string

// The verdicts.
const (
	Safe       Verdict = "safe"       // no order has any of the next three
	Deadlock   Verdict = "deadlock"   // some order deadlocks
	Violation  Verdict = "violation"  // some order breaks a check, or fails a Go program
	Stuck      Verdict = "stuck"      // some order has a wait that only a timeout would end
	Incomplete Verdict = "incomplete" // nothing was found before the budget or the context ended
)

// Result is what a search has come to.
type Result struct {
	Verdict   Verdict
	Schedules int
	// Complete tells that every order was covered, so that with All no finding is missing.
	Complete bool
	// Findings has the gravest first.
	Findings []Finding
	Covers   Coverage
	// Nearby is set after a safe verdict on a scenario.
	Nearby *Nearby
}

// Finding is one way to go wrong.
type Finding struct {
	Verdict Verdict
	// Cause says in a line what went wrong.
	Cause string
	// Deadlock is set if that is the verdict.
	Deadlock *nextkey.Deadlock
	// Witness replays to it.
	Witness *scenario.Scenario
}

// Coverage is what a verdict holds for.
type Coverage struct {
	MySQL   string
	By      Granularity
	Retries int
	// Rows has the number of rows that the set-up leaves in each table, by database.table.
	Rows map[string]int
	// Plans are the access paths that were taken.
	Plans []Plan
	// PlansAssumed tells that the verdict holds only while statements take these paths. Rows
	// that others insert or delete meanwhile could tip a plan, and not every such order was played.
	PlansAssumed bool
}

// Plan is one way in which a statement has read its tables.
type Plan struct {
	SQL string `json:"sql"`
	// Paths are as in [nextkey.Path.String].
	Paths string `json:"paths"`
}

// Scenario searches the orders of a scenario's sessions. A session that loses a deadlock stops there.
// The error is a [*nextkey.LineError] if a statement is not modelled, or is wrong in itself.
func Scenario(ctx context.Context, s *scenario.Scenario, options Options) (Result, error) {
	options.Workers, options.Retries = cmp.Or(options.Workers, runtime.GOMAXPROCS(0)), 0
	result, err := explore(ctx, s, script(s), options)
	if err == nil && result.Verdict == Safe && !options.SkipNearby {
		result.Nearby, err = searchNearby(ctx, s, options, result.Covers)
	}
	return result, err
}

// Programs searches the orders of Go programs, on the tables of a scenario's set-up.
// start is called for each schedule, so the variables that it declares are fresh each time.
func Programs(ctx context.Context, setup *scenario.Scenario, start func(*World), options Options) (Result, error) {
	return explore(ctx, setup, start, options)
}

func explore(ctx context.Context, setup *scenario.Scenario, start func(*World), options Options) (Result, error) {
	options.DB.ManualClock = false
	db, err := setup.Open(options.DB)
	if err != nil {
		return Result{}, err
	}
	defer db.Close()
	s, err := newSearch(db, setup, start, options)
	if err != nil {
		return Result{}, err
	}
	complete, err := s.passes(ctx)
	if err = cmp.Or(err, s.fault(complete)); err != nil {
		return Result{}, err
	}
	gravest := []Verdict{Deadlock, Violation, Stuck}
	slices.SortStableFunc(s.findings, func(a, b Finding) int { return slices.Index(gravest, a.Verdict) - slices.Index(gravest, b.Verdict) })
	result := Result{Verdict: Incomplete, Schedules: s.schedules, Complete: complete, Findings: s.findings, Covers: s.coverage(db)}
	if len(s.findings) > 0 {
		result.Verdict = s.findings[0].Verdict
	} else if complete {
		result.Verdict = Safe
	}
	return result, nil
}

// sideBudget bounds each pass that the verdict does not rest on.
const sideBudget = 2000

// passes runs the searches that make up a verdict, and reports whether all orders were covered.
func (s *search) passes(ctx context.Context) (complete bool, err error) {
	budget := cmp.Or(s.Budget, DefaultBudget)
	// What can be found by statement has the plainer witness. And with this pass even
	// programs that have only one order run twice, which shows whether they are repeatable.
	first := min(sideBudget, budget/4)
	if s.By == ByStatement {
		first = min(first, 1)
	}
	if complete, err := s.run(ctx, ByStatement, first); err != nil || s.finished() {
		return complete && s.By == ByStatement, err
	}
	if complete, err = s.run(ctx, s.By, budget); !complete || s.facts.plansVary || !s.facts.countsChange {
		return complete, err
	}
	s.facts.plansVary, s.facts.purgeShows = true, true
	checked, err := s.run(ctx, s.By, min(budget, s.schedules+sideBudget))
	if !checked && err == nil && s.facts.plansSeenToVary {
		return s.run(ctx, s.By, budget)
	}
	s.plansAssumed = !checked
	return !s.finished() || checked, err
}
