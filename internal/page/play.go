package page

import (
	"fmt"
	"slices"
	"strings"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/internal/sql/ast"
	"github.com/nextkey/nextkey/internal/sql/catalog"
	"github.com/nextkey/nextkey/scenario"
	"github.com/nextkey/nextkey/txn"
)

// What one page takes.
const (
	mostSteps    = 1000
	mostSessions = 26
	mostSetup    = 20_000 // bytes that are shown
	// Past either of these, a step is no longer shown lock by lock.
	mostEvents = 100 // in one step
	mostWork   = 2_000_000
)

// Play plays a scenario and returns its page.
func Play(title string, s *scenario.Scenario, options nextkey.Options) (*Page, error) {
	if len(s.Steps) > mostSteps || len(s.Sessions()) > mostSessions {
		return nil, fmt.Errorf("a page takes at most %d steps and %d sessions, not %d and %d", mostSteps, mostSessions, len(s.Steps), len(s.Sessions()))
	}
	db, err := s.Open(options)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	subjects, err := rehearse(s, db)
	if err != nil {
		return nil, err
	}
	p := &Page{Title: title, MySQL: db.Version(), Sessions: s.Sessions()}
	p.Intro, p.Setup = introAndSetup(s.Setup)
	r := recorder{Page: p, camera: camera{db: db, subjects: subjects, latest: map[subject]int{}}, open: map[string]int{}, blocked: map[string]bool{}}
	return p, r.record(s)
}

// rehearse plays on a fork to learn which indexes matter, so that they are on the page from its first moment.
func rehearse(s *scenario.Scenario, original *nextkey.DB) ([]subject, error) {
	db, err := original.Fork()
	if err != nil {
		return nil, err
	}
	defer db.Close()
	var tables []ast.Name
	var subjects []subject
	add := func(s subject) {
		if !slices.Contains(subjects, s) {
			subjects = append(subjects, s)
		}
	}
	db.Observe(func(e nextkey.Event) {
		table := ast.Name{Database: e.Lock.Database, Table: e.Lock.Table}
		t := db.Engine().Table(catalog.StorageName(table))
		if t != nil && !slices.Contains(tables, table) {
			tables = append(tables, table)
			add(subject{table, t.Clustered().Name()})
		}
		if e.Lock.Index != "" {
			add(subject{table, e.Lock.Index})
		}
	})
	for _, err := range s.Play(db) {
		if err != nil {
			return nil, err
		}
		for _, table := range tables {
			if t := db.Engine().Table(catalog.StorageName(table)); t != nil {
				for _, x := range t.Indexes() {
					if !slices.Contains(subjects, subject{table, x.Name()}) && hasUncommitted(x) {
						add(subject{table, x.Name()})
					}
				}
			}
		}
	}
	slices.SortStableFunc(subjects, func(a, b subject) int { return slices.Index(tables, a.table) - slices.Index(tables, b.table) })
	return subjects, nil
}

func hasUncommitted(x *txn.Index) bool {
	for r := range x.From("") {
		if x.ChangedBy(r) != nil {
			return true
		}
	}
	return false
}

// introAndSetup takes the comment that a script begins with as its introduction.
func introAndSetup(setup string) (intro, rest string) {
	var sentences []string
	rest = strings.TrimSpace(setup)
	for strings.HasPrefix(rest, "-- ") && !strings.HasPrefix(rest, "-- @") {
		line, after, _ := strings.Cut(rest, "\n")
		sentences, rest = append(sentences, strings.TrimSpace(line[len("-- "):])), strings.TrimSpace(after)
	}
	if len(rest) > mostSetup {
		rest = strings.ToValidUTF8(rest[:mostSetup], "") + "\n…"
	}
	return strings.Join(sentences, " "), rest
}
