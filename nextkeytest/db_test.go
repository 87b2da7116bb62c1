package nextkeytest_test

import (
	"context"
	"fmt"
	"testing"
	"testing/synctest"

	"github.com/go-sql-driver/mysql"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/nextkeytest"
)

const twoAccounts = `CREATE TABLE accounts (id INT PRIMARY KEY, balance INT);
	INSERT INTO accounts VALUES (1, 100), (2, 100)`

func TestOpenGivesARealDeadlock(t *testing.T) {
	db := nextkeytest.Open(t, twoAccounts)
	const take = "UPDATE accounts SET balance = balance - 1 WHERE id = ?"
	a, _ := db.Begin()
	b, _ := db.Begin()
	_, _ = a.Exec(take, 1)
	_, _ = b.Exec(take, 2)

	done := make(chan error)
	go func() { _, err := a.Exec(take, 2); done <- err }()
	db.WaitBlocked("UPDATE accounts")
	assert.Contains(t, fmt.Sprint(db.Locks()), "c1 accounts.PRIMARY X,REC_NOT_GAP 2 waiting")

	_, err := b.Exec(take, 1)
	assert.ErrorIs(t, err, &mysql.MySQLError{Number: 1213})
	assert.NoError(t, <-done)
}

func TestContextCancelsAWait(t *testing.T) {
	db := nextkeytest.Open(t, twoAccounts)
	holder, err := db.Begin()
	require.NoError(t, err)
	_, err = holder.Exec("DELETE FROM accounts WHERE id = 2")
	require.NoError(t, err)
	held := db.Locks()

	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error)
	go func() { _, err := db.ExecContext(ctx, "UPDATE accounts SET balance = 0"); done <- err }()
	db.WaitBlocked("balance = 0")
	cancel()
	assert.ErrorIs(t, <-done, context.Canceled)
	assert.Equal(t, held, db.Locks(), "the statement is undone by the time that it returns")
}

func TestOpenOptions(t *testing.T) {
	db := nextkeytest.Open(t, "", nextkeytest.WithModel(nextkey.Options{MySQL: "8.0.33"}), nextkeytest.WithParams("innodb_lock_wait_timeout=3"))
	var got string
	require.NoError(t, db.QueryRow("SELECT CONCAT(VERSION(), ' ', @@innodb_lock_wait_timeout)").Scan(&got))
	assert.Equal(t, "8.0.33 3", got)
}

// failure notes why a test would have failed.
type failure struct {
	testing.TB
	message string
}

func (f *failure) Fatalf(format string, args ...any) { f.message = fmt.Sprintf(format, args...) }
func (f *failure) Errorf(format string, args ...any) { f.message = fmt.Sprintf(format, args...) }

func TestWaitBlockedGivesUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // which also fails if the clean-up leaves a goroutine
		test := &failure{TB: t}
		db := nextkeytest.Open(test, twoAccounts)
		go func() { _, _ = db.Exec("DO SLEEP(100)") }()
		db.WaitBlocked("UPDATE")
		assert.Contains(t, test.message, `no statement with "UPDATE" is blocked`)
	})
}
