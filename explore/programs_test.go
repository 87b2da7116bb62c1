package explore_test

import (
	"context"
	"errors"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/explore"
	"github.com/nextkey/nextkey/scenario"
)

var twoRows = &scenario.Scenario{Setup: "CREATE TABLE t (id INT PRIMARY KEY, v INT, at DATETIME(6)); INSERT INTO t (id, v) VALUES (1, 0), (2, 0);"}

// transfers are two transactions in opposite order, which each try so many times.
func transfers(tries int) func(*explore.World) {
	once := func(s *explore.Session, ids ...int) error {
		_, err := s.Exec("BEGIN")
		for i := 0; i < len(ids) && err == nil; i++ {
			_, err = s.Exec("UPDATE t SET v = v + 1, at = ? WHERE id = ?", time.Now(), ids[i])
		}
		if err == nil {
			_, err = s.Exec("COMMIT")
		}
		return err
	}
	retried := func(ids ...int) func(*explore.Session) error {
		return func(s *explore.Session) error {
			for try := 1; ; try++ {
				if err := once(s, ids...); err == nil || try == tries {
					return err
				}
			}
		}
	}
	return func(w *explore.World) {
		w.Go("A", retried(1, 2))
		w.Go("B", retried(2, 1))
		w.Check(func(s *nextkey.Session) error {
			if wrong, _ := s.Exec("SELECT 1 FROM t WHERE v <> 2"); wrong.Rows != nil {
				return errors.New("not each once")
			}
			return nil
		})
	}
}

func TestRetries(t *testing.T) {
	const forEver = -1
	goroutines := runtime.NumGoroutine()
	for _, c := range []struct {
		tries, retries int
		want           explore.Verdict
	}{{forEver, 0, explore.Deadlock}, {1, 2, explore.Deadlock}, {forEver, 2, explore.Safe}} {
		result, err := explore.Programs(t.Context(), twoRows, transfers(c.tries), explore.Options{Retries: c.retries})
		require.NoError(t, err)
		require.Equal(t, c.want, result.Verdict, c)
		require.Equal(t, c.retries, result.Covers.Retries)
	}
	require.LessOrEqual(t, runtime.NumGoroutine(), goroutines)
}

func TestUnrepeatableProgram(t *testing.T) {
	calls := 0
	program := func(s *explore.Session) error {
		calls++
		_, err := s.Exec("UPDATE t SET v = ? WHERE id = 1", calls)
		return err
	}
	_, err := explore.Programs(t.Context(), twoRows, func(w *explore.World) { w.Go("A", program); w.Go("B", program) }, explore.Options{})
	require.ErrorIs(t, err, explore.ErrUnrepeatable)
}

func TestEveryCombinationOfChoicesIsTried(t *testing.T) {
	seen := map[string]bool{}
	result, err := explore.Programs(t.Context(), twoRows, func(w *explore.World) {
		var order string
		w.Go("A", func(s *explore.Session) error { choice := s.Choose("a", "b", "c"); order += choice; return nil })
		w.Go("B", func(s *explore.Session) error { choice := s.Choose("x", "y"); order += choice; return nil })
		w.Check(func(*nextkey.Session) error { seen[order] = true; return nil })
	}, explore.Options{})
	require.NoError(t, err)
	require.Equal(t, explore.Safe, result.Verdict)
	require.Len(t, seen, 3*2*2)
}

func TestEndlessProgramIsAnError(t *testing.T) {
	_, err := explore.Programs(t.Context(), twoRows, func(w *explore.World) {
		w.Go("A", func(s *explore.Session) error {
			for {
				s.Yield("polls")
			}
		})
	}, explore.Options{})
	require.ErrorContains(t, err, "switch points")
}

func TestPartialSearchIsNeverSafe(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	result, err := explore.Programs(cancelled, twoRows, transfers(-1), explore.Options{Retries: 1})
	require.NoError(t, err)
	require.Equal(t, explore.Incomplete, result.Verdict)
	result, err = explore.Programs(t.Context(), twoRows, transfers(-1), explore.Options{Retries: 1, Budget: 5})
	require.NoError(t, err)
	require.Equal(t, explore.Incomplete, result.Verdict)
	require.Equal(t, 5, result.Schedules)
}
