package nextkey_test

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/go-sql-driver/mysql"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/internal/facts"
	"github.com/nextkey/nextkey/internal/realserver"
	"github.com/nextkey/nextkey/scenario"
)

var record = flag.Bool("record", false, "rewrite testdata/serverwide and large-tables.txt from the throwaway server in NEXTKEY_MYSQL_DSN: "+
	"this drops its database test, kills sessions and changes global settings")

// These transcripts have what "nextkey verify" keeps from a user's server: KILL,
// global locks and settings, and the system tables. In them {A} is A's connection id.
func TestServerWide(t *testing.T) {
	for _, path := range glob(t, "testdata/serverwide/*.sql") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			s, err := scenario.Parse(readFile(t, path))
			require.NoError(t, err)
			if *record {
				require.NoError(t, os.WriteFile(path, []byte(outcomes(s, playOnServer(t, s))), 0o600))
			}
			assert.Equal(t, readFile(t, path), outcomes(s, playOnModel(t, s)))
		})
	}
}

func outcomes(s *scenario.Scenario, frames []scenario.Frame) string {
	for i, f := range frames {
		frames[i] = scenario.Frame{Session: f.Session, SQL: s.Steps[i].SQL, Outcome: f.Outcome, Resumed: f.Resumed}
	}
	return facts.Transcript(s, frames)
}

func withIDs(s *scenario.Scenario, id func(session string) int) *scenario.Scenario {
	var pairs []string
	for _, name := range s.Sessions() {
		pairs = append(pairs, "{"+name+"}", strconv.Itoa(id(name)))
	}
	filled := &scenario.Scenario{}
	for _, step := range s.Steps {
		step.SQL = strings.NewReplacer(pairs...).Replace(step.SQL)
		filled.Steps = append(filled.Steps, step)
	}
	return filled
}

func playOnModel(t *testing.T, s *scenario.Scenario) (frames []scenario.Frame) {
	db, err := s.Open(nextkey.Options{})
	require.NoError(t, err)
	defer db.Close()
	for played, err := range withIDs(s, func(name string) int { return db.Session(name).ID() }).Play(db) {
		require.NoError(t, err)
		frames = append(frames, scenario.NewFrame(db, played))
	}
	return frames
}

// playOnServer takes a statement to be waiting if it outlasts a pause, which is also long enough to refresh innodb_trx.
func playOnServer(t *testing.T, s *scenario.Scenario) (frames []scenario.Frame) {
	const pause = 150 * time.Millisecond
	pool := setUpServer(t, s.Setup)
	conns, pending := map[string]*sql.Conn{}, map[string]chan scenario.Outcome{}
	filled := withIDs(s, func(name string) (id int) {
		conn, err := pool.Conn(t.Context())
		require.NoError(t, err)
		t.Cleanup(func() { conn.Close() })
		_, err = conn.ExecContext(t.Context(), "USE test")
		require.NoError(t, cmp.Or(err, conn.QueryRowContext(t.Context(), "SELECT CONNECTION_ID()").Scan(&id)))
		conns[name] = conn
		return id
	})
	for _, step := range filled.Steps {
		f := scenario.Frame{Session: step.Session, Outcome: scenario.Outcome{Status: "waiting"}}
		if earlier := pending[step.Session]; earlier != nil {
			f.Resumed = append(f.Resumed, scenario.Resumed{Session: step.Session, Outcome: <-earlier})
		}
		done, conn := make(chan scenario.Outcome, 1), conns[step.Session]
		pending[step.Session] = done
		go func() { done <- ask(t, conn, step.SQL) }()
		if strings.HasPrefix(step.SQL, "DO SLEEP") {
			done <- <-done
		}
		time.Sleep(pause)
		for name, ended := range pending {
			if len(ended) == 0 {
				continue
			}
			if delete(pending, name); name == step.Session {
				f.Outcome = <-ended
			} else {
				f.Resumed = append(f.Resumed, scenario.Resumed{Session: name, Outcome: <-ended})
			}
		}
		frames = append(frames, f)
	}
	require.Empty(t, pending, "a statement is left waiting")
	return frames
}

func setUpServer(t *testing.T, setup string) *sql.DB {
	pool, err := sql.Open("mysql", os.Getenv("NEXTKEY_MYSQL_DSN")+"?multiStatements=true")
	require.NoError(t, err)
	t.Cleanup(func() { pool.Close() })
	pool.SetMaxIdleConns(0)
	const startUpOption = "SET GLOBAL innodb_rollback_on_timeout = ON;"
	var rollsBack bool
	require.NoError(t, pool.QueryRowContext(t.Context(), "SELECT @@innodb_rollback_on_timeout").Scan(&rollsBack))
	if rollsBack != strings.Contains(setup, startUpOption) {
		t.Skip("this server was started with the other innodb_rollback_on_timeout")
	}
	_, err = pool.ExecContext(t.Context(), "SET GLOBAL innodb_deadlock_detect = ON; DROP DATABASE IF EXISTS test; CREATE DATABASE test; USE test; "+
		strings.Replace(setup, startUpOption, "", 1)+" ANALYZE TABLE t")
	require.NoError(t, err)
	return pool
}

func ask(t *testing.T, conn *sql.Conn, statement string) (o scenario.Outcome) {
	ctx, cancel := context.WithTimeout(t.Context(), 15*time.Second)
	defer cancel()
	var err error
	if o.Status = "ok"; scenario.ChangesRows(statement) {
		var result sql.Result
		if result, err = conn.ExecContext(ctx, statement); err == nil {
			o.Affected, err = result.RowsAffected()
		}
	} else {
		o.Rows, err = realserver.Query(ctx, conn, statement)
	}
	if e, ok := errors.AsType[*mysql.MySQLError](err); ok {
		return scenario.Outcome{Status: "error", Error: int(e.Number)}
	} else if errors.Is(err, mysql.ErrInvalidConn) {
		const connectionLost = 2013
		return scenario.Outcome{Status: "error", Error: connectionLost}
	} else if err != nil {
		o.Status = fmt.Sprint(err)
	}
	return o
}
