package realserver

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/nextkey/nextkey/internal/sql/ast"
	"github.com/nextkey/nextkey/internal/sql/parse"
)

// ErrOutside is wrapped by the refusal of a statement that could reach beyond the scenario's own database.
var ErrOutside = errors.New("reaches outside the scenario's database")

func outside(what string) error { return fmt.Errorf("%s %w", what, ErrOutside) }

// fence keeps statements inside one database.
type fence struct {
	database string
	others   []string // the server's databases, in lower case
}

// confine returns a statement as it may be sent, or "" if it only states a
// server setting. The database "test" and the names of GET_LOCK become the
// fence's own. Comments are left out, so that nothing is sent that was not read.
func (f fence) confine(sql string) (string, error) {
	parsed, err := parse.Statement(sql)
	if err != nil {
		return "", fmt.Errorf("it cannot be checked, so it is not sent: %w", err)
	}
	if send, err := allowed(parsed.Statement); !send {
		return "", err
	}
	var tokens []parse.Token
	for scanner := (parse.Scanner{Text: sql}); len(tokens) == 0 || tokens[len(tokens)-1].Kind != parse.End; {
		tokens = append(tokens, scanner.Next())
	}
	var out strings.Builder
	for i, t := range tokens[:len(tokens)-1] {
		if i > 0 && t.Offset > tokens[i-1].EndOffset() {
			out.WriteByte(' ')
		}
		text, err := f.rewrite(tokens[max(0, i-2):i], t, tokens[i+1])
		if err != nil {
			return "", err
		}
		out.WriteString(text)
	}
	return out.String(), nil
}

var (
	lockFunctions = []string{"GET_LOCK", "RELEASE_LOCK", "IS_FREE_LOCK", "IS_USED_LOCK"}
	farReaching   = []string{"DIRECTORY", "TABLESPACE", "CONNECTION", "ENGINE_ATTRIBUTE"}
)

func (f fence) rewrite(before []parse.Token, t, next parse.Token) (string, error) {
	name := strings.ToLower(strings.Trim(t.Text, "`"))
	qualifies := (t.Kind == parse.Word || t.Kind == parse.Quoted) && (next.Is(".") || next.Kind == parse.Number && next.Text[0] == '.')
	switch {
	case qualifies && name == "test":
		return "`" + f.database + "`", nil
	case qualifies && slices.Contains(f.others, name):
		return "", outside("the name " + t.Text)
	case t.Is("LOAD_FILE"), slices.ContainsFunc(farReaching, t.Is) && (next.Is("=") || next.Kind == parse.String || t.Is("TABLESPACE")):
		return "", outside(t.Text)
	case len(before) < 2 || !before[1].Is("(") || !slices.ContainsFunc(lockFunctions, before[0].Is):
	case t.Kind == parse.String && (next.Is(",") || next.Is(")")):
		return t.Text[:1] + f.database + "." + t.Text[1:], nil
	default:
		return "", outside("a lock name that is not a plain string")
	}
	return t.Text, nil
}

func allowed(statement ast.Statement) (send bool, _ error) {
	switch n := statement.(type) {
	case *ast.Query, *ast.Insert, *ast.Update, *ast.Delete, *ast.Do, *ast.Explain, *ast.Begin, *ast.End, *ast.Savepoint,
		*ast.LockTables, *ast.UnlockTables, *ast.CreateTable, *ast.AlterTable, *ast.DropTables, *ast.RenameTables, *ast.Truncate, *ast.Analyze:
		return true, nil
	case *ast.Nothing:
		return false, nil
	case *ast.Set:
		for _, setting := range n.Settings {
			if v := setting.Variable; v.Scope == ast.Global && (len(n.Settings) > 1 || !slices.Contains(serverSettings, v.Name)) {
				return false, outside("SET GLOBAL " + v.Name)
			} else if v.Scope == ast.Global {
				return false, nil
			}
		}
		return true, nil
	}
	return false, outside("a statement of this kind")
}
