package plan

import (
	"slices"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/expr"
)

// conditionsOf returns the conditions by which a table's rows can be looked up.
func (p *planner) conditionsOf(t *table) *conditions {
	if t.Outer {
		return &t.on
	}
	return &p.where
}

// valueFor returns what a column must equal, out of the rows in some slots. Constants are preferred.
func (p *planner) valueFor(t *table, column int, available expr.Set) (best KeyValue) {
	where := p.conditionsOf(t)
	consider := func(value KeyValue) {
		if value.Known(available&^t.bit()) && (best.Expr == nil || !p.isConstant(best.Expr) && p.isConstant(value.Expr)) {
			best = value
		}
	}
	isSought := func(e *expr.Expr) bool { return e.Op == expr.Column && e.Slot == t.Slot && e.Position == column }
	equals := isSought
	for _, class := range where.classes {
		if !slices.ContainsFunc(class.members, isSought) {
			continue
		}
		if class.constant != nil {
			return KeyValue{Expr: class.constant}
		}
		equals = func(e *expr.Expr) bool { return slices.ContainsFunc(class.members, e.Same) }
		for _, member := range class.members {
			consider(KeyValue{Expr: member})
		}
	}
	for _, term := range where.plain {
		for _, value := range p.impliedValues(term, equals) {
			consider(value)
		}
	}
	return best
}

// impliedValues returns what a column must equal for a condition to hold.
func (p *planner) impliedValues(term *expr.Expr, isColumn func(*expr.Expr) bool) (values []KeyValue) {
	switch {
	case term.Is("isnull") && isColumn(term.Args[0]):
		return []KeyValue{{null, true}}
	case term.Is("and"):
		for _, arg := range term.Args {
			values = append(values, p.impliedValues(arg, isColumn)...)
		}
	case term.Is("or"):
		values = p.impliedValues(term.Args[0], isColumn)
		for i := 1; i < len(term.Args) && len(values) > 0; i++ {
			others := p.impliedValues(term.Args[i], isColumn)
			values = slices.DeleteFunc(values, func(v KeyValue) bool {
				return !slices.ContainsFunc(others, func(other KeyValue) bool { return v.Same(other.Expr) && v.NullSafe == other.NullSafe })
			})
		}
	case term.Is("=") || term.Is("<=>"):
		for side, column := range term.Args {
			if value := term.Args[1-side]; isColumn(column) && p.canSeek(column, value, term) {
				values = append(values, KeyValue{value, term.Is("<=>")})
			}
		}
	}
	return values
}

func (p *planner) canSeek(column, value, comparison *expr.Expr) bool {
	kind := value.Type.Kind
	if value.Op != expr.Subquery && p.isConstant(value) {
		kind = value.Eval(p.env).Kind()
	}
	return kind == index.KindNull || indexable(column.Type, kind, comparison)
}

// lookup returns the path that looks up as many leading parts of an index as have values, or nil.
func (p *planner) lookup(t *table, k *key, available expr.Set) *Path {
	if !k.usable {
		return nil
	}
	var values []KeyValue
	unique := k.Unique()
	for _, f := range k.parts {
		value := p.valueFor(t, f.Column, available)
		if value.Expr == nil {
			break
		}
		values, unique = append(values, value), unique && (!value.NullSafe || !f.Nullable)
	}
	if values == nil {
		return nil
	}
	path := &Path{Access: Ref, Index: k.Index, key: k, Ref: values, keyParts: len(values)}
	if unique && len(values) == len(k.parts) {
		path.Access, path.Rows = EqRef, 1
	}
	return path
}

// dependsOn returns the slots that a lookup takes its values from, the settled ones aside.
func (p *planner) dependsOn(path *Path) (slots expr.Set) {
	for _, value := range path.Ref {
		slots |= value.Tables
	}
	return slots &^ p.known
}

// bestLookup returns the cheapest lookup in a table after a prefix of the join, with the cost of all of them, or nil.
func (p *planner) bestLookup(t *table, before *prefix) (best *Path) {
	// A clustered key beats a unique key, and that any other, whatever they cost.
	rank := func(path *Path) int {
		if path.Access != EqRef {
			return 2
		} else if path.key.Clustered() {
			return 0
		}
		return 1
	}
	total := func(path *Path) float64 { return path.cost + before.rows*path.Rows*rowCost }
	for _, k := range t.keys {
		path := p.lookup(t, k, before.tables)
		if path == nil || !p.estimateLookup(t, path, before) {
			continue
		}
		if best == nil || rank(path) < rank(best) || rank(path) == rank(best) && total(path) < total(best) {
			best = path
		}
	}
	return best
}

// estimateLookup fills in rows and cost, and reports whether the lookup is worth considering.
func (p *planner) estimateLookup(t *table, path *Path, before *prefix) bool {
	k, depends := path.key, p.dependsOn(path)
	if path.Access == EqRef {
		path.cost = before.distinctRows(depends) * pageCost
		return true
	}
	path.Rows = t.stats.perKey(k.Index, path.keyParts)
	switch quick := k.quick; {
	case quick == nil:
	case depends == 0 && quick.keyParts > path.keyParts:
		return false // its ranges are narrower
	case depends == 0 && quick.keyParts == path.keyParts && len(quick.Ranges) == 1:
		path.Rows = quick.Rows
	case quick.keyParts <= path.keyParts && len(quick.Ranges) == 1 && p.dependsOn(&Path{Ref: path.Ref[:quick.keyParts]}) == 0:
		path.Rows = min(path.Rows, quick.Rows)
	}
	path.cost = before.rows * t.lookupCost(k, path.Rows)
	return true
}
