package explain

import (
	"errors"
	"fmt"
	"slices"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/internal/inside"
	"github.com/nextkey/nextkey/internal/sql/ast"
	"github.com/nextkey/nextkey/internal/sql/exec"
	"github.com/nextkey/nextkey/internal/sql/parse"
	"github.com/nextkey/nextkey/txn"
)

// holder is a fork in which the statement has run, and holds its locks.
type holder struct {
	*nextkey.DB
	origin  *nextkey.DB
	level   txn.Isolation
	server  *exec.Server
	session *exec.Session
	result  nextkey.Result
}

// checkKind leaves other faults, such as syntax errors, for the run to report.
func checkKind(sql string) error {
	statements := 0
	for piece := range parse.Split(sql) {
		if piece.SQL != "" {
			statements++
		}
	}
	if statements > 1 {
		return errors.New("only one statement can be explained: play several as a scenario")
	}
	switch parsed, _ := parse.Statement(sql); parsed.Statement.(type) {
	case nil, *ast.Query, *ast.Insert, *ast.Update, *ast.Delete:
		return nil
	}
	return errors.New("only SELECT, INSERT, REPLACE, UPDATE and DELETE can be explained: play other statements as a scenario")
}

func hold(origin *nextkey.DB, sql string, level txn.Isolation) (*holder, error) {
	if !slices.Contains(levels, level) {
		return nil, fmt.Errorf("no isolation level %d", level)
	}
	db, err := origin.Fork()
	if err != nil {
		return nil, fmt.Errorf("the database has an open transaction: %w", err)
	}
	h := &holder{DB: db, origin: origin, level: level, server: inside.Server(db)}
	if h.result, h.session, err = h.begin("A", sql); err != nil {
		db.Close()
		return nil, err
	}
	return h, nil
}

// begin runs a statement in a new transaction. A failure is an outcome if it came after the first lock, and else an error.
func (h *holder) begin(name, sql string) (nextkey.Result, *exec.Session, error) {
	s := h.Session(name)
	for _, opening := range []string{"SET SESSION TRANSACTION ISOLATION LEVEL " + h.level.String(), "BEGIN"} {
		if _, err := s.Exec(opening); err != nil {
			return nextkey.Result{}, nil, err
		}
	}
	inner := h.server.Session(sessionNamed(h.DB, name))
	result, err := s.Exec(sql)
	for result.Status == nextkey.Waiting && inner.State() == txn.Sleeping {
		next, _ := h.Engine().NextDeadline()
		if news := h.Advance(next); len(news.Resumed) > 0 {
			result, err = news.Resumed[0], news.Resumed[0].Err
		}
	}
	if _, isMySQLs := errors.AsType[*nextkey.Error](err); isMySQLs && inner.TableLocks() > 0 {
		err = nil
	}
	return result, inner, err
}

func sessionNamed(db *nextkey.DB, name string) *txn.Session {
	for _, s := range db.Engine().Sessions() {
		if s.Name() == name {
			return s
		}
	}
	return nil
}
