package main

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/nextkey/nextkey/internal/page"
	"github.com/nextkey/nextkey/internal/report"
	"github.com/nextkey/nextkey/scenario"
)

func init() { root.AddCommand(runCommand()) }

func runCommand() *cobra.Command {
	var m model
	var asJSON bool
	var html htmlFlag
	command := &cobra.Command{
		Use:   "run [FILE...]",
		Short: "Play scenarios step by step",
		Long: `Play scenarios, and show each step's outcome and the locks gained and lost.
A scenario is set-up SQL, and then steps such as "A: BEGIN;". Without a file it
is read from standard input.

The exit status is 0 even if steps end in SQL errors, and 2 if a file cannot be
read or set up, or has SQL that is not modelled.`,
		Example: `  nextkey run examples/scenarios/range-for-update.sql
  nextkey run --mysql 8.0 --rows orders=1000000 checkout.sql
  nextkey run --html transfer.html transfer.sql
  nextkey run --json *.sql`,
		RunE: func(_ *cobra.Command, files []string) error {
			if err := html.check(files...); err != nil {
				return err
			}
			if asJSON {
				return eachFile(files, m.trace)
			}
			separator := ""
			return eachFile(files, func(file string) error {
				s, err := m.readSteps(file)
				if err != nil {
					return err
				}
				out := bufio.NewWriter(os.Stdout)
				_, _ = out.WriteString(separator)
				separator = "\n"
				if err := cmp.Or(report.Printer{Out: out}.Run(displayName(file), s, m.Options), out.Flush()); err != nil {
					return err
				}
				return html.write(func() (*page.Page, error) { return page.Play(pageTitle(file), s, m.Options) })
			})
		},
	}
	m.addFlags(command)
	command.Flags().BoolVar(&asJSON, "json", false, "print each file's trace as one line of JSON")
	html.addFlag(command)
	command.MarkFlagsMutuallyExclusive("html", "json")
	return command
}

// readSteps is read for a person, to whom a scenario without steps would show nothing.
func (m *model) readSteps(file string) (*scenario.Scenario, error) {
	s, err := m.read(file)
	if err != nil || len(s.Steps) > 0 {
		return s, err
	}
	if _, err := s.Run(m.Options); err != nil {
		return nil, err
	}
	return nil, errors.New(`no steps: put a session's name before each statement to play, as in "A: BEGIN;"`)
}

func (m *model) trace(file string) error {
	trace := scenario.Trace{Steps: []scenario.Frame{}}
	s, err := m.read(file)
	if err == nil {
		trace, err = s.Run(m.Options)
	}
	if trace.File = file; err != nil {
		trace.Error = inFile(file, err).Error()
	}
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	return cmp.Or(err, encoder.Encode(trace))
}
