// Package server lets real MySQL clients use a simulated database.
//
//	s, _ := server.New(server.Options{})
//	defer s.Close()
//	listener, _ := net.Listen("tcp", "127.0.0.1:3307")
//	s.Serve(listener) // for user root, and database test
//
// The simulator never blocks and its time is virtual. This package adds what it
// leaves out: a statement that waits blocks its client, timeouts take real
// time, and a connection that is lost rolls back, even while it waits. Statements
// run one at a time, each until it ends or waits.
//
// What is not modelled is refused with error 1235. For Go tests, package
// nextkeytest gives a *sql.DB on a server without a port.
package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"sync"
	"time"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/internal/wire"
)

// Options choose what is simulated, and who may connect.
type Options struct {
	// The clock begins at the real time unless Now is set. ManualClock has no effect.
	nextkey.Options
	// Password is root's. Without one, only loopback is served.
	Password string
	// Observe, if set, hears what clients do, in order. It must not call the server.
	Observe func(Event)
}

// Server is a simulated MySQL that is safe for concurrent use.
type Server struct {
	options Options
	local   *wire.Host
	running sync.WaitGroup
	life    context.Context
	end     context.CancelFunc

	mutex sync.Mutex // guards the rest, and the sessions
	db    *nextkey.DB
	clock
	conns     map[string]*conn // by the name of their session
	freeNames []string
	accepted  int
	blocked   chan struct{} // if someone listens, it is closed when a statement begins to wait
}

// New returns a server with an empty database named test. Close it when done.
func New(options Options) (*Server, error) {
	started := time.Now()
	options.Now, options.ManualClock = cmp.Or(options.Now, started), true
	db, err := nextkey.New(options.Options)
	if err != nil {
		return nil, err
	}
	s := &Server{options: options, db: db, local: wire.NewLocalHost(db.Release()), clock: clock{started: started}, conns: map[string]*conn{}}
	s.life, s.end = context.WithCancel(context.Background())
	return s, nil
}

// Do calls f while no statement runs, to load tables or look at locks.
// It must not keep the database, nor use the sessions of clients.
func (s *Server) Do(f func(*nextkey.DB)) {
	s.enter()
	defer s.leave()
	f(s.db)
}

// Load runs a script, as [nextkey.DB.Load] does.
func (s *Server) Load(script string) (err error) {
	s.Do(func(db *nextkey.DB) { err = db.Load(script) })
	return err
}

// ErrExposed is the refusal to serve an address beyond loopback without a password.
var ErrExposed = errors.New("a password is needed to listen beyond loopback")

// CheckAddress returns [ErrExposed] for an address that [Server.Serve] would refuse.
func (s *Server) CheckAddress(address net.Addr) error {
	if tcp, ok := address.(*net.TCPAddr); ok && !tcp.IP.IsLoopback() && s.options.Password == "" {
		return fmt.Errorf("%s: %w", address, ErrExposed)
	}
	return nil
}

// Serve accepts clients until the server is closed, and then returns nil. It closes the listener.
func (s *Server) Serve(listener net.Listener) error {
	defer listener.Close()
	if err := s.CheckAddress(listener.Addr()); err != nil {
		return err
	}
	defer context.AfterFunc(s.life, func() { listener.Close() })()
	host := wire.NewHost(s.db.Release(), s.options.Password)
	for {
		switch socket, err := listener.Accept(); {
		case err == nil:
			s.accept(socket, host)
		case s.life.Err() != nil:
			return nil
		case errors.Is(err, net.ErrClosed):
			return err
		default: // out of file descriptors, until a client leaves
			time.Sleep(50 * time.Millisecond)
		}
	}
}

// Dial returns a connection within the process, on which root needs no password.
// When its Close returns, its transaction has been rolled back.
func (s *Server) Dial() (net.Conn, error) {
	near, far := net.Pipe()
	c := s.accept(far, s.local)
	if c == nil {
		return nil, nextkey.ErrClosed
	}
	return dialled{near, c}, nil
}

type dialled struct {
	net.Conn
	far *conn
}

func (d dialled) Close() error {
	d.far.drop()
	return d.Conn.Close()
}

// accept returns nil if the server is closed.
func (s *Server) accept(socket net.Conn, host *wire.Host) *conn {
	s.enter()
	defer s.leave()
	if s.life.Err() != nil {
		socket.Close()
		return nil
	}
	c := s.connect(socket)
	s.running.Go(func() {
		defer c.drop()
		host.Serve(&c.socket, c)
	})
	return c
}

// Blocked waits until a statement that match accepts is waiting, for a lock or
// in SLEEP(). It is given the SQL as sent, and must not call the server.
func (s *Server) Blocked(ctx context.Context, match func(sql string) bool) error {
	for {
		next := s.nextBlock(match)
		if next == nil {
			return nil
		}
		select {
		case <-next:
		case <-ctx.Done():
			return ctx.Err()
		case <-s.life.Done():
			return nextkey.ErrClosed
		}
	}
}

// nextBlock returns nil if a matching statement waits now.
func (s *Server) nextBlock(match func(sql string) bool) <-chan struct{} {
	s.enter()
	defer s.leave()
	for _, c := range s.conns {
		if c.waiting && match(c.latest.SQL) {
			return nil
		}
	}
	if s.blocked == nil {
		s.blocked = make(chan struct{})
	}
	return s.blocked
}

// Close cuts off all clients, and returns when their goroutines have ended.
func (s *Server) Close() {
	s.enter()
	s.end()
	for _, c := range s.conns {
		c.socket.Close() // first, so that no waiter hears of a lock that only the shutdown has freed
	}
	for _, c := range s.conns {
		c.disconnect()
	}
	s.db.Close()
	s.leave()
	s.running.Wait()
}
