package main

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/nextkey/nextkey/explain/deadlocklog"
	"github.com/nextkey/nextkey/explore"
	"github.com/nextkey/nextkey/internal/page"
	"github.com/nextkey/nextkey/internal/report"
)

func init() { root.AddCommand(exploreCommand()) }

// explorer has the flags of explore, and the verdicts so far.
type explorer struct {
	model
	options     explore.Options
	by, like    string
	checks      []string
	asJSON      bool
	witnessFile string
	html        htmlFlag

	logs []deadlocklog.Deadlock
	done []report.Exploration
}

func exploreCommand() *cobra.Command {
	var e explorer
	command := &cobra.Command{
		Use:   "explore [FILE...]",
		Short: "Find the deadlock in any order of a scenario's sessions",
		Long: `Take a scenario's steps as one program for each session, and try every order.

The verdicts deadlock, stuck (a wait that only a timeout would end) and violation
(a check is not true at the end) come with a witness that "nextkey run" replays,
and have exit status 1. The status is 0 for safe, 3 if the budget ran out or the
search was interrupted, and 2 for bad input.`,
		Example: `  nextkey explore transfer.sql
  nextkey explore before.sql after.sql
  nextkey explore --by statement --witness deadlock.sql transfer.sql
  nextkey explore --check "SELECT MIN(stock) >= 0 FROM items" checkout.sql`,
		RunE: func(_ *cobra.Command, files []string) error {
			if err := e.prepare(files); err != nil {
				return err
			}
			ctx := interruptible()
			err := eachFile(files, func(file string) error { return e.explore(ctx, file) })
			if len(e.done) > 1 && !e.asJSON {
				report.Printer{Out: os.Stdout}.Verdicts(e.done)
			}
			return err
		},
	}
	e.addFlags(command)
	e.html.addFlag(command)
	flags := command.Flags()
	flags.StringVar(&e.by, "by", "lock", "where to switch sessions: at each `lock`, or each statement")
	flags.IntVar(&e.options.Budget, "budget", explore.DefaultBudget, "the most `schedules` to play for a file")
	flags.BoolVar(&e.options.All, "all", false, "list each distinct finding, not just the first")
	flags.BoolVar(&e.options.SkipNearby, "no-nearby", false, "after a safe verdict, do not try large tables and nearby data")
	flags.StringArrayVar(&e.checks, "check", nil, "a `query` that must be true at the end of every order")
	flags.StringVar(&e.like, "like", "", "say whether a deadlock is the one in this `log` of a real server")
	flags.StringVar(&e.witnessFile, "witness", "", "also write the first witness to a new `FILE`")
	flags.BoolVar(&e.asJSON, "json", false, "print one line of JSON for each file")
	return command
}

func (e *explorer) prepare(files []string) error {
	by := slices.Index([]string{explore.ByLock.String(), explore.ByStatement.String()}, e.by)
	switch {
	case by < 0:
		return fmt.Errorf("--by takes lock or statement, not %q", e.by)
	case e.options.Budget < 1:
		return errors.New("--budget must be at least 1")
	case e.witnessFile != "" && len(files) > 1:
		return errors.New("--witness takes one scenario at a time")
	}
	e.options.By, e.options.DB = explore.Granularity(by), e.Options
	if e.like != "" {
		text, err := readText(e.like)
		if err == nil {
			e.logs, err = deadlocklog.Parse(text)
		}
		if e.options.All = true; err != nil { // the log's deadlock need not be the first
			return inFile(e.like, err)
		}
	}
	return e.html.check(files...)
}

func (e *explorer) explore(ctx context.Context, file string) error {
	x, err := e.search(ctx, file)
	if e.asJSON {
		encoder := json.NewEncoder(os.Stdout)
		encoder.SetEscapeHTML(false)
		err = cmp.Or(err, encoder.Encode(x.Summary(file, err)))
	} else if err == nil {
		out := bufio.NewWriter(os.Stdout)
		if len(e.done) > 0 {
			_ = out.WriteByte('\n')
		}
		report.Printer{Out: out}.Exploration(x)
		err = out.Flush()
	}
	if err != nil {
		return err
	}
	e.done = append(e.done, x)
	draw := func() (*page.Page, error) { return page.Exploration(pageTitle(file), x.Result, x.Remedies, e.Options) }
	if err := errors.Join(e.save(x), e.html.write(draw)); err != nil {
		return err
	}
	switch x.Verdict {
	case explore.Safe:
		return nil
	case explore.Incomplete:
		return incomplete
	default:
		return found
	}
}

func (e *explorer) search(ctx context.Context, file string) (x report.Exploration, _ error) {
	s, err := e.readSteps(file)
	if err != nil {
		return x, err
	}
	s.Checks = append(s.Checks, e.checks...)
	options := e.options
	if term.IsTerminal(int(os.Stderr.Fd())) {
		next := time.Now().Add(time.Second)
		defer fmt.Fprint(os.Stderr, "\r\x1b[K")
		options.Progress = func(schedules int) {
			if now := time.Now(); now.After(next) {
				next = now.Add(time.Second / 4)
				fmt.Fprintf(os.Stderr, "\r%d of at most %d schedules", schedules, options.Budget)
			}
		}
	}
	x = report.Exploration{Name: displayName(file), Logs: e.logs}
	if x.Result, err = explore.Scenario(ctx, s, options); err == nil && x.Verdict == explore.Deadlock {
		x.Remedies, err = explore.Remedies(ctx, s, *x.Findings[0].Deadlock, options)
	}
	x.Interrupted = ctx.Err() != nil
	return x, err
}

func (e *explorer) save(x report.Exploration) error {
	witness := x.Witness()
	if e.witnessFile == "" || witness == nil {
		return nil
	}
	f, err := os.OpenFile(e.witnessFile, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = f.WriteString(witness.String())
	return cmp.Or(err, f.Close())
}
