package page

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"strings"
)

//go:embed assets
var assets embed.FS

var document = template.Must(template.ParseFS(assets, "assets/page.html"))

// Lesson is a scenario that the editor offers.
type Lesson struct {
	Name   string `json:"name"`
	Title  string `json:"title"`
	Group  string `json:"group"`
	Script string `json:"script"`
}

// Editor is what the served page has beside a play.
type Editor struct {
	Lessons  []Lesson `json:"lessons"`
	Versions []string `json:"versions"`
	MySQL    string   `json:"mysql"`
}

// Write writes the page as an HTML document that needs nothing else.
func (p *Page) Write(w io.Writer) error { return write(w, p, nil) }

// Write writes the HTML document of the editor, which asks its server for pages.
func (e *Editor) Write(w io.Writer) error { return write(w, &Page{Title: "Lessons"}, e) }

func write(w io.Writer, p *Page, editor *Editor) error {
	style, script, connect := join("page.css", "line.css", "explanation.css"), join("dom.js", "line.js", "graph.js", "timeline.js", "explanation.js", "player.js"), "'none'"
	if editor != nil {
		style, script, connect = style+join("editor.css"), script+join("editor.js"), "'self'"
	}
	return document.Execute(w, struct {
		Page   *Page
		Editor *Editor
		Policy string
		Style  template.CSS
		Script template.JS
	}{
		p, editor,
		fmt.Sprintf("default-src 'none'; img-src data:; base-uri 'none'; form-action 'none'; connect-src %s; style-src %s; script-src %s", connect, hash(style), hash(script)),
		template.CSS(style), template.JS(script),
	})
}

func join(names ...string) string {
	var all strings.Builder
	for _, name := range names {
		text, _ := assets.ReadFile("assets/" + name)
		all.Write(text)
	}
	// A browser hashes the text with plain line ends, whatever a checkout has made of them.
	return strings.ReplaceAll(all.String(), "\r\n", "\n")
}

func hash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
