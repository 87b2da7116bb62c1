package web

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nextkey/nextkey/examples/scenarios"
)

// The test program is its own worker.
func TestMain(m *testing.M) {
	if len(os.Args) < 2 || os.Args[1] != "worker" {
		_ = os.Setenv("GORACE", "atexit_sleep_ms=0")
		os.Exit(m.Run())
	}
	if err := Work(os.Stdin, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

var patient = Server{MySQL: "8.4", Timeout: time.Minute, Worker: []string{os.Args[0], "worker"}}

func post(path, script string) *http.Request {
	body, _ := json.Marshal(request{Title: "title", Script: script, MySQL: "8.0"})
	return httptest.NewRequest(http.MethodPost, "http://localhost:3380"+path, strings.NewReader(string(body)))
}

func send(s Server, r *http.Request) (status int, a answer) {
	w := httptest.NewRecorder()
	s.Handler().ServeHTTP(w, r)
	_ = json.Unmarshal(w.Body.Bytes(), &a)
	return w.Code, a
}

func TestEveryDocumentedScenarioIsALesson(t *testing.T) {
	files, err := fs.Glob(scenarios.Files, "*.sql")
	require.NoError(t, err)
	var offered []string
	for _, lesson := range lessons() {
		offered = append(offered, lesson.Name+".sql")
		p, err := job{Request: request{Script: lesson.Script}}.page()
		require.NoError(t, err, lesson.Name)
		assert.NotEmpty(t, p.Intro, "%s does not begin with a comment", lesson.Name)
	}
	assert.ElementsMatch(t, files, offered)
}

func TestRun(t *testing.T) {
	status, a := send(patient, post("/run", "\ufeffA: BEGIN;\r\nB: SELECT 1;\r\n"))
	require.Equal(t, http.StatusOK, status)
	require.NotNil(t, a.Page, a.Error)
	assert.Equal(t, []string{"A", "B"}, a.Page.Sessions)
	assert.Equal(t, "8.0", a.Page.MySQL)
}

func TestExplore(t *testing.T) {
	script, err := scenarios.Files.ReadFile("check-then-insert.sql")
	require.NoError(t, err)
	_, a := send(patient, post("/explore", string(script)))
	require.NotNil(t, a.Page, a.Error)
	assert.Contains(t, a.Page.Findings[0].Text, "deadlocks")
}

func TestBadScriptsAreAnsweredWithTheirLine(t *testing.T) {
	_, a := send(patient, post("/run", "A: BEGIN;\n\nCOMMIT;"))
	assert.Equal(t, 3, a.Line)
	assert.Contains(t, a.Error, "needs a session")
	_, a = send(patient, post("/run", ""))
	assert.Contains(t, a.Error, "no steps")
	status, _ := send(patient, httptest.NewRequest(http.MethodPost, "http://localhost/run", strings.NewReader("{")))
	assert.Equal(t, http.StatusBadRequest, status)
}

func TestLargeScriptIsRefused(t *testing.T) {
	status, a := send(patient, post("/run", strings.Repeat(" ", mostBytes)))
	assert.Equal(t, http.StatusRequestEntityTooLarge, status)
	assert.Contains(t, a.Error, "1 MB")
}

func TestEndlessStatementIsStopped(t *testing.T) {
	hasty := patient
	hasty.Timeout = 300 * time.Millisecond
	status, a := send(hasty, post("/run", `CREATE TABLE t (n INT); INSERT INTO t VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9);
		A: SELECT COUNT(*) FROM t a, t b, t c, t d, t e, t f, t g, t h, t i, t j, t k, t l;`))
	assert.Equal(t, http.StatusServiceUnavailable, status)
	assert.Contains(t, a.Error, "Stopped after 300ms")
}

func TestOtherHostsAndOriginsAreRefused(t *testing.T) {
	for host, want := range map[string]int{
		"localhost:3380": 200, "127.0.0.1:3380": 200, "[::1]:3380": 200, "localhost": 200,
		"example.test:3380": 403, "localhost.example.test": 403, "": 403,
	} {
		r := httptest.NewRequest(http.MethodGet, "/", nil)
		r.Host = host
		status, _ := send(patient, r)
		assert.Equal(t, want, status, host)
	}
	for header, want := range map[string]int{
		"Origin: http://localhost:3380": 200, "Origin: http://localhost:8080": 403, "Origin: http://example.test": 403, "Origin: null": 403,
		"Sec-Fetch-Site: same-site": 403, "Sec-Fetch-Site: cross-site": 403,
	} {
		r := post("/run", "A: BEGIN;")
		name, value, _ := strings.Cut(header, ": ")
		r.Header.Set(name, value)
		status, _ := send(patient, r)
		assert.Equal(t, want, status, header)
	}
}

func TestServeEndsWithItsContext(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	ctx, stop := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() { ended <- patient.Serve(ctx, listener) }()
	response, err := http.Get("http://" + listener.Addr().String())
	require.NoError(t, err)
	response.Body.Close()
	assert.Equal(t, http.StatusOK, response.StatusCode)
	stop()
	assert.NoError(t, <-ended)
}
