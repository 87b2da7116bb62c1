package plan

import (
	"slices"
	"strings"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/ast"
	"github.com/nextkey/nextkey/internal/sql/expr"
	"github.com/nextkey/nextkey/internal/sql/resolve"
	"github.com/nextkey/nextkey/txn"
)

// table is what the planner knows of a source.
type table struct {
	*resolve.Source
	stored *txn.Table // nil if the rows are made up
	stats  *Statistics
	keys   []*key
	single bool // a made-up source of one row at most
	// forced and forcedOrder are FORCE INDEX for finding and for ordering rows.
	forced, forcedOrder bool

	records float64
	// found and readCost are those of the best way to read it by itself, which is quick if that is set.
	found, readCost float64
	quick           *Path
	// matching is the fewest rows that any range has.
	matching   float64
	rangeBytes int // what MySQL would need for finding its ranges
	on         conditions
	semi       *resolve.SemiJoin
}

// key is an index as the optimizer sees it.
type key struct {
	*txn.Index
	// parts includes the primary key's columns, unless the index is unique.
	parts                      []index.Field
	usable, ordering, grouping bool
	holdsAll, covering         bool // covering is holdsAll where the optimizer may go by it
	constrained                bool // some condition compares its first part with a constant
	// quick is the index's range path, if the conditions give it one.
	quick *Path
}

func (p *planner) newTable(source *resolve.Source) (t *table, err error) {
	t = &table{Source: source}
	if t.stored, t.stats = p.Stored(source); t.stored == nil {
		t.records, t.single, err = p.Expect(source)
		t.records = max(1, t.records)
		return t, err
	}
	t.records = float64(max(1, t.stored.Rows(), t.stats.Stated))
	hidden := t.stored.Clustered().Name() == index.Generated
	for i := range source.Table.Keys {
		if source.Table.Keys[i].Invisible {
			continue
		}
		x := t.stored.Index(source.Table.Keys[i].Name)
		k := &key{Index: x, parts: x.Fields(), holdsAll: true}
		if x.Unique() || hidden {
			k.parts = k.parts[:x.Declared()]
		}
		k.usable, k.ordering, k.grouping = t.allows(k, "JOIN"), t.allows(k, "ORDER BY"), t.allows(k, "GROUP BY")
		for column, read := range source.Read {
			k.holdsAll = k.holdsAll && (!read || k.holds(column))
		}
		k.covering = k.holdsAll && k.usable && (!source.Target || p.change.Delete && p.change.Joined)
		t.keys = append(t.keys, k)
	}
	for _, hint := range source.Hints {
		t.forced = t.forced || hint.Force && (hint.For == "" || hint.For == "JOIN")
		t.forcedOrder = t.forcedOrder || hint.Force && hint.For != "JOIN"
	}
	return t, nil
}

// allows reports whether the hints leave an index for a purpose.
func (t *table) allows(k *key, purpose string) bool {
	restricted, named := false, false
	for _, hint := range t.Hints {
		if hint.For != "" && hint.For != purpose {
			continue
		}
		names := hint.Optimizer && hint.Indexes == nil ||
			slices.ContainsFunc(hint.Indexes, func(name string) bool { return strings.EqualFold(name, k.Name()) })
		if hint.Ignore && names {
			return false
		}
		restricted, named = restricted || !hint.Ignore, named || names
	}
	return named || !restricted
}

// holds reports whether the whole of a column is in the index's key.
func (k *key) holds(column int) bool {
	return slices.ContainsFunc(k.Fields(), func(f index.Field) bool { return f.Column == column && f.Prefix == 0 })
}

func (t *table) bit() expr.Set { return expr.Slot(t.Slot) }

func (t *table) definition(column int) *ast.ColumnDef { return &t.Table.Columns[column] }

// shortestCovering returns the index to scan in place of the table, or nil.
func (t *table) shortestCovering() (best *key) {
	for _, k := range t.keys {
		if k.covering && !k.Clustered() && (best == nil || k.Length(k.Declared()) < best.Length(best.Declared())) {
			best = k
		}
	}
	if len(t.keys) > 0 && t.keys[0].Clustered() && t.keys[0].covering && (best == nil || best.Declared() >= len(t.Read)) {
		return t.keys[0]
	}
	return best
}

// Length returns the key_len of the index's leading parts.
func (k *key) Length(parts int) int { return KeyLength(k.Index, parts) }

// KeyLength returns the bytes that the server needs for an index's leading fields.
func KeyLength(x *txn.Index, fields int) (length int) {
	for _, f := range x.Fields()[:fields] {
		if f.Type.Long = false; f.Type.Variable() {
			length += 2
		}
		if length += f.Type.Width(); f.Nullable {
			length++
		}
	}
	return length
}
