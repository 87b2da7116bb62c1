package catalog

import (
	"fmt"
	"strings"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/ast"
	"github.com/nextkey/nextkey/internal/sql/sqlerr"
	"github.com/nextkey/nextkey/txn"
)

// Quote returns names in backticks, with a separator between them.
func Quote(separator string, names ...string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = "`" + strings.ReplaceAll(name, "`", "``") + "`"
	}
	return strings.Join(quoted, separator)
}

// ActionName returns what a foreign key does, as SQL.
func ActionName(action txn.Action) string {
	return [...]string{"NO ACTION", "CASCADE", "SET NULL"}[action]
}

func (t *Table) foreignKeyClause(key ast.ForeignKey) string {
	parent := Quote(".", key.Parent.Table)
	if key.Parent.Database != t.Database {
		parent = Quote(".", key.Parent.Database, key.Parent.Table)
	}
	text := fmt.Sprintf("CONSTRAINT %s FOREIGN KEY (%s) REFERENCES %s (%s)",
		Quote("", key.Name), Quote(", ", key.Columns...), parent, Quote(", ", key.ParentColumns...))
	if key.OnDelete != txn.Restrict {
		text += " ON DELETE " + ActionName(key.OnDelete)
	}
	if key.OnUpdate != txn.Restrict {
		text += " ON UPDATE " + ActionName(key.OnUpdate)
	}
	return text
}

// Orphaned returns the error for a row of the table that lacks its parent, or would if the parent were changed.
func (t *Table) Orphaned(key ast.ForeignKey, parentChanges bool) error {
	text := Quote(".", t.Database, t.Table) + ", " + t.foreignKeyClause(key)
	if parentChanges {
		return sqlerr.RowIsReferenced.New(text)
	}
	return sqlerr.NoReferencedRow.New(text)
}

// ColumnFor returns the column that CREATE TABLE ... SELECT makes for an expression.
func ColumnFor(name string, t *index.Type, nullable bool) ast.ColumnDef {
	c := ast.ColumnDef{Name: name, Type: *t, NotNull: !nullable}
	const longestVarchar = 16383
	switch t.Kind {
	case index.KindNull:
		c.Type = index.Type{Kind: index.KindBytes, Fixed: true}
	case index.KindText, index.KindEnum:
		c.Collation, c.Type.Long = t.Collation.String(), t.Long || t.Size > longestVarchar
	}
	c.TypeName = TypeName(&c.Type)
	return c
}

// TypeName returns a type as SQL.
func TypeName(t *index.Type) string {
	sized := func(name string, size int) string {
		if size == 0 && t.Kind.Temporal() {
			return name
		}
		return fmt.Sprintf("%s(%d)", name, size)
	}
	pick := func(fixed, long, other string) string {
		if t.Long {
			return long
		} else if t.Fixed {
			return sized(fixed, t.Size)
		}
		return sized(other, t.Size)
	}
	integer := map[int]string{1: "tinyint", 2: "smallint", 3: "mediumint", 4: "int", 8: "bigint"}[t.Size]
	return [...]string{
		index.KindInt: integer, index.KindUint: integer + " unsigned", index.KindFloat: map[int]string{4: "float", 8: "double"}[t.Size],
		index.KindDecimal: fmt.Sprintf("decimal(%d,%d)", t.Size, t.Scale), index.KindBit: sized("bit", t.Size),
		index.KindText: pick("char", "longtext", "varchar"), index.KindBytes: pick("binary", "longblob", "varbinary"),
		index.KindEnum: "enum('" + strings.Join(t.Members, "','") + "')", index.KindJSON: "json",
		index.KindDate: "date", index.KindDateTime: sized("datetime", t.Scale), index.KindTime: sized("time", t.Scale),
	}[t.Kind]
}

// DefaultText returns a column's default as information_schema gives it, and whether it has one.
func DefaultText(c *ast.ColumnDef) (string, bool) {
	literal, ok := c.Default.(*ast.Literal)
	if !ok {
		return strings.TrimSuffix(c.DefaultText, "()"), c.Default != nil
	}
	v, _ := c.Type.Convert(literal.Value)
	if v.Kind() == index.KindBit {
		return fmt.Sprintf("b'%b'", uint64(v.Int())), true
	}
	return v.String(), !v.IsNull()
}

// Extra returns what SHOW COLUMNS says of a column under that heading.
func Extra(c *ast.ColumnDef) string {
	var words []string
	if _, constant := c.Default.(*ast.Literal); c.Default != nil && !constant {
		words = append(words, "DEFAULT_GENERATED")
	}
	switch {
	case c.AutoIncrement:
		words = append(words, "auto_increment")
	case c.OnUpdate != nil:
		words = append(words, "on update "+currentTimestamp(c))
	case c.Generated != nil:
		words = append(words, map[bool]string{true: "STORED", false: "VIRTUAL"}[c.Stored]+" GENERATED")
	}
	return strings.Join(words, " ")
}
