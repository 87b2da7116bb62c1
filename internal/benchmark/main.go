// Command benchmark runs the same work on a real MySQL and on nextkey, and prints Markdown tables.
// docs/performance.md tells how to run it and what it measures.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime/pprof"
	"strings"
	"time"
)

var (
	dsn     = flag.String("dsn", os.Getenv("NEXTKEY_MYSQL_DSN"), "the MySQL server; without one, only the library is measured")
	only    = flag.String("only", "", "measure only the rows that match this regular expression")
	shrink  = flag.Int("shrink", 1, "divide all sizes by this")
	rounds  = flag.Int("rounds", 3, "take the fastest of this many runs")
	profile = flag.String("cpuprofile", "", "write a CPU profile of this process to a file")
)

func main() {
	flag.Parse()
	log.SetFlags(0)
	if *profile != "" {
		check(pprof.StartCPUProfile(must(os.Create(*profile))))
		defer pprof.StopCPUProfile()
	}
	var program string
	if *dsn != "" {
		dir := must(os.MkdirTemp("", "benchmark"))
		defer os.RemoveAll(dir)
		program = filepath.Join(dir, "nextkey")
		run("go", "build", "-o", program, "./cmd/nextkey")
	}
	compareWork(program)
	if program != "" {
		compareCommand(program)
	}
	measureScaling()
	measureFootprint()
}

func wanted(name string) bool { return regexp.MustCompile("(?i)" + *only).MatchString(name) }

// check ends the run at an error: a figure for work that failed would mean nothing.
func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}

func run(program string, args ...string) {
	command := exec.Command(program, args...)
	command.Stderr = os.Stderr
	check(command.Run())
}

func timed(work func()) time.Duration {
	start := time.Now()
	work()
	return time.Since(start)
}

func fastest(measure func() time.Duration) time.Duration {
	best := measure()
	for range *rounds - 1 {
		best = min(best, measure())
	}
	return best
}

func heading(titles ...string) {
	fmt.Println()
	row(titles...)
	fmt.Println(strings.Repeat("|---", len(titles)) + "|")
}

func row(cells ...string) { fmt.Println("|", strings.Join(cells, " | "), "|") }

// short rounds to three digits.
func short(d time.Duration) string {
	unit := time.Nanosecond
	for d/unit >= 1000 {
		unit *= 10
	}
	return d.Round(unit).String()
}

func ratio(slow, fast time.Duration) string {
	return fmt.Sprintf("%.1fx", slow.Seconds()/fast.Seconds())
}
