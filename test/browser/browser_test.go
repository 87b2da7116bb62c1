// Package browser tests the pages of the nextkey command in Chromium.
//
// NEXTKEY_CHROMIUM names the browser, and without it the tests are skipped.
// NEXTKEY_SCREENSHOTS names a folder to keep pictures in.
package browser

import (
	"bufio"
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	cdplog "github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	browser context.Context
	nextkey string
)

func TestMain(m *testing.M) {
	chromium := os.Getenv("NEXTKEY_CHROMIUM")
	if chromium == "" {
		fmt.Println("skipped: NEXTKEY_CHROMIUM is not set")
		return
	}
	folder, err := os.MkdirTemp("", "nextkey")
	if err != nil {
		log.Panic(err)
	}
	defer os.RemoveAll(folder)
	nextkey = filepath.Join(folder, "nextkey")
	if output, err := exec.Command("go", "build", "-C", "../..", "-o", nextkey, "./cmd/nextkey").CombinedOutput(); err != nil {
		log.Panicf("%v\n%s", err, output)
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(chromium), chromedp.DisableGPU,
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	defer stop()
	browser, stop = chromedp.NewContext(allocator)
	defer stop()
	if err := chromedp.Do(browser); err != nil {
		log.Panic(err)
	}
	m.Run()
}

// tab is a page that fails its test if it throws, breaks its own policy or asks another place for anything.
type tab struct {
	*testing.T
	ctx context.Context
}

func open(t *testing.T, url string) tab {
	t.Helper()
	ctx, closeTab := chromedp.NewContext(browser)
	ctx, cancel := context.WithTimeout(ctx, 3*time.Minute)
	own := regexp.MustCompile(`^(data:|` + regexp.QuoteMeta(url) + `)`)
	var mutex sync.Mutex
	var problems []string
	require.NoError(t, chromedp.Listen(ctx, func(event any) {
		mutex.Lock()
		defer mutex.Unlock()
		switch e := event.(type) {
		case *runtime.EventExceptionThrown:
			problems = append(problems, e.ExceptionDetails.Text+" "+e.ExceptionDetails.Exception.Description)
		case *cdplog.EventEntryAdded:
			if e.Entry.Source == "security" {
				problems = append(problems, e.Entry.Text)
			}
		case *network.EventRequestWillBeSent:
			if !own.MatchString(e.Request.URL) {
				problems = append(problems, "it asks for "+e.Request.URL)
			}
		}
	}))
	t.Cleanup(func() {
		cancel()
		closeTab()
		mutex.Lock()
		defer mutex.Unlock()
		assert.Empty(t, problems)
	})
	page := tab{t, ctx}
	page.do(chromedp.EmulateViewport(1280, 800), chromedp.Navigate(url))
	return page
}

// written runs a command with --html, and opens its page.
func written(t *testing.T, args ...string) tab {
	t.Helper()
	path := filepath.Join(t.TempDir(), "page.html")
	output, _ := exec.Command(nextkey, append(args, "--html", path)...).CombinedOutput()
	require.FileExists(t, path, "%s", output)
	return open(t, "file://"+path)
}

// served starts nextkey web, and opens it.
func served(t *testing.T, args ...string) tab {
	t.Helper()
	server := exec.Command(nextkey, append([]string{"web", "--port", "0"}, args...)...)
	output, err := server.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, server.Start())
	t.Cleanup(func() {
		assert.NoError(t, server.Process.Signal(os.Interrupt))
		assert.NoError(t, server.Wait())
	})
	greeting, err := bufio.NewReader(output).ReadString('\n')
	require.NoError(t, err)
	page := open(t, regexp.MustCompile(`http://127\.0\.0\.1:\d+/`).FindString(greeting))
	page.awaitAnswer()
	return page
}

func lesson(name string) string { return "../../examples/scenarios/" + name + ".sql" }

func file(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "scenario.sql")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func (p tab) do(actions ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	require.NoError(p, chromedp.Do(p.ctx, actions...))
}

func evaluate[T any](p tab, format string, args ...any) T {
	p.Helper()
	value, err := chromedp.Run(p.ctx, chromedp.Evaluate[T](fmt.Sprintf(format, args...)))
	require.NoError(p, err)
	return value
}

func (p tab) click(selector string) { p.Helper(); p.do(chromedp.Click(chromedp.CSS(selector))) }

func (p tab) press(key string, times int) {
	p.Helper()
	for range times {
		p.do(chromedp.KeyEvent(key))
	}
}

// texts returns what can be read in each visible match.
func (p tab) texts(selector string) []string {
	p.Helper()
	return evaluate[[]string](p, `[...document.querySelectorAll(%q)].filter(e => e.checkVisibility()).map(e => e.textContent)`, selector)
}

func (p tab) text(selector string) string {
	p.Helper()
	texts := p.texts(selector)
	require.Len(p, texts, 1, selector)
	return texts[0]
}

// enter gives a field a value, as pasting or choosing does.
func (p tab) enter(selector, value string) {
	p.Helper()
	evaluate[bool](p, `{ const e = document.querySelector(%q); e.value = %q; e.dispatchEvent(new Event("input")); e.dispatchEvent(new Event("change")) }`, selector, value)
}

func (p tab) awaitAnswer() {
	p.Helper()
	for evaluate[string](p, `document.querySelector("#busy").textContent`) != "" {
		time.Sleep(20 * time.Millisecond)
	}
}

func (p tab) resize(width, height int64, scheme string) {
	p.Helper()
	p.do(chromedp.EmulateViewport(width, height))
	_, err := chromedp.Call(p.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{
		{Name: "prefers-color-scheme", Value: scheme}, {Name: "prefers-reduced-motion", Value: "reduce"},
	}})
	require.NoError(p, err)
}

func (p tab) keepPicture(name string) {
	p.Helper()
	if folder := os.Getenv("NEXTKEY_SCREENSHOTS"); folder != "" {
		picture, err := chromedp.Run(p.ctx, chromedp.FullScreenshot(100))
		require.NoError(p, err)
		require.NoError(p, os.WriteFile(filepath.Join(folder, name+".png"), picture, 0o644))
	}
}
