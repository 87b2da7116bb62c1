package explore_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/nextkey/nextkey/explore"
	"github.com/nextkey/nextkey/internal/realserver"
	"github.com/nextkey/nextkey/scenario"
)

// orders returns transactions of five statements. Each works on the accounts that two functions give it.
func orders(b *testing.B, sessions int, from, to func(session int) int) *scenario.Scenario {
	var script strings.Builder
	script.WriteString(`CREATE TABLE accounts (id INT PRIMARY KEY, owner INT, balance INT, KEY owner (owner));
		CREATE TABLE entries (id INT PRIMARY KEY, account INT, KEY account (account));`)
	for id := range 12 {
		fmt.Fprintf(&script, "INSERT INTO accounts VALUES (%d, %[1]d, 100);\n", id)
	}
	for i := range sessions {
		fmt.Fprintf(&script, "%c: BEGIN; SELECT balance FROM accounts WHERE id = %[3]d; SELECT * FROM accounts WHERE id = %[2]d FOR UPDATE; "+
			"INSERT INTO entries VALUES (%[4]d, %[2]d); UPDATE accounts SET balance = balance - 1 WHERE id = %[2]d; "+
			"UPDATE accounts SET balance = balance + 1, owner = %[4]d WHERE id = %[3]d; COMMIT;\n", 'A'+i, from(i), to(i), 100+i)
	}
	return parse(b, script.String())
}

func contending(b *testing.B) *scenario.Scenario {
	return orders(b, 3, func(i int) int { return i % 2 }, func(int) int { return 5 })
}

func benchmarkSearch(b *testing.B, s *scenario.Scenario) {
	schedules := 0
	for b.Loop() {
		result, err := explore.Scenario(b.Context(), s, explore.Options{SkipNearby: true})
		require.NoError(b, err)
		require.Equal(b, explore.Safe, result.Verdict)
		schedules += result.Schedules
	}
	b.ReportMetric(float64(schedules/b.N), "schedules")
	b.ReportMetric(float64(schedules)/b.Elapsed().Seconds(), "orders/s")
}

func BenchmarkThreeContending(b *testing.B) { benchmarkSearch(b, contending(b)) }

func BenchmarkFiveApart(b *testing.B) {
	benchmarkSearch(b, orders(b, 5, func(i int) int { return 2 * i }, func(i int) int { return 2*i + 1 }))
}

// BenchmarkRealServer plays one order of the contending transactions as verify does: it sets up, and looks for waits after each step.
func BenchmarkRealServer(b *testing.B) {
	dsn := os.Getenv("NEXTKEY_MYSQL_DSN")
	if dsn == "" {
		b.Skip("NEXTKEY_MYSQL_DSN is not set")
	}
	server, err := realserver.Connect(b.Context(), dsn)
	require.NoError(b, err)
	defer server.Close()
	for s := contending(b); b.Loop(); {
		_, err := server.Verify(b.Context(), s)
		require.NoError(b, err)
	}
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "orders/s")
}
