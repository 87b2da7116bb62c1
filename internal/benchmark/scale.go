package main

import (
	"database/sql"
	"fmt"
	"runtime"
	"strings"
	"time"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/scenario"
)

// numbered returns a database whose table t has the ids from 0 to rows - 1.
func numbered(rows int) *nextkey.DB {
	db := must(nextkey.New(nextkey.Options{}))
	check(db.Load("CREATE TABLE t (id INT PRIMARY KEY, v INT); INSERT INTO t VALUES " + list("(%d,0)", rows)))
	return db
}

func list(format string, count int) string {
	items := make([]string, count)
	for i := range items {
		items[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(items, ",")
}

func step(db *nextkey.DB, session int, sql string) nextkey.Result {
	result, _ := db.Session(fmt.Sprint(session)).Exec(sql)
	return result
}

func waiters(db *nextkey.DB, n int) {
	for i := range n + 1 {
		step(db, i, "BEGIN")
		step(db, i, "UPDATE t SET v = v + 1 WHERE id = 0")
	}
	for i := range n {
		expect(len(step(db, i, "COMMIT").Resumed), 1)
	}
}

func cycle(db *nextkey.DB, n int) {
	for i := range n {
		step(db, i, "BEGIN")
		step(db, i, fmt.Sprint("UPDATE t SET v = 1 WHERE id = ", i))
	}
	var last nextkey.Result
	for i := range n {
		last = step(db, i, fmt.Sprint("UPDATE t SET v = 2 WHERE id = ", (i+1)%n))
	}
	expect(len(last.Deadlocks[0].Cycle), n)
	for i := n - 2; i > 0; i-- {
		expect(len(step(db, i, "COMMIT").Resumed), 1)
	}
}

func inList(db *nextkey.DB, n int) {
	expect(len(step(db, 0, "SELECT * FROM t WHERE id IN ("+list("%d", n)+") FOR UPDATE").Rows), n)
}

func steps(db *nextkey.DB, n int) {
	var script strings.Builder
	for i := range n / 5 {
		fmt.Fprintf(&script, "A: BEGIN;\nA: UPDATE t SET v = v + 1 WHERE id = %d;\nB: UPDATE t SET v = 0 WHERE id = %[1]d;\nA: COMMIT;\nB: SELECT * FROM t WHERE id = %[1]d;\n", i)
	}
	resumed := 0
	for played, err := range must(scenario.Parse(script.String())).Play(db) {
		check(err)
		resumed += len(played.Result.Resumed)
	}
	expect(resumed, n/5)
}

func measureScaling() {
	heading("Growth", "A tenth", "All", "Ratio")
	for _, w := range []struct {
		name string
		size int
		run  func(*nextkey.DB, int)
	}{
		{"%d waiters on one row", 10_000, waiters},
		{"A cycle of %d transactions", 10_000, cycle},
		{"An IN list of %d values", 100_000, inList},
		{"A scenario of %d steps", 100_000, steps},
	} {
		measure := func(n int) time.Duration {
			return fastest(func() time.Duration {
				db := numbered(n)
				defer db.Close()
				runtime.GC()
				return timed(func() { w.run(db, n) })
			})
		}
		if size := w.size / *shrink; wanted(w.name) {
			tenth, all := measure(size/10), measure(size)
			row(fmt.Sprintf(w.name, size), short(tenth), short(all), ratio(all, tenth))
		}
	}
}

func liveBytes() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // the first only ages what pools hold
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

const lockAll = "SELECT MAX(balance) FROM accounts FOR UPDATE"

func perRow(bytes float64, rows int) string {
	return fmt.Sprintf("%.2f bytes a row", bytes/float64(rows))
}

// lockHeap returns what InnoDB needs for lockAll.
func lockHeap(rows int) string {
	if *dsn == "" {
		return ""
	}
	t := protocol(*dsn)
	defer t.close()
	c := t.connect()
	c(accounts)
	c.all(append(inserts(rows), "BEGIN", lockAll)...)
	defer c("COMMIT")
	pool := must(sql.Open("mysql", *dsn))
	defer pool.Close()
	var bytes float64
	check(pool.QueryRow("SELECT MAX(trx_lock_memory_bytes) FROM information_schema.innodb_trx").Scan(&bytes))
	return perRow(bytes, rows)
}

func measureFootprint() {
	heading("Footprint", "MySQL", "nextkey")
	if rows := 1_000_000 / *shrink; wanted("memory") {
		before, t := liveBytes(), library()
		c := t.connect()
		c(accounts)
		expect(c.all(inserts(rows)...), rows)
		loaded := liveBytes()
		row(fmt.Sprintf("Memory for %d rows with two secondary indexes", rows), "", fmt.Sprintf("%.0f MB", (loaded-before)/1e6))
		c.all("BEGIN", lockAll)
		locks := liveBytes() - loaded
		t.close()
		row("Memory for locks on all of them", lockHeap(rows), perRow(locks, rows))
	}
	if wanted("fork") {
		const times = 10_000
		db := numbered(10)
		defer db.Close()
		runtime.GC()
		row("Fork a small database, update a row and close it", "", short(fastest(func() time.Duration {
			return timed(func() {
				for range times {
					fork := must(db.Fork())
					expect(int(step(fork, 0, "UPDATE t SET v = 1 WHERE id = 5").Affected), 1)
					fork.Close()
				}
			})
		})/times))
	}
}
