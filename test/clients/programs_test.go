package clients

import (
	"bufio"
	"cmp"
	"io"
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Each program does the same in its language, and exits with 0 if all was as expected.
func TestPrograms(t *testing.T) {
	python := cmp.Or(os.Getenv("NEXTKEY_PYTHON"), "python3")
	for name, p := range map[string]struct{ probe, run []string }{
		"mysql2":  {[]string{"node", "-e", "require('mysql2')"}, []string{"node", "testdata/mysql2.js"}},
		"PyMySQL": {[]string{python, "-c", "import pymysql"}, []string{python, "testdata/client.py"}},
		"PDO":     {[]string{"php", "--ri", "pdo_mysql"}, []string{"php", "testdata/pdo.php"}},
	} {
		t.Run(name, func(t *testing.T) {
			need(t, p.probe...)
			onEachServer(t, func(t *testing.T, on target) {
				must(t, on.open(t), `CREATE TABLE items (id INT AUTO_INCREMENT PRIMARY KEY, name VARCHAR(20) UNIQUE,
					price DECIMAL(6,2), weight DOUBLE, made DATETIME(3), data BLOB, stock INT NOT NULL DEFAULT 0)`)
				host, port, _ := net.SplitHostPort(on.Addr)
				output, err := exec.CommandContext(t.Context(), p.run[0], p.run[1], host, port, on.User, on.Passwd, on.DBName).CombinedOutput()
				assert.NoError(t, err)
				assert.Equal(t, "ok\n", string(output))
			})
		})
	}
}

// terminal is a running mysql client.
type terminal struct {
	*os.Process
	io.Writer
	lines *bufio.Scanner
}

func (on target) terminal(t *testing.T) terminal {
	host, port, _ := net.SplitHostPort(on.Addr)
	command := exec.CommandContext(t.Context(), "mysql", "--no-defaults", "--force", "--unbuffered", "--raw", "--skip-column-names",
		"--get-server-public-key", "-h", host, "-P", port, "-u", on.User, on.DBName)
	command.Env = append(os.Environ(), "MYSQL_PWD="+on.Passwd)
	in, _ := command.StdinPipe()
	out, _ := command.StdoutPipe()
	command.Stderr = command.Stdout
	require.NoError(t, command.Start())
	t.Cleanup(func() { _ = command.Wait() })
	return terminal{command.Process, in, bufio.NewScanner(out)}
}

func (c terminal) send(sql string) { _, _ = io.WriteString(c, sql+"; SELECT '(end)';\n") }

func (c terminal) answer() string {
	var text strings.Builder
	for c.lines.Scan() && c.lines.Text() != "(end)" {
		text.WriteString(c.lines.Text() + "\n")
	}
	return text.String()
}

func (c terminal) ask(sql string) string {
	c.send(sql)
	return c.answer()
}

func TestThreeTerminals(t *testing.T) {
	need(t, "mysql", "--version")
	onEachServer(t, func(t *testing.T, on target) {
		a, b, observer := on.terminal(t), on.terminal(t), on.terminal(t)
		require.Empty(t, a.ask("CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1), (2)"))
		assert.Equal(t, "1\n", a.ask("BEGIN; SELECT * FROM t WHERE id = 1 FOR UPDATE"))
		assert.Equal(t, "2\n", b.ask("BEGIN; SELECT * FROM t WHERE id = 2 FOR UPDATE"))
		a.send("SELECT * FROM t WHERE id = 2 FOR UPDATE")
		awaitWaiters(t, on.open(t), 1)
		assert.Equal(t, "X,REC_NOT_GAP\tGRANTED\t1\nX,REC_NOT_GAP\tGRANTED\t2\nX,REC_NOT_GAP\tWAITING\t2\n", observer.ask(
			"SELECT lock_mode, lock_status, lock_data FROM performance_schema.data_locks WHERE object_schema = DATABASE() AND lock_type = 'RECORD' ORDER BY 3, 2"))

		assert.Contains(t, b.ask("SELECT * FROM t WHERE id = 1 FOR UPDATE"), "ERROR 1213 (40001)")
		assert.Equal(t, "2\n", a.answer())
		status := observer.ask("SHOW ENGINE INNODB STATUS")
		assert.Contains(t, status, "LATEST DETECTED DEADLOCK")
		assert.Contains(t, status, "*** WE ROLL BACK TRANSACTION (2)")

		require.NoError(t, a.Kill())
		assert.Equal(t, "1\n2\n", b.ask("SELECT * FROM t FOR UPDATE"), "a client that dies lets go of its locks")
	})
}

func TestTerminalWithPassword(t *testing.T) {
	need(t, "mysql", "--version")
	on := newDatabase(t, serve(t, "secret"))
	assert.Equal(t, on.DBName+"\n", on.terminal(t).ask("SELECT DATABASE()"))
	on.Passwd = "wrong"
	assert.Contains(t, on.terminal(t).answer(), "ERROR 1045 (28000)")
}
