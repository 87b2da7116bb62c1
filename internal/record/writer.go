package record

import (
	"fmt"
	"slices"
	"strings"

	"github.com/nextkey/nextkey/internal/sql/catalog"
	"github.com/nextkey/nextkey/internal/sql/parse"
	"github.com/nextkey/nextkey/scenario"
)

// writer sorts statements into a set-up and sessions.
type writer struct {
	eachTransaction bool
	clients         map[int]*client
	sessions        int
	setup           strings.Builder
	database        string // the set-up's, which is where sessions begin
	steps           []scenario.Step
}

// client is a connection. Its settings are held back until it does something with them.
type client struct {
	session  string
	settings []string // those that last
	pending  []string // those that its session has not had yet
	database string   // that of its session
}

func (w *writer) client(number int) *client {
	if w.clients[number] == nil {
		w.clients[number] = &client{}
	}
	return w.clients[number]
}

func (c *client) set(sql string) {
	scanner := parse.Scanner{Text: sql}
	scanner.Next()
	if c.pending = append(c.pending, sql); !scanner.Next().Is("TRANSACTION") {
		c.settings = append(slices.DeleteFunc(c.settings, func(earlier string) bool { return earlier == sql }), sql)
	}
}

func (w *writer) setUp(s statement) {
	if s.role == setting {
		w.client(s.client).set(s.sql)
	}
	if s.role != setting || shapesSetup(s.sql) {
		w.write(s)
	}
}

// write adds a statement to the set-up, unless it has failed.
func (w *writer) write(s statement) {
	if s.err != nil {
		return
	}
	if s.database != w.database {
		w.database = s.database
		fmt.Fprintf(&w.setup, "%s;\n", use(s.database))
	}
	if first, _ := parse.Cut(s.sql + ";"); first != s.sql { // a stored program
		fmt.Fprintf(&w.setup, "DELIMITER ;;\n%s;;\nDELIMITER ;\n", s.sql)
	} else {
		fmt.Fprintf(&w.setup, "%s;\n", s.sql)
	}
}

func use(database string) string { return "USE " + catalog.Quote("", database) }

// shapesSetup reports whether the set-up needs a setting, to make the same tables and rows.
func shapesSetup(sql string) bool {
	sql = strings.ToLower(sql)
	return slices.ContainsFunc([]string{"foreign_key_checks", "sql_mode", "global", "auto_increment_"}, func(word string) bool { return strings.Contains(sql, word) })
}

func (w *writer) step(s statement) {
	c := w.client(s.client)
	if s.role == setting && !s.inside && !s.open {
		c.set(s.sql)
		return
	}
	if c.session == "" || w.eachTransaction && !s.inside {
		w.sessions++
		c.session, c.database = SessionName(w.sessions), w.database
		earlier := slices.DeleteFunc(slices.Clone(c.settings), func(sql string) bool { return slices.Contains(c.pending, sql) })
		c.pending = append(earlier, c.pending...)
	}
	if s.database != c.database {
		c.pending, c.database = append(c.pending, use(s.database)), s.database
	}
	for _, sql := range append(c.pending, s.sql) {
		w.steps = append(w.steps, scenario.Step{Session: c.session, SQL: sql})
	}
	if s.role == setting {
		c.set(s.sql)
	}
	c.pending = nil
}
