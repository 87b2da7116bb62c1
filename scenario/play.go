package scenario

import (
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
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
	Step
	// Result is the step's own, with the news of other sessions.
	Result nextkey.Result
	// Waited is how much time had to pass first, because the session was still waiting.
	Waited time.Duration
}

// Play runs the steps on a database from Open, and yields after each, when
// everything is at rest. SQL errors are outcomes. SQL that is not modelled ends
// the play with a [*nextkey.LineError].
func (s *Scenario) Play(db *nextkey.DB) iter.Seq2[Played, error] {
	return func(yield func(Played, error) bool) {
		lines := map[string]int{}
		for _, step := range s.Steps {
			played := play(db, step)
			for _, result := range append(played.Result.Resumed, played.Result) {
				if result.Session == step.Session && result.SQL == step.SQL {
					lines[step.Session] = step.Line
				}
				if errors.Is(result.Err, nextkey.ErrNotModelled) {
					yield(played, &nextkey.LineError{Line: lines[result.Session], Err: result.Err})
					return
				}
			}
			if !yield(played, nil) {
				return
			}
		}
	}
}

func play(db *nextkey.DB, step Step) Played {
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
