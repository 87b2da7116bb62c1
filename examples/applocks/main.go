// Applocks shows which locks above the database keep a shop from selling what it does not have.
//
// Application instances sell from one stock row, each by reading it and writing it
// back. Every guard is searched in all orders. Give a case's number to see its order.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/nextkey/nextkey/explore"
	"github.com/nextkey/nextkey/scenario"
)

// trial is one guard under one hardship. Its start adds the buyers.
type trial struct {
	guard, hardship string
	start           func(*shop)
}

func trials() (all []trial) {
	for _, some := range [][]trial{processTrials, redisTrials, redlockTrials, zooKeeperTrials, databaseTrials} {
		all = append(all, some...)
	}
	return all
}

// search also returns how many buyers were ever at work at once.
func (t trial) search() (result explore.Result, busiest int) {
	result, err := explore.Programs(context.Background(), &scenario.Scenario{Setup: tables}, func(w *explore.World) {
		t.start(&shop{World: w, busiest: &busiest})
		w.Check(nothingOversold)
	}, explore.Options{By: explore.ByStatement})
	if err != nil {
		log.Fatal(err)
	}
	return result, busiest
}

func main() { show(strings.Join(os.Args[1:], " ")) }

func show(number string) {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for i, t := range trials() {
		if number != "" && number != fmt.Sprint(i+1) {
			continue
		}
		result, busiest := t.search()
		outcome := string(result.Verdict)
		switch result.Verdict {
		case explore.Violation:
			outcome = result.Findings[0].Cause
		case explore.Stuck:
			outcome = "hangs"
		case explore.Safe:
			outcome = fmt.Sprintf("safe, %d at work at once", busiest)
		case explore.Deadlock, explore.Incomplete:
		}
		_, _ = fmt.Fprintf(table, "%d\t%s\t%s\t%s\n", i+1, t.guard, t.hardship, outcome)
		if number != "" && result.Findings != nil {
			for _, step := range result.Findings[0].Witness.Steps {
				_, _ = fmt.Fprintln(table, step)
			}
		}
	}
	_ = table.Flush()
}
