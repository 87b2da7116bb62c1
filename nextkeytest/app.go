package nextkeytest

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/explore"
	"github.com/nextkey/nextkey/internal/record"
	"github.com/nextkey/nextkey/internal/wire"
	"github.com/nextkey/nextkey/scenario"
	"github.com/nextkey/nextkey/server"
)

// Func is application code that is given a database.
type Func = func(*sql.DB) error

// App is application code whose orders can be explored.
type App struct {
	// Setup is a script of tables and rows, and Migrate, if set, makes more of them. Each runs once.
	Setup   string
	Migrate Func
	// Concurrent are the functions that run against each other, as sessions A, B and so on.
	// Each is called once for each order, with a handle of its own, and one runs at a time.
	// It is a finding if one returns an error.
	//
	// A function must send the same statements whenever it has had the same results,
	// timestamps aside, and use its handle from one goroutine and with one connection.
	Concurrent []Func
	// Check, if set, is given the database at the end of each order. It is a finding if it returns an error.
	Check Func
	// Params are go-sql-driver's, as for [WithParams].
	Params  string
	Options explore.Options
}

// ErrHandleShared is wrapped by the error for a function whose handle is not used as one session.
var ErrHandleShared = errors.New("a function must be one session")

// Explore runs the functions in every order. The error wraps [ErrHandleShared] or
// [explore.ErrUnrepeatable] for a function that cannot be explored.
func (app App) Explore(ctx context.Context) (explore.Result, error) {
	if len(app.Concurrent) == 0 {
		return explore.Result{}, errors.New("there are no concurrent functions to explore")
	}
	app.Params = cmp.Or(app.Params, defaultParams)
	setup, release, err := app.setUp()
	if err != nil {
		return explore.Result{}, fmt.Errorf("in the set-up: %w", err)
	}
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	l := lender{wire.NewLocalHost(release), app.Params, abort}
	result, err := explore.Programs(ctx, setup, func(w *explore.World) {
		for i, f := range app.Concurrent {
			w.Go(record.SessionName(i+1), func(s *explore.Session) error { return l.lend(s, f) })
		}
		if app.Check != nil {
			w.Check(func(s *nextkey.Session) error { return l.lend(s, app.Check) })
		}
	}, app.Options)
	if misuse := context.Cause(ctx); errors.Is(misuse, ErrHandleShared) {
		return explore.Result{}, misuse
	}
	return result, err
}

// setUp returns Setup followed by what Migrate has sent, so that a witness stands alone.
func (app App) setUp() (_ *scenario.Scenario, release string, _ error) {
	setup, err := scenario.Parse(app.Setup)
	if err != nil {
		return nil, "", err
	} else if len(setup.Steps) > 0 {
		return nil, "", fmt.Errorf("line %d is a step of a session", setup.Steps[0].Line)
	}
	recorder := record.Recorder{Setup: app.Setup}
	s, err := server.New(server.Options{Options: app.Options.DB, Observe: recorder.Observe})
	if err != nil {
		return nil, "", err
	}
	defer s.Close()
	s.Do(func(db *nextkey.DB) { release = db.Release() })
	handle, err := openHandle(app.Params, s.Dial)
	if err != nil {
		return nil, "", err
	}
	defer handle.Close()
	if app.Migrate == nil {
		return setup, release, nil
	}
	if err = s.Load(app.Setup); err == nil {
		err = app.Migrate(handle)
	}
	if err == nil {
		s.Close()
		setup.Setup, err = recorder.Script()
	}
	return setup, release, err
}

// AssertSafe fails the test unless every order is safe, and prints each finding with its witness as SQL.
func (app App) AssertSafe(t testing.TB) bool {
	t.Helper()
	result, err := app.Explore(t.Context())
	if err != nil {
		t.Error("nextkeytest: ", err)
		return false
	} else if result.Verdict == explore.Safe {
		return true
	}
	var text strings.Builder
	for _, f := range result.Findings {
		fmt.Fprintf(&text, "\n\n-- %s\n%s", f.Cause, f.Witness)
	}
	t.Errorf("nextkeytest: %s, after %d orders%s", result.Verdict, result.Schedules, &text)
	return false
}
