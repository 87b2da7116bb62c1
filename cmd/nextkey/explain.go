package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/explain"
	"github.com/nextkey/nextkey/internal/page"
	"github.com/nextkey/nextkey/internal/report"
	"github.com/nextkey/nextkey/internal/sql/parse"
)

func init() { root.AddCommand(explainCommand()) }

// explainer has the flags of the explain command.
type explainer struct {
	model
	schema, isolation string
	against           []string
	compare, asJSON   bool
	html              htmlFlag
}

func explainCommand() *cobra.Command {
	var x explainer
	command := &cobra.Command{
		Use:   "explain --schema FILE SQL",
		Short: "Show what one statement locks, why, and who would wait",
		Long: `Show what a statement holds while its transaction is open: the locked rows and
gaps of each index, the reason for each lock, and which statements of others
would wait. The schema is SQL that makes and fills the tables, such as a
mysqldump file. Locks are on rows and between them, so include some.

The exit status is 0 whether or not anything would wait, and 2 if the schema or
a statement cannot be run.`,
		Example: `  nextkey explain --schema dump.sql "SELECT * FROM t WHERE id >= 10 AND id < 15 FOR UPDATE"
  nextkey explain --schema dump.sql "DELETE FROM t WHERE c = 7" --against "INSERT INTO t VALUES (8, 8, 8)"
  nextkey explain --schema dump.sql --compare "UPDATE t SET d = 0 WHERE d = 5"
  mysqldump shop | nextkey explain --schema - --json "DELETE FROM orders WHERE id = 7"`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New(`give one statement, in quotes: nextkey explain --schema dump.sql "DELETE FROM t WHERE id = 7"`)
			}
			return nil
		},
		RunE: func(_ *cobra.Command, args []string) error {
			if err := x.html.check(); err != nil {
				return err
			}
			all, err := x.explain(strings.TrimSpace(args[0]))
			if err != nil {
				return err
			}
			return errors.Join(x.print(all), x.html.write(func() (*page.Page, error) { return page.Explanation(all), nil }))
		},
	}
	x.addFlags(command)
	x.html.addFlag(command)
	flags := command.Flags()
	flags.StringVar(&x.schema, "schema", "", "the `file` with the tables and their rows, or - for standard input")
	flags.StringVar(&x.isolation, "isolation", "repeatable-read", "the `level`: read-uncommitted, read-committed, repeatable-read or serializable")
	flags.StringArrayVar(&x.against, "against", nil, "say whether this `SQL` of another session would wait; can be repeated")
	flags.BoolVar(&x.compare, "compare", false, "set the isolation levels side by side")
	flags.BoolVar(&x.asJSON, "json", false, "print JSON")
	_ = command.MarkFlagRequired("schema")
	command.MarkFlagsMutuallyExclusive("compare", "isolation")
	return command
}

// explain returns one explanation, or with --compare one for each level.
func (x *explainer) explain(sql string) ([]*explain.Explanation, error) {
	level, err := explain.ParseIsolation(x.isolation)
	if err != nil {
		return nil, err
	}
	db, err := x.open()
	if err != nil {
		return nil, inFile(x.schema, err)
	}
	defer db.Close()
	if x.compare {
		return explain.Compare(db, sql, x.against...)
	}
	e, err := explain.Statement(db, sql, explain.Options{Isolation: level, Against: x.against})
	return []*explain.Explanation{e}, err
}

// open loads the schema. Of a scenario, that is the set-up.
func (x *explainer) open() (*nextkey.DB, error) {
	s, err := x.read(x.schema)
	if err != nil {
		return nil, err
	}
	for piece := range parse.Split(s.Setup) {
		if piece.SQL != "" {
			return s.Open(x.Options)
		}
	}
	return nil, errors.New("no CREATE TABLE: the schema is empty, or all one comment")
}

func (x *explainer) print(all []*explain.Explanation) error {
	out := bufio.NewWriter(os.Stdout)
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	var err error
	switch {
	case x.asJSON && x.compare:
		err = encoder.Encode(all)
	case x.asJSON:
		err = encoder.Encode(all[0])
	case x.compare:
		report.Printer{Out: out}.Comparison(all)
	default:
		report.Printer{Out: out}.Explanation(all[0])
	}
	return errors.Join(err, out.Flush())
}
