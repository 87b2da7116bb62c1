package main

import (
	"fmt"
	"log"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"
)

const accounts = `CREATE TABLE accounts (id INT PRIMARY KEY, branch INT NOT NULL, name VARCHAR(20) NOT NULL,
	balance DECIMAL(12,2) NOT NULL, KEY (branch), KEY (name))`

// inserts returns the statements that fill accounts, a thousand rows each. Both secondary indexes are written out of order.
func inserts(rows int) (statements []string) {
	for first := 0; first < rows; first += 1000 {
		var values []string
		for id := first; id < min(rows, first+1000); id++ {
			values = append(values, fmt.Sprintf("(%d,%d,'n%07d',%d.50)", id, id*7919%1000, id*104729%rows, id%5000))
		}
		statements = append(statements, "INSERT INTO accounts VALUES "+strings.Join(values, ","))
	}
	return statements
}

func (c client) all(statements ...string) (rows int) {
	for _, statement := range statements {
		rows += c(statement)
	}
	return rows
}

// expect makes sure that the work was done.
func expect(got, want int) {
	if got != want {
		log.Panicf("%d where %d was expected", got, want)
	}
}

// work is one row of the comparison. Each finds accounts filled, and leaves it so.
type work struct {
	name       string
	concurrent bool
	run        func(target, client) time.Duration
}

func works() []work {
	rows, transactions, tables := 100_000 / *shrink, 5_000 / *shrink, 200 / *shrink
	load := inserts(rows)
	script := func(want int, statements ...string) func(target, client) time.Duration {
		return func(_ target, c client) time.Duration { return timed(func() { expect(c.all(statements...), want) }) }
	}
	var crowd []client
	fresh := 0 // so that no round repeats the text of another
	return []work{
		{name: fmt.Sprintf("Load %d rows with two secondary indexes", rows), run: func(t target, c client) time.Duration {
			c.all("DROP TABLE accounts", accounts)
			defer c("ANALYZE TABLE accounts")
			return script(rows, load...)(t, c)
		}},
		{name: "Lock them by primary key", run: script(1, "BEGIN", "SELECT MAX(balance) FROM accounts WHERE id >= 0 FOR UPDATE", "COMMIT")},
		{name: "Lock and fetch them by primary key", run: script(rows, "BEGIN", "SELECT * FROM accounts WHERE id >= 0 FOR UPDATE", "COMMIT")},
		{name: "Lock them by a secondary index", run: script(1, "BEGIN", "SELECT MAX(balance) FROM accounts FORCE INDEX (branch) WHERE branch >= 0 FOR UPDATE", "COMMIT")},
		{name: "Update a plain column in all, and roll back", run: script(rows, "BEGIN", "UPDATE accounts SET balance = balance + 1", "ROLLBACK")},
		{name: "Update an indexed column in all, and roll back", run: script(rows, "BEGIN", "UPDATE accounts SET branch = branch + 1", "ROLLBACK")},
		{name: fmt.Sprintf("%d point transactions", transactions), run: func(t target, c client) time.Duration {
			var statements []string
			for range transactions {
				fresh++
				id := fresh * 7919 % rows
				statements = append(statements, "BEGIN", fmt.Sprintf("SELECT balance FROM accounts WHERE id = %d FOR UPDATE", id),
					fmt.Sprintf("UPDATE accounts SET balance = balance + %d WHERE id = %d", 1+fresh%97, id), "COMMIT")
			}
			return script(2*transactions, statements...)(t, c)
		}},
		{name: fmt.Sprintf("%d transactions of 100 clients on one row", transactions), concurrent: true, run: func(t target, _ client) time.Duration {
			for len(crowd) < 100 {
				crowd = append(crowd, t.connect())
			}
			return hotRow(crowd, transactions/len(crowd))
		}},
		{name: fmt.Sprintf("Create and drop %d tables", tables), run: func(t target, c client) time.Duration {
			var statements []string
			for range tables {
				fresh++
				statements = append(statements, strings.Replace(accounts, "accounts", fmt.Sprint("t", fresh), 1), fmt.Sprint("DROP TABLE t", fresh))
			}
			return script(0, statements...)(t, c)
		}},
	}
}

func hotRow(clients []client, each int) time.Duration {
	return timed(func() {
		var all sync.WaitGroup
		for _, c := range clients {
			all.Go(func() {
				for range each {
					expect(c.all("BEGIN", "UPDATE accounts SET balance = balance + 1 WHERE id = 1", "COMMIT"), 1)
				}
			})
		}
		all.Wait()
	})
}

// measure returns the time of each work that is wanted and that the target can do.
func measure(t target) map[string]time.Duration {
	defer t.close()
	c, times := t.connect(), map[string]time.Duration{}
	c(accounts)
	c.all(inserts(100_000 / *shrink)...)
	c("ANALYZE TABLE accounts")
	for _, w := range works() {
		if wanted(w.name) && (t.concurrent || !w.concurrent) {
			runtime.GC()
			times[w.name] = fastest(func() time.Duration { return w.run(t, c) })
		}
	}
	return times
}

func compareWork(program string) {
	if !slices.ContainsFunc(works(), func(w work) bool { return wanted(w.name) }) {
		return
	}
	var mysql, served map[string]time.Duration
	if program != "" {
		mysql = measure(protocol(*dsn))
		address, stop := serve(program)
		defer stop()
		served = measure(protocol(address))
	}
	direct := measure(library())
	heading("Work", "MySQL", "`nextkey serve`", "Library")
	for _, w := range works() {
		cells := []string{w.name, "", "", ""}
		for i, d := range []time.Duration{mysql[w.name], served[w.name], direct[w.name]} {
			if d > 0 && i > 0 && mysql != nil {
				cells[i+1] = short(d) + ", " + ratio(mysql[w.name], d)
			} else if d > 0 {
				cells[i+1] = short(d)
			}
		}
		if wanted(w.name) {
			row(cells...)
		}
	}
}
