package nextkey

import (
	"slices"

	"github.com/nextkey/nextkey/internal/sql/exec"
	"github.com/nextkey/nextkey/txn"
)

// Session is one connection. It runs one statement at a time.
type Session struct {
	db      *DB
	inner   *exec.Session
	until   Until
	breakAt func(Point) bool
	point   Point // the latest that it has come to
}

// Session returns the session with this name, and connects it if it is new or was closed.
func (db *DB) Session(name string) *Session {
	s := db.sessions[name]
	if s == nil || s.inner.Closed() {
		s = &Session{db: db, inner: db.server.Connect(name)}
		db.sessions[name] = s
	}
	return s
}

// Name returns the session's name.
func (s *Session) Name() string { return s.inner.Name() }

// ID returns what CONNECTION_ID() gives in the session, and KILL takes.
func (s *Session) ID() int { return s.inner.ID() }

// Status tells whether the session's latest statement has ended.
func (s *Session) Status() Status {
	switch s.inner.State() {
	case txn.Idle:
		return Done
	case txn.Paused:
		return Paused
	default:
		return Waiting
	}
}

// InTransaction reports whether the session has a transaction open.
func (s *Session) InTransaction() bool { return s.inner.InTransaction() }

// Exec runs one statement until it ends or has to wait. The error is the result's Err.
//
// Each ? takes an argument: an [index.Value], or anything that database/sql takes.
func (s *Session) Exec(sql string, args ...any) (Result, error) { return s.Start(nil, sql, args...) }

// Until says before which lock request a statement is to pause. Nil is none.
type Until func(request Lock) bool

// AnyRequest pauses before each request for a lock that is not held already.
func AnyRequest(Lock) bool { return true }

// Start is like Exec, but the statement is [Paused] before the first lock request that until accepts.
func (s *Session) Start(until Until, sql string, args ...any) (Result, error) {
	params, err := exec.Params(args)
	if s.db.closed {
		err = ErrClosed
	}
	if err == nil {
		err = publicError(s.inner.Start(sql, params))
	}
	if err != nil {
		return Result{Session: s.Name(), SQL: sql, Err: err}, err
	}
	return s.Resume(until)
}

// Step makes the request that a paused statement stands before, and pauses it at its next.
func (s *Session) Step() (Result, error) { return s.Resume(AnyRequest) }

// Resume lets a paused statement go on, to the next request that until accepts.
func (s *Session) Resume(until Until) (Result, error) {
	s.until = until
	s.arm()
	s.inner.Resume()
	return s.report(s.db.rest())
}

// Wait lets time pass until the session's statement no longer waits: it gets its lock or times out.
func (s *Session) Wait() (Result, error) {
	for engine := s.db.server.Engine; s.Status() == Waiting && !s.db.closed; {
		next, _ := engine.NextDeadline()
		engine.Advance(next)
	}
	return s.report(s.db.rest())
}

// Close rolls back the session's transaction and ends the session, as a lost connection does.
func (s *Session) Close() News {
	if s.db.closed {
		return News{}
	}
	s.inner.Close()
	return s.db.rest()
}

// report returns the session's own result, with the news of the others.
func (s *Session) report(news News) (Result, error) {
	var result Result
	if at := slices.IndexFunc(news.Resumed, func(r Result) bool { return r.Session == s.Name() }); at >= 0 {
		result = news.Resumed[at]
		if news.Resumed = slices.Delete(news.Resumed, at, at+1); len(news.Resumed) == 0 {
			s.db.news.Resumed, news.Resumed = news.Resumed, nil // its space serves again
		}
	} else {
		result = resultOf(s.inner)
	}
	if result.Status, result.News = s.Status(), news; result.Status == Paused {
		result.Request = s.point.Lock
	}
	return result, result.Err
}
