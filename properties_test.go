package nextkey_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/internal/seeded"
	"github.com/nextkey/nextkey/nextkeytest"
	"github.com/nextkey/nextkey/scenario"
)

// checkOften runs a property on several times rapid's usual number of cases.
func checkOften(t *testing.T, property func(*rapid.T)) {
	seeded.Check(t, func(t *rapid.T) {
		for range 5 {
			property(t)
		}
	})
}

// play plays a scenario, and calls afterStep each time that all is at rest. Close the database when done.
func play(t *rapid.T, s *scenario.Scenario, afterStep func(*nextkey.DB)) *nextkey.DB {
	db, err := s.Open(nextkey.Options{})
	require.NoError(t, err)
	for _, err := range s.Play(db) {
		require.NoError(t, err)
		afterStep(db)
	}
	return db
}

// mustWait restates InnoDB's rule for record locks on the text of data_locks, without lockmgr.
func mustWait(request, other nextkey.Lock) bool {
	has := func(l nextkey.Lock, word string) bool { return slices.Contains(strings.Split(l.ModeText, ","), word) }
	onRecord := func(l nextkey.Lock) bool { return l.Key != nil && !has(l, "GAP") }
	switch {
	case request.Index == "" || request.Session == other.Session || request.Index != other.Index || request.Data != other.Data:
		return false
	case has(request, "INSERT_INTENTION"):
		return !has(other, "REC_NOT_GAP") && !has(other, "INSERT_INTENTION")
	}
	return onRecord(request) && onRecord(other) && (has(request, "X") || has(other, "X"))
}

func TestConflictingLocksAreNeverGrantedTogether(t *testing.T) {
	checkOften(t, func(t *rapid.T) {
		play(t, nextkeytest.Scenarios().Draw(t, "scenario"), func(db *nextkey.DB) {
			granted := slices.DeleteFunc(db.Locks(), func(l nextkey.Lock) bool { return l.Waiting })
			for _, a := range granted {
				for _, b := range granted {
					// One way only is no conflict: a gap can be locked after an insert intention was granted.
					require.False(t, mustWait(a, b) && mustWait(b, a), "%v and %v", a, b)
				}
			}
		}).Close()
	})
}

func TestNoWaiterCouldBeGranted(t *testing.T) {
	waiters := 0
	checkOften(t, func(t *rapid.T) {
		play(t, nextkeytest.Scenarios().Draw(t, "scenario"), func(db *nextkey.DB) {
			locks := db.Locks()
			for _, request := range locks {
				if request.Waiting {
					waiters++
					require.True(t, slices.ContainsFunc(locks, func(l nextkey.Lock) bool { return mustWait(request, l) }), "%v among %v", request, locks)
				}
			}
		}).Close()
	})
	require.Positive(t, waiters)
}

// Once all who can have ended their transactions, nobody waits, and no timeout was needed for that.
func TestNoDeadlockStays(t *testing.T) {
	checkOften(t, func(t *rapid.T) {
		s := nextkeytest.Scenarios().Draw(t, "scenario")
		db := play(t, s, func(*nextkey.DB) {})
		defer db.Close()
		for range s.Sessions() {
			for _, name := range s.Sessions() {
				if session := db.Session(name); session.Status() == nextkey.Done {
					run(t, session, "COMMIT")
				}
			}
		}
		require.Empty(t, db.Waits())
		require.Equal(t, time.Duration(0), db.Engine().Now())
	})
}

func TestRollbackRestoresRowsAndIndexes(t *testing.T) {
	checkOften(t, func(t *rapid.T) {
		table := nextkeytest.Tables("t").Draw(t, "table")
		db := play(t, &scenario.Scenario{Setup: table.Setup()}, nil)
		defer db.Close()
		a := db.Session("A")
		run(t, a, "BEGIN", "SELECT * FROM t FOR SHARE")
		stored := db.Engine().Locks()[0].Table
		records := func() (all []string) {
			for _, x := range stored.Indexes() {
				for r := range x.From("") {
					all = append(all, fmt.Sprint(x.Name(), x.Row(r), r.Deleted()))
				}
			}
			return all
		}
		change := func() {
			for _, sql := range rapid.SliceOfN(nextkeytest.Statements(table), 1, 6).Draw(t, "statements") {
				_, _ = a.Exec(sql)
			}
		}
		atBegin := records()
		change()
		run(t, a, "SAVEPOINT s")
		atSavepoint := records()
		change()
		run(t, a, "ROLLBACK TO s")
		require.Equal(t, atSavepoint, records())
		run(t, a, "ROLLBACK")
		require.Equal(t, atBegin, records())
	})
}

func TestRepeatedLockingReadSeesNoPhantom(t *testing.T) {
	checkOften(t, func(t *rapid.T) {
		others := nextkeytest.Programs(3, 4).Draw(t, "others")
		read := "SELECT * FROM t WHERE " + nextkeytest.Conditions().Draw(t, "where") + " ORDER BY id + 0 " + rapid.SampledFrom([]string{"FOR SHARE", "FOR UPDATE"}).Draw(t, "lock")
		db := play(t, &scenario.Scenario{Setup: others.Setup}, nil)
		defer db.Close()
		reader := db.Session("reader")
		run(t, reader, "BEGIN")
		first := rowsOf(t, reader, read)
		for _, err := range others.Play(db) { // a step that the reader holds up times out
			require.NoError(t, err)
		}
		for _, name := range others.Sessions() {
			db.Session(name).Close()
		}
		require.Equal(t, first, rowsOf(t, reader, read))
	})
}

func TestSameInputGivesSameTrace(t *testing.T) {
	checkOften(t, func(t *rapid.T) {
		s := nextkeytest.Scenarios().Draw(t, "scenario")
		first, err := s.Run(nextkey.Options{})
		require.NoError(t, err)
		again, err := scenario.Parse(s.String())
		require.NoError(t, err)
		second, err := again.Run(nextkey.Options{})
		require.NoError(t, err)
		require.Equal(t, first, second)
	})
}
