package report

import (
	"fmt"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/internal/phrase"
)

func lockPhrase(l nextkey.Lock) string {
	if l.Index == "" {
		return plain(l.ModeText + " on table " + l.Table)
	}
	return plain(fmt.Sprintf("%s on %s.%s (%s)", l.ModeText, l.Table, l.Index, l.Data))
}

func (p Printer) deadlock(d nextkey.Deadlock) {
	p.note(red("deadlock"))
	for i, m := range d.Cycle {
		next := d.Cycle[(i+1)%len(d.Cycle)]
		switch {
		case m.Metadata != nil:
			p.note(fmt.Sprintf("  %s wants the metadata lock %s on %s, and waits for %s", m.Session, m.Metadata.Mode, plain(m.Metadata.Object.Name), next.Session))
		case next.Holds.Waiting:
			p.note(fmt.Sprintf("  %s wants %s, where %s is queued first for %s", m.Session, lockPhrase(m.Wants), next.Session, next.Holds.ModeText))
		default:
			p.note(fmt.Sprintf("  %s wants %s, where %s holds %s", m.Session, lockPhrase(m.Wants), next.Session, next.Holds.ModeText))
		}
	}
	why, weights := phrase.Victim(&d)
	p.note("  " + why)
	for _, weight := range weights {
		p.note(faint("    " + weight))
	}
	if d.Estimated {
		p.note(yellow("  " + phrase.EstimatedVictim))
	}
}
