package txn_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/txn"
)

type fixture struct {
	*txn.Engine
	table *txn.Table
	a, b  *txn.Session
}

func begin(t *testing.T, isolation txn.Isolation) fixture {
	e, table := sample()
	t.Cleanup(e.Close)
	f := fixture{e, table, e.Connect("A"), e.Connect("B")}
	f.a.Begin(isolation)
	f.b.Begin(isolation)
	return f
}

// remove deletes the row with an id, as one statement.
func (f fixture) remove(s *txn.Session, id int64) error {
	return s.Do(func() error {
		rows, err := s.Txn().Select(txn.Search{Index: f.table.Clustered(), Ranges: []txn.Range{txn.Equal(index.Int(id))}, Lock: txn.ForUpdate})
		if len(rows) == 0 {
			return err
		}
		return s.Txn().Delete(f.table, rows[0])
	})
}

// count makes a plain read of the whole table, as one statement.
func (f fixture) count(t *testing.T, s *txn.Session) int {
	var rows []index.Row
	require.NoError(t, s.Do(func() (err error) {
		rows, err = s.Txn().Select(txn.Search{Index: f.table.Index("k")})
		return err
	}))
	return len(rows)
}

func TestWhatEachLevelSees(t *testing.T) {
	for isolation, expected := range map[txn.Isolation][2]int{txn.ReadUncommitted: {2, 2}, txn.ReadCommitted: {3, 2}, txn.RepeatableRead: {3, 3}} {
		f := begin(t, isolation)
		require.NoError(t, f.remove(f.b, 2))
		before := f.count(t, f.a)
		require.NoError(t, f.b.Do(f.b.Txn().Commit))
		assert.Equal(t, expected, [2]int{before, f.count(t, f.a)}, isolation)
	}
}

func TestPurgeWaitsForTheLastSnapshot(t *testing.T) {
	f := begin(t, txn.RepeatableRead)
	f.a.Txn().TakeSnapshot()
	require.NoError(t, f.remove(f.b, 2))
	require.NoError(t, f.b.Do(f.b.Txn().Commit))
	assert.Equal(t, 3, f.table.Index("k").Len())
	require.NoError(t, f.a.Do(f.a.Txn().Commit))
	assert.Equal(t, 2, f.table.Index("k").Len())
}

func TestInsertIsLockedOnlyOnceItIsMet(t *testing.T) {
	f := begin(t, txn.RepeatableRead)
	require.NoError(t, f.a.Txn().Insert(f.table, row(7, 0)))
	assert.Equal(t, "[A t IX]", fmt.Sprint(f.Locks()))
	require.NoError(t, f.b.Do(func() error { return f.b.Txn().Insert(f.table, row(7, 1)) }))
	assert.Equal(t, "[A t IX A t.PRIMARY X,REC_NOT_GAP 7 B t IX B t.PRIMARY S,REC_NOT_GAP 7 waiting]", fmt.Sprint(f.Locks()))
	require.NoError(t, f.a.Do(f.a.Txn().Commit))
	assert.ErrorAs(t, f.b.Err(), new(*txn.DuplicateError))
}

func TestDeadlockRollsBackItsVictim(t *testing.T) {
	f := begin(t, txn.RepeatableRead)
	require.NoError(t, f.remove(f.a, 1))
	require.NoError(t, f.remove(f.b, 2))
	require.NoError(t, f.remove(f.a, 2))
	assert.ErrorIs(t, f.remove(f.b, 1), txn.ErrDeadlock)
	assert.Nil(t, f.b.Txn())
	assert.Equal(t, 1, f.count(t, f.a))
}

func TestTimeoutUndoesTheStatementOrTheTransaction(t *testing.T) {
	for _, whole := range []bool{false, true} {
		f := begin(t, txn.RepeatableRead)
		f.RollbackOnTimeout = whole
		require.NoError(t, f.remove(f.a, 1))
		require.NoError(t, f.remove(f.b, 1))
		f.Advance(50 * time.Second)
		assert.ErrorIs(t, f.b.Err(), txn.ErrTimeout)
		assert.Equal(t, whole, f.b.Txn() == nil)
	}
}

func TestMisuseIsAnError(t *testing.T) {
	f := begin(t, txn.RepeatableRead)
	require.NoError(t, f.remove(f.a, 1))
	tx := f.b.Txn()
	_, err := tx.Select(txn.Search{Index: f.table.Clustered(), Lock: txn.ForShare})
	assert.ErrorIs(t, err, txn.ErrNoWait, "outside Do it cannot wait")
	assert.ErrorIs(t, tx.Delete(f.table, row(9, 9)), txn.ErrNoRow)
	assert.Error(t, tx.Insert(f.table, index.Row{index.Int(9)}))
	assert.ErrorIs(t, f.DropTable(f.table), txn.ErrBusy)
	require.NoError(t, tx.Commit())
	assert.ErrorIs(t, tx.Insert(f.table, row(9, 9)), txn.ErrEnded)
}
