package nextkey_test

import (
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nextkey/nextkey"
)

// repeated joins copies of an item, with # standing for each one's number.
func repeated(count int, item, separator string) string {
	items := make([]string, count)
	for i := range items {
		items[i] = strings.ReplaceAll(item, "#", strconv.Itoa(i))
	}
	return strings.Join(items, separator)
}

func nested(depth int, before, core, after string) string {
	return strings.Repeat(before, depth) + core + strings.Repeat(after, depth)
}

func loaded(t *testing.T, setup string) *nextkey.DB {
	t.Helper()
	db, err := nextkey.New(nextkey.Options{})
	require.NoError(t, err)
	t.Cleanup(db.Close)
	require.NoError(t, db.Load(setup))
	return db
}

func allocated() uint64 {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.TotalAlloc
}

// docs/limits.md lists these. Each must be refused by name, within a bound on all memory allocated, and do no harm.
func TestLimits(t *testing.T) {
	const mostAllocated = 1500 << 20
	setup := "CREATE TABLE t (id INT PRIMARY KEY, a INT, b INT, c INT, KEY (a, b, c)); INSERT INTO t VALUES " + repeated(30, "(#, #, #, #)", ",")
	list, wide := repeated(100, "#", ","), "(SELECT "+repeated(4000, "# c#", ",")+" FROM t LIMIT 99)"
	for _, c := range []struct{ sql, want string }{
		{"DO 1" + strings.Repeat(" ", 64<<20), "max_allowed_packet"},
		{"DO " + strings.Repeat("1,", 1_000_000) + "1", "2000000 tokens"},
		{"DO " + nested(1001, "(", "1", ")"), "1000 deep"},
		{"DO " + repeated(1002, "1", "+"), "1000 deep"},
		{"DO " + nested(40, "((", "1", ", 1) < (1, 2))"), "2000000 terms"},
		{"SELECT * FROM " + nested(40, "(SELECT a + a AS a FROM ", "t", ") d"), "2000000 terms"},
		{"SELECT " + repeated(4097, "1", ","), "4096 columns"},
		{"SELECT 1 FROM t ORDER BY " + repeated(4097, "a", ","), "4096 columns"},
		{"SELECT " + repeated(2049, "SUM(a + #) + SUM(b + #)", ",") + " FROM t", "4096 aggregates"},
		{"DELETE FROM t WHERE " + repeated(4097, "a <> #", " AND "), "4096 conditions"},
		{repeated(10_002, "SELECT 1", " UNION "), "10000 query blocks"},
		{fmt.Sprintf("DELETE FROM t WHERE a IN (%s) AND b IN (%[1]s) AND c IN (%[1]s)", list), "250000 ranges"},
		{"SELECT 1 FROM " + repeated(65, "t t#", ","), "64 tables"},
		{"SELECT 1 FROM " + repeated(1002, "t t#", " JOIN "), "1000 joins"},
		{"SELECT COUNT(*) FROM t, t u, t v, t w WHERE t.a + u.a + v.a + w.a + 1000 IN (SELECT a FROM (SELECT a FROM t LIMIT 99) d) OR t.a < 0", "20000000 rows"},
		{"SELECT x.* FROM " + wide + " x, t, t u, t v", "512 MB"},
		{"DO " + repeated(9, "REPEAT('x', 60000000)", ","), "512 MB"},
		{"DO LOCATE(REPEAT('x', 100000), REPEAT('y', 100000))", "100000000 steps"},
		{"DO JSON_LENGTH(REPEAT(' ', 5000000))", "4 MB"},
	} {
		t.Run(c.want, func(t *testing.T) {
			db := loaded(t, setup)
			session, before := db.Session("A"), allocated()
			run(t, session, "BEGIN", "DELETE FROM t WHERE id = 0")
			_, err := session.Exec(c.sql)
			require.ErrorContains(t, err, c.want)
			assert.Less(t, allocated()-before, uint64(mostAllocated))
			assert.Len(t, run(t, session, "SELECT id FROM t").Rows, 29, "the transaction goes on")
			session.Close()
			requireWhole(t, db)
		})
	}
}

// The servers of all three series stop a chain of cascades at the same depth.
func TestCascadeDepthIsLimited(t *testing.T) {
	chain := "CREATE TABLE t (id INT PRIMARY KEY, parent INT, FOREIGN KEY (parent) REFERENCES t (id) ON DELETE CASCADE); INSERT INTO t VALUES (0, NULL)"
	session := loaded(t, chain+", "+repeated(100, "(# + 1, #)", ",")).Session("A")
	_, err := session.Exec("DELETE FROM t WHERE id = 85")
	require.ErrorIs(t, err, &nextkey.Error{Number: 3008})
	run(t, session, "DELETE FROM t WHERE id = 86")
	assert.Len(t, run(t, session, "SELECT id FROM t").Rows, 86)
}

// The lengths are on either side of where MySQL 8.4.2 changes its plan.
func TestRangesAreGivenUpWhereMySQLGivesThemUp(t *testing.T) {
	session := loaded(t, "CREATE TABLE t (id INT PRIMARY KEY, v INT); INSERT INTO t VALUES "+repeated(1000, "(#, 0)", ",")).Session("A")
	access := func(operator string, length int) string {
		return run(t, session, "SELECT * FROM t FORCE INDEX (PRIMARY) WHERE id "+operator+" ("+repeated(length, "#", ",")+")").Paths[0].Access
	}
	assert.Equal(t, []string{"range", "ALL"}, []string{access("IN", 35_000), access("IN", 38_000)})
	assert.Equal(t, []string{"range", "ALL"}, []string{access("NOT IN", 1000), access("NOT IN", 1001)})
}

// A bubble fails if a goroutine that began in it is still there at its end.
func TestCloseLeavesNoGoroutine(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		db, err := nextkey.New(nextkey.Options{ManualClock: true})
		require.NoError(t, err)
		require.NoError(t, db.Load("CREATE TABLE t (id INT PRIMARY KEY); CREATE TABLE u LIKE t; INSERT INTO t VALUES (1), (2)"))
		run(t, db.Session("holder"), "BEGIN", "SELECT * FROM t, u FOR UPDATE", "DELETE FROM t WHERE id = 1", "DO GET_LOCK('x', 1)")
		for _, sql := range []string{"DELETE FROM t", "INSERT INTO t VALUES (1)", "DROP TABLE u", "DO GET_LOCK('x', 9)", "DO SLEEP(9)"} {
			result, err := db.Session(sql).Exec(sql)
			require.NoError(t, err)
			require.Equal(t, nextkey.Waiting, result.Status, sql)
		}
		paused, err := db.Session("stepper").Start(nextkey.AnyRequest, "DELETE FROM t WHERE id = 2")
		require.NoError(t, err)
		require.Equal(t, nextkey.Paused, paused.Status)
		db.Close()
	})
}
