package catalog

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/ast"
	"github.com/nextkey/nextkey/internal/sql/sqlerr"
)

const maxKeyBytes = 3072

func (t *Table) completeKeys() error {
	t.dropNeedlessKeys()
	for i := range t.Keys {
		if err := t.completeKey(&t.Keys[i]); err != nil {
			return err
		}
	}
	// This is the order in which a write meets the indexes, and so their locks.
	slices.SortStableFunc(t.Keys, func(a, b ast.Key) int { return cmp.Compare(t.rank(a), t.rank(b)) })
	if t.Auto >= 0 && t.KeyOn([]string{t.Columns[t.Auto].Name}) == nil {
		return sqlerr.BadAutoIncrement.New()
	}
	return nil
}

// dropNeedlessKeys drops the keys implied by foreign keys that another key serves.
func (t *Table) dropNeedlessKeys() {
	for i := 0; i < len(t.Keys); i++ {
		implied := t.Keys[i]
		for j, other := range t.Keys {
			serves := j != i && beginsWith(other, columnsOf(implied))
			if implied.Implied && serves && (!other.Implied || len(other.Parts) > len(implied.Parts) || j > i) {
				t.Keys = slices.Delete(t.Keys, i, i+1)
				i--
				break
			}
		}
	}
}

func columnsOf(key ast.Key) (names []string) {
	for _, part := range key.Parts {
		names = append(names, part.Column)
	}
	return names
}

func beginsWith(key ast.Key, columns []string) bool {
	return len(key.Parts) >= len(columns) && slices.EqualFunc(key.Parts[:len(columns)], columns, func(part ast.KeyPart, name string) bool {
		return part.Prefix == 0 && strings.EqualFold(part.Column, name)
	})
}

// KeyOn returns the first key that begins with these whole columns, or nil.
func (t *Table) KeyOn(columns []string) *ast.Key {
	if i := slices.IndexFunc(t.Keys, func(key ast.Key) bool { return beginsWith(key, columns) }); i >= 0 {
		return &t.Keys[i]
	}
	return nil
}

func (t *Table) completeKey(key *ast.Key) error {
	key.Parts = slices.Clone(key.Parts)
	bytes := 0
	for i := range key.Parts {
		part := &key.Parts[i]
		at := t.Column(part.Column)
		if at < 0 {
			return sqlerr.NoKeyColumn.New(part.Column)
		}
		c := &t.Columns[at]
		if part.Column = c.Name; slices.Contains(columnsOf(*key)[:i], c.Name) {
			return sqlerr.DuplicateColumn.New(c.Name)
		}
		if err := t.checkPart(part, c); err != nil {
			return err
		}
		if key.Name == index.Primary && c.Null {
			return sqlerr.NullablePrimaryKey.New()
		}
		c.NotNull = c.NotNull || key.Name == index.Primary
		field := c.Type
		field.Size, field.Long = cmp.Or(part.Prefix, field.Size), false
		bytes += field.Width()
	}
	if bytes > maxKeyBytes {
		return sqlerr.KeyTooLong.New()
	}
	for n, name := 2, key.Parts[0].Column; key.Name == ""; n, name = n+1, fmt.Sprint(key.Parts[0].Column, "_", n) {
		if t.Key(name) == nil && !strings.EqualFold(name, index.Primary) {
			key.Name = name
		}
	}
	if t.Key(key.Name) != key && key.Name == index.Primary {
		return sqlerr.TwoPrimaryKeys.New()
	} else if t.Key(key.Name) != key {
		return sqlerr.DuplicateKeyName.New(key.Name)
	}
	return nil
}

func (t *Table) checkPart(part *ast.KeyPart, c *ast.ColumnDef) error {
	isString := c.Type.Kind == index.KindText || c.Type.Kind == index.KindBytes
	switch {
	case isString && c.Type.Size == 0:
		return sqlerr.EmptyKeyColumn.New(c.Name)
	case c.Type.Kind == index.KindJSON:
		return sqlerr.JSONKey.New(c.Name)
	case c.Type.Long && part.Prefix == 0:
		return sqlerr.BlobKey.New(c.Name)
	case part.Prefix > 0 && (!isString || part.Prefix > c.Type.Size):
		return sqlerr.BadPrefix.New()
	case part.Prefix == c.Type.Size && !c.Type.Long:
		part.Prefix = 0
	}
	if collation := Unordered(c); collation != "" {
		t.Unmodelled = "a key in the collation " + collation
	} else if isString && c.Type.Members != nil {
		t.Unmodelled, part.Prefix = "a key on a SET", 64
	}
	return nil
}

// rank puts the primary key first, then unique keys: those without NULLs, and among equals those without prefixes.
func (t *Table) rank(key ast.Key) int {
	if key.Name == index.Primary {
		return 0
	} else if !key.Unique {
		return 5
	}
	nullable, prefixed := 0, 0
	for _, part := range key.Parts {
		if !t.Columns[t.Column(part.Column)].NotNull {
			nullable = 2
		}
		prefixed = max(prefixed, min(1, part.Prefix))
	}
	return 1 + nullable + prefixed
}
