package page

import (
	"fmt"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/explain"
	"github.com/nextkey/nextkey/internal/phrase"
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
	r.step = -1
	r.add(r.camera.moment(), Remark{Text: "The tables are set up, and nothing is locked."})
	r.begin()
	r.camera.db.Observe(r.observe)
	for played, err := range s.Play(r.camera.db) {
		if err != nil {
			return err
		}
		r.rest(played)
		r.begin()
	}
	r.Steps, r.Lines = r.Steps[:r.step], r.camera.lines
	return nil
}

// begin makes room for a step. Which one it is shows only once it has been played.
func (r *recorder) begin() {
	r.step, r.events, r.skipped, r.ended = len(r.Steps), 0, 0, nil
	r.Steps = append(r.Steps, Step{})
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
	step := &r.Steps[r.step]
	switch step.Session = played.Session; played.Directive {
	case scenario.Resume:
		step.Note = "goes on"
	case scenario.Purge:
		step.Note = map[string]string{"next": "Purge removes what the oldest transaction has deleted.", "on": "Purge catches up."}[played.Argument]
		remarks = append(remarks, Remark{Text: step.Note})
	default:
		step.SQL = played.SQL
	}
	if played.Waited > 0 {
		remarks = append(remarks, Remark{Session: played.Session, Text: fmt.Sprintf("is still waiting, so %v pass.", played.Waited), Tone: waiting})
	}
	remarks = append(remarks, r.ended...)
	if played.Result.Status != nextkey.Done {
		r.open[played.Session] = r.step
	}
	remarks = append(remarks, r.unfinished(played.Result, m.Waits)...)
	if r.skipped > 0 {
		remarks = append(remarks, Remark{Text: fmt.Sprintf("This step had %s that the page does not stop at.", phrase.Count(r.skipped, "more lock event"))})
	}
	r.add(m, remarks...)
}

// unfinished tells of the statements that have come to wait, to wait for others than before, or to pause.
func (r *recorder) unfinished(own nextkey.Result, waits []Wait) (remarks []Remark) {
	for _, name := range r.Sessions {
		step, isOpen := r.open[name]
		if !isOpen {
			continue
		}
		outcome, remark := waitOf(name, waits)
		if session := r.camera.db.Session(name); session.Status() == nextkey.Paused {
			outcome, remark = pauseOf(name, session.Point())
			delete(r.open, name) // it ends in the step that resumes it
		}
		if step == r.step {
			remark.Details = append(remark.Details, pathsOf(own.Paths)...)
		}
		if earlier := r.Steps[step].Outcomes; len(earlier) == 0 || earlier[len(earlier)-1].Text != outcome.Text {
			r.conclude(step, outcome)
			remarks = append(remarks, remark)
		}
	}
	return remarks
}
