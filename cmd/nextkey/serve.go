package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/internal/record"
	"github.com/nextkey/nextkey/scenario"
	"github.com/nextkey/nextkey/server"
)

func init() { root.AddCommand(serveCommand()) }

// service has the flags of serve.
type service struct {
	model
	host, password     string
	port               uint16
	schema, recordFile string
	recorder           record.Recorder
}

func serveCommand() *cobra.Command {
	var s service
	command := &cobra.Command{
		Use:   "serve",
		Short: "Let real MySQL clients and applications connect",
		Long: `Speak the MySQL protocol until Ctrl-C. The user is root, and the database is test.
A statement that waits for a lock blocks its client, and timeouts take real time.
Nothing is stored on disk.

With --record, what the clients have sent is saved as a scenario when the server
stops, for "nextkey run" and "nextkey explore".`,
		Example: `  nextkey serve --schema schema.sql
  mysql -h 127.0.0.1 -P 3307 -u root test

  nextkey serve --schema schema.sql --record checkout.sql --each-transaction
  nextkey explore checkout.sql`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return s.serve(interruptible()) },
	}
	s.addFlags(command)
	flags := command.Flags()
	flags.StringVar(&s.host, "host", "127.0.0.1", "the `address` to listen on; beyond loopback it needs a password")
	flags.Uint16Var(&s.port, "port", 3307, "the `port` to listen on; 0 takes a free one")
	flags.StringVar(&s.password, "password", "", "root's `password` (default $NEXTKEY_PASSWORD, or none)")
	flags.StringVar(&s.schema, "schema", "", "a `file` of tables and rows to begin with: a dump, or a scenario's set-up")
	flags.StringVar(&s.recordFile, "record", "", "save what the clients send to this `file`, as a scenario")
	flags.BoolVar(&s.recorder.EachTransaction, "each-transaction", false, "record a session for each transaction, not for each connection")
	return command
}

func (s *service) serve(ctx context.Context) error {
	options := server.Options{Options: s.Options, Password: cmp.Or(s.password, os.Getenv("NEXTKEY_PASSWORD"))}
	if s.recordFile != "" {
		options.Observe = s.recorder.Observe
	} else if s.recorder.EachTransaction {
		return errors.New("--each-transaction needs --record")
	}
	database, err := server.New(options)
	if err != nil {
		return err
	}
	defer database.Close()
	if database.Do(func(db *nextkey.DB) { err = s.load(db) }); err != nil {
		return err
	}
	listener, err := s.listen(database)
	if err != nil {
		return err
	}
	defer listener.Close()
	if err := s.checkRecordFile(); err != nil {
		return err
	}
	host, port, _ := net.SplitHostPort(listener.Addr().String())
	fmt.Printf("Listening on %s as MySQL %s. Stop with Ctrl-C, and connect with:\n  mysql -h %s -P %s -u root test\n", listener.Addr(), s.MySQL, host, port)
	context.AfterFunc(ctx, database.Close)
	err = database.Serve(listener)
	database.Close()
	return cmp.Or(err, s.save())
}

func (s *service) load(db *nextkey.DB) error {
	setup := &scenario.Scenario{Rows: s.rows}
	if s.schema != "" {
		var err error
		if setup, err = s.read(s.schema); err == nil {
			err = db.Load(setup.Setup)
		}
		if err != nil {
			return inFile(s.schema, err)
		}
	}
	s.recorder.Setup, s.rows = setup.Setup, setup.Rows
	for table, rows := range s.rows {
		if err := db.SetRowCount(table, rows); err != nil {
			return fmt.Errorf("the row count of %s: %w", table, err)
		}
	}
	return nil
}

func (s *service) listen(database *server.Server) (net.Listener, error) {
	address, err := net.ResolveTCPAddr("tcp", net.JoinHostPort(s.host, strconv.Itoa(int(s.port))))
	if err != nil {
		return nil, err
	}
	if err := database.CheckAddress(address); err != nil {
		return nil, fmt.Errorf("%w: set one with --password", err)
	}
	return net.Listen("tcp", address.String())
}

// checkRecordFile fails before the clients' work is done, rather than after.
func (s *service) checkRecordFile() error {
	if s.recordFile == "" {
		return nil
	}
	file, err := os.OpenFile(s.recordFile, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	defer file.Close()
	target, _ := file.Stat()
	if schema, err := os.Stat(s.schema); err == nil && os.SameFile(schema, target) {
		return fmt.Errorf("--record would overwrite the schema, %s", s.schema)
	}
	return nil
}

func (s *service) save() error {
	if s.recordFile == "" {
		return nil
	}
	recorded := s.recorder.Scenario()
	recorded.Rows = s.rows
	if err := os.WriteFile(s.recordFile, []byte(recorded.String()), 0o666); err != nil {
		return err
	}
	sessions := len(recorded.Sessions())
	fmt.Printf("Saved %s. Sessions: %d. Steps: %d.\n", s.recordFile, sessions, len(recorded.Steps))
	if sessions == 1 && !s.recorder.EachTransaction {
		fmt.Println("One session has nothing to conflict with. To explore its transactions against each other, record with --each-transaction.")
	}
	return nil
}
