package deadlocklog

import (
	"errors"
	"fmt"
	"iter"
	"maps"
	"math/bits"
	"slices"
	"strings"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/internal/sql/parse"
	"github.com/nextkey/nextkey/lockmgr"
	"github.com/nextkey/nextkey/scenario"
)

// Scenario returns a script to start from: the schema, the rows and statements
// that the report shows, and locking reads that stand in for the earlier
// statements, which it does not show. It tries a few arrangements of them, and
// reports whether it has found one that ends in the report's deadlock.
// It decodes the deadlock as [Schema.Decode] does.
func (s *Schema) Scenario(d *Deadlock) (script string, reproduces bool, _ error) {
	s.Decode(d)
	for _, l := range d.locks() {
		if s.table(l) == nil {
			return "", false, errors.New("the schema has no table " + l.Table)
		}
	}
	d.completeValues()
	setup := scenario.Scenario{Setup: s.setup.String(), Rows: maps.Clone(s.setup.Rows)}
	if inserts := s.inserts(*d); inserts != nil {
		setup.Setup += "-- The rows in the log, with any changes that were not yet committed.\nSET foreign_key_checks = 0;\n" + strings.Join(inserts, ";\n") + ";\n"
	}
	db, err := setup.Open(s.options)
	if err != nil {
		return "", false, fmt.Errorf("with the log's rows: %w", err)
	}
	defer db.Close()
	parts := s.parts(*d, db)
	best, reproduces := d.arrange(parts, db)
	if large := s.enlarge(*d, db, setup); !reproduces {
		if best, reproduces = d.arrange(parts, db); reproduces {
			setup = large
		}
	}
	verdict := "-- This does not yet end in the log's deadlock. Add the statements that came before, and the isolation levels.\n"
	if reproduces {
		verdict = "-- This ends in the log's deadlock.\n"
	}
	return verdict + setup.String() + best.script(parts), reproduces, nil
}

// enlarge has the tables planned for as production's are, where a few rows would be scanned. It returns the set-up that does so.
func (s *Schema) enlarge(d Deadlock, db *nextkey.DB, setup scenario.Scenario) scenario.Scenario {
	const many = 1_000_000
	setup.Rows = maps.Clone(setup.Rows)
	for _, l := range d.locks() {
		if name := s.table(l).Name.Table; setup.Rows[name] == 0 && db.SetRowCount(name, many) == nil {
			setup.SetRows(name, many)
		}
	}
	return setup
}

// part is one transaction's statements. Either may be missing.
type part struct {
	session, standIn, waiting string
	// unusable is the log's statement if that cannot be run.
	unusable string
}

func (s *Schema) parts(d Deadlock, db *nextkey.DB) []part {
	parts := make([]part, len(d.Transactions))
	for i, t := range d.Transactions {
		p := &parts[i]
		if p.session, p.waiting = fmt.Sprint("T", i+1), s.runnable(d, t.SQL); p.waiting == "" {
			p.unusable = t.SQL
		}
		if t.WaitsFor == nil {
			continue
		}
		mode := lockmgr.X
		if blocker := d.Blocker(i); blocker != nil {
			mode = blocker.Mode
		} else if own := d.Blocker(d.Next(i)); own != nil && t.WaitsFor.waitsFor(*own) {
			mode = own.Mode // it holds what it waits for, so the other's lock is like its own
		}
		parts[d.Next(i)].standIn = s.standIn(db, *t.WaitsFor, mode, p.waiting)
		if p.waiting == "" && t.WaitsFor.Kind != lockmgr.InsertIntention {
			p.waiting = s.standIn(db, *t.WaitsFor, t.WaitsFor.Mode, "")
		}
	}
	return parts
}

// runnable returns a statement without the name of a database that the schema lacks, or "" unless it is one whole statement.
func (s *Schema) runnable(d Deadlock, sql string) string {
	foreign := map[string]bool{}
	for _, l := range d.locks() {
		foreign[l.Database] = s.table(l).Database != l.Database && s.table(Lock{Table: l.Database}) == nil
	}
	var kept strings.Builder
	scanner, from, end := parse.Scanner{Text: sql}, 0, 0
	var previous parse.Token
	for token := scanner.Next(); token.Kind != parse.End; previous, token = token, scanner.Next() {
		if token.Is(".") && foreign[unquote(previous.Text)] {
			kept.WriteString(sql[from:previous.Offset])
			from = token.EndOffset()
		}
		if !token.Is(";") {
			end = token.EndOffset()
		}
	}
	sql = kept.String() + sql[from:end]
	if script, err := scenario.Parse("T: " + sql + ";"); err != nil || len(script.Steps) != 1 {
		return ""
	} else if _, err := parse.Statement(sql); err != nil {
		return ""
	}
	return sql
}

// arrangement has a bit for each part whose stand-in is used, and the orders of the waiting statements and the commits.
type arrangement struct {
	standIns       uint
	waits, commits []int
}

// arrange looks for the arrangement with the fewest stand-ins that ends in the deadlock, since a lock may be the waiting statement's own.
func (d Deadlock) arrange(parts []part, db *nextkey.DB) (_ arrangement, reproduces bool) {
	const mostSearched = 5
	all := arrangement{standIns: ^uint(0)}
	for i := range parts {
		all.waits = append(all.waits, i)
	}
	all.commits = all.waits
	for a := range all.alternatives(len(parts) <= mostSearched) {
		if victim := d.try(a, parts, db); victim >= 0 {
			// Each that ends frees the one before it.
			a.commits = slices.Concat(all.waits[victim+1:], all.waits[:victim+1])
			slices.Reverse(a.commits)
			if d.try(a, parts, db) >= 0 {
				return a, true
			}
		}
	}
	return all, false
}

func (a arrangement) alternatives(search bool) iter.Seq[arrangement] {
	subsets := []uint{a.standIns}
	if search {
		subsets = make([]uint, 1<<len(a.waits))
		for i := range subsets {
			subsets[i] = uint(i)
		}
		slices.SortStableFunc(subsets, func(a, b uint) int { return bits.OnesCount(a) - bits.OnesCount(b) })
	}
	return func(yield func(arrangement) bool) {
		for _, subset := range subsets {
			for first := range a.waits {
				if !yield(arrangement{standIns: subset, waits: slices.Concat(a.waits[first:], a.waits[:first])}) || !search {
					return
				}
			}
		}
	}
}

// try returns the position of the victim if the arrangement has the deadlock and no timeout, and else -1.
func (d Deadlock) try(a arrangement, parts []part, template *nextkey.DB) int {
	script, err := scenario.Parse(a.script(parts))
	if err != nil {
		return -1
	}
	db, err := template.Fork()
	if err != nil {
		return -1
	}
	defer db.Close()
	victim := -1
	for played, err := range script.Play(db) {
		if err != nil || played.Waited > 0 {
			return -1
		}
		for _, found := range played.Result.Deadlocks {
			if same, _ := d.Compare(found); same {
				victim = slices.IndexFunc(parts, func(p part) bool { return p.session == found.Victim })
			}
		}
	}
	return victim
}

func (a arrangement) script(parts []part) string {
	var script strings.Builder
	step := func(p part, sql, comment string) {
		if sql != "" {
			fmt.Fprintf(&script, "%s: %s;%s\n", p.session, sql, comment)
		}
	}
	for i, p := range parts {
		if step(p, "BEGIN", ""); a.standIns>>(i%bits.UintSize)&1 == 1 {
			step(p, p.standIn, " -- a stand-in for what took this lock")
		}
	}
	for _, i := range a.waits {
		if p := parts[i]; p.unusable != "" {
			fmt.Fprintf(&script, "-- %s was in a statement that is cut short or cannot be run: %q\n", p.session, p.unusable)
			step(p, p.waiting, " -- a stand-in for it")
		} else {
			step(p, p.waiting, "")
		}
	}
	for _, i := range a.commits {
		step(parts[i], "COMMIT", "")
	}
	return script.String()
}
