package pattern_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/explain/pattern"
	"github.com/nextkey/nextkey/lockmgr"
	"github.com/nextkey/nextkey/scenario"
)

const setup = `
CREATE TABLE t (id INT PRIMARY KEY, u INT, k INT, v INT, UNIQUE KEY u (u), KEY k (k));
CREATE TABLE child (id INT PRIMARY KEY, t INT, FOREIGN KEY (t) REFERENCES t (id));
CREATE TABLE copy (id INT PRIMARY KEY);
INSERT INTO t VALUES (10, 10, 10, 0), (20, 20, 20, 0), (30, 30, 30, 0);
A: BEGIN;
B: BEGIN;
`

func deadlocks(t *testing.T, steps string) (found []nextkey.Deadlock) {
	t.Helper()
	s, err := scenario.Parse(setup + steps)
	require.NoError(t, err)
	db, err := s.Open(nextkey.Options{})
	require.NoError(t, err)
	defer db.Close()
	for played, err := range s.Play(db) {
		require.NoError(t, err)
		require.Zero(t, played.Waited, "a session was still waiting")
		found = append(found, played.Result.Deadlocks...)
	}
	return found
}

func TestPatterns(t *testing.T) {
	for _, c := range []struct {
		name pattern.Name
		// cured is the same work after the cure, and does not deadlock.
		steps, cure, cured string
	}{
		{
			pattern.OppositeOrder,
			"A: DELETE FROM t WHERE id = 10; B: DELETE FROM t WHERE id = 20; A: DELETE FROM t WHERE id = 20; B: DELETE FROM t WHERE id = 10",
			"one order",
			"A: DELETE FROM t WHERE id = 10; B: DELETE FROM t WHERE id = 10; A: DELETE FROM t WHERE id = 20; COMMIT; B: DELETE FROM t WHERE id = 20",
		},
		{
			pattern.TwoIndexes,
			"A: UPDATE t SET v = 1 WHERE id = 10; B: UPDATE t SET v = 2 WHERE k = 10; A: UPDATE t SET k = 35 WHERE id = 10",
			"by primary key",
			"A: UPDATE t SET v = 1 WHERE id = 10; B: UPDATE t SET v = 2 WHERE id = 10; A: UPDATE t SET k = 35 WHERE id = 10",
		},
		{
			pattern.SharedThenWrite,
			"A: SELECT * FROM t WHERE id = 10 FOR SHARE; B: SELECT * FROM t WHERE id = 10 FOR SHARE; A: DELETE FROM t WHERE id = 10; B: DELETE FROM t WHERE id = 10",
			"FOR UPDATE at the first read",
			"A: SELECT * FROM t WHERE id = 10 FOR UPDATE; B: SELECT * FROM t WHERE id = 10 FOR UPDATE; A: DELETE FROM t WHERE id = 10",
		},
		{
			pattern.GapThenInsert,
			"A: UPDATE t SET v = 1 WHERE id = 11; B: UPDATE t SET v = 1 WHERE id = 12; A: INSERT INTO t (id) VALUES (11); B: INSERT INTO t (id) VALUES (12)",
			"ON DUPLICATE KEY UPDATE",
			"A: INSERT INTO t (id) VALUES (11) ON DUPLICATE KEY UPDATE v = 1; B: INSERT INTO t (id) VALUES (12) ON DUPLICATE KEY UPDATE v = 1",
		},
		{
			pattern.InsertIntoScan,
			"A: UPDATE t SET v = 1 WHERE id = 20; B: DELETE FROM t WHERE v = 5 LIMIT 1; A: INSERT INTO t (id) VALUES (15)",
			"READ COMMITTED",
			"B: COMMIT; SET TRANSACTION ISOLATION LEVEL READ COMMITTED; A: UPDATE t SET v = 1 WHERE id = 20; B: DELETE FROM t WHERE v = 5 LIMIT 1; A: INSERT INTO t (id) VALUES (15)",
		},
		{
			pattern.DuplicateCheck,
			"A: INSERT INTO t (id, u) VALUES (1, 15); B: INSERT INTO t (id, u) VALUES (2, 15); A: INSERT INTO t (id, u) VALUES (3, 14)",
			"ascending order",
			"A: INSERT INTO t (id, u) VALUES (3, 14), (1, 15); B: INSERT INTO t (id, u) VALUES (2, 15); A: COMMIT",
		},
		{
			pattern.ForeignKey,
			"A: INSERT INTO child VALUES (1, 10); B: INSERT INTO child VALUES (2, 10); A: UPDATE t SET v = 1 WHERE id = 10; B: UPDATE t SET v = 2 WHERE id = 10",
			"before writing its children",
			"A: UPDATE t SET v = 1 WHERE id = 10; B: UPDATE t SET v = 2 WHERE id = 10; A: INSERT INTO child VALUES (1, 10)",
		},
		{
			pattern.ForeignKey,
			"A: INSERT INTO child VALUES (1, 10); B: INSERT INTO child VALUES (2, 10); A: SELECT * FROM child c JOIN t ON t.id = c.t WHERE c.id = 1 FOR UPDATE; B: SELECT * FROM child c JOIN t ON t.id = c.t WHERE c.id = 2 FOR UPDATE",
			"FOR UPDATE OF",
			"A: INSERT INTO child VALUES (1, 10); B: INSERT INTO child VALUES (2, 10); A: SELECT * FROM child c JOIN t ON t.id = c.t WHERE c.id = 1 FOR UPDATE OF c; B: SELECT * FROM child c JOIN t ON t.id = c.t WHERE c.id = 2 FOR UPDATE OF c",
		},
		{
			pattern.CopyAgainstWrites,
			"A: UPDATE t SET v = 1 WHERE id = 20; B: INSERT INTO copy SELECT id FROM t WHERE v = 0; A: UPDATE t SET v = 1 WHERE id = 10",
			"READ COMMITTED",
			"B: COMMIT; SET TRANSACTION ISOLATION LEVEL READ COMMITTED; BEGIN; A: UPDATE t SET v = 1 WHERE id = 20; B: INSERT INTO copy SELECT id FROM t WHERE v = 0; A: UPDATE t SET v = 1 WHERE id = 10",
		},
		{
			pattern.OppositeOrder,
			"A: DELETE FROM t WHERE id = 20; B: SELECT * FROM t WHERE v = 5 LIMIT 1 FOR UPDATE; A: DELETE FROM t WHERE id = 10",
			"SKIP LOCKED",
			"A: DELETE FROM t WHERE id = 20; B: SELECT * FROM t WHERE v = 5 LIMIT 1 FOR UPDATE SKIP LOCKED; A: DELETE FROM t WHERE id = 10",
		},
		{
			pattern.SchemaChange,
			"A: SELECT * FROM copy; B: ALTER TABLE copy ADD n INT; A: DELETE FROM copy",
			"first use",
			"A: SELECT * FROM copy FOR UPDATE; B: ALTER TABLE copy ADD n INT; A: DELETE FROM copy",
		},
		{
			pattern.NamedLocks,
			"A: DO GET_LOCK('a', 9); B: DO GET_LOCK('b', 9); A: DO GET_LOCK('b', 9); B: DO GET_LOCK('a', 9)",
			"one order",
			"A: DO GET_LOCK('a', 9); B: DO GET_LOCK('a', 9); A: DO GET_LOCK('b', 9)",
		},
	} {
		t.Run(string(c.name), func(t *testing.T) {
			found := deadlocks(t, c.steps)
			require.Len(t, found, 1)
			p := pattern.Of(found[0])
			assert.Equal(t, c.name, p.Name)
			assert.Contains(t, strings.Join(p.Cures, "\n"), c.cure)
			assert.Empty(t, deadlocks(t, c.cured))
		})
	}
}

func TestUnknownWaitGivesNoName(t *testing.T) {
	known := pattern.Transaction{Wants: pattern.Lock{Table: "t", Index: "PRIMARY", Mode: lockmgr.X}}
	for _, cycle := range [][]pattern.Transaction{nil, {known}, {known, {SQL: "DELETE FROM t"}}} {
		assert.Equal(t, pattern.Unknown, pattern.Match(cycle).Name)
	}
}

func TestMatchWithoutStatements(t *testing.T) {
	row := pattern.Lock{Table: "t", Index: "u", Mode: lockmgr.X, Kind: lockmgr.RecordOnly, Key: "1"}
	withGap := row
	withGap.Kind = lockmgr.NextKey
	for name, wanted := range map[pattern.Name]pattern.Lock{
		pattern.WideningLock:  withGap,
		pattern.TableLock:     {Table: "other", Mode: lockmgr.IX, Kind: lockmgr.WholeTable},
		pattern.AutoIncrement: {Table: "other", Mode: lockmgr.AutoInc, Kind: lockmgr.WholeTable},
	} {
		assert.Equal(t, name, pattern.Match([]pattern.Transaction{{Wants: withGap}, {Wants: wanted, Holds: []pattern.Lock{row}}}).Name)
	}
}

func ExampleMatch() {
	insert := pattern.Lock{Table: "orders", Index: "PRIMARY", Mode: lockmgr.X, Kind: lockmgr.InsertIntention}
	fmt.Println(pattern.Match([]pattern.Transaction{{Wants: insert}, {Wants: insert}}).Name)
	// Output: gap lock, then insert
}
