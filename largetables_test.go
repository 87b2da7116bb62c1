package nextkey_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nextkey/nextkey/scenario"
)

// shop returns two tables with so many rows. The first 12 are the same at any size.
func shop(rows int) string {
	return fmt.Sprintf(`
		CREATE TABLE t (n INT PRIMARY KEY);
		CREATE TABLE o (id INT PRIMARY KEY, user_id INT NOT NULL, status VARCHAR(10) NOT NULL, ref VARCHAR(20) NOT NULL, created INT NOT NULL,
			total INT NOT NULL, UNIQUE KEY ref (ref), KEY u (user_id), KEY sc (status, created), KEY cr (created)) CHARSET utf8mb4;
		CREATE TABLE u (id INT PRIMARY KEY, org INT NOT NULL, credit INT NOT NULL, KEY org (org));
		INSERT INTO t VALUES %s;
		INSERT INTO o SELECT n, (n+1) DIV 2, IF(n > 12, 'old', ELT(n%%3 + 1, 'new', 'paid', 'done')), CONCAT('R', LPAD(n, 6, '0')), n*10, n%%7 FROM t;
		INSERT INTO u SELECT n, (n+1) DIV 2, n%%5 FROM t;
		ANALYZE TABLE o, u;`, numbers(rows))
}

func numbers(n int) string {
	values := make([]string, n)
	for i := range values {
		values[i] = fmt.Sprintf("(%d)", i+1)
	}
	return strings.Join(values, ",")
}

// Each line is a statement and MySQL's plan for it on 100,000 rows. The model
// has 12 and is told the count. A line that begins with ! is known to differ.
func TestStatedRowCountGivesThePlansOfLargeTables(t *testing.T) {
	const path, rows = "testdata/large-tables.txt", 100_000
	if *record {
		recordPlans(t, path, shop(rows))
	}
	s, err := scenario.Parse(fmt.Sprintf("%s\n-- @rows o %d\n-- @rows u %[2]d\n", shop(12), rows))
	require.NoError(t, err)
	for line := range strings.Lines(readFile(t, path)) {
		statement, plan, _ := strings.Cut(strings.TrimSpace(line), " => ")
		statement, differs := strings.CutPrefix(statement, "! ")
		s.Steps = []scenario.Step{{Session: "A", SQL: "EXPLAIN " + statement}}
		got := planOf(playOnModel(t, s)[0].Outcome)
		assert.Equal(t, !differs, got == plan, "%s\nMySQL: %s\nmodel: %s", statement, plan, got)
	}
}

func planOf(explained scenario.Outcome) string {
	const table, access, key = 2, 4, 6
	var steps []string
	for _, row := range explained.Rows {
		step := *row[table] + " " + *row[access]
		if row[key] != nil {
			step += " " + *row[key]
		}
		steps = append(steps, step)
	}
	return strings.Join(steps, "; ")
}

func recordPlans(t *testing.T, path, setup string) {
	conn, err := setUpServer(t, setup).Conn(t.Context())
	require.NoError(t, err)
	defer conn.Close()
	ask(t, conn, "USE test")
	var text strings.Builder
	for line := range strings.Lines(readFile(t, path)) {
		statement, _, _ := strings.Cut(line, " =>")
		fmt.Fprintf(&text, "%s => %s\n", statement, planOf(ask(t, conn, "EXPLAIN "+strings.TrimPrefix(statement, "! "))))
	}
	require.NoError(t, os.WriteFile(path, []byte(text.String()), 0o600))
}
