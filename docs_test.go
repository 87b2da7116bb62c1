package nextkey_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	quotation = regexp.MustCompile("(?s)<!-- from (\\S+) -->\\s*```[^\n]*\n(.*?)```")
	code      = regexp.MustCompile("(?s)```.*?```|`[^`\n]*`")
	link      = regexp.MustCompile(`\]\(([^):\s]+)\)`)
	heading   = regexp.MustCompile(`(?m)^#+ (.*)$`)
	lead      = regexp.MustCompile(`^\s*(//|exec |status \d )`)
	notInSlug = regexp.MustCompile(`[^\w -]`)
)

func eachDocument(t *testing.T, check func(t *testing.T, path, text string)) {
	require.NoError(t, fs.WalkDir(os.DirFS("."), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && (entry.Name() == ".git" || entry.Name() == "node_modules") && entry.IsDir() {
			return fs.SkipDir
		}
		if filepath.Ext(path) == ".md" {
			t.Run(path, func(t *testing.T) { check(t, path, readFile(t, path)) })
		}
		return err
	}))
}

// A fenced block after <!-- from PATH --> is an excerpt of that file, which another test runs.
func TestDocumentsQuoteTheirSources(t *testing.T) {
	eachDocument(t, func(t *testing.T, _, text string) {
		quotations := quotation.FindAllStringSubmatch(text, -1)
		assert.Len(t, quotations, strings.Count(code.ReplaceAllString(text, ""), "<!-- from "), "a mark has no block after it")
		for _, q := range quotations {
			assert.Empty(t, firstMissing(q[2], readFile(t, q[1])), "this line is not in %s, or not in that order", q[1])
		}
	})
}

// firstMissing returns the first line of an excerpt that the source lacks. Indentation, comment marks and a script's exec do not count.
func firstMissing(excerpt, source string) string {
	bare := func(line string) string {
		return strings.TrimSpace(lead.ReplaceAllString(line, ""))
	}
	var rest []string
	for line := range strings.Lines(source) {
		rest = append(rest, bare(line))
	}
	for line := range strings.Lines(excerpt) {
		if line = bare(line); line == "" || line == "..." {
			continue
		}
		at := slices.Index(rest, line)
		if at < 0 {
			return line
		}
		rest = rest[at+1:]
	}
	return ""
}

func TestFirstMissing(t *testing.T) {
	const source = "a\n\t// b\nc\n"
	assert.Empty(t, firstMissing("  a\n...\nc", source))
	assert.Empty(t, firstMissing("b\nc", source))
	assert.Equal(t, "a", firstMissing("b\na", source))
	assert.Equal(t, "d", firstMissing("a\nd", source))
}

func TestDocumentsLinkToWhatExists(t *testing.T) {
	eachDocument(t, func(t *testing.T, path, text string) {
		for _, l := range link.FindAllStringSubmatch(code.ReplaceAllString(text, ""), -1) {
			file, anchor, _ := strings.Cut(l[1], "#")
			target := path
			if file != "" {
				target = filepath.Join(filepath.Dir(path), file)
			}
			if _, err := os.Stat(target); assert.NoError(t, err) && anchor != "" && filepath.Ext(target) == ".md" {
				assert.Contains(t, anchors(readFile(t, target)), anchor)
			}
		}
	})
}

func anchors(document string) (slugs []string) {
	for _, h := range heading.FindAllStringSubmatch(document, -1) {
		slugs = append(slugs, strings.ReplaceAll(notInSlug.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-"))
	}
	return slugs
}
