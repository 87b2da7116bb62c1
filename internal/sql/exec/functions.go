package exec

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/expr"
	"github.com/nextkey/nextkey/internal/sql/sqlerr"
	"github.com/nextkey/nextkey/txn"
)

var boolean = expr.Bool

// threadOffset keeps performance_schema's thread ids apart from connection ids, as they are on a server.
const threadOffset = 40

// Now returns when the latest statement began.
func (s *Session) Now() time.Time {
	if fixed := s.variables.get("timestamp").Int(); fixed != 0 {
		return time.Unix(fixed, 0).In(s.zone)
	}
	return s.server.at(s.began).In(s.zone)
}

func (s *Server) at(passed time.Duration) time.Time { return s.Epoch.Add(passed).UTC() }

// Call runs the functions that need a session.
func (s *Session) Call(name string, args []index.Value) (index.Value, error) {
	switch name {
	case "sleep":
		return s.sleep(args[0])
	case "get_lock", "release_lock", "is_free_lock", "is_used_lock":
		return s.callUserLock(name, args)
	case "release_all_locks":
		return index.Int(s.releaseUserLocks()), nil
	case ":=":
		s.users.put(strings.ToLower(args[0].String()), args[1])
		return args[1], nil
	case "set_last_insert_id":
		s.lastInsertID, s.Result.InsertID = uint64(args[0].Int()), uint64(args[0].Int())
		return args[0], nil
	case "last_insert_id":
		return index.Uint(s.lastInsertID), nil
	case "rand", "uuid", "uuid_short":
		return s.server.draw(name), nil
	case "sysdate":
		return expr.Clock(s.server.at(s.server.Engine.Now()).In(s.zone), args), nil
	case "connection_id":
		return index.Int(int64(s.ID())), nil
	case "ps_current_thread_id":
		return index.Int(int64(s.ID() + threadOffset)), nil
	case "row_count":
		return index.Int(s.rowCount), nil
	case "found_rows":
		return index.Int(s.foundRows), nil
	case "database", "schema":
		return textOrNull(s.database), nil
	case "version":
		return index.Text(s.server.Version.Release), nil
	}
	return index.Text("root@localhost"), nil
}

func textOrNull(text string) index.Value {
	if text == "" {
		return index.Value{}
	}
	return index.Text(text)
}

func (s *Session) sleep(seconds index.Value) (index.Value, error) {
	if seconds.IsNull() || seconds.Float() < 0 {
		return index.Value{}, sqlerr.WrongArguments.New("sleep.")
	}
	err := s.Sleep(time.Duration(min(seconds.Float(), 100*year) * float64(time.Second)))
	if errors.Is(err, txn.ErrInterrupted) && !s.killed && !s.started {
		return index.Int(1), nil
	}
	return index.Int(0), err
}

// draw returns the next of a fixed sequence, so that the same input gives the same trace.
func (s *Server) draw(function string) index.Value {
	s.random++
	s.Engine.Touch(txn.Randomness, txn.Write)
	switch function {
	case "uuid": // like MySQL's, they rise with time in their first part
		return index.Text(fmt.Sprintf("%08x-0000-1000-8000-000000000000", s.random))
	case "uuid_short":
		return index.Uint(1<<56 + s.random)
	}
	return index.Float(rand.New(rand.NewPCG(s.random, 1)).Float64())
}
