package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/internal/phrase"
	"github.com/nextkey/nextkey/lockmgr"
	"github.com/nextkey/nextkey/scenario"
)

// How much of one step is shown.
const (
	mostRows  = 20
	mostLocks = 40
)

// Run plays a scenario, and writes each step's outcome and the locks gained and lost.
func (p Printer) Run(name string, s *scenario.Scenario, options nextkey.Options) error {
	db, err := s.Open(options)
	if err != nil {
		return err
	}
	defer db.Close()
	p.line("%s", faint(fmt.Sprintf("%s, as on MySQL %s", plain(name), db.Version())))
	var held []entry
	showNames := false
	for played, err := range s.Play(db) {
		if err != nil {
			return err
		}
		p.step(db, played)
		// Every statement takes metadata locks, but they matter only once something unusual has.
		names := db.MetadataLocks()
		showNames = showNames || slices.ContainsFunc(names, func(l nextkey.MetadataLock) bool { return l.Waiting || l.Mode > lockmgr.SharedWrite })
		now := entries(db.Locks(), names, showNames)
		p.changes(held, now)
		held = now
	}
	for _, name := range s.Sessions() {
		if db.Session(name).Status() == nextkey.Waiting {
			p.line("\n%s", yellow(name+" is still waiting at the end."))
		}
	}
	return nil
}

func (p Printer) step(db *nextkey.DB, played scenario.Played) {
	result, resumed := played.Result, played.Result.Resumed
	if p.line(""); len(resumed) > 0 && resumed[0].Session == played.Session {
		p.line("%s", yellow(fmt.Sprintf("%s is still waiting, so %v pass.", played.Session, played.Waited)))
		p.outcome(db, played.Session+" resumes: ", resumed[0])
		resumed = resumed[1:]
	}
	switch played.Directive {
	case scenario.Purge:
		p.line("%s", bold("Purge runs."))
	case scenario.Resume:
		p.line("%s %s", bold(played.Session+" goes on:"), faint(plain(played.SQL)))
	default:
		p.line("%s %s", bold(played.Session+":"), plain(played.SQL))
	}
	for _, d := range result.Deadlocks {
		p.deadlock(d)
	}
	p.outcome(db, "", result)
	for _, r := range resumed {
		p.outcome(db, r.Session+" resumes: ", r)
	}
}

func (p Printer) outcome(db *nextkey.DB, prefix string, r nextkey.Result) {
	var text string
	switch {
	case r.Status == nextkey.Waiting:
		text = yellow("waits for " + strings.Join(blockers(db, r.Session), " and "))
	case r.Status == nextkey.Paused:
		text = yellow("pauses " + plain(db.Session(r.Session).Point().String()))
	case r.Err != nil:
		text = red(plain(r.Err.Error()))
	case r.Columns != nil:
		text = phrase.Count(len(r.Rows), "row")
	case scenario.ChangesRows(r.SQL):
		text = phrase.Count(r.Affected, "row") + " affected"
	case prefix == "":
		return
	default:
		text = "done"
	}
	var paths []string
	for _, path := range r.Paths {
		if paths = append(paths, plain(path.String())); path.Estimated {
			paths[len(paths)-1] += " (an estimate, past one page)"
		}
	}
	if paths != nil && prefix == "" {
		text += faint("  by " + strings.Join(paths, ", "))
	}
	p.note(prefix + text)
	p.rows(r)
}

func blockers(db *nextkey.DB, session string) (names []string) {
	for _, w := range db.Waits() {
		if w.Request.Session == session && !slices.Contains(names, w.Blocker.Session) {
			names = append(names, w.Blocker.Session)
		}
	}
	for _, l := range db.MetadataLocks() {
		if l.Session == session {
			names = append(names, l.Blockers...)
		}
	}
	return names
}

func (p Printer) rows(r nextkey.Result) {
	if len(r.Rows) == 0 {
		return
	}
	rows := [][]string{{""}}
	for _, c := range r.Columns {
		rows[0] = append(rows[0], faint(plain(c.Name)))
	}
	for _, row := range r.Rows[:min(len(r.Rows), mostRows)] {
		cells := []string{""}
		for _, v := range row {
			cells = append(cells, plain(v.String()))
		}
		rows = append(rows, cells)
	}
	if p.columns(rows); len(r.Rows) > mostRows {
		p.note(faint(fmt.Sprintf("  and %d more", len(r.Rows)-mostRows)))
	}
}

// entry is a lock of either sort, as the cells of its line.
type entry struct {
	session, object, mode, data string
	waiting                     bool
	meaning                     string
}

func entries(locks []nextkey.Lock, names []nextkey.MetadataLock, showNames bool) (all []entry) {
	for _, l := range names {
		if showNames && (l.Mode != lockmgr.IntentionExclusive || l.Waiting) {
			all = append(all, entry{l.Session, cmp.Or(l.Object.Name, l.Object.Namespace.String()), l.Mode.String(), "", l.Waiting, "metadata lock"})
		}
	}
	for _, l := range locks {
		e := entry{l.Session, l.Table, l.ModeText, l.Data, l.Waiting, l.Kind.String() + ": " + l.Reason.String()}
		if l.Index != "" {
			e.object += "." + l.Index
		}
		if l.Index != "" && l.Key == nil && l.Kind == lockmgr.NextKey {
			e.meaning = "the last gap: " + l.Reason.String()
		}
		all = append(all, e)
	}
	return all
}

func (p Printer) changes(before, after []entry) {
	var rows [][]string
	add := func(sign string, these, others []entry, skip func(entry) bool) {
		known := make(map[entry]bool, len(others))
		for _, e := range others {
			known[e] = true
		}
		for _, e := range these {
			if known[e] || skip(e) {
				continue
			}
			meaning := faint(e.meaning)
			if e.waiting {
				meaning = yellow("waiting") + " " + meaning
			}
			rows = append(rows, []string{sign + " " + e.session, plain(e.object), e.mode, plain(e.data), meaning})
		}
	}
	holders := map[string]bool{}
	for _, e := range after {
		holders[e.session] = true
	}
	lost := map[string]int{}
	var emptied []string
	for _, e := range before {
		if lost[e.session]++; !holders[e.session] && lost[e.session] == 1 {
			emptied = append(emptied, e.session)
		}
	}
	for _, session := range emptied {
		p.note(fmt.Sprintf("- %s releases its %s", session, phrase.Count(lost[session], "lock")))
	}
	add("-", before, after, func(e entry) bool { return !holders[e.session] })
	add(green("+"), after, before, func(entry) bool { return false })
	if p.columns(rows[:min(len(rows), mostLocks)]); len(rows) > mostLocks {
		p.note(faint(fmt.Sprintf("and %d more; --json lists them all", len(rows)-mostLocks)))
	}
}
