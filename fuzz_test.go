package nextkey_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/seeded"
	"github.com/nextkey/nextkey/internal/sql/exec"
	"github.com/nextkey/nextkey/internal/sql/parse"
	"github.com/nextkey/nextkey/scenario"
)

// playAnything plays a script to its end whatever fails, and returns what each statement came to.
// No statement may find a fault in the model, and the database must be whole afterwards.
func playAnything(t require.TestingT, script, comment string) (outcomes []string) {
	db, err := nextkey.New(nextkey.Options{})
	require.NoError(t, err)
	defer db.Close()
	note := func(r nextkey.Result) {
		for _, r := range append(r.Resumed, r) {
			require.NotContains(t, fmt.Sprint(r.Err), exec.Fault, r.SQL)
			outcomes = append(outcomes, fmt.Sprint(r.Session, r.Status, r.Err, r.Columns, r.Rows, r.Affected, r.InsertID, r.Paths, db.Locks()))
		}
	}
	sessions := map[string]*nextkey.Session{}
	for piece := range parse.Split(script) {
		session := db.Session(piece.Label)
		if sessions[piece.Label] = session; session.Status() == nextkey.Waiting {
			result, _ := session.Wait()
			note(result)
		}
		result, _ := session.Exec(comment + piece.SQL)
		note(result)
	}
	for _, session := range sessions {
		session.Close()
	}
	requireWhole(t, db)
	return outcomes
}

// requireWhole checks a database without sessions: nothing is locked, and each index has the rows of its table.
func requireWhole(t require.TestingT, db *nextkey.DB) {
	require.Empty(t, db.Locks())
	require.Empty(t, db.MetadataLocks())
	db.Engine().Purge()
	for _, table := range db.Engine().Tables() {
		rows := table.Clustered()
		for _, x := range table.Indexes() {
			var want, got []index.Key
			for r := range rows.From("") {
				want = append(want, x.Key(rows.Row(r)))
			}
			for r := range x.From("") {
				require.False(t, r.Deleted(), "a delete mark in %s.%s", table.Name(), x.Name())
				got = append(got, r.Key())
			}
			slices.Sort(want)
			require.Equal(t, want, got, "%s.%s", table.Name(), x.Name())
		}
	}
	require.NoError(t, db.Load(`USE information_schema; SET sql_mode = '', transaction_read_only = OFF; CREATE DATABASE afterwards;
		CREATE TABLE afterwards.t (id INT PRIMARY KEY) ENGINE=InnoDB; INSERT INTO afterwards.t VALUES (1)`))
}

var showsStatements = regexp.MustCompile(`(?i)_schema|sys\W|SHOW`)

// requireShapesDoNotMatter plays a script twice: by the shapes of its statements, and with each parsed as written.
func requireShapesDoNotMatter(t require.TestingT, script string) {
	const plain, notUTF8 = "/*-*/", "/*\xff*/"
	_, shaped := parse.ShapeOf(notUTF8+"DELETE FROM t WHERE id = 1", nil)
	require.False(t, shaped)
	if byShape := playAnything(t, script, plain); !showsStatements.MatchString(script) {
		require.Equal(t, playAnything(t, script, notUTF8), byShape, script)
	}
}

func sampleScripts(t testing.TB) (scripts []string) {
	t.Helper()
	for _, path := range slices.Concat(glob(t, "testdata/transcripts/*.sql"), glob(t, "testdata/applications/*.sql"), glob(t, "examples/scenarios/*.sql")) {
		scripts = append(scripts, regexp.MustCompile(`(?m)^\s*--.*\n`).ReplaceAllString(readFile(t, path), ""))
	}
	return scripts
}

func FuzzSQL(f *testing.F) {
	for _, script := range sampleScripts(f) {
		f.Add(script)
	}
	f.Fuzz(func(t *testing.T, script string) { requireShapesDoNotMatter(t, script) })
}

func FuzzScenario(f *testing.F) {
	for _, script := range sampleScripts(f)[:10] {
		f.Add([]byte(script))
	}
	f.Add([]byte("\xff\xfeA\x00:\x00D\x00O\x00 \x001\x00"))
	f.Add([]byte("-- @rows t=5\r\nDELIMITER $$\r\nCREATE TABLE t (a INT)$$\r\nDELIMITER ;\r\nA: /*!50000 DO 1 */; DO 2\\G\r\n"))
	f.Fuzz(func(t *testing.T, file []byte) {
		s, err := scenario.Read(strings.NewReader(string(file)))
		if err != nil {
			var placed *nextkey.LineError
			require.ErrorAs(t, err, &placed)
			require.Positive(t, placed.Line)
			return
		}
		trace, err := s.Run(nextkey.Options{})
		require.NotContains(t, fmt.Sprint(err), exec.Fault)
		require.True(t, err != nil || len(trace.Steps) == len(s.Steps))
	})
}

var awkwardValues = []string{
	"NULL", "0", "-1", "1.5", "-0.0", "007", "1e+2", "1e308", "2147483648", "9223372036854775807", "-9223372036854775808", "18446744073709551615",
	"999999999999999999", "0.000000000000000000000000000001", "''", "' '", "'a' 'b'", `'\0\%\\'''`, `"ß"`, "'😀'", "'%'", "'1x'", "'0000-00-00'",
	"'2024-02-29 23:59:59.999999'", "'838:59:59'", `'{"a": [1]}'`, "'$.a[0]'", "0xFF", "b'1'", "TRUE", "DEFAULT", "NOW()", "@v", "(SELECT 1)", "(1, 2)", "- 5",
}

// evenly returns a source of choices that, unlike rapid's, do not favour the first alternatives.
func evenly(t *rapid.T) *rand.Rand {
	return rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), rapid.Uint64().Draw(t, "stream")))
}

// mutants returns the sample scripts with a few tokens changed, which gets much further into the model than changing bytes.
func mutants(scripts []string) *rapid.Generator[string] {
	tokensOf := func(script string) (tokens []parse.Token) {
		for scanner := (parse.Scanner{Text: script}); scanner.Offset < len(script); {
			tokens = append(tokens, scanner.Next())
		}
		return tokens
	}
	return rapid.Custom(func(t *rapid.T) string {
		random := evenly(t)
		script := scripts[random.IntN(len(scripts))]
		for range 1 + random.IntN(12) {
			tokens := tokensOf(script)
			old, other := tokens[random.IntN(len(tokens))], tokens[random.IntN(len(tokens))]
			with := other.Text
			switch choice := random.IntN(8); {
			case choice == 0:
				with = ""
			case choice == 1:
				with = old.Text + " " + script[other.Offset:min(len(script), other.EndOffset()+random.IntN(40))]
			case old.Kind == parse.Number || old.Kind == parse.String || choice == 2:
				with = awkwardValues[random.IntN(len(awkwardValues))]
			case old.Kind != other.Kind:
				with = old.Text
			}
			script = script[:old.Offset] + with + script[old.EndOffset():]
		}
		return script
	})
}

func TestMutatedScenarios(t *testing.T) {
	scripts := mutants(sampleScripts(t))
	seeded.Check(t, func(t *rapid.T) { requireShapesDoNotMatter(t, scripts.Draw(t, "script")) })
}

func TestLineEndsDoNotMatter(t *testing.T) {
	for _, end := range []string{"\r\n", "\r"} {
		s, err := scenario.Read(strings.NewReader("-- a comment" + end + "A: BEGIN;" + end))
		require.NoError(t, err)
		require.Equal(t, []scenario.Step{{Session: "A", SQL: "BEGIN", Line: 2}}, s.Steps)
	}
}
