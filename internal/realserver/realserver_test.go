package realserver

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nextkey/nextkey/nextkeytest"
	"github.com/nextkey/nextkey/scenario"
)

func connect(t *testing.T) *Server {
	t.Helper()
	dsn := os.Getenv("NEXTKEY_MYSQL_DSN")
	if dsn == "" {
		t.Skip("needs a server: run it under .ci/with-mysql")
	}
	server, err := Connect(t.Context(), dsn)
	require.NoError(t, err)
	t.Cleanup(func() { server.Close() })
	return server
}

func verify(t *testing.T, server *Server, script string) (Verdict, error) {
	t.Helper()
	s, err := scenario.Parse(script)
	require.NoError(t, err)
	return server.Verify(t.Context(), s)
}

func TestDocumentedScenariosAgree(t *testing.T) {
	server := connect(t)
	paths, _ := filepath.Glob("../../examples/scenarios/*.sql")
	require.NotEmpty(t, paths)
	for _, path := range paths {
		script, err := os.ReadFile(path)
		require.NoError(t, err)
		verdict, err := verify(t, server, string(script))
		require.NoError(t, err, path)
		assert.Nil(t, verdict.Difference, path)
		assert.Positive(t, verdict.Compared, path)
	}
}

// The scenarios are new on each run. The floor is the promised 99%, with room for chance in a small sample.
func TestRandomScenariosAgree(t *testing.T) {
	const scenarios, tolerated = 150, 4
	server, first, differing, steps := connect(t), int(time.Now().Unix()), 0, 0
	for seed := first; seed < first+scenarios; seed++ {
		s := nextkeytest.Scenarios().Example(seed)
		verdict, err := server.Verify(t.Context(), s)
		require.NoError(t, err, "%#v", s)
		if steps += verdict.Compared; verdict.Difference != nil {
			differing++
			t.Logf("seed %d differs: %+v%#v", seed, *verdict.Difference, s)
		}
	}
	t.Logf("%d of %d scenarios differ; %d steps compared", differing, scenarios, steps)
	assert.LessOrEqual(t, differing, tolerated)
}

func TestDifferenceIsFoundAndDatabaseDropped(t *testing.T) {
	server := connect(t)
	before, err := table(t.Context(), server.db, "SHOW DATABASES")
	require.NoError(t, err)
	verdict, err := verify(t, server, "CREATE TABLE t (id INT PRIMARY KEY); A: BEGIN; A: DELETE FROM t; B: INSERT INTO t VALUES (1); A: SELECT DATABASE();")
	require.NoError(t, err)
	require.NotNil(t, verdict.Difference)
	assert.Equal(t, 3, verdict.Step)
	assert.Equal(t, []string{`rows ["test"]`}, verdict.Model)
	after, err := table(t.Context(), server.db, "SHOW DATABASES")
	require.NoError(t, err)
	assert.Equal(t, before, after)
}

func TestOtherServerSettingIsRefused(t *testing.T) {
	_, err := verify(t, connect(t), "SET GLOBAL innodb_autoinc_lock_mode = 0; A: BEGIN;")
	assert.ErrorContains(t, err, "no global setting is changed")
}

func TestYearLongWaitIsRefused(t *testing.T) {
	_, err := verify(t, connect(t), "CREATE TABLE t (id INT); A: BEGIN; A: DELETE FROM t; B: LOCK TABLES t WRITE; B: UNLOCK TABLES;")
	assert.ErrorIs(t, err, errEndlessWait)
}

func TestFence(t *testing.T) {
	f := fence{database: "own", others: []string{"shop", "mysql"}}
	for sql, sent := range map[string]string{
		"SELECT test.t.id FROM `test`.t /* why */ WHERE s = 'shop.t'": "SELECT `own`.t.id FROM `own`.t WHERE s = 'shop.t'",
		"SELECT GET_LOCK('job', 1), 1<=>2":                            "SELECT GET_LOCK('own.job', 1), 1<=>2",
		"SELECT 1 /*!99999 FROM shop.t */":                            "SELECT 1",
		"SET GLOBAL innodb_autoinc_lock_mode = 2":                     "",
		"CREATE PROCEDURE p() SELECT 1":                               "",
	} {
		got, err := f.confine(sql)
		require.NoError(t, err, sql)
		assert.Equal(t, sent, got)
	}
	for _, sql := range []string{
		"DELETE FROM shop.orders", "SELECT * FROM `SHOP` . orders", "SELECT * FROM shop.1st", "RENAME TABLE t TO shop.t", "SELECT 1 /*!50000 FROM mysql.user */",
		"CREATE TABLE c (p INT, FOREIGN KEY (p) REFERENCES shop.p (id))", "USE shop", "DROP DATABASE shop", "CREATE DATABASE other",
		"SET GLOBAL max_connections = 1", "SET @@global.autocommit = 0", "KILL 7", "FLUSH TABLES WITH READ LOCK", "SHOW PROCESSLIST",
		"SELECT GET_LOCK(@name, 1)", "SELECT LOAD_FILE('x')", "CREATE TABLE t (id INT) DATA DIRECTORY = 'x'",
	} {
		_, err := f.confine(sql)
		assert.ErrorIs(t, err, ErrOutside, sql)
	}
	for _, sql := range []string{"SET PERSIST max_connections = 1", "SELECT 1 INTO OUTFILE 'x'", "CALL p()", "GRANT ALL ON *.* TO x"} {
		_, err := f.confine(sql)
		assert.ErrorContains(t, err, "not sent", sql)
	}
}
