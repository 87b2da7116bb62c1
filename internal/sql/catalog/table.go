// Package catalog checks table definitions and completes them as MySQL does.
package catalog

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/ast"
	"github.com/nextkey/nextkey/internal/sql/sqlerr"
	"github.com/nextkey/nextkey/txn"
)

// Table is a complete definition: all keys are named and in MySQL's order, and
// all columns have their collation. It never changes; ALTER TABLE makes another.
type Table struct {
	ast.Name
	ast.Definition
	// Storage is the table's name in the engine.
	Storage   string
	Temporary bool
	// Triggers maps INSERT, UPDATE and DELETE to the name of a trigger.
	Triggers map[string]string
	// Older names the keys that were there before ALTER TABLE added others in place.
	// InnoDB writes to those first, whatever the server's order.
	Older []string
	// Auto is the position of the AUTO_INCREMENT column, or -1.
	Auto int
}

// StorageName returns the engine's name for a table.
func StorageName(name ast.Name) string { return name.Database + "/" + name.Table }

// New checks and completes a definition. The text is the database's default.
func New(name ast.Name, d ast.Definition, text ast.Text) (*Table, error) {
	t := &Table{Name: name, Definition: d, Storage: StorageName(name), Auto: -1}
	t.Text = Complete(d.Text, text)
	t.Columns, t.Keys, t.ForeignKeys, t.Checks = slices.Clone(d.Columns), slices.Clone(d.Keys), slices.Clone(d.ForeignKeys), slices.Clone(d.Checks)
	if len(t.Columns) == 0 {
		return nil, sqlerr.NoColumns.New()
	}
	if len(t.Columns) > maxColumns || len(t.Keys) > 4*maxKeys {
		return nil, sqlerr.Refuse("a table with more than InnoDB's %d columns or %d keys", maxColumns, maxKeys)
	}
	for i := range t.Columns {
		if err := t.completeColumn(i); err != nil {
			return nil, err
		}
	}
	if err := t.completeKeys(); err != nil {
		return nil, err
	}
	return t, t.completeConstraints()
}

const (
	maxColumns = 1017
	maxKeys    = 64
)

// Complete fills in a character set and a collation from each other, or else from a default.
func Complete(text, fallback ast.Text) ast.Text {
	spell := func(name string) string {
		if name = strings.ToLower(name); name == "utf8" || strings.HasPrefix(name, "utf8_") {
			return "utf8mb3" + name[len("utf8"):]
		}
		return name
	}
	charset, collation := spell(text.Charset), spell(text.Collation)
	switch {
	case collation != "":
		charset, _, _ = strings.Cut(collation, "_")
	case charset == "":
		return fallback
	default:
		usual := map[string]string{"utf8mb4": "utf8mb4_0900_ai_ci", "latin1": "latin1_swedish_ci", "binary": "binary"}
		collation = cmp.Or(usual[charset], charset+"_general_ci")
	}
	return ast.Text{Charset: charset, Collation: collation}
}

func (t *Table) completeColumn(position int) error {
	c := &t.Columns[position]
	if t.Column(c.Name) != position {
		return sqlerr.DuplicateColumn.New(c.Name)
	}
	if c.Type.Kind == index.KindText || c.Type.Kind == index.KindEnum {
		if c.Text = Complete(c.Text, t.Text); c.BinaryCollation {
			c.Collation, c.BinaryCollation = c.Charset+"_bin", false
		}
		if c.Type.Collation, _ = index.LookupCollation(c.Collation); c.Charset == "binary" && c.Type.Kind == index.KindText {
			c.Type.Kind = index.KindBytes
		}
	}
	integer := c.Type.Kind == index.KindInt || c.Type.Kind == index.KindUint
	switch t := c.Type; {
	case t.Fixed && t.Size > 255:
		return sqlerr.ColumnTooLong.New(c.Name, 255)
	case t.Variable() && !t.Long && t.Size > 0 && t.Width() > 65535:
		return sqlerr.ColumnTooLong.New(c.Name, 65535/(t.Width()/t.Size))
	case t.Kind == index.KindDecimal && (t.Size > 65 || t.Scale > min(30, t.Size) || t.Size == 0):
		return sqlerr.TooPrecise.New(t.Size, c.Name, 65)
	case t.Kind.Temporal() && t.Scale > 6:
		return sqlerr.TooPrecise.New(t.Scale, c.Name, 6)
	case t.Kind == index.KindBit && (t.Size > 64 || t.Size == 0):
		return sqlerr.TooPrecise.New(t.Size, c.Name, 64)
	case c.AutoIncrement && !integer:
		return sqlerr.BadColumnSpecifier.New(c.Name)
	}
	if literal, ok := c.Default.(*ast.Literal); ok {
		_, fit := c.Type.Convert(literal.Value)
		if fit != index.Exact && !strings.HasPrefix(literal.Value.String(), "0000-00-00") || literal.Value.IsNull() && c.NotNull && !c.AutoIncrement {
			return sqlerr.InvalidDefault.New(c.Name)
		}
	}
	if c.AutoIncrement && t.Auto >= 0 {
		return sqlerr.BadAutoIncrement.New()
	} else if c.AutoIncrement {
		t.Auto = position
	}
	return nil
}

// Column returns the position of a column, or -1.
func (t *Table) Column(name string) int {
	for i := range t.Columns {
		if strings.EqualFold(t.Columns[i].Name, name) {
			return i
		}
	}
	return -1
}

// Key returns a key, or nil.
func (t *Table) Key(name string) *ast.Key {
	for i := range t.Keys {
		if strings.EqualFold(t.Keys[i].Name, name) {
			return &t.Keys[i]
		}
	}
	return nil
}

// Unordered returns the name of a column's collation if its order is not modelled.
func Unordered(c *ast.ColumnDef) string {
	if c.Type.Kind == index.KindText && c.Type.Collation == nil {
		return c.Collation
	}
	return ""
}

func (t *Table) completeConstraints() error {
	// A generated name counts on from the highest in use.
	name := func(kind string, taken []string) string {
		prefix, highest := t.Table+"_"+kind+"_", 0
		for _, name := range taken {
			var n int
			if _, err := fmt.Sscan(strings.TrimPrefix(name, prefix), &n); err == nil {
				highest = max(highest, n)
			}
		}
		return fmt.Sprint(prefix, highest+1)
	}
	for i := range t.Checks {
		t.Checks[i].Name = cmp.Or(t.Checks[i].Name, name("chk", t.constraintNames("chk")))
	}
	for i := range t.ForeignKeys {
		key := &t.ForeignKeys[i]
		key.Name, key.Parent.Database = cmp.Or(key.Name, name("ibfk", t.constraintNames("ibfk"))), cmp.Or(key.Parent.Database, t.Database)
		if len(key.Columns) != len(key.ParentColumns) {
			return sqlerr.BadForeignKey.New(key.Name)
		}
		for _, column := range key.Columns {
			if at := t.Column(column); at < 0 {
				return sqlerr.ColumnInForeignKey.New(column, key.Name)
			} else if t.Columns[at].NotNull && (key.OnDelete == txn.SetNull || key.OnUpdate == txn.SetNull) {
				return sqlerr.SetNullOnNotNull.New(column, key.Name)
			}
		}
		if t.KeyOn(key.Columns) == nil {
			return sqlerr.IndexNeeded.New(key.Name)
		}
	}
	return nil
}

func (t *Table) constraintNames(kind string) (names []string) {
	if kind == "chk" {
		for _, check := range t.Checks {
			names = append(names, check.Name)
		}
		return names
	}
	for _, key := range t.ForeignKeys {
		names = append(names, key.Name)
	}
	return names
}

// CheckParent reports what is wrong with a foreign key of the table, given its parent.
func (t *Table) CheckParent(key ast.ForeignKey, parent *Table, needsUnique bool) error {
	for i, name := range key.ParentColumns {
		at := parent.Column(name)
		if at < 0 {
			return sqlerr.NoParentColumn.New(name, key.Name, parent.Table)
		}
		a, b := &t.Columns[t.Column(key.Columns[i])], &parent.Columns[at]
		if a.Type.Kind != b.Type.Kind || a.Collation != b.Collation || a.Type.Kind.Numeric() && a.Type.Size != b.Type.Size {
			return sqlerr.IncompatibleKey.New(a.Name, b.Name, key.Name)
		}
	}
	unique := slices.ContainsFunc(parent.Keys, func(k ast.Key) bool {
		return k.Unique && len(k.Parts) == len(key.ParentColumns) && beginsWith(k, key.ParentColumns)
	})
	if needsUnique && !unique {
		return sqlerr.NoUniqueParentKey.New(key.Name, parent.Table)
	} else if parent.KeyOn(key.ParentColumns) == nil {
		return sqlerr.NoParentIndex.New(key.Name, parent.Table)
	}
	return nil
}

func (t *Table) keysAsStored() []ast.Key {
	age := func(key ast.Key) uint { return uint(slices.Index(t.Older, key.Name)) } // a new one has the greatest
	return slices.SortedStableFunc(slices.Values(t.Keys), func(a, b ast.Key) int { return cmp.Compare(age(a), age(b)) })
}

// Schema returns the table as the engine needs it.
func (t *Table) Schema() (schema index.Schema, foreignKeys []txn.ForeignKey) {
	for _, c := range t.Columns {
		schema.Columns = append(schema.Columns, index.Column{Name: c.Name, Type: c.Type, Nullable: !c.NotNull})
	}
	for _, key := range t.keysAsStored() {
		d := index.Definition{Name: key.Name, Unique: key.Unique}
		for _, part := range key.Parts {
			d.Parts = append(d.Parts, index.Part{Column: t.Column(part.Column), Prefix: part.Prefix, Descending: part.Descending})
		}
		schema.Keys = append(schema.Keys, d)
	}
	for _, key := range t.ForeignKeys {
		foreignKeys = append(foreignKeys, txn.ForeignKey{
			Name: key.Name, Columns: key.Columns, Parent: StorageName(key.Parent), ParentColumns: key.ParentColumns, OnDelete: key.OnDelete, OnUpdate: key.OnUpdate,
		})
	}
	return schema, foreignKeys
}
