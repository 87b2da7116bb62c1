package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/nextkey/nextkey"
)

// Graph is who waits for whom.
type Graph []Edge

// Edge tells that one session waits for another.
type Edge struct {
	Waiter  string `json:"waiter"`
	Blocker string `json:"blocker"`
	// Wants is the waiter's request, as in "X,REC_NOT_GAP on t.PRIMARY (10)".
	Wants string `json:"wants"`
}

// Waits returns the wait-for graph as it is now, the waits for metadata locks included.
func Waits(db *nextkey.DB) (g Graph) {
	for _, w := range db.Waits() {
		if e := (Edge{w.Request.Session, w.Blocker.Session, request(w.Request)}); !slices.Contains(g, e) {
			g = append(g, e)
		}
	}
	for _, l := range db.MetadataLocks() {
		for _, blocker := range l.Blockers {
			g = append(g, Edge{l.Session, blocker, metadataRequest(l)})
		}
	}
	return g
}

// Cycle returns the graph of a deadlock, as it stood before the victim was rolled back.
func Cycle(d nextkey.Deadlock) (g Graph) {
	for i, m := range d.Cycle {
		e := Edge{m.Session, d.Cycle[(i+1)%len(d.Cycle)].Session, request(m.Wants)}
		if m.Metadata != nil {
			e.Wants = metadataRequest(*m.Metadata)
		}
		g = append(g, e)
	}
	return g
}

func request(l nextkey.Lock) string {
	if l.Index == "" {
		return l.ModeText + " on table " + l.Table
	}
	return fmt.Sprintf("%s on %s.%s (%s)", l.ModeText, l.Table, l.Index, l.Data)
}

func metadataRequest(l nextkey.MetadataLock) string {
	return "metadata lock " + l.Mode.String() + " on " + cmp.Or(l.Object.Name, l.Object.Namespace.String())
}

// Mermaid returns the graph as a Mermaid flowchart, with an arrow from each waiter to its blocker.
func (g Graph) Mermaid() string {
	var nodes, arrows strings.Builder
	var sessions []string
	node := func(session string) int {
		if !slices.Contains(sessions, session) {
			sessions = append(sessions, session)
			fmt.Fprintf(&nodes, "  s%d((\"%s\"))\n", len(sessions), mermaidText(session))
		}
		return slices.Index(sessions, session) + 1
	}
	for _, e := range g {
		fmt.Fprintf(&arrows, "  s%d -->|\"wants %s\"| s%d\n", node(e.Waiter), mermaidText(e.Wants), node(e.Blocker))
	}
	return "flowchart LR\n" + nodes.String() + arrows.String()
}

// mermaidText writes as entities whatever Mermaid could take for its own syntax, Markdown or HTML.
func mermaidText(text string) string {
	var safe strings.Builder
	for _, r := range text {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" _,.()'-", r) {
			safe.WriteRune(r)
		} else {
			fmt.Fprintf(&safe, "#%d;", r)
		}
	}
	return safe.String()
}
