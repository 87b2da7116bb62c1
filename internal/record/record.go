// Package record turns what the clients of a server send into a scenario.
package record

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/parse"
	"github.com/nextkey/nextkey/scenario"
	"github.com/nextkey/nextkey/server"
)

// Recorder listens to a server. It is safe for concurrent use.
type Recorder struct {
	// Setup is the script that the server was loaded with.
	Setup string
	// EachTransaction gives each transaction a session, instead of each connection.
	EachTransaction bool

	mutex      sync.Mutex
	statements []statement
	latest     map[int]int // by client, the position of its latest statement
	database   string      // where sessions begin
}

type statement struct {
	client   int
	sql      string
	database string
	role     role
	err      error
	// inside tells that a transaction was open before the statement, and open that one was after it.
	inside, open bool
}

// role is what a statement means to a scenario.
type role uint8

const (
	work    role = iota
	chatter      // it cannot lock, cannot be played again, or is USE, which is written where it is needed
	setting      // it shapes what its session does later
	making       // it makes tables or rows, as a set-up does
	ending       // COMMIT or ROLLBACK
)

var (
	roles = map[string]role{
		"": chatter, "SHOW": chatter, "DESCRIBE": chatter, "DESC": chatter, "EXPLAIN": chatter, "KILL": chatter, "USE": chatter, "SET": setting,
		"CREATE": making, "DROP": making, "ALTER": making, "RENAME": making, "TRUNCATE": making, "ANALYZE": making, "INSERT": making,
		"COMMIT": ending, "ROLLBACK": ending,
	}
	hasEffect   = regexp.MustCompile(`(?i)\b(from|into|sleep|get_lock|release_lock|release_all_locks)\b|:=`)
	assigns     = regexp.MustCompile(`(?i)\binto\b|:=`)
	readsSystem = regexp.MustCompile("(?i)^[^'\"]*?\\bfrom\\s+`?(information_schema|performance_schema|sys)`?\\.")
	setsNames   = regexp.MustCompile(`(?i)^\s*set\s+names\s[^,]*$`)
)

func roleOf(sql string) role {
	verb := strings.ToUpper(parse.FirstToken(sql).Text)
	if verb == "SELECT" && (!hasEffect.MatchString(sql) || readsSystem.MatchString(sql)) || setsNames.MatchString(sql) {
		return chatter
	}
	return roles[verb]
}

// Observe is for [server.Options].
func (r *Recorder) Observe(e server.Event) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	switch e.Kind {
	case server.Sent:
		if r.latest == nil {
			r.latest, r.database = map[int]int{}, e.Database
		}
		args := make([]index.Value, len(e.Args))
		for i, arg := range e.Args {
			args[i], _ = arg.(index.Value)
		}
		r.latest[e.Client] = len(r.statements)
		r.statements = append(r.statements, statement{client: e.Client, sql: parse.Bind(e.SQL, args), database: e.Database, inside: e.InTransaction, open: true})
	case server.Ended:
		s := &r.statements[r.latest[e.Client]]
		s.err, s.open = e.Err, e.InTransaction
	case server.Left:
		if e.InTransaction {
			r.statements = append(r.statements, statement{client: e.Client, sql: "ROLLBACK", database: e.Database, inside: true})
		}
	}
}

// playable returns the statements that belong in a scenario, each with its role.
func (r *Recorder) playable() (statements []statement) {
	syntax := &nextkey.Error{Number: 1064}
	for _, s := range r.statements {
		s.sql, s.role = bare(s.sql), roleOf(s.sql)
		switch {
		case s.role == chatter, s.role == ending && !s.inside, s.role == setting && s.err != nil:
		case errors.Is(s.err, nextkey.ErrNotModelled), errors.Is(s.err, syntax):
		default:
			statements = append(statements, s)
		}
	}
	return statements
}

// bare returns a statement without the comments around it and its semicolon.
func bare(sql string) string {
	sql, _ = parse.Cut(sql)
	for piece := range parse.Split("DELIMITER \x00\n" + sql) {
		return piece.SQL
	}
	return ""
}

// Scenario returns what was sent so far. The tables and rows that were made
// before any transaction began, or any other work, are its set-up.
func (r *Recorder) Scenario() *scenario.Scenario {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	statements := r.playable()
	first := slices.IndexFunc(statements, func(s statement) bool { return s.role != setting && (s.role != making || s.inside || s.open) })
	if first < 0 {
		first = len(statements)
	}
	w := writer{eachTransaction: r.EachTransaction, clients: map[int]*client{}, database: r.database}
	for _, s := range statements[:first] {
		w.setUp(s)
	}
	for _, s := range statements[first:] {
		w.step(s)
	}
	return &scenario.Scenario{Setup: terminated(r.Setup) + w.setup.String(), Steps: w.steps}
}

// Script returns all that was sent as one set-up. It fails if the transactions of two clients have overlapped.
func (r *Recorder) Script() (string, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	w := writer{database: r.database}
	var last statement
	for _, s := range r.playable() {
		if s.role == work && parse.FirstToken(s.sql).Is("SELECT") && !assigns.MatchString(s.sql) && s.open == s.inside {
			continue
		} else if last.open && last.client != s.client {
			return "", fmt.Errorf("a second connection is used during a transaction, for %s", s.sql)
		}
		w.write(s)
		last = s
	}
	return terminated(r.Setup) + w.setup.String(), nil
}

// terminated returns a script after which more statements can follow.
func terminated(script string) string {
	if script = strings.TrimSpace(script); script == "" {
		return ""
	} else if !strings.HasSuffix(script, ";") {
		script += "\n;"
	}
	return script + "\n"
}

// SessionName returns A to Z, and then S27 and so on.
func SessionName(n int) string {
	if n <= 26 {
		return string(rune('A' + n - 1))
	}
	return fmt.Sprint("S", n)
}
