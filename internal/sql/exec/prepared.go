package exec

import (
	"strings"
	"sync"
	"sync/atomic"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/ast"
	"github.com/nextkey/nextkey/internal/sql/parse"
	"github.com/nextkey/nextkey/internal/sql/resolve"
)

// prepared is a parsed statement, ready to run.
type prepared struct {
	*template
	// If the template is that of a parse.Shape, these are the shape's.
	literals []index.Value
	rows     []index.Row
}

// template is a parsed statement and what it last resolved to. Forks share it, and may run concurrently.
type template struct {
	parse.Parsed
	err  error
	last atomic.Pointer[resolution]
}

type resolution struct {
	*resolve.Statement
	loose bool
}

func unresolved(statement ast.Statement) prepared {
	return prepared{template: &template{Parsed: parse.Parsed{Statement: statement}}}
}

// statementCache spares parsing and resolving a statement that has the text or the shape of an earlier one.
type statementCache struct {
	mutex         sync.RWMutex
	texts, shapes map[string]*template
}

// The limits of a statementCache.
const (
	longestCached = 4096
	mostCached    = 1024
)

// get parses a statement as it is written.
func (c *statementCache) get(sql string) (prepared, error) {
	t := c.byText(sql)
	if t == nil {
		t = c.add(&c.texts, sql, sql)
	}
	return prepared{template: t}, t.err
}

func (c *statementCache) byText(sql string) *template {
	c.mutex.RLock()
	defer c.mutex.RUnlock()
	return c.texts[sql]
}

// prepare is like get, but goes by the statement's shape if it has one.
func (c *statementCache) prepare(sql string, buffer *[]byte) prepared {
	t := c.byText(sql)
	if t != nil {
		return prepared{template: t}
	}
	if shape, ok := parse.ShapeOf(sql, (*buffer)[:0]); ok && len(shape.Text) <= longestCached {
		key := appendTypes(shape)
		*buffer = key
		c.mutex.RLock()
		t = c.shapes[string(key)]
		c.mutex.RUnlock()
		if t == nil {
			t = c.add(&c.shapes, string(key), string(shape.Text))
		}
		if t.err == nil { // or else the mistake, or a literal that the grammar needs, is in the text
			return prepared{t, shape.Literals, shape.Rows}
		}
	}
	return prepared{template: c.add(&c.texts, sql, sql)}
}

// appendTypes returns a shape's text with the types of its literals, which resolving depends on.
// Those of an INSERT's rows do not matter, since each goes straight into a column.
func appendTypes(shape parse.Shape) []byte {
	key, typed := shape.Text, shape.Literals
	key = append(key, 0xFF) // no shape has this byte
	if shape.Rows != nil {
		typed = typed[len(shape.Rows[0]):]
	}
	for _, v := range typed {
		_, scale, _ := v.Fixed()
		key = append(key, byte(v.Kind()), byte(scale))
	}
	return key
}

func (c *statementCache) add(entries *map[string]*template, key, sql string) *template {
	t := &template{}
	if len(sql) > longestCached {
		t.Parsed, t.err = parse.Statement(sql)
		return t
	}
	t.Parsed, t.err = parse.Statement(strings.Clone(sql)) // it may be a piece of a large script
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if *entries == nil || len(*entries) >= mostCached {
		*entries = map[string]*template{}
	}
	(*entries)[strings.Clone(key)] = t
	return t
}
