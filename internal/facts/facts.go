// Package facts compares traces, as sorted sentences about each step.
package facts

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/nextkey/nextkey/scenario"
)

var (
	ordered    = regexp.MustCompile(`(?i)\border\s+by\b`)
	aboutNames = regexp.MustCompile(`(?i)^(lock|alter|drop|truncate|rename|create)\b|get_lock`)
)

// Outcomes returns what the clients saw at a step. Rows are sorted unless the query orders them.
func Outcomes(frames []scenario.Frame, step int) []string {
	describe := func(session string, o scenario.Outcome) string {
		sql := ""
		for _, f := range frames[:step+1] {
			if f.Session == session {
				sql = f.SQL
			}
		}
		var rows []string
		for _, row := range o.Rows {
			text, _ := json.Marshal(row)
			rows = append(rows, string(text))
		}
		if !ordered.MatchString(sql) {
			slices.Sort(rows)
		}
		switch {
		case o.Status == "error":
			return fmt.Sprint("error ", o.Error)
		case rows != nil:
			return "rows " + strings.Join(rows, " ")
		case o.Affected != 0:
			return fmt.Sprint("affected ", o.Affected)
		}
		return o.Status
	}
	f := frames[step]
	facts := []string{describe(f.Session, f.Outcome)}
	for _, r := range f.Resumed {
		facts = append(facts, r.Session+" resumes: "+describe(r.Session, r.Outcome))
	}
	slices.Sort(facts[1:])
	return facts
}

// Locks returns the locks and waits after a step. Metadata locks count only in a scenario that is about them.
func Locks(frames []scenario.Frame, step int) (facts []string) {
	f := frames[step]
	for _, l := range f.Locks {
		facts = append(facts, sentence(l.Session, strings.TrimSuffix(l.Table+"."+l.Index, "."), l.Mode, l.Data, l.Status))
	}
	for _, w := range f.Waits {
		facts = append(facts, w.Waiter+" waits for "+w.Blocker)
	}
	if len(f.MetadataLocks) > 0 && slices.ContainsFunc(frames, func(f scenario.Frame) bool { return aboutNames.MatchString(f.SQL) }) {
		for _, l := range f.MetadataLocks {
			facts = append(facts, sentence(l.Session, l.Object, "metadata", l.Mode, l.Status))
		}
	}
	slices.Sort(facts)
	return slices.Compact(facts)
}

func sentence(words ...string) string {
	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" || word == "GRANTED" }), " ")
}

// IsRace reports whether a step sets several sessions running at once, so that a real server can go either way.
func IsRace(frames []scenario.Frame, step int) bool {
	const timeout, deadlock = 1205, 1213
	if step == 0 {
		return false
	}
	f, after, running := frames[step], requests(frames[step]), map[string]bool{}
	for session, request := range requests(frames[step-1]) {
		at := slices.IndexFunc(f.Resumed, func(r scenario.Resumed) bool { return r.Session == session })
		switch {
		case at >= 0 && f.Resumed[at].Error == deadlock: // the step's own statement waited for it
			running[f.Session] = running[f.Session] || f.Outcome.Error != deadlock
		case at < 0 || f.Resumed[at].Error != timeout:
			running[session] = after[session] != request
		}
	}
	count := 0
	for _, runs := range running {
		if runs {
			count++
		}
	}
	return count > 1
}

func requests(f scenario.Frame) map[string]string {
	waiting := map[string]string{}
	for _, l := range f.Locks {
		if l.Status != "GRANTED" {
			waiting[l.Session] = l.Table + l.Index + l.Mode + l.Data
		}
	}
	for _, l := range f.MetadataLocks {
		if l.Status != "GRANTED" {
			waiting[l.Session] = l.Object + l.Mode
		}
	}
	return waiting
}

// Difference is where two traces part.
type Difference struct {
	Step int
	// Server and Model are the facts that only that side has.
	Server, Model []string
}

// Compare returns the first difference between a server's frames and the model's,
// or nil. It goes no further than the first race, and returns how many steps that was.
func Compare(server, model []scenario.Frame) (_ *Difference, compared int) {
	for step := range server {
		if step >= len(model) {
			return &Difference{Step: step, Server: Outcomes(server, step)}, step
		} else if IsRace(server, step) || IsRace(model, step) {
			return nil, step
		}
		real, own := slices.Concat(Outcomes(server, step), Locks(server, step)), slices.Concat(Outcomes(model, step), Locks(model, step))
		if !slices.Equal(real, own) {
			return &Difference{step, Without(real, own), Without(own, real)}, step
		}
	}
	return nil, len(server)
}

// Without returns the facts that are not among others.
func Without(facts, others []string) []string {
	known := map[string]bool{}
	for _, fact := range others {
		known[fact] = true
	}
	return slices.DeleteFunc(slices.Clone(facts), func(fact string) bool { return known[fact] })
}

// Transcript returns a script with, under each step, its outcome and the locks gained and lost. It ends before a race.
func Transcript(s *scenario.Scenario, frames []scenario.Frame) string {
	var text strings.Builder
	text.WriteString((&scenario.Scenario{Setup: s.Setup, Rows: s.Rows}).String())
	var held []string
	for step, f := range frames {
		if IsRace(frames, step) {
			break
		}
		now := Locks(frames, step)
		fmt.Fprintf(&text, "%s: %s;\n", f.Session, f.SQL)
		for i, facts := range [][]string{Without(Outcomes(frames, step), []string{"ok"}), Without(held, now), Without(now, held)} {
			for _, fact := range facts {
				fmt.Fprintf(&text, "--   %c %s\n", "=-+"[i], strings.ReplaceAll(fact, "\n", `\n`))
			}
		}
		held = now
	}
	return text.String()
}
