package server

import (
	"fmt"
	"net"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/internal/sql/parse"
	"github.com/nextkey/nextkey/internal/wire"
)

// Event is something that a client has done.
type Event struct {
	Kind EventKind
	// Client numbers the sessions from 1, as they connect or reset their connection.
	Client int
	// SQL and Args are the client's latest statement. The arguments are of type index.Value.
	SQL  string
	Args []any
	// Err is why that statement has failed, once it has ended.
	Err error
	// Database is the client's current one.
	Database string
	// InTransaction tells whether the client has a transaction open.
	InTransaction bool
}

// EventKind is the kind of an [Event].
type EventKind uint8

// The kinds of event.
const (
	Sent  EventKind = iota // a statement is about to run
	Ended                  // it has succeeded or failed
	Left                   // the client is gone, and its transaction is about to be rolled back
)

// conn is a client's session, as the protocol layer uses it.
type conn struct {
	server  *Server
	socket  socket
	answers chan answer // to the statement that waits

	session       *nextkey.Session
	latest        Event
	waiting, gone bool
}

type answer struct {
	nextkey.Result
	wire.State
}

// connect gives a client a session. Names are used again, since the database remembers each.
func (s *Server) connect(link net.Conn) *conn {
	name := fmt.Sprint("c", len(s.conns)+1)
	if free := len(s.freeNames); free > 0 {
		name, s.freeNames = s.freeNames[free-1], s.freeNames[:free-1]
	}
	c := &conn{server: s, socket: socket{Conn: link}, answers: make(chan answer, 1)}
	c.open(name)
	s.conns[name] = c
	return c
}

func (c *conn) open(name string) {
	c.server.accepted++
	c.session, c.latest = c.server.db.Session(name), Event{Client: c.server.accepted}
}

func (c *conn) notify(kind EventKind) {
	if observe := c.server.options.Observe; observe != nil {
		c.latest.Kind, c.latest.Database, c.latest.InTransaction = kind, c.session.Database(), c.session.InTransaction()
		observe(c.latest)
	}
}

func (c *conn) ID() int { return c.session.ID() }

func (c *conn) Prepare(sql string) (nextkey.Prepared, error) {
	c.server.mutex.Lock()
	defer c.server.mutex.Unlock()
	return c.session.Prepare(sql)
}

func (c *conn) Exec(sql string, args []any) (nextkey.Result, wire.State) {
	a := c.start(sql, args)
	if a.Status == nextkey.Waiting {
		a = c.socket.await(c.answers, c.drop)
	}
	return a.Result, a.State
}

// start runs a statement until it ends or waits.
func (c *conn) start(sql string, args []any) answer {
	s := c.server
	s.enter()
	defer s.leave()
	if c.gone {
		return answer{Result: nextkey.Result{Err: nextkey.ErrClosed}}
	}
	c.latest.SQL, c.latest.Args, c.latest.Err = sql, args, nil
	c.notify(Sent)
	result, _ := c.session.Exec(sql, args...)
	a := answer{Result: result}
	if c.waiting = result.Status == nextkey.Waiting; !c.waiting {
		a = c.ended(result)
	} else if s.blocked != nil {
		close(s.blocked)
		s.blocked = nil
	}
	s.deliver(result.News)
	if parse.FirstToken(sql).Is("KILL") {
		s.disconnectKilled()
	}
	return a
}

func (c *conn) ended(result nextkey.Result) answer {
	c.waiting, c.latest.Err = false, result.Err
	c.notify(Ended)
	return answer{result, wire.State{InTransaction: c.session.InTransaction(), Autocommit: c.session.Autocommit()}}
}

// deliver answers the statements that have stopped waiting.
func (s *Server) deliver(news nextkey.News) {
	for _, result := range news.Resumed {
		if c := s.conns[result.Session]; c != nil && c.waiting {
			if c.session.Closed() { // the client of a lost session is told nothing
				c.socket.Close()
			}
			c.answers <- c.ended(result)
		}
	}
}

func (s *Server) disconnectKilled() {
	for _, c := range s.conns {
		if c.session.Closed() {
			c.disconnect()
		}
	}
}

func (c *conn) Reset() {
	c.server.enter()
	defer c.server.leave()
	if !c.gone {
		c.rollBack()
		c.open(c.session.Name())
	}
}

func (c *conn) rollBack() {
	c.notify(Left)
	c.server.deliver(c.session.Close())
}

// drop ends the session of a client that is gone.
func (c *conn) drop() {
	c.server.enter()
	defer c.server.leave()
	c.disconnect()
}

func (c *conn) disconnect() {
	if c.gone {
		return
	}
	c.gone = true
	c.rollBack()
	c.socket.Close()
	delete(c.server.conns, c.session.Name())
	c.server.freeNames = append(c.server.freeNames, c.session.Name())
}
