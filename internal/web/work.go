package web

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"time"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/explore"
	"github.com/nextkey/nextkey/internal/page"
	"github.com/nextkey/nextkey/scenario"
)

// request is what the editor sends.
type request struct {
	Title  string `json:"title"`
	Script string `json:"script"`
	MySQL  string `json:"mysql"`
}

// job is what a worker is given.
type job struct {
	Request request
	Explore bool
	Timeout time.Duration
}

// answer is a page, or why there is none.
type answer struct {
	Page  *page.Page `json:"page,omitempty"`
	Error string     `json:"error,omitempty"`
	Line  int        `json:"line,omitempty"`
}

// Work does one job of a [Server]. After an error the job may still be running, so the process has to exit.
func Work(in io.Reader, out io.Writer) error {
	var j job
	if err := json.NewDecoder(in).Decode(&j); err != nil {
		return err
	}
	done := make(chan answer, 1)
	go func() { done <- answerOf(j.page()) }()
	// The server ends this process in time, unless it has been ended itself.
	orphaned, tick := time.After(j.Timeout+time.Second), time.Tick(50*time.Millisecond)
	for {
		select {
		case a := <-done:
			return json.NewEncoder(out).Encode(a)
		case <-orphaned:
			return errors.New("out of time")
		case <-tick:
			var memory runtime.MemStats
			if runtime.ReadMemStats(&memory); memory.HeapAlloc > mostMemory {
				return fmt.Errorf("the script needs more than %d MB of memory", mostMemory>>20)
			}
		}
	}
}

func (j job) page() (*page.Page, error) {
	s, err := scenario.Read(strings.NewReader(j.Request.Script))
	if err != nil {
		return nil, err
	}
	if len(s.Steps) == 0 {
		return nil, errors.New(`no steps: put a session's name before each statement to play, as in "A: BEGIN;"`)
	}
	options := nextkey.Options{MySQL: j.Request.MySQL}
	if !j.Explore {
		return page.Play(j.Request.Title, s, options)
	}
	// A search that runs out of time still has an answer, so it stops well before its process would be.
	ctx, cancel := context.WithTimeout(context.Background(), j.Timeout*3/4)
	defer cancel()
	search := explore.Options{DB: options}
	result, err := explore.Scenario(ctx, s, search)
	var remedies []explore.Remedy
	if err == nil && result.Verdict == explore.Deadlock {
		remedies, err = explore.Remedies(ctx, s, *result.Findings[0].Deadlock, search)
	}
	if err != nil {
		return nil, err
	}
	return page.Exploration(j.Request.Title, result, remedies, options)
}

func answerOf(p *page.Page, err error) answer {
	if at, ok := errors.AsType[*nextkey.LineError](err); ok {
		return answer{Error: at.Err.Error(), Line: at.Line}
	} else if err != nil {
		return answer{Error: err.Error()}
	}
	return answer{Page: p}
}
