package exec

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/ast"
	"github.com/nextkey/nextkey/internal/sql/resolve"
	"github.com/nextkey/nextkey/internal/sql/sqlerr"
	"github.com/nextkey/nextkey/lockmgr"
	"github.com/nextkey/nextkey/txn"
)

// lockedTable is something that LOCK TABLES holds. Without an alias it came along unasked.
type lockedTable struct {
	ast.TableLock
	ticket *lockmgr.Ticket
}

func (s *Session) lockTables(n *ast.LockTables) (err error) {
	if err := s.commit(); err != nil {
		return err
	}
	// Tables to write are locked first and by name, so that two such statements do not deadlock.
	locks := slices.Clone(n.Tables)
	for i := range locks {
		if locks[i].Name, err = s.qualify(locks[i].Name); err != nil {
			return err
		}
	}
	slices.SortStableFunc(locks, func(a, b ast.TableLock) int {
		if a.Write && b.Write {
			return compareNames(a.Name, b.Name)
		}
		return int(boolean(b.Write).Int() - boolean(a.Write).Int())
	})
	s.releaseTables()
	held, err := s.acquireTables(locks)
	if s.lockedTables = held; err != nil {
		s.rollback()
		s.releaseTables()
	}
	return err
}

func (s *Session) acquireTables(locks []ast.TableLock) (held []lockedTable, _ error) {
	acquire := func(lock ast.TableLock) error {
		mode := lockmgr.SharedReadOnly
		if lock.Write {
			mode = lockmgr.SharedNoReadWrite
		}
		ticket, err := s.lockName(tableObject(lock.Name), mode, lockmgr.UntilReleased)
		if err == nil {
			held = append(held, lockedTable{lock, ticket})
		}
		return err
	}
	if locks[0].Write {
		ticket, err := s.intendToWrite(lockmgr.UntilReleased)
		if err != nil {
			return nil, err
		}
		held = append(held, lockedTable{ticket: ticket})
	}
	var writes []writing
	for _, lock := range locks {
		if s.temporary[lock.Name] != nil {
			continue
		}
		if err := acquire(lock); err != nil {
			return held, err
		}
		if s.server.tables[lock.Name] == nil {
			return held, sqlerr.NoSuchTable.New(lock.Name.Database, lock.Name.Table)
		}
		writes = append(writes, writing{lock.Name, lock.Write, lock.Write, lock.Write})
	}
	err := s.server.reach(writes, func(name ast.Name, write bool) error { return acquire(ast.TableLock{Name: name, Write: write}) })
	// InnoDB's own lock would last only to the end of the statement under autocommit, so it is not taken then.
	for _, lock := range held {
		if t := s.server.tables[lock.Name]; err == nil && lock.Alias != "" && !s.autocommit && s.variables.get("innodb_table_locks").Int() == 1 {
			if stored := s.server.Engine.Table(t.Storage); stored != nil {
				err = s.tx().LockTable(stored, map[bool]lockmgr.Mode{false: lockmgr.S, true: lockmgr.X}[lock.Write])
			}
		}
	}
	return held, err
}

func (s *Session) checkLocked(name ast.Name, use resolve.Use) error {
	at := slices.IndexFunc(s.lockedTables, func(l lockedTable) bool { return l.Name == name && l.Alias == use.Alias })
	if at < 0 {
		return sqlerr.NotLocked.New(use.Alias)
	} else if use.Write && !s.lockedTables[at].Write {
		return sqlerr.LockedForReading.New(use.Alias)
	}
	return nil
}

func (s *Session) releaseTables() {
	for _, lock := range slices.Backward(s.lockedTables) {
		s.UnlockMetadata(lock.ticket)
	}
	s.lockedTables = nil
}

func (s *Session) unlockTables() (err error) {
	if s.lockedTables != nil {
		err = s.commit()
		s.releaseTables()
	}
	s.releaseReadLock()
	return err
}

// takeReadLock is FLUSH TABLES WITH READ LOCK: it stops new changes, waits for
// the statements that are running, and then stops commits.
func (s *Session) takeReadLock() error {
	if s.lockedTables != nil {
		return sqlerr.LockedOrInTxn.New()
	}
	if err := s.commit(); err != nil || s.readLock != nil {
		return err
	}
	for _, namespace := range []lockmgr.Namespace{lockmgr.Global, lockmgr.CommitGate} {
		ticket, err := s.lockName(lockmgr.Object{Namespace: namespace}, lockmgr.Shared, lockmgr.UntilReleased)
		if err == nil {
			if s.readLock = append(s.readLock, ticket); namespace == lockmgr.Global {
				s.server.readLocks++
				err = s.refuseWaitForFlush()
			}
		}
		if err != nil {
			s.releaseReadLock()
			return err
		}
	}
	return nil
}

func (s *Session) refuseWaitForFlush() error {
	for _, session := range s.server.Engine.Sessions() {
		other := s.server.sessions[session]
		if _, forRecord := other.Request(); other != s && (forRecord || other.lockedTables != nil || other.State() == txn.Sleeping && other.started) {
			return sqlerr.Refuse("FLUSH TABLES while session %s has a table open", other.Name())
		}
	}
	return nil
}

func (s *Session) releaseReadLock() {
	if s.readLock != nil {
		s.server.readLocks--
	}
	for _, ticket := range slices.Backward(s.readLock) {
		s.UnlockMetadata(ticket)
	}
	s.readLock = nil
}

// userLock is a lock from GET_LOCK, which can be taken many times over.
type userLock struct {
	ticket *lockmgr.Ticket
	count  int64
}

func (s *Session) callUserLock(function string, args []index.Value) (index.Value, error) {
	const longestName = 64
	name := strings.ToLower(args[0].String())
	if args[0].IsNull() || name == "" || len([]rune(name)) > longestName {
		return index.Value{}, sqlerr.BadLockName.New(args[0])
	}
	if function == "get_lock" {
		return s.getLock(name, args[1])
	}
	var holder *Session
	s.server.Engine.TouchName(lockmgr.Object{Namespace: lockmgr.UserLock, Name: name}, lockmgr.SharedRead)
	for _, session := range s.server.sessions {
		if session.userLocks[name] != nil {
			holder = session
		}
	}
	switch {
	case function == "is_free_lock":
		return boolean(holder == nil), nil
	case holder == nil:
		return index.Value{}, nil
	case function == "is_used_lock":
		return index.Int(int64(holder.ID())), nil
	case holder == s:
		if s.userLocks[name].count--; s.userLocks[name].count == 0 {
			s.UnlockMetadata(s.userLocks[name].ticket)
			delete(s.userLocks, name)
		}
	}
	return boolean(holder == s), nil
}

func (s *Session) getLock(name string, seconds index.Value) (index.Value, error) {
	if s.userLocks[name] == nil {
		timeout := time.Duration(min(seconds.Int(), year)) * time.Second
		if seconds.Int() < 0 {
			timeout = year * time.Second
		}
		request := txn.MetadataLock{Object: lockmgr.Object{Namespace: lockmgr.UserLock, Name: name}, Mode: lockmgr.Exclusive, Duration: lockmgr.UntilReleased}
		ticket, err := s.LockMetadata(request, timeout)
		switch {
		case errors.Is(err, txn.ErrTimeout):
			return boolean(false), nil
		case errors.Is(err, txn.ErrDeadlock):
			return index.Value{}, sqlerr.UserLockDeadlock.New()
		case err != nil:
			return index.Value{}, err
		case s.userLocks == nil:
			s.userLocks = map[string]*userLock{}
		}
		s.userLocks[name] = &userLock{ticket: ticket}
	}
	s.userLocks[name].count++
	return boolean(true), nil
}

func (s *Session) releaseUserLocks() (count int64) {
	for _, ticket := range slices.Clone(s.Tickets()) {
		if ticket.Object.Namespace == lockmgr.UserLock {
			count += s.userLocks[ticket.Object.Name].count
			s.UnlockMetadata(ticket)
		}
	}
	s.userLocks = nil
	return count
}
