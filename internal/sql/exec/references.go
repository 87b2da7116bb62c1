package exec

import (
	"slices"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/ast"
	"github.com/nextkey/nextkey/internal/sql/sqlerr"
)

// withReferences spells out the short forms of foreign keys, in a version that has them:
// REFERENCES in a column's definition, and a parent without columns for its primary key.
func (s *Session) withReferences(d ast.Definition, columns []ast.ColumnDef) (ast.Definition, error) {
	if !s.server.Version.InlineReferences {
		return d, nil
	}
	d.ForeignKeys = slices.Clone(d.ForeignKeys)
	for _, c := range columns {
		if c.References != nil {
			d.ForeignKeys, d.Keys = append(d.ForeignKeys, *c.References), append(slices.Clip(d.Keys), c.References.ImpliedKey())
		}
	}
	for i := range d.ForeignKeys {
		if key := &d.ForeignKeys[i]; len(key.ParentColumns) == 0 {
			if key.ParentColumns = s.primaryColumns(key.Parent); key.ParentColumns == nil {
				return d, sqlerr.Refuse("REFERENCES %s without columns, before that table has a primary key,", key.Parent.Table)
			}
		}
	}
	return d, nil
}

func (s *Session) primaryColumns(table ast.Name) (columns []string) {
	table, _ = s.qualify(table)
	if t := s.server.tables[table]; t != nil && len(t.Keys) > 0 && t.Keys[0].Name == index.Primary {
		for _, part := range t.Keys[0].Parts {
			columns = append(columns, part.Column)
		}
	}
	return columns
}
