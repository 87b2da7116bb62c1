package nextkeytest

import (
	"bytes"
	"errors"
	"fmt"
	"net"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/explore"
	"github.com/nextkey/nextkey/internal/sql/parse"
	"github.com/nextkey/nextkey/internal/wire"
)

// executor is a session of a search, or that of its check.
type executor interface {
	Name() string
	Exec(sql string, args ...any) (nextkey.Result, error)
}

// lender puts a real driver between a function and its session.
type lender struct {
	host   *wire.Host
	params string
	abort  func(misuse error)
}

// lend calls f with a handle whose one connection is the session.
func (l lender) lend(session executor, f Func) error {
	near, far := net.Pipe()
	c := &loan{Conn: near, session: session, abort: l.abort, borrower: goroutine()}
	var serving sync.WaitGroup
	serving.Go(func() { l.host.Serve(far, c) })
	defer serving.Wait() // the session must not be in use when its program ends
	defer far.Close()
	handle, err := openHandle(l.params, c.dial)
	if err != nil {
		return err
	}
	defer handle.Close()
	return f(handle)
}

// loan is both ends of that connection: a net.Conn to the driver, and a session to the protocol.
type loan struct {
	net.Conn
	session    executor
	abort      func(error)
	borrower   string
	dialled    atomic.Bool
	refusals   atomic.Int32 // of statements after the order was over
	savepoints []string
}

// goroutine returns the number of the calling goroutine. Watching for overlaps
// instead would miss a second goroutine whenever the two happened not to meet.
func goroutine() string {
	var trace [32]byte
	return string(bytes.Fields(trace[:runtime.Stack(trace[:], false)])[1])
}

const secondGoroutine = "uses its handle from a second goroutine, whose order cannot be chosen; make that a function of its own"

func (c *loan) misuse(how string) error {
	err := fmt.Errorf("%w: %s %s", ErrHandleShared, c.session.Name(), how)
	c.abort(err)
	return err
}

func (c *loan) dial() (net.Conn, error) {
	switch {
	case goroutine() != c.borrower:
		return nil, c.misuse(secondGoroutine)
	case c.refusals.Load() > 0:
		panic(explore.ErrStopped)
	case c.dialled.Swap(true):
		return nil, c.misuse("needs a second connection; look for a statement on the handle while a transaction or its rows are open")
	}
	return c, nil
}

// Write is called by the goroutine that sends a statement.
func (c *loan) Write(packet []byte) (int, error) {
	const patience = 50 // with a function that retries every error
	switch {
	case !wire.RunsStatement(packet):
	case goroutine() != c.borrower:
		return 0, c.misuse(secondGoroutine)
	case c.refusals.Load() > patience:
		panic(explore.ErrStopped)
	}
	return c.Conn.Write(packet)
}

func (*loan) ID() int { return 0 }
func (*loan) Reset()  {} // go-sql-driver never asks for it

// Prepare leaves the statement's faults to Exec, since they can depend on the order.
func (*loan) Prepare(sql string) (p nextkey.Prepared, _ error) {
	scanner := parse.Scanner{Text: sql}
	for t := scanner.Next(); t.Kind != parse.End; t = scanner.Next() {
		if t.Is("?") {
			p.Params++
		}
	}
	return p, nil
}

func (c *loan) Exec(sql string, args []any) (nextkey.Result, wire.State) {
	result, err := c.session.Exec(c.renameSavepoint(sql), args...)
	if result.Err = err; errors.Is(err, explore.ErrStopped) {
		c.refusals.Add(1)
	}
	return result, wire.State{Autocommit: true}
}

var savepoint = regexp.MustCompile(`(?i)^\s*(SAVEPOINT|RELEASE\s+SAVEPOINT|ROLLBACK\s+(?:WORK\s+)?TO(?:\s+SAVEPOINT)?)\s+([^\s;]+)[\s;]*$`)

// renameSavepoint numbers savepoints in their order, where an ORM gives them random names.
func (c *loan) renameSavepoint(sql string) string {
	m := savepoint.FindStringSubmatch(sql)
	if m == nil {
		return sql
	}
	name := strings.ToLower(strings.Trim(m[2], "`"))
	if !slices.Contains(c.savepoints, name) {
		c.savepoints = append(c.savepoints, name)
	}
	return fmt.Sprint(m[1], " sp", 1+slices.Index(c.savepoints, name))
}
