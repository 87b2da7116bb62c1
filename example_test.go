package nextkey_test

import (
	"errors"
	"fmt"
	"time"

	"github.com/nextkey/nextkey"
)

// What a range locks, and whom that blocks. Errors are left unchecked for brevity.
func Example() {
	db, _ := nextkey.New(nextkey.Options{})
	defer db.Close()
	db.Load("CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (5), (10), (15)")
	a, b := db.Session("A"), db.Session("B")
	a.Exec("BEGIN")
	a.Exec("SELECT * FROM t WHERE id >= 10 AND id < 15 FOR UPDATE")
	insert, _ := b.Exec("INSERT INTO t VALUES (?)", 12)
	fmt.Println(insert.Status, "for", db.Waits()[0].Blocker)
	commit, _ := a.Exec("COMMIT")
	fmt.Println(commit.Resumed[0].Session, "is", commit.Resumed[0].Status)
	// Output:
	// waiting for A t.PRIMARY X,GAP 15
	// B is done
}

func accounts() (db *nextkey.DB, a, b *nextkey.Session) {
	db, _ = nextkey.New(nextkey.Options{})
	db.Load("CREATE TABLE t (id INT PRIMARY KEY, k INT, v INT, KEY k (k)); INSERT INTO t VALUES (1, 10, 0), (2, 20, 0), (3, 30, 0)")
	return db, db.Session("A"), db.Session("B")
}

// B closes the cycle, but A has done less.
func ExampleDeadlock() {
	db, a, b := accounts()
	defer db.Close()
	a.Exec("BEGIN")
	b.Exec("BEGIN")
	a.Exec("UPDATE t SET v = 1 WHERE id = 1")
	b.Exec("UPDATE t SET v = 2 WHERE id IN (2, 3)")
	a.Exec("UPDATE t SET v = 1 WHERE id = 2")
	result, _ := b.Exec("UPDATE t SET v = 2 WHERE id = 1")

	for _, m := range result.Deadlocks[0].Cycle {
		fmt.Println(m.Wants, "- weight", m.Weight.Total())
	}
	fmt.Println(result.Deadlocks[0].Victim, errors.Is(result.Resumed[0].Err, nextkey.ErrDeadlock))
	// Output:
	// A t.PRIMARY X,REC_NOT_GAP 2 waiting - weight 4
	// B t.PRIMARY X,REC_NOT_GAP 1 waiting - weight 5
	// A true
}

// A search locks the entry in the secondary index, then its row, then the gap after the last match.
func ExampleSession_Step() {
	db, a, _ := accounts()
	defer db.Close()
	result, _ := a.Start(nextkey.AnyRequest, "SELECT * FROM t WHERE k = 20 FOR UPDATE")
	for result.Status == nextkey.Paused {
		fmt.Println(result.Request)
		result, _ = a.Step()
	}
	fmt.Println(result.Rows)
	// Output:
	// A t IX
	// A t.k X 20, 2
	// A t.PRIMARY X,REC_NOT_GAP 2
	// A t.k X,GAP 30, 3
	// [[2 20 0]]
}

func ExampleDB_Observe() {
	db, a, b := accounts()
	defer db.Close()
	a.Exec("BEGIN")
	a.Exec("UPDATE t SET v = 1 WHERE id = 1")
	db.Observe(func(e nextkey.Event) {
		if e.Kind == nextkey.StatementEnded {
			fmt.Println(e.Kind, e.Result.SQL)
		} else {
			fmt.Println(e.Kind, e.Lock)
		}
	})
	b.Exec("DELETE FROM t WHERE id = 1")
	a.Exec("COMMIT")
	// Output:
	// taken B t IX
	// blocked B t.PRIMARY X,REC_NOT_GAP 1 waiting
	// granted B t.PRIMARY X,REC_NOT_GAP 1
	// ended COMMIT
	// ended DELETE FROM t WHERE id = 1
}

func ExampleDB_Advance() {
	db, a, b := accounts()
	defer db.Close()
	a.Exec("BEGIN")
	a.Exec("DELETE FROM t")
	b.Exec("DELETE FROM t")
	fmt.Println(len(db.Advance(49 * time.Second).Resumed))
	fmt.Println(db.Advance(time.Second).Resumed[0].Err)
	// Output:
	// 0
	// ERROR 1205 (HY000): Lock wait timeout exceeded; try restarting transaction
}

func ExampleDB_Fork() {
	db, a, _ := accounts()
	defer db.Close()
	fork, _ := db.Fork()
	defer fork.Close()
	fork.Session("A").Exec("DELETE FROM t")
	result, _ := a.Exec("SELECT COUNT(*) FROM t")
	fmt.Println(result.Rows)
	// Output: [[3]]
}

// MySQL scans a tiny table where it would use an index on a large one.
func ExampleDB_SetRowCount() {
	db, a, _ := accounts()
	defer db.Close()
	for _, rows := range []int{0, 100_000} {
		db.SetRowCount("t", rows)
		result, _ := a.Exec("SELECT * FROM t WHERE k IN (10, 20, 30, 40, 50) FOR UPDATE")
		fmt.Println(result.Paths)
	}
	// Output:
	// [full scan of t]
	// [range on t.k]
}
