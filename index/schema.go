package index

import (
	"errors"
	"fmt"
	"slices"
)

// The names that InnoDB gives a clustered index.
const (
	Primary   = "PRIMARY"
	Generated = "GEN_CLUST_INDEX"
)

// Schema is the columns and keys of a table.
type Schema struct {
	Columns []Column
	// Keys are in the order in which a change of a row goes through them.
	Keys []Definition
}

// Column is a column of a table.
type Column struct {
	Name     string
	Type     Type
	Nullable bool
}

// Definition is a key as CREATE TABLE declares it.
type Definition struct {
	Name   string
	Parts  []Part
	Unique bool
}

// Part is one column of a key.
type Part struct {
	// Column is a position in Schema.Columns.
	Column int
	// Prefix is how many leading characters are indexed; 0 is all.
	Prefix     int
	Descending bool
}

// On returns whole, ascending parts for the columns at these positions.
func On(columns ...int) []Part {
	parts := make([]Part, len(columns))
	for i, column := range columns {
		parts[i].Column = column
	}
	return parts
}

var rowIDColumn = Column{Name: "DB_ROW_ID", Type: Type{Kind: KindBytes, Size: 6, Fixed: true}}

// RowID returns the value of the hidden column that ends each row of a table without a usable key.
func RowID(n uint64) Value { return Bytes(string(appendBigEndian(nil, n, rowIDColumn.Type.Size))) }

// New returns the empty indexes of a table, the clustered one first.
//
// Rows are clustered by the primary key, or else by the first unique key on
// whole NOT NULL columns. Failing both, the index is named [Generated] and
// each row needs a [RowID] after its last column.
func New(schema Schema) ([]*Index, error) {
	if err := schema.check(); err != nil {
		return nil, err
	}
	columns, keys := schema.Columns, slices.Clone(schema.Keys)
	at := slices.IndexFunc(keys, func(d Definition) bool { return d.Name == Primary })
	if at < 0 {
		at = slices.IndexFunc(keys, schema.canCluster)
	}
	clustered := Definition{Name: Generated, Parts: On(len(columns)), Unique: true}
	if at < 0 {
		columns = append(slices.Clip(columns), rowIDColumn)
	} else {
		clustered, keys = schema.Keys[at], slices.Delete(keys, at, at+1)
	}
	indexes := []*Index{newIndex(columns, clustered, nil)}
	for _, key := range keys {
		indexes = append(indexes, newIndex(columns, key, clustered.Parts))
	}
	return indexes, nil
}

func (s Schema) canCluster(d Definition) bool {
	return d.Unique && !slices.ContainsFunc(d.Parts, func(p Part) bool { return p.Prefix > 0 || s.Columns[p.Column].Nullable })
}

func (s Schema) check() error {
	if len(s.Columns) == 0 {
		return errors.New("a table needs a column")
	}
	for _, c := range s.Columns {
		if t := c.Type; !t.valid() {
			return fmt.Errorf("column %s: no such type: kind %d, size %d, scale %d", c.Name, t.Kind, t.Size, t.Scale)
		}
	}
	for _, d := range s.Keys {
		if len(d.Parts) == 0 || d.Name == Primary && !d.Unique {
			return fmt.Errorf("key %s: needs a column, and must be unique if it is the primary key", d.Name)
		}
		for _, p := range d.Parts {
			if p.Column < 0 || p.Column >= len(s.Columns) || p.Prefix < 0 || s.Columns[p.Column].Type.Kind == KindJSON {
				return fmt.Errorf("key %s: column %d cannot be indexed", d.Name, p.Column)
			}
		}
	}
	return nil
}

func (t *Type) valid() bool {
	switch t.Kind {
	case KindInt, KindUint:
		return 1 <= t.Size && t.Size <= 8
	case KindFloat:
		return t.Size == 4 || t.Size == 8
	case KindDecimal:
		return 0 <= t.Scale && t.Scale <= t.Size && t.Size > 0
	case KindBit:
		return 1 <= t.Size && t.Size <= 64
	case KindDateTime, KindTime:
		return 0 <= t.Scale && t.Scale <= 6
	}
	return t.Kind != KindNull && t.Kind <= KindJSON && t.Size >= 0
}

// layout is the part of an index that never changes.
type layout struct {
	definition Definition
	clustered  bool
	key        []Field // what orders the records
	stored     []Field // what a record holds
}

// newLayout lays out a secondary index of the table clustered by rowKey, or the clustered index if that is nil.
func newLayout(columns []Column, d Definition, rowKey []Part) *layout {
	field := func(p Part) Field {
		f := Field{Part: p, Type: columns[p.Column].Type, Nullable: columns[p.Column].Nullable}
		if p.Prefix > 0 {
			f.Type.Size = p.Prefix
		}
		return f
	}
	l := &layout{definition: d, clustered: rowKey == nil}
	for _, p := range d.Parts {
		l.key = append(l.key, field(p))
	}
	for _, p := range rowKey {
		if !slices.ContainsFunc(d.Parts, func(own Part) bool { return own.Column == p.Column && own.Prefix == 0 }) {
			l.key = append(l.key, field(p))
		}
	}
	if !l.clustered {
		l.stored = l.key
		return l
	}
	for column := range columns {
		l.stored = append(l.stored, field(Part{Column: column}))
	}
	return l
}
