package report

import (
	"fmt"
	"slices"

	"github.com/nextkey/nextkey"
)

func lockPhrase(l nextkey.Lock) string {
	if l.Index == "" {
		return plain(l.ModeText + " on table " + l.Table)
	}
	return plain(fmt.Sprintf("%s on %s.%s (%s)", l.ModeText, l.Table, l.Index, l.Data))
}

func (p Printer) deadlock(d nextkey.Deadlock) {
	p.note(red("deadlock"))
	var victim nextkey.Member
	for i, m := range d.Cycle {
		next := d.Cycle[(i+1)%len(d.Cycle)]
		if m.Session == d.Victim {
			victim = m
		}
		switch {
		case m.Metadata != nil:
			p.note(fmt.Sprintf("  %s wants the metadata lock %s on %s, and waits for %s", m.Session, m.Metadata.Mode, plain(m.Metadata.Object.Name), next.Session))
		case next.Holds.Waiting:
			p.note(fmt.Sprintf("  %s wants %s, where %s is queued first for %s", m.Session, lockPhrase(m.Wants), next.Session, next.Holds.ModeText))
		default:
			p.note(fmt.Sprintf("  %s wants %s, where %s holds %s", m.Session, lockPhrase(m.Wants), next.Session, next.Holds.ModeText))
		}
	}
	if victim.Metadata != nil {
		p.note(fmt.Sprintf("  %s is the victim: reads and writes give way to GET_LOCK and DDL, and among equals the latest request does", d.Victim))
		return
	}
	why := "it weighs least"
	if slices.ContainsFunc(d.Cycle, func(m nextkey.Member) bool { return m.Session != d.Victim && m.Weight.Total() == victim.Weight.Total() }) {
		if why = "of the lightest, it comes last in the cycle"; d.Cycle[len(d.Cycle)-1].Session == d.Victim {
			why = "none weighs less, and it waited last"
		}
	}
	p.note(fmt.Sprintf("  %s is the victim: %s", d.Victim, why))
	for _, m := range d.Cycle {
		p.note(faint(fmt.Sprintf("    %s weighs %d: %s and %s", m.Session, m.Weight.Total(), count(m.Weight.UndoRecords, "undo record"), count(m.Weight.LockObjects, "lock object"))))
	}
	if d.Estimated {
		p.note(yellow("  The victim is an estimate: locks are counted by the page, and a table here is larger than one."))
	}
}
