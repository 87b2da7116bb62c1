package explain_test

import (
	"fmt"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/explain"
)

func sample() *nextkey.DB {
	db, _ := nextkey.New(nextkey.Options{})
	db.Load("CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (5), (10), (15)")
	return db
}

func Example() {
	db, _ := nextkey.New(nextkey.Options{})
	defer db.Close()
	db.Load("CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (5), (10), (15)")

	e, _ := explain.Statement(db, "SELECT * FROM t WHERE id >= 10 AND id < 15 FOR UPDATE", explain.Options{})
	fmt.Println(e.Paths[0], e.Indexes[0].Intervals)
	for _, probe := range e.Probes {
		if probe.Waits {
			fmt.Println(probe.SQL, "waits on", probe.Blocker.Covers)
		}
	}
	// Output:
	// range on t.PRIMARY [X [10, 15)]
	// SELECT * FROM t WHERE id = 10 FOR UPDATE waits on row 10
	// INSERT INTO t (id) VALUES (12) waits on the gap before 15
	// SELECT * FROM t WHERE id = 10 FOR SHARE waits on row 10
}

func ExampleCompare() {
	db := sample()
	defer db.Close()

	levels, _ := explain.Compare(db, "DELETE FROM t WHERE id = 7", "INSERT INTO t VALUES (8)")
	for _, e := range levels {
		fmt.Println(e.Isolation, "waits:", e.Against[0].Waits)
	}
	// Output:
	// READ UNCOMMITTED waits: false
	// READ COMMITTED waits: false
	// REPEATABLE READ waits: true
	// SERIALIZABLE waits: true
}

func ExampleHeld() {
	db := sample()
	defer db.Close()
	a := db.Session("A")
	a.Exec("BEGIN")
	a.Exec("SELECT * FROM t WHERE id > 10 FOR SHARE")
	a.Exec("INSERT INTO t VALUES (7)")

	fmt.Println(explain.Held(db, "A")[0].Intervals)
	// Output: [X [7] S (10, +∞)]
}

func ExampleWhy() {
	db := sample()
	defer db.Close()
	db.Session("A").Exec("BEGIN")
	db.Session("A").Exec("DELETE FROM t WHERE id = 7")

	for _, lock := range db.Locks() {
		fmt.Println(lock, "-", explain.Why(lock))
	}
	// Output:
	// A t IX - This only announces row locks in the table, and holds up no read or write.
	// A t.PRIMARY X,GAP 10 - The search ends in this gap, and no new row may appear in it.
}

func ExampleGraph_Mermaid() {
	db := sample()
	defer db.Close()
	db.Session("A").Exec("BEGIN")
	db.Session("A").Exec("DELETE FROM t WHERE id = 10")
	db.Session("B").Exec("DELETE FROM t WHERE id = 10")

	fmt.Print(explain.Waits(db).Mermaid())
	// Output:
	// flowchart LR
	//   s1(("B"))
	//   s2(("A"))
	//   s1 -->|"wants X,REC_NOT_GAP on t.PRIMARY (10)"| s2
}
