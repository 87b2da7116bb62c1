// Blocker finds the transaction at the head of a queue of waits, and kills it.
// The queries are those to run on a real server.
package main

import (
	"fmt"
	"log"

	"github.com/nextkey/nextkey"
)

// headOfQueue lists those that hold others up and wait for nobody.
const headOfQueue = `
	SELECT DISTINCT blocking_pid, blocking_query FROM sys.innodb_lock_waits
	WHERE blocking_pid NOT IN (SELECT waiting_pid FROM sys.innodb_lock_waits)`

func main() {
	db, err := nextkey.New(nextkey.Options{})
	check(err)
	defer db.Close()
	check(db.Load("CREATE TABLE t (id INT PRIMARY KEY, v INT); INSERT INTO t VALUES (1, 0), (2, 0)"))
	names := map[int64]string{}
	run := func(name, sql string) nextkey.Result {
		result, err := db.Session(name).Exec(sql)
		check(err)
		names[int64(db.Session(name).ID())] = name
		return result
	}

	run("Forgotten", "BEGIN")
	run("Forgotten", "UPDATE t SET v = 1 WHERE id = 1")
	run("Checkout", "BEGIN")
	run("Checkout", "UPDATE t SET v = 2 WHERE id = 2")
	run("Checkout", "UPDATE t SET v = 2 WHERE id = 1")
	run("Report", "SELECT * FROM t WHERE id = 2 FOR SHARE")

	for _, row := range run("Admin", "SELECT waiting_pid, blocking_pid FROM sys.innodb_lock_waits ORDER BY waiting_pid").Rows {
		fmt.Println(names[row[0].Int()], "waits for", names[row[1].Int()])
	}
	head := run("Admin", headOfQueue).Rows[0]
	fmt.Println("At the head is", names[head[0].Int()], "with the query", head[1])

	// It is idle, so it has no query to kill. Only the end of its connection rolls it back.
	for _, kill := range []string{"KILL QUERY", "KILL"} {
		run("Admin", fmt.Sprint(kill, " ", head[0]))
		fmt.Println("After", kill, "Checkout is", db.Session("Checkout").Status())
	}
	run("Checkout", "COMMIT")
	fmt.Println("After its COMMIT Report is", db.Session("Report").Status())
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
