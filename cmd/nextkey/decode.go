package main

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/nextkey/nextkey/explain/deadlocklog"
	"github.com/nextkey/nextkey/internal/report"
)

func init() { root.AddCommand(decodeCommand()) }

type decoder struct {
	model
	schemaFile         string
	asJSON, asScenario bool
	only               int
	schema             *deadlocklog.Schema
	deadlocks          []report.Decoded
}

func decodeCommand() *cobra.Command {
	var d decoder
	command := &cobra.Command{
		Use:   "decode [FILE...]",
		Short: "Say what a deadlock log means",
		Long: `Read the deadlocks in SHOW ENGINE INNODB STATUS or in an error log, from MySQL
or MariaDB, and say who held and wanted what, which pattern that is, and how it
is usually cured. The text may be cut short, indented, prefixed or escaped.
Without a file it is read from standard input.

The exit status is 2 if a file cannot be read or has no deadlock.`,
		Example: `  mysql -e 'SHOW ENGINE INNODB STATUS' | nextkey decode
  nextkey decode --schema dump.sql error.log
  nextkey decode --schema dump.sql --scenario status.txt > start.sql`,
		RunE: func(_ *cobra.Command, files []string) error { return d.run(files) },
	}
	d.addFlags(command)
	command.Flags().StringVar(&d.schemaFile, "schema", "", "a `file` with the tables, such as a mysqldump, to decode keys by")
	command.Flags().BoolVar(&d.asJSON, "json", false, "print JSON")
	command.Flags().BoolVar(&d.asScenario, "scenario", false, "print a scenario to start from, for the last deadlock; needs --schema")
	command.Flags().IntVar(&d.only, "only", 0, "take only the `N`th deadlock, counting from 1")
	command.MarkFlagsMutuallyExclusive("json", "scenario")
	return command
}

func (d *decoder) run(files []string) error {
	if d.schemaFile != "" {
		script, err := d.read(d.schemaFile)
		if err == nil {
			d.schema, err = deadlocklog.NewSchema(script, d.Options)
		}
		if err != nil {
			return inFile(d.schemaFile, err)
		}
	} else if d.asScenario {
		return errors.New("--scenario needs --schema, since a log does not have the tables")
	}
	status := eachFile(files, d.decode)
	if len(d.deadlocks) == 0 {
		return status
	} else if d.only < 0 || d.only > len(d.deadlocks) {
		return fmt.Errorf("--only %d: the deadlocks go from 1 to %d", d.only, len(d.deadlocks))
	} else if d.only > 0 {
		d.deadlocks = d.deadlocks[d.only-1 : d.only]
	}
	out := bufio.NewWriter(os.Stdout)
	return cmp.Or(d.print(out), out.Flush(), status)
}

func (d *decoder) decode(file string) error {
	text, err := readText(file)
	if err != nil {
		return err
	}
	deadlocks, err := deadlocklog.Parse(text)
	for _, deadlock := range deadlocks {
		caveats := deadlock.Caveats()
		if d.schema != nil {
			caveats = append(d.schema.Decode(&deadlock), caveats...)
		} else {
			caveats = append(caveats, "Keys are shown as InnoDB stores them. Give --schema to see their values.")
		}
		d.deadlocks = append(d.deadlocks, report.Decoded{Deadlock: deadlock, File: displayName(file), Pattern: deadlock.Pattern(), Caveats: caveats})
	}
	return err
}

func (d *decoder) print(out io.Writer) error {
	switch {
	case d.asJSON:
		encoder := json.NewEncoder(out)
		encoder.SetEscapeHTML(false)
		return encoder.Encode(map[string][]report.Decoded{"deadlocks": d.deadlocks})
	case d.asScenario:
		script, _, err := d.schema.Scenario(&d.deadlocks[len(d.deadlocks)-1].Deadlock)
		if err != nil {
			return inFile(d.schemaFile, err)
		}
		_, err = io.WriteString(out, script)
		return err
	}
	report.Printer{Out: out}.Decode(d.deadlocks)
	return nil
}
