// Batches archives old orders in one transaction, and then in many small ones.
//
// Locks are held until the commit, so the size of a transaction decides who
// has to wait for it. The price of batches is that the work is not atomic.
package main

import (
	"fmt"
	"log"
	"strings"

	"github.com/nextkey/nextkey"
)

const orders = 200

func main() {
	for _, size := range []int{orders, 50, 10} {
		locks, busy := archive(size)
		fmt.Printf("%3d rows at a time: at most %3d row locks, and %3d%% of the orders out of reach\n", size, locks, 100*busy/orders)
	}
}

// archive returns the most locks that a batch held, and the most orders that another session could not lock meanwhile.
func archive(size int) (locks, busy int) {
	db, err := nextkey.New(nextkey.Options{})
	check(err)
	defer db.Close()
	check(db.Load("CREATE TABLE orders (id INT AUTO_INCREMENT PRIMARY KEY, archived BOOL DEFAULT FALSE);" +
		"INSERT INTO orders VALUES ()" + strings.Repeat(", ()", orders-1)))
	run := func(name, sql string, args ...any) nextkey.Result {
		result, err := db.Session(name).Exec(sql, args...)
		check(err)
		return result
	}

	// Each batch begins after the last by primary key. "WHERE NOT archived LIMIT n" would lock all that is done again.
	for done := 0; done < orders; done += size {
		run("Job", "BEGIN")
		run("Job", "UPDATE orders SET archived = TRUE WHERE id > ? ORDER BY id LIMIT ?", done, size)
		held := run("App", "SELECT COUNT(*) FROM performance_schema.data_locks WHERE LOCK_TYPE = 'RECORD'").Rows[0][0]
		free := run("App", "SELECT id FROM orders FOR UPDATE SKIP LOCKED").Rows
		locks, busy = max(locks, int(held.Int())), max(busy, orders-len(free))
		run("Job", "COMMIT")
	}
	return locks, busy
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
