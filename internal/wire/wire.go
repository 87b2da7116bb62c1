// Package wire speaks the MySQL protocol on behalf of a session. It is the only
// package that knows the protocol library.
package wire

import (
	"bytes"
	"crypto/rand"
	"crypto/rsa"
	"encoding/binary"
	"net"
	"sync"
	"time"

	"github.com/go-mysql-org/go-mysql/mysql"
	protocol "github.com/go-mysql-org/go-mysql/server"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/internal/sql/parse"
)

// Session runs what one client sends.
type Session interface {
	// ID is what the client may give to KILL.
	ID() int
	// Exec returns when the statement has ended. The arguments are of type index.Value.
	Exec(sql string, args []any) (nextkey.Result, State)
	Prepare(sql string) (nextkey.Prepared, error)
	// Reset gives the client a fresh session.
	Reset()
}

// State is what a client is told of its session after each statement.
type State struct{ InTransaction, Autocommit bool }

// Host is the side of the protocol that all connections share.
type Host struct {
	server *protocol.Server
	root   root
}

const (
	header           = 4 // bytes before each packet
	utf8mb4          = 255
	handshakeTimeout = 10 * time.Second
)

// The key lets clients send a password without TLS. It takes a while to make.
var key = sync.OnceValue(func() *rsa.PrivateKey {
	key, _ := rsa.GenerateKey(rand.Reader, 2048) // it fails only for a size that is too small
	return key
})

// NewHost returns a host that lets root in with the password, by MySQL 8's default method.
func NewHost(release, password string) *Host {
	return newHost(release, password, mysql.AUTH_CACHING_SHA2_PASSWORD, key())
}

// NewLocalHost returns a host for clients in the same process: root needs no password.
func NewLocalHost(release string) *Host { return newHost(release, "", mysql.AUTH_NATIVE_PASSWORD, nil) }

func newHost(release, password, method string, key *rsa.PrivateKey) *Host {
	server := protocol.NewServer(release, utf8mb4, method, key, nil)
	server.MaxAllowedPacket = parse.MaxSize
	server.SetCursorsEnabled(false) // rows are sent at once, as MySQL does for a statement that has no cursor
	// These two fail only for other flags.
	_ = server.SetCapability(mysql.CLIENT_FOUND_ROWS | mysql.CLIENT_MULTI_STATEMENTS)
	_ = server.SetInitialStatus(mysql.SERVER_STATUS_AUTOCOMMIT)
	return &Host{server, root{Passwords: []string{password}, AuthPluginName: method}}
}

// Serve answers a client until it leaves or breaks the protocol, and then closes the connection.
func (h *Host) Serve(conn net.Conn, session Session) {
	defer conn.Close()
	defer func() { _ = recover() }() // a packet that trips the library ends this connection only
	_ = conn.SetDeadline(time.Now().Add(handshakeTimeout))
	c := &client{session: session}
	var err error
	if c.conn, err = h.server.NewCustomizedConn(&greeter{Conn: conn, id: session.ID()}, h.root, c); err != nil {
		return
	}
	_ = conn.SetDeadline(time.Time{})
	c.several = c.conn.HasCapability(mysql.CLIENT_MULTI_STATEMENTS)
	for c.conn.HandleCommand() == nil && !c.conn.Closed() {
	}
}

// RunsStatement reports whether a client's packet is a query, or the execution of a prepared statement.
func RunsStatement(packet []byte) bool {
	return len(packet) > header && packet[header-1] == 0 && (packet[header] == mysql.COM_QUERY || packet[header] == mysql.COM_STMT_EXECUTE)
}

// root is the only account.
type root protocol.Credential

func (r root) GetCredential(user string) (protocol.Credential, bool, error) {
	return protocol.Credential(r), user == "root", nil
}
func (root) OnAuthSuccess(*protocol.Conn) error  { return nil }
func (root) OnAuthFailure(*protocol.Conn, error) {}

// greeter puts the session's id into the first packet, where the library has a
// number of its own. The mysql client sends that id with KILL QUERY on Ctrl-C.
type greeter struct {
	net.Conn
	id      int
	greeted bool
}

func (g *greeter) Write(packet []byte) (int, error) {
	if !g.greeted {
		_, afterVersion, _ := bytes.Cut(packet[header:], []byte{0})
		binary.LittleEndian.PutUint32(afterVersion, uint32(g.id))
		g.greeted = true
	}
	return g.Conn.Write(packet)
}
