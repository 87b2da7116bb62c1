package explain_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/txn"
)

// documented returns each cell of the page's tables, by the exercise that it is about.
func documented(t *testing.T) map[exercise]string {
	page, err := os.ReadFile("../docs/what-each-statement-locks.md")
	require.NoError(t, err)
	text := strings.ReplaceAll(string(page), "\r\n", "\n")
	schema := regexp.MustCompile("(?s)```sql\n(.*?)```").FindStringSubmatch(text)[1]
	rows := regexp.MustCompile("(?m)^\\| `(.*?)` \\| (.*) \\| (.*) \\|$").FindAllStringSubmatch(text, -1)
	require.Len(t, rows, strings.Count(text, "\n| `"))
	require.NotEmpty(t, rows)
	cells := map[exercise]string{}
	for _, row := range rows {
		for i, level := range []txn.Isolation{txn.RepeatableRead, txn.ReadCommitted} {
			cells[exercise{Schema: schema, SQL: row[1], Against: "SELECT 1", Level: level}] = strings.ReplaceAll(row[2+i], `\|`, "|")
		}
	}
	return cells
}

func TestDocumentedLocks(t *testing.T) {
	for x, want := range documented(t) {
		var indexes []string
		for i, index := range x.explain(t, nextkey.Options{}).Indexes {
			text := index.Table + "." + index.Name + ":"
			if index.Table == "t" && !index.Clustered {
				text = index.Name + ":"
			} else if index.Table == "t" && i == 0 {
				text = ""
			}
			for _, interval := range index.Intervals {
				text += " `" + interval.String() + "`"
			}
			indexes = append(indexes, strings.TrimSpace(text))
		}
		if indexes == nil {
			indexes = []string{"nothing"}
		}
		assert.Equal(t, want, strings.Join(indexes, ", "), "%s: %s", x.Level, x.SQL)
	}
}

func TestDocumentedLocksOnARealServer(t *testing.T) {
	server := connect(t)
	for x := range documented(t) {
		_, differing := x.checkOn(t, server)
		assert.Empty(t, differing)
	}
}
