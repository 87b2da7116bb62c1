//go:build unix

package main

import (
	"bufio"
	"database/sql"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestServeRecordsUntilInterrupted(t *testing.T) {
	schema, recorded := filepath.Join(t.TempDir(), "schema.sql"), filepath.Join(t.TempDir(), "recorded.sql")
	const setup = "CREATE TABLE accounts (id INT PRIMARY KEY, balance INT);\nINSERT INTO accounts VALUES (1, 100), (2, 100);\n"
	require.NoError(t, os.WriteFile(schema, []byte(setup), 0o600))
	command := exec.CommandContext(t.Context(), "nextkey", "serve", "--port", "0", "--schema", schema, "--record", recorded, "--each-transaction")
	command.Env = append(os.Environ(), "NEXTKEY_PASSWORD=secret", "GORACE=atexit_sleep_ms=0")
	pipe, _ := command.StdoutPipe()
	require.NoError(t, command.Start())
	output := bufio.NewReader(pipe)
	line, err := output.ReadString('\n')
	require.NoError(t, err)

	db, err := sql.Open("mysql", "root:secret@tcp("+strings.Fields(line)[2]+")/test")
	require.NoError(t, err)
	defer db.Close()
	for _, ids := range [][]int{{1, 2}, {2, 1}} {
		tx, err := db.Begin()
		require.NoError(t, err)
		for i, amount := range []int{-5, 5} {
			_, err = tx.Exec("UPDATE accounts SET balance = balance + ? WHERE id = ?", amount, ids[i])
			require.NoError(t, err)
		}
		require.NoError(t, tx.Commit())
	}

	require.NoError(t, command.Process.Signal(os.Interrupt))
	rest, _ := io.ReadAll(output)
	require.NoError(t, command.Wait())
	assert.Contains(t, string(rest), "Sessions: 2. Steps: 8.")
	script, err := os.ReadFile(recorded)
	require.NoError(t, err)
	assert.Equal(t, setup+`
A: START TRANSACTION;
A: UPDATE accounts SET balance = balance + -5 WHERE id = 1;
A: UPDATE accounts SET balance = balance + 5 WHERE id = 2;
A: COMMIT;
B: START TRANSACTION;
B: UPDATE accounts SET balance = balance + -5 WHERE id = 2;
B: UPDATE accounts SET balance = balance + 5 WHERE id = 1;
B: COMMIT;
`, string(script))
}
