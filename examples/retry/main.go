// Retry shows what to do about error 1213: run the whole transaction again.
//
// A deadlock rolls back the victim's transaction, not just its statement. To
// repeat only the statement that failed is to do half of a transfer.
package main

import (
	"errors"
	"fmt"
	"log"

	"github.com/nextkey/nextkey"
)

const accounts = `
	CREATE TABLE accounts (id INT PRIMARY KEY, balance INT NOT NULL);
	INSERT INTO accounts VALUES (1, 100), (2, 100)`

func transfer(from, to, amount int) []string {
	const add = "UPDATE accounts SET balance = balance + %d WHERE id = %d"
	return []string{"BEGIN", fmt.Sprintf(add, -amount, from), fmt.Sprintf(add, amount, to), "COMMIT"}
}

func main() {
	fmt.Println("Repeating the statement:")
	race(func(failed int) int { return failed })
	fmt.Println("Repeating the transaction:")
	race(func(int) int { return 0 })
}

type client struct {
	*nextkey.Session
	statements []string
	next       int
}

// race has two opposite transfers take turns. After a deadlock, the victim goes back to the statement that restart names.
func race(restart func(failed int) int) {
	db, err := nextkey.New(nextkey.Options{})
	check(err)
	defer db.Close()
	check(db.Load(accounts))

	a, b := &client{db.Session("A"), transfer(1, 2, 10), 0}, &client{db.Session("B"), transfer(2, 1, 30), 0}
	clients := map[string]*client{"A": a, "B": b}
	for a.next < len(a.statements) || b.next < len(b.statements) {
		for _, c := range []*client{a, b} {
			if c.Status() == nextkey.Waiting || c.next == len(c.statements) {
				continue
			}
			own, _ := c.Exec(c.statements[c.next])
			c.next++
			for _, result := range append(own.Resumed, own) {
				if victim := clients[result.Session]; errors.Is(result.Err, nextkey.ErrDeadlock) {
					fmt.Println(" ", result.Session, "gets", result.Err)
					victim.next = restart(victim.next - 1)
				} else {
					check(result.Err)
				}
			}
		}
	}
	total, err := a.Exec("SELECT SUM(balance) FROM accounts")
	check(err)
	fmt.Println("  the bank began with 200, and has", total.Rows[0][0])
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
