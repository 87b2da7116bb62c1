package server_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-sql-driver/mysql"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/server"
)

const accounts = "CREATE TABLE accounts (id INT PRIMARY KEY, balance INT); INSERT INTO accounts VALUES (1, 100), (2, 100)"

func start(t testing.TB, options server.Options, setup string) *server.Server {
	s, err := server.New(options)
	require.NoError(t, err)
	t.Cleanup(s.Close)
	require.NoError(t, s.Load(setup))
	return s
}

type dialer func() (net.Conn, error)

func listen(t testing.TB, s *server.Server) dialer {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	served := make(chan error)
	go func() { served <- s.Serve(listener) }()
	t.Cleanup(func() {
		s.Close()
		assert.NoError(t, <-served)
	})
	return func() (net.Conn, error) { return net.Dial("tcp", listener.Addr().String()) }
}

// connect returns a handle with at most one connection.
func connect(t testing.TB, dial dialer, dsn string) *sql.DB {
	config, err := mysql.ParseDSN(dsn)
	require.NoError(t, err)
	config.DialFunc, config.Logger = func(context.Context, string, string) (net.Conn, error) { return dial() }, &mysql.NopLogger{}
	connector, err := mysql.NewConnector(config)
	require.NoError(t, err)
	db := sql.OpenDB(connector)
	db.SetMaxOpenConns(1)
	t.Cleanup(func() { db.Close() })
	return db
}

func run(db *sql.DB, statements ...string) error {
	for _, statement := range statements {
		if _, err := db.Exec(statement); err != nil {
			return err
		}
	}
	return nil
}

func number(err error) int {
	if e, ok := errors.AsType[*mysql.MySQLError](err); ok {
		return int(e.Number)
	}
	return 0
}

func locks(s *server.Server) (count int) {
	s.Do(func(db *nextkey.DB) { count = len(db.Locks()) + len(db.MetadataLocks()) })
	return count
}

func anything(string) bool { return true }

func TestTimePassesAsOnTheClock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := start(t, server.Options{}, accounts)
		a, b, c := connect(t, s.Dial, "root@/"), connect(t, s.Dial, "root@/"), connect(t, s.Dial, "root@/?parseTime=true")
		require.NoError(t, run(a, "BEGIN", "DELETE FROM accounts"))
		time.Sleep(time.Hour)

		began := time.Now()
		var clients sync.WaitGroup
		clients.Go(func() {
			assert.Equal(t, 1205, number(run(b, "DELETE FROM accounts")))
			assert.Equal(t, 50*time.Second, time.Since(began))
		})
		synctest.Wait()
		require.NoError(t, run(c, "DO SLEEP(1.5)"))
		assert.Equal(t, 1500*time.Millisecond, time.Since(began), "a later wait can end sooner")
		clients.Wait()

		var now time.Time
		require.NoError(t, c.QueryRow("SELECT NOW(6)").Scan(&now))
		assert.Equal(t, time.Now().UTC(), now)
	})
}

func TestClientLostWhileItWaits(t *testing.T) {
	s := start(t, server.Options{}, accounts)
	dial := listen(t, s)
	var socket net.Conn
	holder := connect(t, dial, "root@/")
	waiter := connect(t, func() (_ net.Conn, err error) { socket, err = dial(); return socket, err }, "root@/")
	require.NoError(t, run(holder, "BEGIN", "UPDATE accounts SET balance = 0 WHERE id = 1"))
	require.NoError(t, run(waiter, "BEGIN", "UPDATE accounts SET balance = 0 WHERE id = 2"))
	go func() { _ = run(waiter, "UPDATE accounts SET balance = 0 WHERE id = 1") }()
	require.NoError(t, s.Blocked(t.Context(), anything))

	_, err := socket.Write([]byte{1, 0, 0, 0, 1}) // COM_QUIT, which must not hide what follows
	require.NoError(t, errors.Join(err, socket.Close()))
	var balance int
	require.NoError(t, connect(t, dial, "root@/").QueryRow("SELECT balance FROM accounts WHERE id = 2 FOR UPDATE").Scan(&balance))
	assert.Equal(t, 100, balance)
}

func TestCloseEndsWaits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // which fails if a goroutine is left
		s := start(t, server.Options{}, accounts)
		require.NoError(t, run(connect(t, s.Dial, "root@/"), "BEGIN", "DELETE FROM accounts"))
		var clients sync.WaitGroup
		for range 5 {
			db := connect(t, s.Dial, "root@/")
			clients.Go(func() { assert.ErrorIs(t, run(db, "DELETE FROM accounts"), mysql.ErrInvalidConn) })
		}
		time.Sleep(time.Second)
		s.Close()
		clients.Wait()
		_, err := s.Dial()
		assert.ErrorIs(t, err, nextkey.ErrClosed)
		assert.ErrorIs(t, s.Blocked(t.Context(), anything), nextkey.ErrClosed)
	})
}

func TestPassword(t *testing.T) {
	for _, password := range []string{"", "secret"} {
		dial := listen(t, start(t, server.Options{Password: password}, ""))
		assert.NoError(t, connect(t, dial, "root:"+password+"@/test").Ping())
		assert.Equal(t, 1045, number(connect(t, dial, "root:wrong@/test").Ping()))
		assert.Equal(t, 1045, number(connect(t, dial, "other:"+password+"@/test").Ping()))
		assert.Equal(t, password == "", connect(t, dial, "root@/test").Ping() == nil)
	}
}

// exposed is a listener on loopback that claims to be on every address.
type exposed struct{ net.Listener }

func (exposed) Addr() net.Addr { return &net.TCPAddr{IP: net.IPv4zero} }

func TestOnlyLoopbackWithoutPassword(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	assert.ErrorIs(t, start(t, server.Options{}, "").Serve(exposed{listener}), server.ErrExposed)
	assert.NoError(t, start(t, server.Options{Password: "secret"}, "").CheckAddress(exposed{}.Addr()))
}

func TestRefusalNamesItsCause(t *testing.T) {
	err := run(connect(t, start(t, server.Options{}, "").Dial, "root@/"), "XA START 'x'")
	assert.EqualError(t, err, "Error 1235 (42000): nextkey: XA START is not modelled")
}

// flaky is a connection that breaks at random, before or after a statement is on its way.
type flaky struct {
	net.Conn
	cuts *atomic.Int64
}

func (f flaky) Write(p []byte) (int, error) {
	n, err := f.Conn.Write(p)
	if rand.N(40) == 0 {
		f.cuts.Add(1)
		time.AfterFunc(rand.N(time.Millisecond), func() { f.Close() })
	}
	return n, err
}

func transfer(db *sql.DB, from, to int) error {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	// The balances are computed here, so that only the locks keep them right.
	for _, change := range [][2]int{{from, -7}, {to, 7}} {
		var balance int
		if err := tx.QueryRow("SELECT balance FROM accounts WHERE id = ? FOR UPDATE", change[0]).Scan(&balance); err != nil {
			return err
		}
		if _, err := tx.Exec("UPDATE accounts SET balance = ? WHERE id = ?", balance+change[1], change[0]); err != nil {
			return err
		}
	}
	return tx.Commit()
}

func TestTransfersAmongLostClients(t *testing.T) {
	const clients, count = 500, 200
	goroutines := runtime.NumGoroutine()
	t.Run("transfers", func(t *testing.T) {
		rows := make([]string, count)
		for id := range rows {
			rows[id] = fmt.Sprintf("(%d, 100)", id)
		}
		s := start(t, server.Options{}, "CREATE TABLE accounts (id INT PRIMARY KEY, balance INT); INSERT INTO accounts VALUES "+strings.Join(rows, ","))
		dial := listen(t, s)
		var cuts, deadlocks atomic.Int64
		var connected, done sync.WaitGroup
		connected.Add(clients)
		for i := range clients {
			db := connect(t, func() (net.Conn, error) { conn, err := dial(); return flaky{conn, &cuts}, err }, "root@/?interpolateParams="+fmt.Sprint(i%2 == 0))
			done.Go(func() {
				defer db.Close()
				_ = db.Ping()
				connected.Done()
				connected.Wait()
				for made := 0; made < 2; {
					from := rand.N(count)
					if err := transfer(db, from, from^(1+rand.N(7))); err == nil {
						made++
					} else if number(err) == 1213 {
						deadlocks.Add(1)
					} else if !assert.Zero(t, number(err), err) {
						return
					}
				}
			})
		}
		done.Wait()

		var total, changed int
		require.NoError(t, connect(t, dial, "root@/").QueryRow("SELECT SUM(balance), SUM(balance <> 100) FROM accounts FOR UPDATE").Scan(&total, &changed))
		assert.Equal(t, 100*count, total)
		assert.Positive(t, min(int64(changed), cuts.Load(), deadlocks.Load()))
		assert.Eventually(t, func() bool { return locks(s) == 0 }, 10*time.Second, time.Millisecond)
		t.Logf("%d connections cut, %d deadlocks", cuts.Load(), deadlocks.Load())
	})
	const ofEventually = 1
	assert.Eventually(t, func() bool { return runtime.NumGoroutine() <= goroutines+ofEventually }, 10*time.Second, time.Millisecond)
}

func BenchmarkQuery(b *testing.B) {
	s := start(b, server.Options{}, accounts)
	for name, dial := range map[string]dialer{"tcp": listen(b, s), "process": s.Dial} {
		b.Run(name, func(b *testing.B) {
			db := connect(b, dial, "root@/")
			for balance := 0; b.Loop(); {
				if err := db.QueryRow("SELECT balance FROM accounts WHERE id = 1 FOR UPDATE").Scan(&balance); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
