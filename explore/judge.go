package explore

import (
	"errors"
	"slices"
	"strings"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/txn"
)

// trouble is a finding without its witness yet.
type trouble struct {
	Finding
	at int // the move that it came with
}

// describe names a deadlock by who waits for what, wherever its cycle begins.
func describe(d nextkey.Deadlock) string {
	var waits []string
	for _, m := range d.Cycle {
		at := nextkey.Point{Lock: m.Wants}
		if m.Metadata != nil {
			at = nextkey.Point{Kind: txn.BeforeMetadata, Metadata: *m.Metadata}
		}
		waits = append(waits, m.Session+" wants "+strings.TrimPrefix(at.String(), "before "))
	}
	slices.Sort(waits)
	return strings.Join(waits, "; ")
}

// judge looks at the state in which nobody can move.
func (p *play) judge() {
	report := func(verdict Verdict, cause string) {
		p.trouble = append(p.trouble, trouble{Finding{Verdict: verdict, Cause: cause}, p.moves - 1})
	}
	var waiting []string
	for i, s := range p.sessions {
		switch {
		case s.err != nil && p.deadlock[i].Deadlock != nil && isDeadlock(s.err):
			p.trouble = append(p.trouble, p.deadlock[i])
		case s.err != nil:
			report(Violation, s.name+" fails: "+s.err.Error())
		case s.blocked:
			waiting = append(waiting, s.name+" waits for ever at: "+s.wish.label)
		case !s.ended:
			waiting = append(waiting, s.name+" waits for ever at: "+s.wish.String())
		}
	}
	switch {
	case p.cut || p.trouble != nil:
	case waiting != nil:
		report(Stuck, strings.Join(waiting, "; "))
	case len(p.checks)+len(p.search.setup.Checks) > 0:
		if broken := p.check(); broken != "" {
			report(Violation, broken)
		}
	}
}

// isDeadlock goes by the number as well, since a driver has an error type of its own.
func isDeadlock(err error) bool {
	return errors.Is(err, nextkey.ErrDeadlock) || strings.Contains(err.Error(), "1213 (40001)")
}

const checker = "check"

func (p *play) check() (broken string) {
	p.db.Engine().OnAccess = nil
	for _, s := range p.sessions {
		s.sql.Close()
	}
	session := p.db.Session(checker)
	for _, query := range p.search.setup.Checks {
		if broken, p.err = checkQuery(session, query); broken != "" || p.err != nil {
			return broken
		}
	}
	for _, invariant := range p.checks {
		if err := invariant(session); err != nil {
			return err.Error()
		}
	}
	return ""
}
