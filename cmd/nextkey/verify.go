package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/nextkey/nextkey/internal/facts"
	"github.com/nextkey/nextkey/internal/realserver"
	"github.com/nextkey/nextkey/internal/report"
)

func init() { root.AddCommand(verifyCommand()) }

func verifyCommand() *cobra.Command {
	var dsn string
	var transcript bool
	command := &cobra.Command{
		Use:   "verify --dsn DSN [FILE...]",
		Short: "Play scenarios on a real server too, and show where it differs",
		Long: `Play scenarios on your own MySQL server, and show where it differs from the simulation.

Each is played in a new database, which is dropped afterwards. No global setting
is changed, and a script that reaches outside its database is refused before any
of it is sent. The user needs to create databases, PROCESS, and to read
performance_schema.

The exit status is 0 if all agree, 1 if any differs, and 2 if one cannot be played.`,
		Example: `  nextkey verify --dsn 'root:secret@tcp(127.0.0.1:3306)/' scenario.sql`,
		RunE: func(_ *cobra.Command, files []string) error {
			ctx := interruptible()
			server, err := realserver.Connect(ctx, dsn)
			if err != nil {
				return err
			}
			defer server.Close()
			return eachFile(files, func(file string) error {
				s, err := (&model{}).read(file)
				if err != nil {
					return err
				}
				verdict, err := server.Verify(ctx, s)
				switch {
				case err != nil:
					return err
				case transcript:
					fmt.Print(facts.Transcript(s, verdict.Frames))
				default:
					report.Printer{Out: os.Stdout}.Verdict(displayName(file), server.MySQL, s, verdict)
				}
				if verdict.Difference != nil {
					return found
				}
				return nil
			})
		},
	}
	command.Flags().StringVar(&dsn, "dsn", "", "the server, as `user:password@tcp(host:port)/`")
	command.Flags().BoolVar(&transcript, "transcript", false, "print what the server did, as a script with comments")
	_ = command.MarkFlagRequired("dsn")
	return command
}
