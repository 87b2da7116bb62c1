package exec

import (
	"errors"
	"slices"
	"strings"

	"github.com/nextkey/nextkey/internal/sql/ast"
	"github.com/nextkey/nextkey/internal/sql/sqlerr"
	"github.com/nextkey/nextkey/lockmgr"
	"github.com/nextkey/nextkey/txn"
)

// transaction is the server's side of a transaction.
type transaction struct {
	explicit bool // BEGIN has suspended autocommit
	started  bool // InnoDB has heard of it
	// characteristics are those of the open transaction, or else of the next.
	characteristics
	savepoints []savepoint
}

type characteristics struct {
	isolation txn.Isolation
	readOnly  bool
}

type savepoint struct {
	name    string
	undo    txn.Savepoint
	tickets int
	started bool
}

// InTransaction reports whether a transaction is open between statements.
func (s *Session) InTransaction() bool { return s.explicit || s.Txn() != nil }

// Autocommit returns the variable of that name.
func (s *Session) Autocommit() bool { return s.autocommit }

func (s *Session) spansStatements() bool { return s.explicit || !s.autocommit }

// tx returns the open transaction, and opens one if need be.
func (s *Session) tx() *txn.Txn {
	if s.started = true; s.Txn() == nil {
		return s.Begin(s.isolation)
	}
	return s.Txn()
}

func (s *Session) begin(n *ast.Begin) error {
	if err := s.commitIfOpen(); err != nil {
		return err
	}
	s.releaseTables()
	s.explicit, s.readOnly = true, n.ReadOnly || s.readOnly && !n.ReadWrite
	if n.Snapshot && s.isolation == txn.RepeatableRead {
		s.tx().TakeSnapshot()
	}
	return nil
}

func (s *Session) end(n *ast.End) error {
	was := s.characteristics
	if !n.Commit {
		s.rollback()
	} else if err := s.commit(); err != nil {
		return err
	}
	if n.Chain {
		s.explicit, s.characteristics = true, was
	}
	return nil
}

func (s *Session) commitIfOpen() error {
	if s.InTransaction() {
		return s.commit()
	}
	return nil
}

func (s *Session) commit() error {
	if s.server.readLocks > 0 && s.hasSharedChanges() {
		gate, err := s.lockName(lockmgr.Object{Namespace: lockmgr.CommitGate}, lockmgr.IntentionExclusive, lockmgr.UntilReleased)
		if err != nil {
			s.rollback()
			return err
		}
		defer s.UnlockMetadata(gate)
	}
	s.finish("COMMITTED", (*txn.Txn).Commit)
	return nil
}

// hasSharedChanges reports whether the transaction has changed more than temporary tables, which have no tickets.
func (s *Session) hasSharedChanges() bool {
	writes := func(t *lockmgr.Ticket) bool { return t.Mode == lockmgr.SharedWrite }
	return s.Txn() != nil && s.Txn().Weight().UndoRecords > 0 && slices.ContainsFunc(s.Tickets(), writes)
}

func (s *Session) rollback() { s.finish("ROLLED BACK", (*txn.Txn).Rollback) }

func (s *Session) finish(state string, end func(*txn.Txn) error) {
	if s.explicit || s.started {
		s.latest = s.history(state)
	}
	if tx := s.Txn(); tx != nil {
		_ = end(tx)
	}
	s.transaction = transaction{characteristics: s.usual}
	s.ReleaseMetadata(lockmgr.ForTransaction, 0)
}

// endStatement commits in autocommit mode, and releases what lasts for a statement.
func (s *Session) endStatement(err error) error {
	if !s.spansStatements() {
		s.PauseBeforeCommit()
	}
	switch {
	case errors.Is(err, txn.ErrDeadlock), s.started && s.Txn() == nil:
		s.rollback()
	case s.spansStatements():
	case s.started && err == nil:
		err = s.commit()
	case s.started:
		s.rollback()
	default:
		s.ReleaseMetadata(lockmgr.ForTransaction, 0)
	}
	s.ReleaseMetadata(lockmgr.ForStatement, 0)
	return err
}

func (s *Session) savepoint(n *ast.Savepoint) error {
	at := slices.IndexFunc(s.savepoints, func(p savepoint) bool { return strings.EqualFold(p.name, n.Name) })
	switch {
	case !n.Rollback && !n.Release:
		if at >= 0 {
			s.savepoints = slices.Delete(s.savepoints, at, at+1)
		}
		p := savepoint{name: n.Name, tickets: len(s.Tickets()), started: s.started}
		if s.started {
			p.undo = s.Txn().Savepoint()
		}
		if s.spansStatements() {
			s.savepoints = append(s.savepoints, p)
		}
	case at < 0:
		return sqlerr.UnknownSavepoint.New(n.Name)
	case n.Release:
		s.savepoints = s.savepoints[:at]
	default:
		s.rollbackTo(s.savepoints[at])
		s.savepoints = s.savepoints[:at+1]
	}
	return nil
}

func (s *Session) rollbackTo(p savepoint) {
	switch {
	case !s.started:
	case p.started:
		s.Txn().RollbackTo(p.undo)
	default:
		// InnoDB joined after the savepoint, so for InnoDB this is a whole rollback, locks and all.
		_ = s.Txn().Rollback()
		s.started = false
	}
	if !s.started || s.Txn().Weight().LockObjects == 0 {
		s.ReleaseMetadata(lockmgr.ForTransaction, p.tickets)
	}
}
