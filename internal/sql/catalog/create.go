package catalog

import (
	"fmt"
	"slices"
	"strings"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/ast"
)

// CreateStatement returns the table as SHOW CREATE TABLE gives it. Expressions
// keep their meaning but not MySQL's spelling, and options that cannot affect locks are left out.
func (t *Table) CreateStatement(nextID uint64) string {
	var lines []string
	for i := range t.Columns {
		lines = append(lines, t.columnClause(&t.Columns[i]))
	}
	for _, key := range t.Keys {
		lines = append(lines, keyClause(key))
	}
	var foreignKeys, checks []string
	for _, key := range t.ForeignKeys {
		foreignKeys = append(foreignKeys, t.foreignKeyClause(key))
	}
	for _, check := range t.Checks {
		checks = append(checks, fmt.Sprintf("CONSTRAINT %s CHECK ((%s))", Quote("", check.Name), check.SQL))
	}
	slices.Sort(foreignKeys)
	slices.Sort(checks)
	return "CREATE" + when(t.Temporary, " TEMPORARY") + " TABLE " + Quote("", t.Table) + " (\n  " + strings.Join(slices.Concat(lines, foreignKeys, checks), ",\n  ") +
		"\n) ENGINE=InnoDB" + when(t.Auto >= 0 && nextID > 1, fmt.Sprint(" AUTO_INCREMENT=", nextID)) +
		" DEFAULT CHARSET=" + t.Charset + when(NamesCollation(t.Text), " COLLATE="+t.Collation)
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

func isUsual(text ast.Text) bool { return Complete(ast.Text{Charset: text.Charset}, text) == text }

// NamesCollation reports whether SHOW CREATE gives the collation beside the character set.
func NamesCollation(text ast.Text) bool { return !isUsual(text) || text.Charset == "utf8mb4" }

func quoteString(s string) string {
	return "'" + strings.NewReplacer("'", "''", `\`, `\\`, "\n", `\n`, "\r", `\r`, "\x00", `\0`).Replace(s) + "'"
}

func (t *Table) columnClause(c *ast.ColumnDef) string {
	clause := Quote("", c.Name) + " " + c.TypeName
	if c.Type.Kind == index.KindText || c.Type.Kind == index.KindEnum {
		clause += when(c.Text != t.Text, " CHARACTER SET "+c.Charset) + when(c.Text != t.Text || !isUsual(c.Text), " COLLATE "+c.Collation)
	}
	if c.Generated != nil {
		clause += " GENERATED ALWAYS AS ((" + c.GeneratedSQL + "))" + when(c.Stored, " STORED") + when(!c.Stored, " VIRTUAL")
	}
	return clause + when(c.NotNull, " NOT NULL") + when(!c.NotNull && c.Type.Timestamp, " NULL") + defaultClause(c) +
		when(c.OnUpdate != nil, " ON UPDATE "+currentTimestamp(c)) + when(c.AutoIncrement, " AUTO_INCREMENT") +
		when(c.Invisible, " /*!80023 INVISIBLE */") + when(c.Comment != "", " COMMENT "+quoteString(c.Comment))
}

func currentTimestamp(c *ast.ColumnDef) string {
	return "CURRENT_TIMESTAMP" + when(c.Type.Scale > 0, fmt.Sprintf("(%d)", c.Type.Scale))
}

func defaultClause(c *ast.ColumnDef) string {
	value, has := DefaultText(c)
	switch _, constant := c.Default.(*ast.Literal); {
	case !has:
		return when(!c.NotNull && c.Generated == nil && !c.Type.Long, " DEFAULT NULL")
	case constant && c.Type.Kind == index.KindBit, !constant && value == currentTimestamp(c):
		return " DEFAULT " + value
	case constant:
		return " DEFAULT " + quoteString(value)
	}
	return " DEFAULT (" + c.DefaultText + ")"
}

func keyClause(key ast.Key) string {
	parts := make([]string, len(key.Parts))
	for i, part := range key.Parts {
		parts[i] = Quote("", part.Column) + when(part.Prefix > 0, fmt.Sprintf("(%d)", part.Prefix)) + when(part.Descending, " DESC")
	}
	kind := when(key.Unique, "UNIQUE ") + "KEY " + Quote("", key.Name)
	if key.Name == index.Primary {
		kind = "PRIMARY KEY"
	}
	return kind + " (" + strings.Join(parts, ",") + ")" + when(key.Invisible, " /*!80000 INVISIBLE */")
}
