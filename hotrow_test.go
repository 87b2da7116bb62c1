package nextkey_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/internal/seeded"
	"github.com/nextkey/nextkey/scenario"
	"github.com/nextkey/nextkey/txn"
)

// Without an observer, a queue is passed on as a whole and inserts take a short cut. That must change nothing.
func TestObservingChangesNothing(t *testing.T) {
	statements := []string{
		"COMMIT AND CHAIN", "COMMIT AND CHAIN", "UPDATE t SET v = v + 1 WHERE id = 1", "UPDATE t SET v = v + 1 WHERE id = 1", "UPDATE t SET v = v + 1 WHERE id = 1",
		"UPDATE t SET v = v + 1 WHERE id = 5", "SELECT v FROM t WHERE id = 1 FOR SHARE", "REPLACE INTO t VALUES (0, 0)",
	}
	seeded.Check(t, func(t *rapid.T) {
		random, choices := evenly(t), make([][2]int, 150)
		for i := range choices {
			choices[i] = [2]int{random.IntN(8), random.IntN(len(statements))}
		}
		play := func(watch func(*nextkey.DB)) (frames []scenario.Frame) {
			db, err := nextkey.New(nextkey.Options{})
			require.NoError(t, err)
			defer db.Close()
			require.NoError(t, db.Load("SET GLOBAL autocommit = 0; CREATE TABLE t (id INT PRIMARY KEY, v INT); INSERT INTO t VALUES (1, 0), (5, 0)"))
			watch(db)
			for _, choice := range choices {
				if session := db.Session(fmt.Sprint(choice[0])); session.Status() == nextkey.Done {
					result, _ := session.Exec(statements[choice[1]])
					frames = append(frames, scenario.NewFrame(db, scenario.Played{Result: result}))
				}
			}
			return frames
		}
		observed := play(func(db *nextkey.DB) { db.Engine().OnAccess = func(*txn.Session, txn.Access) {} })
		require.Equal(t, observed, play(func(*nextkey.DB) {}))
	})
}
