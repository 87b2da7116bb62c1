package explore

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/catalog"
	"github.com/nextkey/nextkey/internal/sql/parse"
	"github.com/nextkey/nextkey/scenario"
)

// Remedy is a change to a scenario that deadlocks, with the outcome of searching the changed one.
type Remedy struct {
	Change   string
	Scenario *scenario.Scenario
	Result   Result
}

// Cures reports whether the changed scenario is safe, and has no deadlock nearby.
func (r Remedy) Cures() bool {
	return r.Result.Verdict == Safe && (r.Result.Nearby == nil || r.Result.Nearby.Finding == nil)
}

// Remedies tries the changes that need no understanding of the application:
// READ COMMITTED, and having each transaction lock a contested row first.
func Remedies(ctx context.Context, s *scenario.Scenario, d nextkey.Deadlock, options Options) ([]Remedy, error) {
	db, err := s.Open(options.DB)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	s = committing(s)
	candidates := []Remedy{{Change: "use READ COMMITTED", Scenario: readCommitted(s)}}
	if query := lockContested(db, d); query != "" {
		candidates = append(candidates, Remedy{Change: "begin each transaction with " + query, Scenario: lockFirst(s, query)})
	}
	const budget = 10 * sideBudget
	options.All, options.Progress, options.Budget = false, nil, budget
	var tried []Remedy
	for _, r := range candidates {
		if r.Result, err = Scenario(ctx, r.Scenario, options); err == nil {
			tried = append(tried, r)
		}
	}
	return tried, nil
}

var (
	setsIsolation = regexp.MustCompile(`(?is)^\s*SET\b.*(ISOLATION\s+LEVEL|transaction_isolation)`)
	begins        = regexp.MustCompile(`(?i)^\s*(BEGIN|START\s+TRANSACTION)\b`)
	ends          = regexp.MustCompile(`(?i)^\s*(COMMIT|ROLLBACK)(\s+WORK)?\s*$`)
	usesRows      = regexp.MustCompile(`(?i)^\s*(SELECT|INSERT|UPDATE|DELETE|REPLACE|WITH)\b`)
	autocommitOff = regexp.MustCompile(`(?i)^\s*SET\b.*autocommit\s*=\s*(0|OFF|FALSE)`)
)

// committing ends each session with COMMIT. A script that shows a deadlock often stops short of that, and would be stuck once cured.
func committing(s *scenario.Scenario) *scenario.Scenario {
	changed := *s
	changed.Steps = slices.Clone(s.Steps)
	open := map[string]bool{}
	for _, step := range s.Steps {
		open[step.Session] = begins.MatchString(step.SQL) || autocommitOff.MatchString(step.SQL) || open[step.Session] && !ends.MatchString(step.SQL)
	}
	for _, session := range s.Sessions() {
		if open[session] {
			changed.Steps = append(changed.Steps, scenario.Step{Session: session, SQL: "COMMIT"})
		}
	}
	return &changed
}

func readCommitted(s *scenario.Scenario) *scenario.Scenario {
	changed := *s
	changed.Steps = nil
	for _, session := range s.Sessions() {
		changed.Steps = append(changed.Steps, scenario.Step{Session: session, SQL: "SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED"})
	}
	for _, step := range s.Steps {
		if !setsIsolation.MatchString(step.SQL) {
			changed.Steps = append(changed.Steps, step)
		}
	}
	return &changed
}

// lockContested returns a query that locks the lowest row of the set-up that a member of the cycle waits for, if there is one.
func lockContested(db *nextkey.DB, d nextkey.Deadlock) string {
	var queries []string
	for _, m := range d.Cycle {
		x := indexOf(db, m.Wants)
		if x == nil || m.Wants.Key == nil || x.Table().Clustered().Name() == index.Generated {
			continue
		}
		if _, there := x.Get(x.Bound(m.Wants.Key)); !there {
			continue
		}
		var equalities []string
		for _, name := range x.Table().Clustered().FieldNames() {
			equalities = append(equalities, catalog.Quote("", name)+" = "+parse.Literal(m.Wants.Key[slices.Index(x.FieldNames(), name)]))
		}
		queries = append(queries, "SELECT 1 FROM "+quotedTable(m.Wants)+" WHERE "+strings.Join(equalities, " AND ")+" FOR UPDATE")
	}
	if queries == nil {
		return ""
	}
	return slices.Min(queries)
}

// lockFirst puts a query at the start of each transaction, and so makes one of each statement that stands alone.
func lockFirst(s *scenario.Scenario, query string) *scenario.Scenario {
	changed := *s
	changed.Steps = nil
	open, manual := map[string]bool{}, map[string]bool{}
	for _, step := range s.Steps {
		statements := []string{step.SQL}
		switch name := step.Session; {
		case step.Directive != "":
			continue
		case begins.MatchString(step.SQL):
			statements, open[name] = []string{step.SQL, query}, true
		case ends.MatchString(step.SQL):
			open[name] = false
		case autocommitOff.MatchString(step.SQL):
			manual[name] = true
		case open[name] || !usesRows.MatchString(step.SQL):
		case manual[name]:
			statements, open[name] = []string{query, step.SQL}, true
		default:
			statements = []string{"BEGIN", query, step.SQL, "COMMIT"}
		}
		for _, sql := range statements {
			changed.Steps = append(changed.Steps, scenario.Step{Session: step.Session, SQL: sql})
		}
	}
	return &changed
}
