package deadlocklog_test

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/explain/deadlocklog"
	"github.com/nextkey/nextkey/explain/pattern"
	"github.com/nextkey/nextkey/scenario"
)

// expected is what each scenario was written to do: its pattern, and the keys that are waited for.
var expected = map[string]struct {
	pattern pattern.Name
	keys    []string
}{
	"autoinc":     {pattern.AutoIncrement, []string{"id = 2"}},
	"copy":        {pattern.CopyAgainstWrites, []string{"id = 2", "id = 4"}},
	"duplicate":   {pattern.DuplicateCheck, []string{"code = 30, id = 3"}},
	"foreign":     {pattern.ForeignKey, []string{"id = 7", "id = 8"}},
	"gap":         {pattern.GapThenInsert, []string{"id = 10"}},
	"instant":     {pattern.OppositeOrder, []string{"id = 1", "id = 2"}},
	"long":        {pattern.OppositeOrder, []string{"id = '11111111-aaaa-4aaa-8aaa-000000'…", "id = '22222222-bbbb-4bbb-8bbb-000000'…"}},
	"no-key":      {pattern.TwoIndexes, []string{"DB_ROW_ID = N", "page = '/doc', hits = 4, DB_ROW_ID = N"}},
	"partition":   {pattern.OppositeOrder, []string{"id = 1", "id = 2"}},
	"reader":      {pattern.OppositeOrder, []string{"id = 1", "id = 2"}},
	"scan":        {pattern.InsertIntoScan, []string{"id = 20", "id = 30"}},
	"share":       {pattern.SharedThenWrite, []string{"id = 1"}},
	"supremum":    {pattern.GapThenInsert, []string{""}},
	"three-way":   {pattern.OppositeOrder, []string{"id = 1", "id = 2", "id = 3"}},
	"transfer":    {pattern.OppositeOrder, []string{"id = 1", "id = 2"}},
	"two-indexes": {pattern.TwoIndexes, []string{"id = 1", "status = 0, id = 1"}},
	"types":       {pattern.OppositeOrder, []string{"id = -1, code = 'ab'", "id = 2, code = 'wxyz'"}},
}

// simulated reports whether the model plays a scenario with its default settings.
func simulated(name string) bool { return name != "partition" && name != "autoinc" }

func recordedLogs(t testing.TB) []string {
	t.Helper()
	files, err := filepath.Glob("testdata/logs/*/*.txt")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	return files
}

func parseOne(t *testing.T, log string) deadlocklog.Deadlock {
	t.Helper()
	deadlocks, err := deadlocklog.Parse(log)
	require.NoError(t, err)
	require.Len(t, deadlocks, 1)
	return deadlocks[0]
}

// emptySchema has a scenario's tables without its rows.
func emptySchema(t testing.TB, name string) *deadlocklog.Schema {
	t.Helper()
	setup := regexp.MustCompile(`(?s)INSERT INTO.*?;\n`).ReplaceAllString(readScenario(t, name).Setup+"\n", "")
	schema, err := deadlocklog.NewSchema(&scenario.Scenario{Setup: setup}, nextkey.Options{})
	require.NoError(t, err)
	return schema
}

// simulate returns a scenario's deadlock, and the model's own status afterwards.
func simulate(t *testing.T, s *scenario.Scenario) (_ nextkey.Deadlock, status string) {
	t.Helper()
	db, err := s.Open(nextkey.Options{Collation: "utf8mb4_general_ci"})
	require.NoError(t, err)
	defer db.Close()
	var found []nextkey.Deadlock
	for played, err := range s.Play(db) {
		require.NoError(t, err)
		require.Zero(t, played.Waited)
		found = append(found, played.Result.Deadlocks...)
	}
	require.Len(t, found, 1)
	result, err := db.Session("status").Exec("SHOW ENGINE INNODB STATUS")
	require.NoError(t, err)
	return found[0], result.Rows[0][2].String()
}

func TestRecordedLogs(t *testing.T) {
	for _, file := range recordedLogs(t) {
		t.Run(file, func(t *testing.T) { checkLog(t, strings.TrimSuffix(filepath.Base(file), ".txt"), readFile(t, file)) })
	}
}

// checkLog takes a log whose first line ends in the session that the server rolled back.
func checkLog(t *testing.T, name, log string) {
	t.Helper()
	s, d, schema := readScenario(t, name), parseOne(t, log), emptySchema(t, name)
	assert.Empty(t, schema.Decode(&d))
	assert.Equal(t, expected[name].pattern, d.Pattern().Name)
	if !d.Partial {
		assert.Len(t, d.Transactions, len(s.Sessions()))
	}

	var keys []string
	for i, transaction := range d.Transactions {
		at := slices.IndexFunc(s.Steps, func(step scenario.Step) bool {
			return step.SQL == transaction.SQL || transaction.SQLCut && strings.HasPrefix(step.SQL, transaction.SQL)
		})
		require.GreaterOrEqual(t, at, 0, transaction.SQL)
		assert.Equal(t, s.Steps[at].SQL != transaction.SQL, transaction.SQLCut)
		assert.True(t, d.Partial && i == 1 || d.Blocker(i) != nil, "the blocker of (%d)", i+1)
		for _, r := range transaction.WaitsFor.Records {
			keys = append(keys, regexp.MustCompile(`ID = \d+`).ReplaceAllString(r.Key, "ID = N"))
		}
	}
	if assert.Subset(t, expected[name].keys, keys); !d.Partial {
		assert.Subset(t, keys, expected[name].keys)
	}
	victim := d.Transactions[d.Victim-1].SQL
	assert.True(t, slices.ContainsFunc(s.Steps, func(step scenario.Step) bool {
		return strings.HasPrefix(log, "The victim was "+step.Session+"\n") && strings.HasPrefix(step.SQL, victim)
	}), "the victim")

	if simulated(name) {
		original, _ := simulate(t, s)
		same, difference := d.Compare(original)
		assert.True(t, same, difference)
		checkScenario(t, schema, d, name != "no-key") // no stand-in can name a row that has no key
	}
}

func checkScenario(t *testing.T, schema *deadlocklog.Schema, d deadlocklog.Deadlock, possible bool) {
	t.Helper()
	script, reproduces, err := schema.Scenario(&d)
	require.NoError(t, err)
	require.Equal(t, possible, reproduces, script)
	written, err := scenario.Parse(script)
	if require.NoError(t, err); !possible {
		assert.Contains(t, script, "does not yet end")
		return
	}
	again, _ := simulate(t, written)
	same, difference := d.Compare(again)
	assert.True(t, same, difference)
}

func TestCompareTellsDeadlocksApart(t *testing.T) {
	names := slices.DeleteFunc(scenarioNames(t), func(name string) bool { return !simulated(name) })
	for _, name := range names {
		found, _ := simulate(t, readScenario(t, name))
		for _, other := range names {
			same, difference := parseOne(t, readFile(t, "testdata/logs/mysql-8.4.2/"+other+".txt")).Compare(found)
			assert.Equal(t, name == other, same, "%s against the log of %s", name, other)
			assert.Equal(t, same, difference == "")
		}
	}
}

func TestErrorLogs(t *testing.T) {
	files, err := filepath.Glob("testdata/logs/*/error.log")
	require.NoError(t, err)
	require.Len(t, files, 5)
	for _, file := range files {
		deadlocks, err := deadlocklog.Parse(readFile(t, file))
		require.NoError(t, err)
		require.Len(t, deadlocks, 3)
		for i, name := range []string{"share", "supremum", "three-way"} {
			status := parseOne(t, readFile(t, filepath.Join(filepath.Dir(file), name+".txt")))
			assert.Equal(t, status.Transactions, deadlocks[i].Transactions, file)
			assert.Equal(t, status.Victim, deadlocks[i].Victim, file)
			assert.Equal(t, status.Time[:len("2027-01-02 08:00")], deadlocks[i].Time[:len("2027-01-02 08:00")], file)
		}
	}
}

func TestEveryTypeIsDecoded(t *testing.T) {
	d := parseOne(t, readFile(t, "testdata/logs/mysql-8.4.2/types.txt"))
	require.Empty(t, emptySchema(t, "types").Decode(&d))
	var values []string
	for _, f := range d.Transactions[0].Holds[0].Records[0].Fields[4:] {
		values = append(values, f.Value)
	}
	assert.Equal(t, `-128, -70000, 18446744073709551615, -1234567890.0123, '张三 it''s \\', 'café', 0x00FF, '2024-02-29', '1999-12-31 23:59:59.120', `+
		`'2026-03-01 09:00:00.000001', '-100:02:03.5', 2026, 'paid', b'1000000001', -0.1e0, 1.5e0, ''`, strings.Join(values, ", "))
}

func TestWrongSchemaDecodesNothing(t *testing.T) {
	for setup, misfit := range map[string]string{
		"CREATE TABLE other (id INT PRIMARY KEY)":              "no table t",
		"CREATE TABLE t (id INT)":                              "no index PRIMARY",
		"CREATE TABLE t (id BIGINT PRIMARY KEY)":               "do not fit",
		"CREATE TABLE t (a INT, b BLOB, PRIMARY KEY(a, b(9)))": "do not fit",
	} {
		schema, err := deadlocklog.NewSchema(&scenario.Scenario{Setup: setup}, nextkey.Options{})
		require.NoError(t, err)
		d := parseOne(t, readFile(t, "testdata/logs/mysql-8.4.2/gap.txt"))
		assert.Contains(t, strings.Join(schema.Decode(&d), " "), misfit)
		assert.Empty(t, d.Transactions[0].WaitsFor.Records[0].Key)
	}
}

// incidental matches ids and addresses, and the two names of a search, which the model does not tell apart.
var incidental = regexp.MustCompile(`(?m)^\d{4}-.*|(TRANSACTION|ACTIVE|trx id|thread id|handle|query id|space id) \d+|127.0.0.1 |heap no [2-9]|starting index read|fetching rows|len [67]; hex (00000000|0[0-2]0|8[12]0).*|` + "`(shop|test)`")

func TestOwnStatusIsLaidOutAsTheServers(t *testing.T) {
	for _, name := range scenarioNames(t) {
		if !simulated(name) || name == "instant" { // the model writes a new column into each row at once
			continue
		}
		t.Run(name, func(t *testing.T) {
			found, status := simulate(t, readScenario(t, name))
			_, real, _ := strings.Cut(readFile(t, "testdata/logs/mysql-8.4.2/"+name+".txt"), "\n")
			assert.Equal(t, incidental.ReplaceAllString(real, "$1"), incidental.ReplaceAllString(deadlockSection(status), "$1"))
			same, difference := parseOne(t, status).Compare(found)
			assert.True(t, same, difference)
		})
	}
}
