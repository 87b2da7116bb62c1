package deadlocklog_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nextkey/nextkey/explain/deadlocklog"
)

func eachLine(change func(number int, line string) string) func(string) string {
	return func(log string) string {
		lines := strings.Split(log, "\n")
		for i, line := range lines {
			lines[i] = change(i, line)
		}
		return strings.Join(lines, "\n")
	}
}

func prefixed(prefix string) func(string) string {
	return eachLine(func(n int, line string) string { return strings.ReplaceAll(prefix, "#", fmt.Sprint(n)) + line })
}

func replaced(pairs ...string) func(string) string { return strings.NewReplacer(pairs...).Replace }

func asJSON(key, text string) string {
	data, _ := json.Marshal(map[string]string{key: text})
	return string(data)
}

var pastes = map[string]func(string) string{
	"windows":      func(log string) string { return "\ufeff" + strings.ReplaceAll(log, "\n", "\r\n") },
	"old mac":      replaced("\n", "\r"),
	"indented":     prefixed("\t  "),
	"quoted":       prefixed("> "),
	"compose":      prefixed("db-1  | "),
	"journal":      prefixed("Jan 02 08:07:#.5 db1 mysqld[311]: "),
	"no blanks":    replaced("\n\n\n", "\n", "\n\n", "\n"),
	"batch client": func(log string) string { return "InnoDB\t\t" + replaced(`\`, `\\`, "\n", `\n`)(log) },
	"json":         func(log string) string { return asJSON("Status", log) },
	"json twice":   func(log string) string { return strconv.Quote(asJSON("Status", log)) },
	"docker":       eachLine(func(_ int, line string) string { return asJSON("log", line+"\n") }),
	"syslog":       replaced("\n", "#012"),
	"wrapped":      replaced(" of table", " of\ntable", " locks rec but", " locks\nrec but", " waiting", "\nwaiting"),
	"markdown":     func(log string) string { return "See:\n```\n" + replaced("\n*** ", "\n"+`\*\*\* `)(log) + "```\nWhy?" },
	// MySQL 5.6 quotes the names of indexes.
	"quoted index": func(log string) string {
		return regexp.MustCompile(` index (.*) of table`).ReplaceAllString(log, " index `$1` of table")
	},
}

func TestPastesReadTheSame(t *testing.T) {
	for _, file := range recordedLogs(t) {
		if strings.Contains(file, "8.0") || strings.Contains(file, "9.6") {
			continue // laid out as 8.4's
		}
		log := readFile(t, file)
		want := parseOne(t, log)
		for name, paste := range pastes {
			t.Run(name+" "+file, func(t *testing.T) {
				got := parseOne(t, paste(log))
				assert.Equal(t, want.Transactions, got.Transactions)
				assert.Equal(t, want.Victim, got.Victim)
			})
		}
	}
}

func TestLinesRunTogether(t *testing.T) {
	for _, file := range []string{"mysql-8.4.2/transfer", "mysql-5.7.20/gap", "mariadb-10.11/duplicate"} {
		log := readFile(t, "testdata/logs/"+file+".txt")
		assert.Equal(t, parseOne(t, log).Transactions, parseOne(t, strings.Join(strings.Fields(log), " ")).Transactions)
	}
}

// Wherever a report is cut, what is read from the rest is true or said to be unknown.
func TestCutShortIsNeverWrong(t *testing.T) {
	for _, file := range []string{"mysql-8.4.2/gap", "mysql-5.7.20/two-indexes", "mariadb-10.11/duplicate"} {
		log := readFile(t, "testdata/logs/"+file+".txt")
		whole := parseOne(t, log)
		for end := range len(log) {
			deadlocks, err := deadlocklog.Parse(log[:end])
			if err != nil {
				require.NotContains(t, log[:end], "lock struct")
				continue
			}
			d := deadlocks[0]
			require.Contains(t, []int{0, whole.Victim}, d.Victim)
			for i, got := range d.Transactions {
				want := whole.Transactions[i]
				require.True(t, got.SQL == want.SQL || got.SQL == "" || got.SQLCut, "%s at %d: %q", file, end, got.SQL)
				if got.WaitsFor != nil {
					require.Equal(t, want.WaitsFor.ModeText, got.WaitsFor.ModeText, "%s at %d", file, end)
				}
				for j, held := range got.Holds {
					require.Equal(t, want.Holds[j].ModeText, held.ModeText, "%s at %d", file, end)
				}
			}
		}
	}
}

func TestReportsWithoutTheirEnds(t *testing.T) {
	log := readFile(t, "testdata/logs/mysql-8.4.2/transfer.txt")
	first, second := strings.Index(log, "*** (1)"), strings.Index(log, "*** (2)")

	d := parseOne(t, log[second:])
	assert.Equal(t, parseOne(t, log).Transactions[1], d.Transactions[1])
	assert.Contains(t, d.Caveats(), "What (1) waits for is unknown.")

	deadlocks, err := deadlocklog.Parse(log[first:second] + log[first:])
	require.NoError(t, err)
	require.Len(t, deadlocks, 2)
	assert.True(t, deadlocks[0].Partial)
	assert.Equal(t, parseOne(t, log).Transactions, deadlocks[1].Transactions)

	others := "------------\nTRANSACTIONS\n------------\nTABLE LOCK table `shop`.`other` trx id 7 lock mode IX\n\n"
	assert.Equal(t, "accounts", parseOne(t, log[:second]+others).Transactions[0].WaitsFor.Table)
}

func TestNoDeadlock(t *testing.T) {
	for _, text := range []string{"", "ERROR 1213 (40001): Deadlock found", "*** (1) TRANSACTION:\n", "*** WE ROLL BACK TRANSACTION (1)"} {
		_, err := deadlocklog.Parse(text)
		assert.ErrorIs(t, err, deadlocklog.ErrNoDeadlock)
	}
}

func FuzzParse(f *testing.F) {
	for _, file := range []string{"mysql-8.4.2/types", "mysql-5.7.20/autoinc", "mariadb-10.11/duplicate"} {
		log := readFile(f, "testdata/logs/"+file+".txt")
		f.Add(log)
		f.Add(pastes["json"](log))
	}
	schemas := []*deadlocklog.Schema{emptySchema(f, "types"), emptySchema(f, "duplicate")}
	f.Fuzz(func(t *testing.T, text string) {
		deadlocks, _ := deadlocklog.Parse(text)
		for _, d := range deadlocks {
			require.NotEmpty(t, d.Transactions)
			require.LessOrEqual(t, d.Victim, len(d.Transactions))
			require.NotEmpty(t, d.Pattern().Name)
			require.NotEmpty(t, d.Caveats())
			for _, schema := range schemas {
				_, _, _ = schema.Scenario(&d)
			}
			for _, transaction := range d.Transactions {
				for _, l := range transaction.Holds {
					require.NotEmpty(t, l.String())
				}
			}
		}
	})
}
