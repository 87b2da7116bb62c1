// Command nextkey shows what MySQL's InnoDB locks, without a server.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/scenario"
)

// exit is an exit status whose cause has been printed already.
type exit int

// The exit statuses besides 0.
const (
	found      exit = 1 // what was looked for: a deadlock, or a difference
	badInput   exit = 2
	incomplete exit = 3
)

func (e exit) Error() string { return fmt.Sprint("exit status ", int(e)) }

// root is the command that the others add themselves to.
var root = &cobra.Command{
	Use:           "nextkey",
	Short:         "Show what MySQL's InnoDB locks, who waits, and who is the deadlock victim",
	Example:       "  nextkey run scenario.sql",
	SilenceErrors: true,
	SilenceUsage:  true,
}

func main() {
	if build, ok := debug.ReadBuildInfo(); ok {
		root.Version = build.Main.Version
	}
	err := root.Execute()
	if status, ok := errors.AsType[exit](err); ok {
		os.Exit(int(status))
	} else if err != nil {
		complain(err)
		os.Exit(int(badInput))
	}
}

// interruptible returns a context that the first Ctrl-C cancels. The second ends the program.
func interruptible() context.Context {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx
}

func complain(err error) { fmt.Fprintln(os.Stderr, "nextkey:", err) }

// model has the flags that say what to simulate.
type model struct {
	nextkey.Options
	rows map[string]int
}

func (m *model) addFlags(command *cobra.Command) {
	command.Flags().StringVar(&m.MySQL, "mysql", "8.4", "the `version` to model: 8.0, 8.4 or 9.6")
	command.Flags().StringVar(&m.Collation, "collation", "", "the server's default `collation`, for tables that state none")
	command.Flags().StringToIntVar(&m.rows, "rows", nil, "plan as if a table had so many rows, as in `orders=1000000`")
	command.PreRunE = func(*cobra.Command, []string) error {
		db, err := nextkey.New(m.Options)
		if err == nil {
			db.Close()
		}
		return err
	}
}

func (m *model) read(file string) (*scenario.Scenario, error) {
	text, err := readText(file)
	if err != nil {
		return nil, err
	}
	s, err := scenario.Parse(text)
	for table, rows := range m.rows {
		if err == nil {
			s.SetRows(table, rows)
		}
	}
	return s, err
}

const standardInput = "-"

func readText(file string) (string, error) {
	var source io.Reader = os.Stdin
	if file != standardInput {
		f, err := os.Open(file)
		if err != nil {
			return "", errors.Unwrap(err)
		}
		defer f.Close()
		source = f
	}
	return scenario.ReadText(source)
}

// eachFile goes on after a file that fails, and returns the gravest status.
func eachFile(files []string, do func(file string) error) error {
	if len(files) == 0 {
		files = []string{standardInput}
	}
	var worst exit
	for _, file := range files {
		err := do(file)
		status, printed := errors.AsType[exit](err)
		if err != nil && !printed {
			complain(inFile(file, err))
			status = badInput
		}
		if worst != badInput && (status == badInput || status == found || worst == 0) {
			worst = status
		}
	}
	if worst == 0 {
		return nil
	}
	return worst
}

// inFile puts the file and the line before an error.
func inFile(file string, err error) error {
	if at, ok := errors.AsType[*nextkey.LineError](err); ok {
		return fmt.Errorf("%s:%d: %w", displayName(file), at.Line, at.Err)
	}
	return fmt.Errorf("%s: %w", displayName(file), err)
}

func displayName(file string) string {
	if file == standardInput {
		return "standard input"
	}
	return file
}
