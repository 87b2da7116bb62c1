package txn

import (
	"errors"
	"fmt"

	"github.com/nextkey/nextkey/index"
)

// The errors that end a wait.
var (
	// ErrDeadlock means that the transaction was a deadlock's victim. [Txn.Statement] rolls all of it back.
	ErrDeadlock = errors.New("deadlock")
	// ErrTimeout means that a wait lasted too long.
	ErrTimeout = errors.New("lock wait timeout")
	// ErrNoWait means that a lock was taken, and the search or the caller could not wait.
	ErrNoWait = errors.New("the lock could not be had at once")
	// ErrInterrupted means that [Session.Interrupt] or [Engine.Close] ended the wait.
	ErrInterrupted = errors.New("interrupted")
)

// Other errors.
var (
	// ErrSnapshotTooOld means that a table or an index was built after the snapshot was taken.
	ErrSnapshotTooOld = errors.New("the table's definition is newer than the snapshot")
	// ErrCascadeTooDeep means that foreign keys cascaded through more than 15 levels.
	ErrCascadeTooDeep = errors.New("foreign keys cascade too deep")
	// ErrEnded means that the transaction was used after its commit or rollback.
	ErrEnded = errors.New("the transaction has ended")
	// ErrBusy means that a session is in the middle of its work, or a transaction is open.
	ErrBusy = errors.New("a session is busy")
	// ErrNoRow means that the row to update or delete is not in the table.
	ErrNoRow = errors.New("no such row")
)

// DuplicateError means that a live row has the same unique key.
type DuplicateError struct {
	Index *Index
	// Row is the row that was refused.
	Row index.Row
}

func (e *DuplicateError) Error() string {
	return fmt.Sprintf("duplicate entry for key %s.%s", e.Index.table.name, e.Index.Name())
}

// ForeignKeyError means that a change would leave a child row without its parent.
type ForeignKeyError struct {
	Child *Table
	Key   ForeignKey
	// Referenced tells that a parent was being changed, not a child.
	Referenced bool
}

func (e *ForeignKeyError) Error() string {
	return fmt.Sprintf("foreign key %s of %s fails", e.Key.Name, e.Child.name)
}
