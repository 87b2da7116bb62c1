package main

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/require"
)

var update = flag.Bool("update", false, "rewrite the files that scripts compare their output with")

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"nextkey": main}) }

// In a script, $ROOT is the repository, and [mysql] holds if $NEXTKEY_MYSQL_DSN names a server.
func TestScripts(t *testing.T) {
	repository, err := filepath.Abs("../..")
	require.NoError(t, err)
	dsn := os.Getenv("NEXTKEY_MYSQL_DSN")
	testscript.Run(t, testscript.Params{
		Dir:           "testdata",
		UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			env.Setenv("ROOT", repository)
			env.Setenv("NEXTKEY_MYSQL_DSN", dsn)
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return nil
		},
		Condition: func(name string) (bool, error) {
			if name != "mysql" {
				return false, errors.New("no such condition")
			}
			return dsn != "", nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": status},
	})
}

// status is "status N PROGRAM ARGS...": exec, which must end with that exit status.
func status(script *testscript.TestScript, _ bool, args []string) {
	got, err := 0, script.Exec(args[1], args[2:]...)
	if failure, ok := errors.AsType[*exec.ExitError](err); ok {
		got = failure.ExitCode()
	} else {
		script.Check(err)
	}
	if strconv.Itoa(got) != args[0] {
		script.Fatalf("exit status %d, not %s", got, args[0])
	}
}
