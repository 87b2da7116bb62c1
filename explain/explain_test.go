package explain_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/explain"
	"github.com/nextkey/nextkey/lockmgr"
	"github.com/nextkey/nextkey/scenario"
	"github.com/nextkey/nextkey/txn"
)

const people = `
CREATE TABLE p (id INT AUTO_INCREMENT PRIMARY KEY, phone VARCHAR(9), age INT, city INT, KEY (phone), KEY (age)) CHARSET utf8mb4;
INSERT INTO p VALUES (1,'11',10,1), (2,'22',20,2), (3,'33',20,3), (4,'44',20,4), (5,'55',20,5), (6,'66',20,6), (7,'77',70,7), (8,'88',80,8);
CREATE TABLE none (id INT PRIMARY KEY);
CREATE TABLE down (id INT, PRIMARY KEY (id DESC));
INSERT INTO down VALUES (1), (5);
`

// counted has the even ids and c from 2 up, and d alternating between 1 and 0.
func counted(rows int) string {
	var schema strings.Builder
	schema.WriteString("CREATE TABLE t (id INT PRIMARY KEY, c INT, d INT, KEY (c))")
	for i := range rows {
		separator := ","
		if i%1000 == 0 {
			separator = "; INSERT INTO t VALUES"
		}
		fmt.Fprintf(&schema, "%s (%d, %[2]d, %d)", separator, 2*i+2, 1-i%2)
	}
	return schema.String() + ";\n"
}

func explained(t *testing.T, db *nextkey.DB, sql string, level txn.Isolation) *explain.Explanation {
	t.Helper()
	e, err := explain.Statement(db, sql, explain.Options{Isolation: level})
	require.NoError(t, err, sql)
	return e
}

func causes(e *explain.Explanation) (all []explain.Cause) {
	for _, w := range e.Warnings {
		all = append(all, w.Cause)
	}
	return all
}

func TestCauses(t *testing.T) {
	db := load(t, people, nextkey.Options{})
	defer db.Close()
	for sql, want := range map[string][]explain.Cause{
		"DELETE FROM p WHERE city = 3":                                             {explain.NoIndex},
		"DELETE FROM p WHERE id = 1 OR city = 3":                                   {explain.NoIndex},
		"SELECT * FROM p FORCE INDEX (age) WHERE age = 20 AND city = 3 FOR UPDATE": {explain.NoIndex},
		"SELECT * FROM p a JOIN p b ON b.city = a.age WHERE a.id = 1 FOR UPDATE":   {explain.NoIndex},
		"SELECT * FROM p WHERE phone = 22 FOR UPDATE":                              {explain.TypeMismatch},
		"SELECT * FROM p WHERE phone IN (22, 33) FOR UPDATE":                       {explain.TypeMismatch},
		"SELECT * FROM p WHERE phone > '8' COLLATE utf8mb4_general_ci FOR UPDATE":  {explain.TypeMismatch},
		"SELECT * FROM p WHERE age + 1 = 11 FOR UPDATE":                            {explain.Expression},
		"SELECT * FROM p WHERE phone LIKE '%2' FOR UPDATE":                         {explain.LeadingWildcard},
		"SELECT * FROM p ORDER BY city LIMIT 1 FOR UPDATE":                         {explain.SortBeforeLimit},
		"DELETE FROM p WHERE id < 6 ORDER BY city LIMIT 1":                         {explain.SortBeforeLimit},
		"SELECT * FROM p ORDER BY id LIMIT 5, 1 FOR UPDATE":                        {explain.WideSearch},
		"SELECT * FROM p WHERE id > 7 FOR UPDATE":                                  {explain.GapToInfinity},
		"DELETE FROM p":                                                              {explain.GapToInfinity},
		"DELETE FROM none WHERE id = 1":                                              {explain.EmptyTable},
		"SELECT * FROM p WHERE phone = '22' FOR UPDATE":                              nil,
		"SELECT * FROM p WHERE id = 2 AND city = 3 FOR UPDATE":                       nil,
		"SELECT * FROM p ORDER BY id LIMIT 1 FOR UPDATE":                             nil,
		"SELECT COUNT(*) FROM p WHERE id < 8 FOR UPDATE":                             nil,
		"SELECT * FROM p WHERE city = 3":                                             nil,
		"INSERT INTO p (age) VALUES (1), (2), (3), (4) ON DUPLICATE KEY UPDATE id=0": nil,
	} {
		assert.Equal(t, want, causes(explained(t, db, sql, txn.RepeatableRead)), sql)
	}
	assert.Empty(t, causes(explained(t, db, "DELETE FROM p WHERE city = 3", txn.ReadCommitted)), "it gives the other rows back")
}

func TestScanOfASmallTableComesWithTheIndexedPlan(t *testing.T) {
	db := load(t, counted(20), nextkey.Options{})
	defer db.Close()
	const sql = "SELECT * FROM t WHERE c > 10 FOR UPDATE"
	e := explained(t, db, sql, txn.RepeatableRead)
	assert.Equal(t, "[full scan of t] [X (-∞, +∞)]", fmt.Sprint(e.Paths, e.Indexes[0].Intervals))
	assert.Equal(t, []explain.Cause{explain.SmallTable}, causes(e))
	require.NotNil(t, e.Indexed)
	assert.Equal(t, "[range on t.c] [X (10|10, +∞)]", fmt.Sprint(e.Indexed.Paths, e.Indexed.Indexes[1].Intervals))

	assert.Nil(t, explained(t, db, "DELETE FROM t WHERE d = 3", txn.RepeatableRead).Indexed, "no size would help")
	require.NoError(t, db.SetRowCount("t", 20))
	assert.Nil(t, explained(t, db, sql, txn.RepeatableRead).Indexed, "its size was stated")
}

func TestDescendingIndexRunsTheOtherWay(t *testing.T) {
	db := load(t, people, nextkey.Options{})
	defer db.Close()
	assert.Equal(t, "(+∞, 5)", explained(t, db, "DELETE FROM down WHERE id = 9", txn.RepeatableRead).Indexes[0].Intervals[0].Text)
}

func TestManyLocksMakeAShortExplanation(t *testing.T) {
	const rows = 30_000
	db := load(t, counted(rows), nextkey.Options{})
	defer db.Close()
	for level, want := range map[txn.Isolation]struct{ locked, intervals int }{txn.RepeatableRead: {rows, 1}, txn.ReadCommitted: {rows / 2, rows / 2}} {
		e := explained(t, db, "SELECT id FROM t WHERE d = 1 FOR UPDATE", level)
		x, drawn := e.Indexes[0], 0
		assert.Equal(t, want.locked, x.LockedRecords)
		assert.Equal(t, want.locked, x.Locks[0].Count)
		assert.Equal(t, want.intervals, len(x.Intervals)+x.MoreIntervals)
		for _, point := range x.Line {
			drawn += 1 + point.Skipped
		}
		assert.Equal(t, rows+1, drawn)
		text, err := json.Marshal(e)
		require.NoError(t, err)
		assert.Less(t, len(text), 16_000)
	}
}

func BenchmarkMillionLocks(b *testing.B) {
	db := load(b, counted(1_000_000), nextkey.Options{})
	defer db.Close()
	for b.Loop() {
		e, err := explain.Statement(db, "DELETE FROM t WHERE d = 7", explain.Options{})
		require.NoError(b, err)
		require.Equal(b, 1_000_000, e.Indexes[0].LockedRecords)
	}
}

// Each version's mysqldump wrote these. They have raw binary literals, a view, a trigger,
// routines, an event, and rows in a partitioned table and in one with a full-text index.
func TestDumpsLoadAsTheyAre(t *testing.T) {
	paths, _ := filepath.Glob("testdata/dump-*.sql")
	require.Len(t, paths, 4)
	for _, path := range paths {
		file, err := os.Open(path)
		require.NoError(t, err)
		s, err := scenario.Read(file)
		require.NoError(t, file.Close())
		require.NoError(t, err, path)
		db := load(t, s.Setup, nextkey.Options{MySQL: strings.TrimPrefix(filepath.Base(path), "dump-")[:3]})
		e := explained(t, db, "SELECT * FROM customers WHERE flags = b'10100111' AND photo = 0xFFFE0D0A00 AND name = '佐藤' FOR UPDATE", txn.RepeatableRead)
		assert.EqualValues(t, 1, e.Rows, path)
		var keys []string
		for _, point := range e.Indexes[1].Line {
			keys = append(keys, point.Key.String())
		}
		assert.Equal(t, []string{
			`'O''Neil; \\ "x"'|0x80F0E2828D5C5C27270000000000005C`, "'佐藤'|0x000D0A1A275C22FF80C3283B0D0A00FE", "'山田 😀'|0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF00", "",
		}, keys, path)
		for _, sql := range []string{"DELETE FROM notes", "DELETE FROM audit", "DELETE FROM open_orders", "INSERT INTO replies VALUES (2, 1)"} {
			_, err = explain.Statement(db, sql, explain.Options{})
			assert.ErrorIs(t, err, nextkey.ErrNotModelled, sql)
		}
		db.Close()
	}
}

func TestAgainst(t *testing.T) {
	db := load(t, people, nextkey.Options{})
	defer db.Close()
	e, err := explain.Statement(db, "SELECT * FROM p WHERE id = 2 FOR SHARE;", explain.Options{Against: []string{
		"DROP TABLE none", "SELECT * FROM none", "ALTER TABLE p ADD x INT", "SELECT * FROM p WHERE id = 2 FOR UPDATE NOWAIT", "SELECT SLEEP(1)",
	}})
	require.NoError(t, err)
	assert.Equal(t, explain.Probe{SQL: "SELECT * FROM none"}, e.Against[1], "each starts afresh")
	assert.Equal(t, "SHARED_READ", e.Against[2].Blocker.Mode)
	assert.Contains(t, e.Against[3].Error, "3572")
	assert.False(t, e.Against[4].Waits)
}

func TestSleepEndsAndNamedLocksHold(t *testing.T) {
	db := load(t, people, nextkey.Options{ManualClock: true})
	defer db.Close()
	e, err := explain.Statement(db, "SELECT SLEEP(5), GET_LOCK('job', 1) FROM p WHERE id < 3 FOR UPDATE", explain.Options{Against: []string{"SELECT GET_LOCK('job', 1)"}})
	require.NoError(t, err)
	assert.EqualValues(t, 2, e.Rows)
	assert.Contains(t, e.Against[0].Blocker.Why, "GET_LOCK")
}

func TestFailedStatementKeepsItsLocks(t *testing.T) {
	db := load(t, people, nextkey.Options{})
	defer db.Close()
	e := explained(t, db, "INSERT INTO down VALUES (5)", txn.RepeatableRead)
	assert.Contains(t, e.Error, "1062")
	assert.Equal(t, "[S [5]]", fmt.Sprint(e.Indexes[0].Intervals))
}

func TestRefusals(t *testing.T) {
	db := load(t, people, nextkey.Options{})
	defer db.Close()
	for sql, want := range map[string]string{
		"": "1065", "SELEC 1": "1064", "DELETE FROM q": "1146", "DELETE FROM p WHERE id = ?": "1064",
		"BEGIN; DELETE FROM p": "only one statement", "LOCK TABLES p WRITE": "only SELECT",
	} {
		_, err := explain.Statement(db, sql, explain.Options{})
		assert.ErrorContains(t, err, want, sql)
	}
	_, err := explain.Statement(db, "DELETE FROM p", explain.Options{Against: []string{"DELETE FROM q"}})
	assert.ErrorContains(t, err, `against "DELETE FROM q": ERROR 1146`)
	_, err = explain.Statement(db, "DELETE FROM p", explain.Options{Isolation: 9})
	assert.ErrorContains(t, err, "no isolation level")

	result, _ := db.Session("A").Exec("SELECT * FROM p")
	assert.Len(t, result.Rows, 8, "the database is as it was")
	_, _ = db.Session("A").Exec("BEGIN")
	_, _ = db.Session("A").Exec("DELETE FROM p")
	_, err = explain.Statement(db, "DELETE FROM p", explain.Options{})
	assert.ErrorIs(t, err, nextkey.ErrBusy)
}

func TestEachReasonHasItsOwnSentence(t *testing.T) {
	sentences := map[string]bool{}
	for reason := lockmgr.Scanned; reason <= lockmgr.Requested; reason++ {
		sentence := explain.Why(nextkey.Lock{Reason: reason})
		assert.Regexp(t, `^[A-Z][^.]+\.$`, sentence)
		sentences[sentence] = true
	}
	assert.Len(t, sentences, int(lockmgr.Requested)+1)
}

func TestGraphs(t *testing.T) {
	db := sample()
	defer db.Close()
	var result nextkey.Result
	play := func(steps ...string) {
		for _, step := range steps {
			result, _ = db.Session(step[:1]).Exec(step[2:])
		}
	}
	play("A BEGIN", "B BEGIN", "A DELETE FROM t WHERE id = 5", "B DELETE FROM t WHERE id = 10", "A DELETE FROM t WHERE id = 10", "B DELETE FROM t WHERE id = 5")
	require.Len(t, result.Deadlocks, 1)
	assert.Equal(t, explain.Graph{
		{Waiter: "A", Blocker: "B", Wants: "X,REC_NOT_GAP on t.PRIMARY (10)"}, {Waiter: "B", Blocker: "A", Wants: "X,REC_NOT_GAP on t.PRIMARY (5)"},
	}, explain.Cycle(result.Deadlocks[0]))
	play("C DROP TABLE t")
	assert.Equal(t, explain.Graph{{Waiter: "C", Blocker: "A", Wants: "metadata lock EXCLUSIVE on t"}}, explain.Waits(db))
}

func TestMermaidKeepsTextAsText(t *testing.T) {
	g := explain.Graph{{Waiter: "end", Blocker: "山\"", Wants: "<b>|`\n#1;"}}
	assert.Equal(t, "flowchart LR\n  s1((\"end\"))\n  s2((\"山#34;\"))\n  s1 -->|\"wants #60;b#62;#124;#96;#10;#35;1#59;\"| s2\n", g.Mermaid())
}

// The access types are those of EXPLAIN on MySQL 8.4.2.
func TestValueLongerThanAnIndexPrefix(t *testing.T) {
	for column, access := range map[string]string{"TEXT": "range", "VARCHAR(10)": "ALL"} {
		db := load(t, "CREATE TABLE z (s "+column+" NOT NULL, v INT, KEY (s(3))); INSERT INTO z VALUES ('abcdef', 1), ('xyzzy', 2)", nextkey.Options{})
		assert.Equal(t, access, explained(t, db, "UPDATE z SET v = 0 WHERE s = 'abcdef'", txn.RepeatableRead).Paths[0].Access, column)
		db.Close()
	}
}
