package explore

import (
	"errors"
	"fmt"
	"iter"
	"time"

	"github.com/nextkey/nextkey"
)

// World is the programs of one schedule.
type World struct {
	sessions []*Session
	checks   []func(*nextkey.Session) error
	script   bool
}

// Go adds a program, with a session of its own. It is a finding if the program returns an error.
//
// Programs run one at a time, and must do the same whenever they have seen the same.
// Variables that they share may be used only right after Yield, Await or Choose.
func (w *World) Go(name string, program func(*Session) error) {
	w.sessions = append(w.sessions, &Session{name: name, program: program})
}

// Check adds an invariant. It is given a new session when all programs have ended, and their open transactions are rolled back.
func (w *World) Check(invariant func(*nextkey.Session) error) { w.checks = append(w.checks, invariant) }

// ErrStopped is what Exec fails with once a schedule is over. The program should return.
var ErrStopped = errors.New("this schedule is over")

// Session is a program's connection, and its way to let others run.
type Session struct {
	name    string
	program func(*Session) error
	db      *nextkey.DB
	sql     *nextkey.Session

	resume func() (struct{}, bool)
	yield  func(struct{}) bool
	stop   func()

	wish     wish
	result   nextkey.Result
	choice   int
	running  bool // its statement has begun
	blocked  bool // in Await
	ended    bool
	err      error
	losses   int    // of deadlocks
	line     int    // of a script's present statement
	seen     uint64 // a hash of all results so far
	shares   bool   // it has had the chance to look at shared variables
	refusals int    // of calls after the end
}

// wish is what a program wants to do next: run a statement, or else pass a switch point of its own.
type wish struct {
	statement
	label   string
	options []string
	ready   func() bool
}

// Name returns the name that the program was added with.
func (s *Session) Name() string { return s.name }

// Exec runs a statement to its end, however long it has to wait. Arguments are as for [nextkey.Session.Exec].
func (s *Session) Exec(sql string, args ...any) (nextkey.Result, error) {
	statement, err := newStatement(sql, args)
	if err != nil {
		return nextkey.Result{}, err
	}
	if !s.ask(wish{statement: statement}) {
		// Libraries need errors to clean up after, but a program that retries them must end too.
		const patience = 100
		if s.refusals++; s.refusals > patience {
			panic(ErrStopped)
		}
		return nextkey.Result{Err: ErrStopped}, ErrStopped
	}
	return s.result, s.result.Err
}

// Yield lets others run. From its return to the program's next call, shared variables may be used.
// The label stands in witnesses.
func (s *Session) Yield(label string) { s.Await(label, nil) }

// Await is like Yield, but returns only at a moment when ready is true. That may look at shared variables and at Now.
func (s *Session) Await(label string, ready func() bool) { s.insist(wish{label: label, ready: ready}) }

// Choose is like Yield, and returns each of the options in some schedule.
func (s *Session) Choose(option string, others ...string) string {
	options := append([]string{option}, others...)
	s.insist(wish{label: option, options: options})
	return options[s.choice]
}

// Sleep lets time pass, at any moment that the search picks. The others stand still meanwhile, and their waits can time out.
func (s *Session) Sleep(d time.Duration) {
	s.insist(wish{statement: statement{sql: fmt.Sprintf("DO SLEEP(%g)", max(d, 0).Seconds())}})
}

// Now returns the virtual time.
func (s *Session) Now() time.Time { return s.db.Now() }

func (s *Session) ask(w wish) bool {
	s.wish = w
	return !s.ended && s.yield(struct{}{})
}

func (s *Session) insist(w wish) {
	if !s.ask(w) {
		panic(ErrStopped)
	}
}

// begin runs the program up to its first wish.
func (s *Session) begin() {
	s.resume, s.stop = iter.Pull(func(yield func(struct{}) bool) {
		defer func() {
			if caught := recover(); caught != nil && !s.ended {
				s.err = fmt.Errorf("panic: %v", caught)
			}
		}()
		s.yield = yield
		if err := s.program(s); !s.ended {
			s.err = err
		}
	})
	s.advance()
}

func (s *Session) advance() {
	_, more := s.resume()
	s.ended = !more
}

func (s *Session) halt() {
	if s.ended = true; s.stop != nil {
		s.stop()
	}
}

func (s *Session) canMove() bool {
	return !s.ended && !s.blocked && (!s.running || s.sql.Status() == nextkey.Paused)
}

// variants returns in how many ways the session's next move can go.
func (s *Session) variants() int { return max(1, len(s.wish.options)) }
