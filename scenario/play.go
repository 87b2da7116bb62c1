package scenario

import (
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/nextkey/nextkey"
)

// Open returns a database with the scenario's set-up loaded. Its tables are
// analysed once, and not again as the steps change them. Close it when done.
func (s *Scenario) Open(options nextkey.Options) (*nextkey.DB, error) {
	db, err := nextkey.New(options)
	if err != nil {
		return nil, err
	}
	err = db.Load("SET GLOBAL innodb_stats_auto_recalc = OFF; " + s.Setup)
	for _, table := range slices.Sorted(maps.Keys(s.Rows)) {
		if err == nil {
			if err = db.SetRowCount(table, s.Rows[table]); err != nil {
				err = fmt.Errorf("@rows %s: %w", table, err)
			}
		}
	}
	if err != nil {
		db.Close()
		return nil, err
	}
	return db, nil
}

// Played is what one step came to.
type Played struct {
	// Step has the statement that goes on as its SQL, after @resume.
	Step
	// Result is the step's own, with the news of other sessions.
	Result nextkey.Result
	// Waited is how much time had to pass first, because the session was still waiting.
	Waited time.Duration
}

// Play runs the steps on a database from Open, and yields after each, when
// everything is at rest. SQL errors are outcomes. SQL that is not modelled ends
// the play with a [*nextkey.LineError]. Of the directives, only @resume and
// @purge next make something happen, and so only they yield.
func (s *Scenario) Play(db *nextkey.DB) iter.Seq2[Played, error] {
	return func(yield func(Played, error) bool) {
		p := player{db, map[string]int{}, map[string][]string{}}
		for _, step := range s.Steps {
			played, happened, err := p.play(step)
			if (happened || err != nil) && !yield(played, err) || err != nil {
				return
			}
		}
	}
}

type player struct {
	db     *nextkey.DB
	lines  map[string]int      // of each session's latest statement
	pauses map[string][]string // the points that each has yet to stop at
}

func (p player) play(step Step) (played Played, happened bool, _ error) {
	switch played.Step = step; step.Directive {
	case Note:
		return played, false, nil
	case Pause:
		p.pause(step)
		return played, false, nil
	case Purge:
		if step.Argument != "next" {
			p.db.Engine().HoldPurge = step.Argument == "off"
		} else {
			p.db.Engine().PurgeNext()
		}
		if played.Result.News = p.db.Advance(0); step.Argument == "off" {
			return played, false, nil
		}
	case Resume:
		session := p.db.Session(step.Session)
		if session.Status() != nextkey.Paused {
			return played, false, &nextkey.LineError{Line: step.Line, Err: fmt.Errorf("%s is not paused, but %s", step.Session, session.Status())}
		}
		played.Result, _ = session.Resume(nil)
		played.SQL = played.Result.SQL
	default:
		if p.db.Session(step.Session).Status() == nextkey.Paused {
			return played, false, &nextkey.LineError{Line: step.Line, Err: fmt.Errorf(`%s is paused, and needs "-- @resume %[1]s" first`, step.Session)}
		}
		played = execute(p.db, step)
	}
	for _, result := range append(played.Result.Resumed, played.Result) {
		if result.Session == step.Session && result.SQL == step.SQL {
			p.lines[step.Session] = step.Line
		}
		if errors.Is(result.Err, nextkey.ErrNotModelled) {
			return played, true, &nextkey.LineError{Line: p.lines[result.Session], Err: result.Err}
		}
	}
	return played, true, nil
}

func (p player) pause(step Step) {
	p.pauses[step.Session] = append(p.pauses[step.Session], step.Argument)
	p.db.Session(step.Session).Break(func(point nextkey.Point) bool {
		name, pauses := pointName(point), p.pauses[step.Session]
		i := slices.IndexFunc(pauses, func(pause string) bool { return strings.EqualFold(pause, name) })
		if i >= 0 {
			p.pauses[step.Session] = slices.Delete(pauses, i, i+1)
		}
		return i >= 0
	})
}

func execute(db *nextkey.DB, step Step) Played {
	session, played := db.Session(step.Session), Played{Step: step}
	var earlier nextkey.News
	if session.Status() == nextkey.Waiting {
		since := db.Now()
		result, _ := session.Wait()
		earlier, result.News = result.News, nextkey.News{}
		earlier.Resumed, played.Waited = slices.Insert(earlier.Resumed, 0, result), db.Now().Sub(since)
	}
	played.Result, _ = db.Session(step.Session).Exec(step.SQL)
	played.Result.Resumed = append(earlier.Resumed, played.Result.Resumed...)
	played.Result.Deadlocks = append(earlier.Deadlocks, played.Result.Deadlocks...)
	return played
}
