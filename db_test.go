package nextkey_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/nextkey/nextkey"
)

func open(t *testing.T) (db *nextkey.DB, a, b *nextkey.Session) {
	db, a, b = accounts()
	t.Cleanup(db.Close)
	return db, a, b
}

// run returns the result of the last statement. None may fail.
func run(t require.TestingT, s *nextkey.Session, statements ...string) (result nextkey.Result) {
	for _, sql := range statements {
		var err error
		result, err = s.Exec(sql)
		require.NoError(t, err, sql)
	}
	return result
}

func rowsOf(t require.TestingT, s *nextkey.Session, sql string) string {
	return fmt.Sprint(run(t, s, sql).Rows)
}

func TestErrors(t *testing.T) {
	db, a, b := open(t)
	_, err := a.Exec("INSERT INTO t VALUES (1, 0, 0)")
	assert.ErrorIs(t, err, nextkey.ErrDuplicateKey)
	assert.EqualError(t, err, "ERROR 1062 (23000): Duplicate entry '1' for key 't.PRIMARY'")
	_, err = a.Exec("XA START 'x'")
	assert.ErrorIs(t, err, nextkey.ErrNotModelled)

	run(t, a, "BEGIN", "DELETE FROM t")
	_, err = b.Exec("SELECT * FROM t FOR SHARE NOWAIT")
	assert.ErrorIs(t, err, nextkey.ErrNoWait)
	run(t, b, "DELETE FROM t")
	_, err = b.Exec("SELECT 1")
	assert.ErrorIs(t, err, nextkey.ErrBusy)

	var at *nextkey.LineError
	require.ErrorAs(t, db.Load("SELECT 1;\nDELETE FROM t;"), &at)
	assert.Equal(t, 2, at.Line)
	assert.ErrorIs(t, at, nextkey.ErrBusy)

	db.Close()
	_, err = a.Exec("COMMIT")
	assert.ErrorIs(t, err, nextkey.ErrClosed)
}

func TestArguments(t *testing.T) {
	_, a, _ := open(t)
	result, err := a.Exec("SELECT ?, ?, ?, ?, ?, ?, DATE(?)", nil, true, int8(-3), uint64(math.MaxUint64), 1.5, "it's ?", time.Date(2020, 2, 29, 1, 0, 0, 0, time.UTC))
	require.NoError(t, err)
	assert.Equal(t, "[[NULL 1 -3 18446744073709551615 1.5 it's ? 2020-02-29]]", fmt.Sprint(result.Rows))
	for _, bad := range [][]any{{}, {1, 2}, {math.NaN()}, {struct{}{}}} {
		_, err := a.Exec("SELECT ?", bad...)
		assert.Error(t, err, bad)
	}
}

func TestCloseOfASessionRollsBackAndWakes(t *testing.T) {
	db, a, b := open(t)
	run(t, a, "BEGIN", "UPDATE t SET v = 7")
	run(t, b, "SELECT v FROM t WHERE id = 1 FOR UPDATE")
	assert.Equal(t, "[[0]]", fmt.Sprint(a.Close().Resumed[0].Rows))
	assert.NotEqual(t, a.ID(), db.Session("A").ID())
}

// Two single statements deadlock only if one is stopped between an entry and its row.
func TestPauseInsideAStatement(t *testing.T) {
	db, a, b := open(t)
	result, err := a.Start(func(l nextkey.Lock) bool { return l.Index == "PRIMARY" }, "UPDATE t SET v = 1 WHERE k = 20")
	require.NoError(t, err)
	assert.Equal(t, nextkey.Paused, result.Status)
	assert.Empty(t, db.Advance(time.Hour).Resumed, "a pause does not time out")
	assert.Equal(t, nextkey.Waiting, run(t, b, "DELETE FROM t WHERE id = 2").Status)

	result, err = a.Resume(nil)
	assert.ErrorIs(t, err, nextkey.ErrDeadlock)
	assert.EqualValues(t, 1, result.Resumed[0].Affected)
}

func TestStepAfterAWaitPausesAgain(t *testing.T) {
	_, a, b := open(t)
	run(t, a, "BEGIN", "DELETE FROM t WHERE id = 1")
	result, _ := b.Start(nextkey.AnyRequest, "SELECT id FROM t WHERE id <= 2 FOR UPDATE")
	for result.Status == nextkey.Paused {
		result, _ = b.Step()
	}
	assert.Equal(t, nextkey.Waiting, result.Status)
	assert.Empty(t, run(t, a, "ROLLBACK").Resumed)
	assert.Equal(t, nextkey.Paused, b.Status())
	result, _ = b.Resume(nil)
	assert.Equal(t, "[[1] [2]]", fmt.Sprint(result.Rows))
}

func TestForksAreIndependent(t *testing.T) {
	db, a, _ := open(t)
	run(t, a, "CREATE TABLE n (id INT AUTO_INCREMENT PRIMARY KEY)", "INSERT INTO n VALUES ()", "SET GLOBAL innodb_lock_wait_timeout = 7", "BEGIN", "DELETE FROM t WHERE id = 3")
	_, err := db.Fork()
	assert.ErrorIs(t, err, nextkey.ErrBusy)
	run(t, a, "COMMIT")

	var group errgroup.Group
	seen := make([]nextkey.Result, 4)
	for i := range seen {
		fork, err := db.Fork()
		require.NoError(t, err)
		group.Go(func() (err error) {
			defer fork.Close()
			if err = fork.Load(fmt.Sprintf("UPDATE t SET k = k + %d; INSERT INTO n VALUES (); ALTER TABLE t DROP v", i)); err == nil {
				seen[i], err = fork.Session("A").Exec("SELECT SUM(k), (SELECT MAX(id) FROM n), @@innodb_lock_wait_timeout FROM t")
			}
			return err
		})
	}
	require.NoError(t, group.Wait())
	for i, result := range seen {
		assert.Equal(t, fmt.Sprintf("[[%d 2 7]]", 30+2*i), fmt.Sprint(result.Rows))
	}
	assert.Equal(t, "[[1 10 0] [2 20 0]]", rowsOf(t, a, "SELECT * FROM t"))
}

func TestWaitsAreTimedOnTheVirtualClock(t *testing.T) {
	db, a, b := open(t)
	run(t, a, "BEGIN", "DELETE FROM t WHERE id = 1", "DO SLEEP(5)")
	run(t, b, "DELETE FROM t WHERE id = 1")
	db.Advance(3 * time.Second)
	assert.Equal(t, "[[00:00:03 3 00:00:08]]", rowsOf(t, a, "SELECT wait_age, wait_age_secs, blocking_trx_age FROM sys.innodb_lock_waits"))
	assert.Equal(t, fmt.Sprintf("[%d root localhost test Query 3 updating DELETE FROM t WHERE id = 1]", b.ID()), fmt.Sprint(run(t, a, "SHOW PROCESSLIST").Rows[1]))
	run(t, a, "ROLLBACK")
	assert.Equal(t, "[[Innodb_row_lock_current_waits 0] [Innodb_row_lock_time 3000] [Innodb_row_lock_time_avg 3000] [Innodb_row_lock_time_max 3000] [Innodb_row_lock_waits 1]]",
		rowsOf(t, a, "SHOW GLOBAL STATUS LIKE 'innodb_row_lock%'"))
}

func TestManualClock(t *testing.T) {
	start := time.Date(2030, 5, 6, 7, 8, 9, 0, time.UTC)
	db, err := nextkey.New(nextkey.Options{ManualClock: true, Now: start})
	require.NoError(t, err)
	defer db.Close()
	assert.Equal(t, nextkey.Waiting, run(t, db.Session("A"), "SELECT SLEEP(2), NOW()").Status)
	assert.Equal(t, "[[0 2030-05-06 07:08:09]]", fmt.Sprint(db.Advance(time.Minute).Resumed[0].Rows))
	assert.Equal(t, start.Add(time.Minute), db.Now())
}
