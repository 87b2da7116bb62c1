// Package realserver plays scenarios on a real MySQL server, in a database of their own.
package realserver

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"strings"

	"github.com/go-sql-driver/mysql"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/internal/facts"
	"github.com/nextkey/nextkey/scenario"
)

// Server is a connection to MySQL 8.0 or later.
type Server struct {
	// Options make a simulation like the server.
	nextkey.Options
	db       *sql.DB
	settings []string // the values of serverSettings
}

// serverSettings change locking and cannot be set for a session. A scenario may
// state them, but the server must have them already.
var serverSettings = []string{"innodb_autoinc_lock_mode", "innodb_deadlock_detect", "innodb_rollback_on_timeout"}

// Connect takes a DSN as go-sql-driver does, such as root:secret@tcp(127.0.0.1:3306)/.
func Connect(ctx context.Context, dsn string) (*Server, error) {
	config, err := mysql.ParseDSN(dsn)
	if err != nil {
		return nil, err
	}
	config.DBName, config.MultiStatements, config.ParseTime, config.ClientFoundRows, config.Collation = "", false, false, false, "utf8mb4_0900_ai_ci"
	config.Logger = &mysql.NopLogger{} // it would complain of the connections that are killed at the end
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}
	s := &Server{db: sql.OpenDB(connector)}
	s.db.SetMaxIdleConns(0) // a session must not inherit anything
	rows, err := table(ctx, s.db, "SELECT VERSION(), @@collation_server, @@performance_schema, @@"+strings.Join(serverSettings, ", @@"))
	if err == nil && rows[0][2] != "1" {
		err = errors.New("the server has performance_schema off, so its locks cannot be seen")
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	s.MySQL, s.Collation, s.settings = rows[0][0], rows[0][1], rows[0][3:]
	return s, nil
}

// Close closes the connections.
func (s *Server) Close() error { return s.db.Close() }

// Verdict is how a server and the model compare on a scenario.
type Verdict struct {
	// Difference is nil if they agree.
	*facts.Difference
	// Compared is how many steps were alike. Without a Difference, a race ended the comparison if that is not all.
	Compared int
	// Frames are what the server did.
	Frames []scenario.Frame
}

// Verify plays a scenario on the server and in the model. A server's threads
// can overtake each other, so it takes three plays that differ to make a difference.
func (s *Server) Verify(ctx context.Context, script *scenario.Scenario) (v Verdict, _ error) {
	model, err := s.simulate(script)
	if err != nil {
		return v, err
	}
	for attempt := 0; attempt == 0 || attempt < 3 && v.Difference != nil; attempt++ {
		if v.Frames, err = s.play(ctx, script, model); err != nil {
			return v, err
		}
		v.Difference, v.Compared = facts.Compare(v.Frames, model.frames)
	}
	return v, nil
}

// simulation is what the model did, which also tells the player when to wait for purge.
type simulation struct {
	frames []scenario.Frame
	purges []bool
}

func (s *Server) simulate(script *scenario.Scenario) (model simulation, _ error) {
	if len(script.Rows) > 0 {
		return model, errors.New("a real server cannot be told row counts")
	}
	alike := *script
	for i, name := range serverSettings {
		alike.Setup = fmt.Sprintf("SET GLOBAL %s = %s; ", name, s.settings[i]) + alike.Setup
	}
	db, err := alike.Open(s.Options)
	if err != nil {
		return model, err
	}
	defer db.Close()
	purged := db.Engine().Purged()
	for played, err := range alike.Play(db) {
		if err != nil {
			return model, err
		}
		model.frames, model.purges = append(model.frames, scenario.NewFrame(db, played)), append(model.purges, db.Engine().Purged() > purged)
		purged = db.Engine().Purged()
	}
	result, err := db.Session("").Exec("SELECT @@" + strings.Join(serverSettings, ", @@"))
	for i := 0; err == nil && i < len(serverSettings); i++ {
		if wanted := result.Rows[0][i].String(); wanted != s.settings[i] {
			err = fmt.Errorf("the scenario needs %s = %s, the server has %s, and no global setting is changed", serverSettings[i], wanted, s.settings[i])
		}
	}
	return model, err
}

func (s *Server) newFence(ctx context.Context) (fence, error) {
	f := fence{database: "nextkey_" + strings.ToLower(rand.Text()[:12])}
	rows, err := table(ctx, s.db, "SHOW DATABASES")
	for _, row := range rows {
		f.others = append(f.others, strings.ToLower(row[0]))
	}
	f.others = append(f.others, "mysql", "sys", "performance_schema", "information_schema")
	return f, err
}

type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// Query returns a statement's rows as text, with nil for NULL.
func Query(ctx context.Context, q querier, statement string) (all [][]*string, _ error) {
	rows, err := q.QueryContext(ctx, statement)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	columns, err := rows.Columns()
	for err == nil && rows.Next() {
		row, targets := make([]*string, len(columns)), make([]any, len(columns))
		for i := range row {
			targets[i] = &row[i]
		}
		all, err = append(all, row), rows.Scan(targets...)
	}
	return all, cmp.Or(err, rows.Err())
}

// table is Query with "" for NULL.
func table(ctx context.Context, q querier, statement string) (all [][]string, _ error) {
	rows, err := Query(ctx, q, statement)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = *cmp.Or(cell, new(""))
		}
		all = append(all, cells)
	}
	return all, err
}
