package page

import (
	"fmt"
	"strings"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/explain"
	"github.com/nextkey/nextkey/internal/phrase"
	"github.com/nextkey/nextkey/lockmgr"
	"github.com/nextkey/nextkey/scenario"
	"github.com/nextkey/nextkey/txn"
)

const mostRows = 10

// covered names the record, the gap or both that a lock is on.
func covered(l nextkey.Lock) string {
	if len(l.Key) > 1 {
		l.Data = "⟨" + l.Data + "⟩"
	}
	switch {
	case l.Key == nil:
		return "the last gap"
	case l.Kind == lockmgr.RecordOnly:
		return "record " + l.Data
	case l.Kind == lockmgr.NextKey:
		return "record " + l.Data + " and the gap before it"
	default:
		return "the gap before " + l.Data
	}
}

func lockPhrase(l nextkey.Lock) string {
	switch {
	case l.Index == "":
		return l.ModeText + " on table " + l.Table
	case l.Kind == lockmgr.InsertIntention:
		return fmt.Sprintf("room to insert into %s in %s.%s", covered(l), l.Table, l.Index)
	default:
		return fmt.Sprintf("%s on %s in %s.%s", l.Mode, covered(l), l.Table, l.Index)
	}
}

func conflict(request, blocker nextkey.Lock) string {
	has := "holds"
	if blocker.Waiting {
		has = "is queued first for"
	}
	return fmt.Sprintf("wants %s, where %s %s %s", lockPhrase(request), blocker.Session, has, blocker.Mode)
}

func nameConflict(l nextkey.MetadataLock) string {
	return fmt.Sprintf("wants the metadata lock %s on %s", l.Mode, objectName(l))
}

func lockRemark(e nextkey.Event) Remark {
	format := map[nextkey.EventKind]string{
		nextkey.LockTaken:    "gets %s.",
		nextkey.LockBlocked:  "has to wait for %s.",
		nextkey.LockGranted:  "stops waiting, and gets %s.",
		nextkey.LockDropped:  "stops waiting for %s, without getting it.",
		nextkey.LockReturned: "gives back %s.",
	}[e.Kind]
	remark := Remark{Session: e.Lock.Session, Text: fmt.Sprintf(format, lockPhrase(e.Lock))}
	if e.Kind == nextkey.LockTaken || e.Kind == nextkey.LockBlocked {
		remark.Details = []string{explain.Why(e.Lock)}
	}
	if e.Kind == nextkey.LockBlocked {
		remark.Tone = waiting
	}
	return remark
}

func outcomeOf(r nextkey.Result) Outcome {
	switch {
	case r.Err != nil:
		return Outcome{Text: r.Err.Error(), Tone: bad}
	case r.Columns != nil:
		return Outcome{Text: phrase.Count(len(r.Rows), "row"), Tone: good, Rows: rowsOf(r)}
	case scenario.ChangesRows(r.SQL):
		return Outcome{Text: phrase.Count(r.Affected, "row") + " affected", Tone: good}
	default:
		return Outcome{Tone: good}
	}
}

func rowsOf(r nextkey.Result) [][]string {
	if len(r.Rows) == 0 {
		return nil
	}
	rows := [][]string{nil}
	for _, c := range r.Columns {
		rows[0] = append(rows[0], c.Name)
	}
	for _, row := range r.Rows[:min(len(r.Rows), mostRows)] {
		var cells []string
		for _, v := range row {
			cells = append(cells, v.String())
		}
		rows = append(rows, cells)
	}
	if len(r.Rows) > mostRows {
		rows = append(rows, []string{"…"})
	}
	return rows
}

func endRemark(r nextkey.Result, o Outcome, waited bool) Remark {
	remark := Remark{Session: r.Session, Text: "is done", Details: pathsOf(r.Paths)}
	if waited {
		remark.Text = "goes on, and is done"
	}
	if o.Tone == bad {
		remark.Text, remark.Tone = "fails", bad
	}
	if o.Text == "" {
		remark.Text += " with " + strings.ToUpper(strings.Fields(r.SQL + " it")[0]) + "."
	} else {
		remark.Text += ": " + o.Text + "."
	}
	return remark
}

func pathsOf(paths []nextkey.Path) (texts []string) {
	for _, path := range paths {
		text := "Access path: " + path.String() + "."
		if path.Estimated {
			text += " That is an estimate, since the table is larger than a page."
		}
		texts = append(texts, text)
	}
	return texts
}

func waitOf(session string, waits []Wait) (Outcome, Remark) {
	var blockers, details []string
	for _, w := range waits {
		if w.Waiter == session {
			blockers, details = append(blockers, w.Blocker), append(details, "It "+w.Text+".")
		}
	}
	text := "waits for " + strings.Join(blockers, " and ")
	return Outcome{Text: text, Tone: waiting}, Remark{Session: session, Text: text + ".", Tone: waiting, Details: details}
}

func pauseOf(session string, p nextkey.Point) (Outcome, Remark) {
	text := "pauses " + p.String()
	if p.Kind == txn.BeforeRequest {
		text = "pauses before it asks for " + lockPhrase(p.Lock)
	}
	return Outcome{Text: text}, Remark{Session: session, Text: text + ".", Details: []string{"A real server can let others run here, in the middle of a statement."}}
}

func cycleOf(d *nextkey.Deadlock) (cycle []Wait) {
	for i, m := range d.Cycle {
		next := d.Cycle[(i+1)%len(d.Cycle)]
		w := Wait{Waiter: m.Session, Blocker: next.Session, InCycle: true}
		if m.Metadata != nil {
			w.Text = nameConflict(*m.Metadata)
		} else {
			w.Text = conflict(m.Wants, next.Holds)
		}
		cycle = append(cycle, w)
	}
	return cycle
}

func deadlockRemark(d *nextkey.Deadlock) Remark {
	why, weights := phrase.Victim(d)
	remark := Remark{Text: "Deadlock. " + why + ".", Tone: bad}
	for _, weight := range weights {
		remark.Details = append(remark.Details, weight+".")
	}
	if d.Estimated {
		remark.Details = append(remark.Details, phrase.EstimatedVictim)
	}
	return remark
}
