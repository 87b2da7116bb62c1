package server_test

import (
	"encoding/binary"
	"io"
	"net"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nextkey/nextkey/server"
)

func packet(sequence byte, payload string) []byte {
	return append(binary.LittleEndian.AppendUint32(nil, uint32(len(payload))|uint32(sequence)<<24), payload...)
}

func receive(t *testing.T, conn net.Conn) []byte {
	header := make([]byte, 4)
	_, err := io.ReadFull(conn, header)
	require.NoError(t, err)
	payload := make([]byte, binary.LittleEndian.Uint32(header)&(1<<24-1))
	_, err = io.ReadFull(conn, payload)
	require.NoError(t, err)
	return payload
}

// login is the shortest answer to the greeting: protocol 4.1, root, no password.
var login = packet(1, "\x00\x82\x00\x00"+string(make([]byte, 28))+"root\x00\x00")

func logIn(t *testing.T, s *server.Server) (conn net.Conn, greeting []byte) {
	conn, err := s.Dial()
	require.NoError(t, err)
	t.Cleanup(func() { conn.Close() })
	require.NoError(t, conn.SetDeadline(time.Now().Add(time.Minute)))
	greeting = receive(t, conn)
	_, err = conn.Write(login)
	require.NoError(t, err)
	require.Zero(t, receive(t, conn)[0])
	return conn, greeting
}

func query(t *testing.T, conn net.Conn, sql string) []byte {
	_, err := conn.Write(packet(0, "\x03"+sql))
	require.NoError(t, err)
	return receive(t, conn)
}

func TestGreetingHasTheIDThatKillTakes(t *testing.T) {
	s := start(t, server.Options{}, accounts)
	conn, greeting := logIn(t, s)
	require.Zero(t, query(t, conn, "SET @id = CONNECTION_ID()")[0])
	var id uint32
	require.NoError(t, connect(t, s.Dial, "root@/").QueryRow("SELECT id FROM information_schema.processlist WHERE id <> CONNECTION_ID()").Scan(&id))
	assert.Equal(t, id, binary.LittleEndian.Uint32(greeting[slices.Index(greeting, 0)+1:]))
}

func TestBadPacketsEndOnlyTheirConnection(t *testing.T) {
	s := start(t, server.Options{}, accounts)
	bystander := connect(t, s.Dial, "root@/")
	require.NoError(t, run(bystander, "BEGIN", "DELETE FROM accounts WHERE id = 1"))
	held := locks(s)

	full := packet(0, string(make([]byte, 1<<24-1)))
	for name, send := range map[string]func(net.Conn){
		"out of sequence": func(conn net.Conn) { _, _ = conn.Write(packet(7, "\x03SELECT 1")) },
		"not MySQL":       func(conn net.Conn) { _, _ = io.WriteString(conn, "GET / HTTP/1.1\r\n\r\n") },
		"beyond 64 MB": func(conn net.Conn) {
			for full[3] = 0; full[3] < 5; full[3]++ {
				_, _ = conn.Write(full)
			}
		},
	} {
		conn, _ := logIn(t, s)
		require.Zero(t, query(t, conn, "BEGIN")[0])
		require.Zero(t, query(t, conn, "DELETE FROM accounts WHERE id = 2")[0])
		go send(conn)
		_, err := io.ReadAll(conn)
		assert.NoError(t, err, "%s: the server hangs up", name)
		assert.Eventually(t, func() bool { return locks(s) == held }, 10*time.Second, time.Millisecond, name)
	}
	assert.NoError(t, run(bystander, "COMMIT"))
}

func FuzzCommands(f *testing.F) {
	const execute = "\x17\x01\x00\x00\x00\x00\x01\x00\x00\x00\x00\x01"
	for _, seed := range []string{
		"", "\x03SELECT 1; SELECT ';", "\x02test", "\x04accounts\x00", "\x1b\x00\x00", "\x1f", "\x11root\x00\x00test\x00", "\x16SELECT ?", "\x17\x01",
		execute + "\x0c\x00\x07\xeb\x07\x02\x1e\x04\x05\x06", execute + "\x0b\x00\x08\x01\xff\xff\xff\xff\x01\x02\x03", execute + "\xf6\x00\x031e9", execute + "\xfd\x00\xfe",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, command string) {
		s := start(t, server.Options{}, accounts)
		conn, _ := logIn(t, s)
		go func() { _, _ = io.Copy(io.Discard, conn) }()
		for _, payload := range []string{"\x16SELECT ?", command} {
			_, _ = conn.Write(packet(0, payload))
		}
		_ = conn.SetWriteDeadline(time.Now().Add(time.Second)) // the command may be to sleep
		_, _ = conn.Write(packet(0, "\x0e"))                   // this is read when the command is done
		conn.Close()
		assert.NoError(t, connect(t, s.Dial, "root@/").Ping())
		assert.Zero(t, locks(s))
	})
}
