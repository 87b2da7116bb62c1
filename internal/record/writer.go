package record

import (
	"fmt"
	"slices"
	"strings"

	"github.com/nextkey/nextkey/internal/sql/parse"
	"github.com/nextkey/nextkey/scenario"
)

// writer sorts statements into a set-up and sessions.
type writer struct {
	eachTransaction bool
	clients         map[int]*client
	sessions        int
	setup           strings.Builder
	setupUse        string // the set-up's latest USE, which is where sessions begin
	steps           []scenario.Step
}

// client is a connection. Its settings are held back until it does something with them.
type client struct {
	session  string
	settings []string // those that last
	pending  []string // those that its session has not had yet
	use      string   // its latest USE
}

func (w *writer) client(number int) *client {
	if w.clients[number] == nil {
		w.clients[number] = &client{}
	}
	return w.clients[number]
}

func (c *client) set(sql string) {
	scanner := parse.Scanner{Text: sql}
	if scanner.Next().Is("USE") {
		c.use = sql
	}
	if c.pending = append(c.pending, sql); !scanner.Next().Is("TRANSACTION") {
		c.settings = append(slices.DeleteFunc(c.settings, func(earlier string) bool { return earlier == sql }), sql)
	}
}

func (w *writer) setUp(s statement) {
	c := w.client(s.client)
	switch {
	case s.role == setting:
		if c.set(s.sql); shapesSetup(s.sql) {
			fmt.Fprintf(&w.setup, "%s;\n", s.sql)
		}
	case s.err == nil:
		if c.use != w.setupUse && c.use != "" {
			w.setupUse = c.use
			fmt.Fprintf(&w.setup, "%s;\n", c.use)
		}
		if first, _ := parse.Cut(s.sql + ";"); first != s.sql { // a stored program
			fmt.Fprintf(&w.setup, "DELIMITER ;;\n%s;;\nDELIMITER ;\n", s.sql)
		} else {
			fmt.Fprintf(&w.setup, "%s;\n", s.sql)
		}
	}
}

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
		c.session = sessionName(w.sessions)
		earlier := slices.DeleteFunc(slices.Clone(c.settings), func(sql string) bool { return slices.Contains(c.pending, sql) })
		c.pending = append(earlier, c.pending...)
		if len(c.pending) > 0 && c.pending[0] == w.setupUse {
			c.pending = c.pending[1:]
		}
	}
	for _, sql := range append(c.pending, s.sql) {
		w.steps = append(w.steps, scenario.Step{Session: c.session, SQL: sql})
	}
	if s.role == setting {
		c.set(s.sql)
	}
	c.pending = nil
}
