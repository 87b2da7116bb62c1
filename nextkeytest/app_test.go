package nextkeytest_test

import (
	"database/sql"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/go-sql-driver/mysql"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/explore"
	"github.com/nextkey/nextkey/nextkeytest"
)

// inTransaction returns a function that sends statements in a transaction.
func inTransaction(statements func() []string) nextkeytest.Func {
	return func(db *sql.DB) error {
		tx, err := db.Begin()
		if err != nil {
			return err
		}
		defer func() { _ = tx.Rollback() }()
		for _, statement := range statements() {
			if _, err := tx.Exec(statement); err != nil {
				return err
			}
		}
		return tx.Commit()
	}
}

func charge(ids ...int) nextkeytest.Func {
	return inTransaction(func() (statements []string) {
		for _, id := range ids {
			statements = append(statements, fmt.Sprint("UPDATE accounts SET balance = balance - 1 WHERE id = ", id))
		}
		return statements
	})
}

func retrying(f nextkeytest.Func, again func(error) bool) nextkeytest.Func {
	return func(db *sql.DB) error {
		for {
			if err := f(db); !again(err) {
				return err
			}
		}
	}
}

func against(functions ...nextkeytest.Func) nextkeytest.App {
	return nextkeytest.App{Setup: twoAccounts, Concurrent: functions}
}

func TestAppWitnessReplays(t *testing.T) {
	result, err := against(charge(1, 2), charge(2, 1)).Explore(t.Context())
	require.NoError(t, err)
	require.Equal(t, explore.Deadlock, result.Verdict)
	db, err := result.Findings[0].Witness.Open(nextkey.Options{})
	require.NoError(t, err)
	defer db.Close()
	deadlocks := 0
	for played := range result.Findings[0].Witness.Play(db) {
		deadlocks += len(played.Result.Deadlocks)
	}
	assert.Equal(t, 1, deadlocks)
	against(charge(1, 2), charge(1, 2)).AssertSafe(t)
}

func TestAppRetriesOnTheDriversError(t *testing.T) {
	goroutines, retries := runtime.NumGoroutine(), 0
	deadlocked := func(err error) bool {
		lost := errors.Is(err, &mysql.MySQLError{Number: 1213})
		if lost {
			retries++
		}
		return lost
	}
	app := against(retrying(charge(1, 2), deadlocked), retrying(charge(2, 1), deadlocked))
	app.Options.Retries = 1
	app.AssertSafe(t)
	assert.Positive(t, retries)
	assert.Eventually(t, func() bool { return runtime.NumGoroutine() <= goroutines+1 }, 10*time.Second, time.Millisecond)
}

func TestAppThatRetriesEverythingStillEnds(t *testing.T) {
	failed := func(err error) bool { return err != nil }
	result, err := against(retrying(charge(1, 2), failed), retrying(charge(2, 1), failed)).Explore(t.Context())
	require.NoError(t, err)
	assert.Equal(t, explore.Deadlock, result.Verdict)
}

func TestAppCheckFindsALostUpdate(t *testing.T) {
	withdraw := func(db *sql.DB) error {
		var balance int
		if err := db.QueryRow("SELECT balance FROM accounts WHERE id = ?", 3).Scan(&balance); err != nil {
			return err
		}
		_, err := db.Exec("UPDATE accounts SET balance = ? WHERE id = ?", balance-1, 3)
		return err
	}
	app := against(withdraw, withdraw)
	app.Migrate = inTransaction(func() []string { return []string{"INSERT INTO accounts VALUES (3, 10)"} })
	app.Check = func(db *sql.DB) error {
		var balance int
		if err := db.QueryRow("SELECT balance FROM accounts WHERE id = 3").Scan(&balance); err != nil || balance == 8 {
			return err
		}
		return fmt.Errorf("%d is left", balance)
	}
	test := &failure{TB: t}
	assert.False(t, app.AssertSafe(test))
	assert.Contains(t, test.message, "-- 9 is left")
	assert.Contains(t, test.message, "INSERT INTO accounts VALUES (3, 10);")
	assert.Contains(t, test.message, "B: UPDATE accounts SET balance = 9 WHERE id = 3;")
}

func TestAppMayUseTimestampsAndRandomSavepoints(t *testing.T) {
	stamp := inTransaction(func() []string {
		name := fmt.Sprint("SAVEPOINT s", rand.Int())
		return []string{name, "UPDATE t SET n = n + 1, at = '" + time.Now().Format("2006-01-02 15:04:05.000000") + "'", "SELECT * FROM t", "RELEASE " + name}
	})
	app := against(stamp, stamp)
	app.Setup = "CREATE TABLE t (n INT, at DATETIME(6)); INSERT INTO t VALUES (0, NULL)"
	app.AssertSafe(t)
}

func TestAppsThatCannotBeExplored(t *testing.T) {
	for name, c := range map[string]struct {
		f    nextkeytest.Func
		want error
		text string
	}{
		"random": {inTransaction(func() []string { return []string{fmt.Sprint("UPDATE accounts SET balance = ", rand.Int32())} }), explore.ErrUnrepeatable, "A once ran"},
		"two goroutines, one after the other": {func(db *sql.DB) error {
			var helper sync.WaitGroup
			err := charge(1)(db)
			helper.Go(func() { _ = charge(2)(db) })
			helper.Wait()
			return err
		}, nextkeytest.ErrHandleShared, "A uses its handle from a second goroutine"},
		"two goroutines at once": {func(db *sql.DB) error {
			var helper sync.WaitGroup
			defer helper.Wait()
			helper.Go(func() { _ = charge(2)(db) })
			return charge(1)(db)
		}, nextkeytest.ErrHandleShared, "A "},
		"two connections": {func(db *sql.DB) error {
			return inTransaction(func() []string { _ = charge(1)(db); return nil })(db)
		}, nextkeytest.ErrHandleShared, "A needs a second connection"},
	} {
		result, err := against(c.f, charge(1)).Explore(t.Context())
		assert.ErrorIs(t, err, c.want, name)
		assert.ErrorContains(t, err, c.text, name)
		assert.Empty(t, result.Verdict, name)
	}
}
