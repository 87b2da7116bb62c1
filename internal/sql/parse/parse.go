// Package parse turns SQL text into syntax trees. It is the only package that
// knows TiDB's parser, and it closes that parser's gaps.
package parse

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/pingcap/tidb/pkg/parser"
	tidb "github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/nextkey/nextkey/internal/sql/ast"
	"github.com/nextkey/nextkey/internal/sql/sqlerr"
)

// The limits of one statement.
const (
	MaxSize   = 64 << 20 // MySQL's max_allowed_packet
	maxDepth  = 1000
	maxTokens = 2_000_000 // unless it has a Shape
	maxJoins  = 1000
)

// Parsed is a statement and the number of its question marks.
type Parsed struct {
	Statement ast.Statement
	Params    int
}

// Statement parses one statement. Its error is a syntax error or a refusal.
func Statement(sql string) (parsed Parsed, err error) {
	tokens, err := tokenize(sql)
	if err != nil {
		return Parsed{}, err
	}
	defer func() {
		// The converter gives up by panicking, and the parser is known to.
		if caught := recover(); caught != nil {
			f, ok := caught.(failure)
			if err = f.error; !ok {
				err = sqlerr.Refuse("a statement that the parser cannot digest (%v)", caught)
			}
		}
	}()
	if statement := (&words{sql: sql, tokens: tokens}).statement(); statement != nil {
		return Parsed{Statement: statement}, nil
	}
	c := &converter{gaps: closeGaps(sql, tokens)}
	statement := c.statement(c.parse())
	return Parsed{statement, len(c.params)}, nil
}

// failure carries an error out of the conversion.
type failure struct{ error }

func refuse(format string, args ...any) failure { return failure{sqlerr.Refuse(format, args...)} }

func tokenize(sql string) ([]Token, error) {
	if len(sql) > MaxSize {
		return nil, sqlerr.PacketTooLarge.New()
	}
	tokens := make([]Token, 0, min(len(sql)/3+1, 64))
	depth, joins, ended := 0, 0, false
	for scanner := (Scanner{Text: sql}); ; {
		switch t := scanner.Next(); {
		case t.Kind == End && len(tokens) == 0 && !strings.Contains(sql, "/*"):
			return nil, sqlerr.EmptyQuery.New()
		case t.Kind == End:
			return tokens, nil
		case t.Is(";"):
			ended = true
		case t.Kind == Unfinished || ended && !isRoutine(tokens):
			return nil, syntaxError(sql, t.Offset)
		default:
			if t.Is("(") {
				depth++
			} else if t.Is(")") {
				depth--
			} else if t.Is("JOIN") || t.Is("STRAIGHT_JOIN") {
				joins++
			}
			switch tokens, ended = append(tokens, t), false; {
			case depth > maxDepth:
				return nil, errTooDeep
			case len(tokens) > maxTokens:
				return nil, sqlerr.Refuse("a statement of more than %d tokens", maxTokens)
			case joins > maxJoins:
				return nil, sqlerr.Refuse("a statement of more than %d joins", maxJoins)
			}
		}
	}
}

var errTooDeep = sqlerr.Refuse("nesting more than %d deep", maxDepth)

func syntaxError(sql string, offset int) error {
	near := sql[offset:]
	return sqlerr.Syntax.New(strings.ToValidUTF8(near[:min(len(near), 80)], ""), 1+strings.Count(sql[:offset], "\n"))
}

var (
	parsers       = sync.Pool{New: func() any { return parser.New() }}
	errorPosition = regexp.MustCompile(`(?s)^line (\d+) column \d+ near "(.{0,80})`)
	// The parser warns where it drops something, which is harmless only for these.
	harmless = regexp.MustCompile(`(?i)storage engine|display width|STATS_|STORAGE clause|PACK_KEYS|utf8|UNION option|ENCRYPTION|MATCH clause|AUTOEXTEND|SECONDARY_`)
)

func (c *converter) parse() tidb.StmtNode {
	p, _ := parsers.Get().(*parser.Parser)
	statements, warnings, err := p.ParseSQL(c.text)
	if err != nil {
		parsers.Put(p)
		m := errorPosition.FindStringSubmatch(err.Error())
		if m == nil {
			_, cause, _ := strings.Cut(err.Error(), "]")
			panic(refuse("SQL that the parser rejects (%s)", strings.TrimSpace(cause)))
		}
		line, _ := strconv.Atoi(m[1])
		panic(failure{sqlerr.Syntax.New(strings.TrimSuffix(strings.TrimSpace(m[2]), `"`), line)})
	}
	for _, warning := range warnings {
		if !harmless.MatchString(warning.Error()) {
			panic(refuse("SQL that the parser passes over (%v)", warning))
		}
	}
	statement := statements[0]
	parsers.Put(p)
	return statement
}
