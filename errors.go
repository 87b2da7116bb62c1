package nextkey

import (
	"errors"
	"fmt"

	"github.com/nextkey/nextkey/internal/sql/sqlerr"
	"github.com/nextkey/nextkey/txn"
)

// Error is an error as MySQL gives it. For [errors.Is], two are the same if their numbers are.
type Error struct {
	Number   int
	SQLState string
	Message  string
}

func (e *Error) Error() string {
	return fmt.Sprintf("ERROR %d (%s): %s", e.Number, e.SQLState, e.Message)
}

// Is reports whether target is an *Error with the same number.
func (e *Error) Is(target error) bool {
	other, ok := target.(*Error)
	return ok && other.Number == e.Number
}

// MySQL's errors about locks and keys.
var (
	ErrDuplicateKey    = publicError(sqlerr.DuplicateEntry.New("", ""))
	ErrLockWaitTimeout = publicError(sqlerr.LockWaitTimeout.New())
	ErrDeadlock        = publicError(sqlerr.Deadlock.New())
	ErrNoWait          = publicError(sqlerr.NoWait.New())
)

// Errors that are not MySQL's.
var (
	// ErrNotModelled is wrapped by the refusal of SQL that a real server would
	// run, but that could lock in ways which the model lacks. The message names it.
	ErrNotModelled = errors.New("is not modelled")
	// ErrBusy means that a session's statement, or for Fork any transaction, has not ended.
	ErrBusy = txn.ErrBusy
	// ErrClosed means that the database was closed.
	ErrClosed = errors.New("the database is closed")
)

// LineError is an error at a line of a script.
type LineError struct {
	Line int
	Err  error
}

func (e *LineError) Error() string { return fmt.Sprintf("line %d: %v", e.Line, e.Err) }

// Unwrap returns the cause.
func (e *LineError) Unwrap() error { return e.Err }

func publicError(err error) error {
	if e, ok := errors.AsType[*sqlerr.Error](err); ok {
		return &Error{e.Number, e.State, e.Message}
	}
	if r, ok := errors.AsType[*sqlerr.Refusal](err); ok {
		return fmt.Errorf("%s %w", r.What, ErrNotModelled)
	}
	return err
}
