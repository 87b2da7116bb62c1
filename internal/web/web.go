// Package web serves the page with an editor, for a browser on the same machine.
//
// Each request is played in a process of its own. A statement cannot be stopped
// while it computes, and a process can, along with all the memory it has taken.
package web

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os/exec"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/nextkey/nextkey/internal/page"
)

// The limits of a request, besides its time.
const (
	mostBytes  = 1 << 20
	mostMemory = 1 << 30
	mostAtOnce = 4
)

// Server serves the editor.
type Server struct {
	// MySQL is the version that is chosen at first.
	MySQL string
	// Timeout is how long a request may take.
	Timeout time.Duration
	// Worker is the command line of a process that calls [Work].
	Worker []string
}

// Serve serves until the context ends, and then stops the requests that are under way.
func (s Server) Serve(ctx context.Context, listener net.Listener) error {
	server := &http.Server{Handler: s.Handler(), ReadTimeout: 10 * time.Second, WriteTimeout: s.Timeout + 20*time.Second, BaseContext: func(net.Listener) context.Context { return ctx }}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		// Browsers keep spare connections open, which are not worth waiting for.
		grace, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		_ = server.Shutdown(grace)
		return nil
	}
}

// Handler returns the server's routes, behind its checks of host and origin.
func (s Server) Handler() http.Handler {
	editor := page.Editor{Lessons: lessons(), Versions: []string{"8.0", "8.4", "9.6"}, MySQL: s.MySQL}
	if !slices.Contains(editor.Versions, s.MySQL) {
		editor.Versions = append(editor.Versions, s.MySQL)
	}
	workers := semaphore.NewWeighted(mostAtOnce)
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_ = editor.Write(w)
	})
	mux.Handle("POST /run", s.play(workers, false))
	mux.Handle("POST /explore", s.play(workers, true))
	return localOnly(http.NewCrossOriginProtection().Handler(mux))
}

// localOnly refuses other names for this machine, by which another site could pass as the same origin.
func localOnly(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !slices.Contains([]string{"localhost", "127.0.0.1", "::1"}, (&url.URL{Host: r.Host}).Hostname()) {
			http.Error(w, "nextkey web answers only as localhost or 127.0.0.1", http.StatusForbidden)
			return
		}
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("X-Frame-Options", "DENY")
		w.Header().Set("Cache-Control", "no-store")
		next.ServeHTTP(w, r)
	})
}

func (s Server) play(workers *semaphore.Weighted, explore bool) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		j := job{Explore: explore, Timeout: s.Timeout}
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, mostBytes))
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
			refuse(w, http.StatusRequestEntityTooLarge, "The script is larger than %d MB. The command line takes larger ones.", mostBytes>>20)
			return
		} else if err = cmp.Or(err, json.Unmarshal(body, &j.Request)); err != nil {
			refuse(w, http.StatusBadRequest, "The request cannot be read: %v.", err)
			return
		}
		ctx, cancel := context.WithTimeout(r.Context(), s.Timeout)
		defer cancel()
		if workers.Acquire(ctx, 1) != nil {
			refuse(w, http.StatusServiceUnavailable, "%d other scripts are still running.", mostAtOnce)
			return
		}
		defer workers.Release(1)
		switch answer, err := s.delegate(ctx, j); {
		case err == nil:
			_, _ = w.Write(answer)
		case ctx.Err() != nil:
			refuse(w, http.StatusServiceUnavailable, "Stopped after %v. The option --timeout gives more time.", s.Timeout)
		default:
			refuse(w, http.StatusInternalServerError, "Stopped: %v.", err)
		}
	}
}

func (s Server) delegate(ctx context.Context, j job) ([]byte, error) {
	input, err := json.Marshal(j)
	if err != nil {
		return nil, err
	}
	worker := exec.CommandContext(ctx, s.Worker[0], s.Worker[1:]...)
	worker.Stdin = bytes.NewReader(input)
	output, err := worker.Output()
	if failure, ok := errors.AsType[*exec.ExitError](err); ok && len(failure.Stderr) > 0 {
		err = errors.New(strings.TrimPrefix(strings.TrimSpace(string(failure.Stderr)), "nextkey: "))
	}
	return output, err
}

func refuse(w http.ResponseWriter, status int, format string, args ...any) {
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(answer{Error: fmt.Sprintf(format, args...)})
}
