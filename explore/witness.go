package explore

import (
	"fmt"
	"slices"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/scenario"
	"github.com/nextkey/nextkey/txn"
)

// witness writes the way to a finding as a scenario, with as few switches and directives as its events allow.
func (s *search) witness(events schedule, t trouble) (*scenario.Scenario, error) {
	var needed, asPlayed []int
	for i := 0; i <= t.at; i++ {
		if asPlayed = append(asPlayed, i); t.Deadlock == nil || events.before(i, events[t.at]) {
			needed = append(needed, i)
		}
	}
	for _, order := range [][]int{events.fewestSwitches(needed), asPlayed} {
		moves := make([]move, len(order))
		for i, at := range order {
			moves[i] = events[at].move
		}
		steps, reached, err := s.narrate(moves, t.Finding)
		if err != nil {
			return nil, err
		} else if !reached { // another order can tip a plan
			continue
		}
		w := &scenario.Scenario{Setup: s.setup.Setup, Rows: s.setup.Rows, Checks: s.setup.Checks, Steps: s.simplify(steps, t.Finding)}
		for _, query := range s.setup.Checks {
			if t.Verdict == Violation {
				w.Steps = append(w.Steps, scenario.Step{Session: checker, SQL: query})
			}
		}
		return w, nil
	}
	return nil, fmt.Errorf("%w: the same order does not end in the same way: %s", ErrUnrepeatable, t.Cause)
}

// fewestSwitches orders events so that each follows those that it depends on. It never
// pays to switch while an actor can go on, so the only question is who is next.
func (s schedule) fewestSwitches(events []int) []int {
	var own [maxSessions + 1][]int
	for _, i := range events {
		own[s[i].actor] = append(own[s[i].actor], i)
	}
	type progress [maxSessions + 1]int16
	type state struct {
		done  progress
		order []int
	}
	ready := func(done *progress, e *event) bool {
		for actor, time := range e.clock {
			if left := own[actor][done[actor]:]; actor != e.actor && len(left) > 0 && left[0] < int(time) {
				return false
			}
		}
		return true
	}
	const mostStates = 20_000
	seen := map[progress]bool{}
	for queue := []state{{}}; len(queue) > 0 && len(seen) < mostStates; queue = queue[1:] {
		if len(queue[0].order) == len(events) {
			return queue[0].order
		}
		for actor := range own {
			next := state{queue[0].done, slices.Clip(queue[0].order)}
			for _, i := range own[actor][next.done[actor]:] {
				if !ready(&next.done, s[i]) {
					break
				}
				next.done[actor], next.order = next.done[actor]+1, append(next.order, i)
			}
			if !seen[next.done] {
				seen[next.done], queue = true, append(queue, next)
			}
		}
	}
	return events
}

// narrate makes moves, and writes down the steps that force them. It reports whether they lead to the finding.
func (s *search) narrate(moves []move, want Finding) (steps []scenario.Step, reached bool, _ error) {
	p, err := s.newPlay(s.workers[0])
	if err != nil {
		return nil, false, err
	}
	defer p.close()
	if s.by == ByLock {
		steps = []scenario.Step{{Directive: scenario.Purge, Argument: "off"}}
	}
	for i := 0; i < len(moves) && p.err == nil; i++ {
		steps = append(steps, p.narrate(moves[i])...)
	}
	if p.movable == 0 && p.err == nil {
		p.judge()
	}
	return steps, p.err == nil && slices.ContainsFunc(append(p.trouble, p.deadlock...), func(t trouble) bool { return t.Cause == want.Cause }), nil
}

func (p *play) narrate(m move) []scenario.Step {
	if p.isPurge(m.actor) {
		p.make(m)
		return []scenario.Step{{Directive: scenario.Purge, Argument: "next"}}
	}
	s := p.sessions[m.actor]
	p.pin(s)
	wish, running := s.wish, s.running
	p.make(m)
	step := scenario.Step{Session: s.name, SQL: wish.String()}
	switch {
	case wish.sql == "" && s.blocked:
		return nil
	case wish.options != nil:
		return []scenario.Step{{Session: s.name, Directive: scenario.Note, Argument: wish.options[m.variant]}}
	case wish.sql == "":
		return []scenario.Step{{Session: s.name, Directive: scenario.Note, Argument: wish.label}}
	case running:
		step = scenario.Step{Session: s.name, Directive: scenario.Resume}
	}
	switch {
	case !s.running || p.search.by == ByStatement:
		return []scenario.Step{step}
	case s.sql.Status() == nextkey.Waiting:
		return []scenario.Step{scenario.PauseAt(s.name, nextkey.Point{Kind: txn.WhenWoken}), step}
	}
	return []scenario.Step{scenario.PauseAt(s.name, s.sql.Point()), step}
}

// simplify leaves out each directive without which the steps come to the same.
func (s *search) simplify(steps []scenario.Step, want Finding) []scenario.Step {
	steps = joinRuns(steps)
	end := s.outcome(steps, want)
	try := func(fewer []scenario.Step) bool {
		same := s.outcome(fewer, want) == end
		if same {
			steps = fewer
		}
		return same
	}
	for i := len(steps) - 1; i >= 0; i-- {
		if steps[i].Directive == scenario.Pause {
			try(withoutPause(steps, i))
		}
	}
	try(slices.DeleteFunc(slices.Clone(steps), func(step scenario.Step) bool { return step.Directive == scenario.Purge }))
	return steps
}

// joinRuns leaves out the pauses that the same session goes on from at once.
// One stays if the run later stops at a point of the same name, which could not be told from it.
func joinRuns(steps []scenario.Step) []scenario.Step {
	for i := len(steps) - 3; i >= 0; i = min(i-1, len(steps)-3) {
		pause, next := steps[i], steps[i+2]
		goesOn := next.Directive == scenario.Resume || next.Directive == scenario.Pause && next.Argument != pause.Argument && steps[i+3].Directive == scenario.Resume
		if pause.Directive == scenario.Pause && next.Session == pause.Session && goesOn {
			steps = withoutPause(steps, i)
		}
	}
	return steps
}

// withoutPause removes a pause and its resume. The pause that the resume was to run to takes its place.
func withoutPause(steps []scenario.Step, at int) []scenario.Step {
	fewer, session := slices.Clone(steps), steps[at].Session
	for i := at + 2; i < len(steps); i++ {
		switch step := steps[i]; {
		case step.Session == session && step.Directive == scenario.Pause:
			fewer[at] = step
			return slices.Delete(fewer, i, i+2)
		case step.Session == session && step.Directive == scenario.Resume:
			return slices.Delete(slices.Delete(fewer, i, i+1), at, at+1)
		}
	}
	return slices.Delete(fewer, at, at+1)
}

// outcome plays steps as the run command does, and sums up what must stay the same.
func (s *search) outcome(steps []scenario.Step, want Finding) string {
	db, err := s.workers[0].template.Fork()
	if err != nil {
		return err.Error()
	}
	defer db.Close()
	w := &scenario.Scenario{Steps: steps}
	seen := map[string][]string{}
	for played, err := range w.Play(db) {
		if err != nil || played.Waited > 0 {
			return "another course"
		}
		if d := played.Result.Deadlocks; want.Deadlock != nil && slices.ContainsFunc(d, func(d nextkey.Deadlock) bool { return describe(d) == want.Cause }) {
			seen[""] = []string{want.Cause}
		}
		for _, r := range append(played.Result.Resumed, played.Result) {
			if r.Status == nextkey.Done && r.SQL != "" && want.Deadlock == nil {
				seen[r.Session] = append(seen[r.Session], fmt.Sprint(r.Err, r.Rows, r.Affected, r.InsertID))
			}
		}
	}
	if want.Deadlock == nil {
		for _, t := range db.Engine().Tables() {
			for r := range t.Clustered().From("") {
				if !r.Deleted() {
					seen[""] = append(seen[""], fmt.Sprint(t.Clustered().Row(r)))
				}
			}
		}
	}
	return fmt.Sprint(seen)
}
