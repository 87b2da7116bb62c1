package server

import (
	"bytes"
	"errors"
	"io"
	"net"
	"os"
	"time"
)

// socket is a client's connection, which can be watched while its statement waits.
type socket struct {
	net.Conn
	early bytes.Buffer // what the client has sent meanwhile
}

const (
	// Most waits are over before watchAfter, and cost no goroutine and no system call.
	watchAfter = 2 * time.Millisecond
	// A client that sends more than mostEarly ahead is not watched any further.
	mostEarly = 1 << 20
)

func (s *socket) Read(p []byte) (int, error) {
	if s.early.Len() > 0 {
		return s.early.Read(p)
	}
	return s.Conn.Read(p)
}

// await returns the next answer. If the client leaves before, it calls lost, which must cause one.
func (s *socket) await(answers <-chan answer, lost func()) answer {
	watched := make(chan struct{})
	watch := time.AfterFunc(watchAfter, func() {
		defer close(watched)
		_, err := io.CopyN(&s.early, s.Conn, int64(mostEarly-s.early.Len()))
		if err != nil && !errors.Is(err, os.ErrDeadlineExceeded) {
			lost()
		}
	})
	a := <-answers
	if !watch.Stop() {
		_ = s.SetReadDeadline(time.Unix(1, 0))
		<-watched
		_ = s.SetReadDeadline(time.Time{})
	}
	return a
}
