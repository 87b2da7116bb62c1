package deadlocklog_test

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-sql-driver/mysql"
	"github.com/stretchr/testify/require"

	"github.com/nextkey/nextkey/scenario"
)

var record = flag.String("record", "", "keep the server's logs in this folder of testdata/logs")

// TestOnServer makes each deadlock afresh, and checks its log as the recorded ones are checked.
func TestOnServer(t *testing.T) {
	dsn := os.Getenv("NEXTKEY_MYSQL_DSN")
	if dsn == "" {
		t.Skip("NEXTKEY_MYSQL_DSN is not set")
	}
	db, err := sql.Open("mysql", dsn+"?multiStatements=true&time_zone=%27%2B00%3A00%27")
	require.NoError(t, err)
	defer db.Close()
	db.SetMaxIdleConns(0)
	for _, name := range scenarioNames(t) {
		t.Run(name, func(t *testing.T) {
			victim := play(t, db, readScenario(t, name))
			if victim == "" && name == "autoinc" {
				t.Skip("the server takes no AUTO-INC locks")
			}
			require.NotEmpty(t, victim)
			var engine, blank, status string
			require.NoError(t, db.QueryRow("SHOW ENGINE INNODB STATUS").Scan(&engine, &blank, &status))
			log := "The victim was " + victim + "\n" + deadlockSection(status)
			if *record != "" {
				require.NoError(t, os.MkdirAll(filepath.Join("testdata", "logs", *record), 0o750))
				require.NoError(t, os.WriteFile(filepath.Join("testdata", "logs", *record, name+".txt"), []byte(log), 0o600))
			}
			checkLog(t, name, log)
		})
	}
}

// play returns the session that was rolled back.
func play(t *testing.T, db *sql.DB, s *scenario.Scenario) (victim string) {
	t.Helper()
	database := "shop"
	if *record == "" {
		database = "nextkey_" + rand.Text()
	}
	_, err := db.Exec("CREATE DATABASE " + database + " CHARSET utf8mb4 COLLATE utf8mb4_general_ci; USE " + database + "; " + s.Setup)
	require.NoError(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	var deadlocked sync.Once
	queues := map[string]chan string{}
	for _, session := range s.Sessions() {
		connection, err := db.Conn(ctx)
		require.NoError(t, err)
		queue := make(chan string, len(s.Steps)+2)
		queues[session] = queue
		queue <- "USE " + database
		running.Go(func() {
			defer connection.Close()
			for statement := range queue {
				_, err := connection.ExecContext(ctx, statement)
				if e, ok := errors.AsType[*mysql.MySQLError](err); ok && (e.Number == 1213 || e.Number == 1467) { // MariaDB's answer while drawing an id
					deadlocked.Do(func() { victim = session })
				}
			}
		})
	}
	for _, step := range s.Steps {
		queues[step.Session] <- step.SQL
		time.Sleep(200 * time.Millisecond) // for it to end or wait; older servers cannot be asked which
	}
	for _, queue := range queues {
		close(queue)
	}
	running.Wait()
	cancel()
	_, err = db.Exec("DROP DATABASE " + database)
	require.NoError(t, err)
	return victim
}

func deadlockSection(status string) string {
	_, section, _ := strings.Cut(status, "LATEST DETECTED DEADLOCK\n")
	section, _, _ = strings.Cut(section, "------------\nTRANSACTIONS\n")
	return "------------------------\nLATEST DETECTED DEADLOCK\n" + section
}

func scenarioNames(t *testing.T) (names []string) {
	t.Helper()
	files, err := filepath.Glob("testdata/scenarios/*.sql")
	require.NoError(t, err)
	for _, file := range files {
		names = append(names, strings.TrimSuffix(filepath.Base(file), ".sql"))
	}
	return names
}

func readScenario(t testing.TB, name string) *scenario.Scenario {
	t.Helper()
	s, err := scenario.Parse(readFile(t, "testdata/scenarios/"+name+".sql"))
	require.NoError(t, err)
	return s
}

func readFile(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}
