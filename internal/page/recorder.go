package page

import (
	"cmp"
	"fmt"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/explain"
	"github.com/nextkey/nextkey/lockmgr"
	"github.com/nextkey/nextkey/scenario"
)

// recorder fills a page as its scenario is played.
type recorder struct {
	*Page
	camera camera
	// open has the step of each session's unfinished statement.
	open map[string]int
	// blocked has the sessions that wait for one of InnoDB's locks.
	blocked map[string]bool
	// unshown are the lock events since the last moment.
	unshown []Remark
	// Of the step under way:
	step, events, skipped int
	ended                 []Remark
}

func (r *recorder) record(s *scenario.Scenario) error {
	for _, step := range s.Steps {
		r.Steps = append(r.Steps, stepOf(step))
	}
	r.step = -1
	r.add(r.camera.moment(), Remark{Text: "The tables are set up, and nothing is locked."})
	r.step = 0
	r.camera.db.Observe(r.observe)
	for played, err := range s.Play(r.camera.db) {
		if err != nil {
			return err
		}
		r.rest(played)
		r.step, r.events, r.skipped, r.ended = r.step+1, 0, 0, nil
	}
	r.Lines = r.camera.lines
	return nil
}

func (r *recorder) add(m Moment, remarks ...Remark) {
	m.Step, m.Remarks = r.step, remarks
	r.Moments = append(r.Moments, m)
}

func (r *recorder) observe(e nextkey.Event) {
	switch e.Kind {
	case nextkey.DeadlockFound:
		r.showEvents()
		r.deadlock(e.Deadlock)
	case nextkey.StatementEnded:
		r.statementEnded(*e.Result)
		r.showEvents()
	default:
		r.lockChanged(e)
	}
}

func (r *recorder) lockChanged(e nextkey.Event) {
	session := e.Lock.Session
	// These are told in the middle of a release or of a record's removal, when a
	// picture would have two holders of one lock. They are shown with what comes next.
	midway := e.Kind == nextkey.LockGranted || e.Kind == nextkey.LockDropped || e.Kind == nextkey.LockTaken && e.Lock.Reason == lockmgr.Inherited
	if e.Kind == nextkey.LockBlocked && r.blocked[session] {
		return // it only has another blocker now
	} else if e.Kind != nextkey.LockTaken {
		r.blocked[session] = e.Kind == nextkey.LockBlocked
	}
	if r.events == mostEvents || r.camera.work > mostWork {
		r.skipped++
		return
	}
	r.events++
	if r.unshown = append(r.unshown, lockRemark(e)); !midway {
		r.showEvents()
	}
}

func (r *recorder) showEvents() {
	if r.unshown != nil {
		m := r.camera.moment()
		m.Minor = true
		r.add(m, r.unshown...)
		r.unshown = nil
	}
}

func (r *recorder) deadlock(d *nextkey.Deadlock) {
	m := r.camera.moment()
	m.Victim, m.Mermaid = d.Victim, explain.Cycle(*d).Mermaid()
	for _, w := range cycleOf(d) {
		m.Waits = withWait(m.Waits, w)
	}
	r.add(m, deadlockRemark(d))
}

func (r *recorder) statementEnded(result nextkey.Result) {
	at, waited := r.open[result.Session]
	if !waited {
		at = r.step
	}
	delete(r.open, result.Session)
	outcome := outcomeOf(result)
	r.conclude(at, outcome)
	r.ended = append(r.ended, endRemark(result, outcome, waited))
}

// conclude gives a step an outcome from the next moment on.
func (r *recorder) conclude(step int, o Outcome) {
	o.From = len(r.Moments)
	r.Steps[step].Outcomes = append(r.Steps[step].Outcomes, o)
}

// rest adds the moment at which a step is over.
func (r *recorder) rest(played scenario.Played) {
	r.showEvents()
	m := r.camera.moment()
	var remarks []Remark
	if played.Waited > 0 {
		remarks = append(remarks, Remark{Session: played.Session, Text: fmt.Sprintf("is still waiting, so %v pass.", played.Waited), Tone: waiting})
	}
	remarks = append(remarks, r.ended...)
	if played.Session != "" && played.Result.Status != nextkey.Done {
		outcome, remark := unfinished(played.Result, m.Waits)
		r.open[played.Session] = r.step
		r.conclude(r.step, outcome)
		remarks = append(remarks, remark)
	}
	if r.skipped > 0 {
		remarks = append(remarks, Remark{Text: fmt.Sprintf("This step had %s that the page does not stop at.", count(r.skipped, "more lock event"))})
	}
	if len(remarks) == 0 {
		remarks = []Remark{{Text: cmp.Or(r.Steps[r.step].Note, "Nothing happens.")}}
	}
	r.add(m, remarks...)
}

func stepOf(step scenario.Step) Step { return Step{Session: step.Session, SQL: step.SQL} }
