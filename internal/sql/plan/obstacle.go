package plan

import (
	"slices"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/ast"
	"github.com/nextkey/nextkey/internal/sql/expr"
)

// Obstacle is why the conditions on a column do not narrow a step's search.
type Obstacle struct {
	Kind   ObstacleKind
	Column *ast.ColumnDef
}

// ObstacleKind is a kind of [Obstacle].
type ObstacleKind uint8

// The kinds of obstacle.
const (
	Unindexed       ObstacleKind = iota // no index begins with the column
	OtherType                           // it is a string, and is compared with something else
	OtherCollation                      // it is compared in another collation than its own
	Computed                            // it is inside a function or a calculation
	LeadingWildcard                     // LIKE '%...'
)

// Obstacles returns one for each column that the step can check only after it has read a row, where the cause is plain.
func (s *Step) Obstacles() []Obstacle {
	f := obstacleFinder{Step: s}
	for _, term := range slices.Concat(s.Filter, s.After) {
		f.term(term)
	}
	for i := 0; s.Hash != nil && i < len(s.Hash.Inner); i++ {
		f.operand(s.Hash.Inner[i], nil, s.Hash.Outer[i:i+1])
	}
	return f.found
}

type obstacleFinder struct {
	*Step
	found []Obstacle
}

func (f *obstacleFinder) term(e *expr.Expr) {
	switch {
	case e.Is("and"), e.Is("or"), e.Is("not"):
		for _, arg := range e.Args {
			f.term(arg)
		}
	case e.Op == expr.Call && mirrored[e.Name] != "":
		f.operand(e.Args[0], e, e.Args[1:])
		f.operand(e.Args[1], e, e.Args[:1])
	case e.Is("between"), e.Is("in"), e.Is("like"), e.Is("isnull"):
		f.operand(e.Args[0], e, e.Args[1:])
	default:
		f.operand(e, nil, nil)
	}
}

// operand looks at one side of a comparison, which may be nil.
func (f *obstacleFinder) operand(side, comparison *expr.Expr, others []*expr.Expr) {
	side.Walk(func(e *expr.Expr) {
		if e.Op != expr.Column || e.Slot != f.Source.Slot || f.searchesBy(e.Position) {
			return
		}
		column := &f.Source.Table.Columns[e.Position]
		kind, blocked := Computed, true
		if !f.couldSearchBy(e.Position) {
			kind = Unindexed
		} else if e == side {
			kind, blocked = obstacleIn(&column.Type, comparison, others)
		}
		if blocked && !slices.ContainsFunc(f.found, func(o Obstacle) bool { return o.Column == column }) {
			f.found = append(f.found, Obstacle{kind, column})
		}
	})
}

func obstacleIn(t *index.Type, comparison *expr.Expr, others []*expr.Expr) (_ ObstacleKind, blocked bool) {
	if comparison != nil && comparison.Is("like") {
		pattern := expr.Pattern(others[0].Value.String(), `\`)
		if t.Kind != index.KindText && t.Kind != index.KindBytes {
			return OtherType, true
		}
		return LeadingWildcard, len(pattern) > 0 && pattern[0].Wildcard
	}
	for _, other := range others {
		switch kind := other.Type.Kind; {
		case kind == index.KindNull:
		case t.Kind == index.KindText && kind == index.KindText:
			if comparison != nil && !indexable(t, kind, comparison) {
				return OtherCollation, true
			}
		case comparison != nil && !indexable(t, kind, comparison), comparison == nil && t.Kind == index.KindText && kind.Numeric():
			return OtherType, true
		}
	}
	return 0, false
}

// used returns how many fields of its index a path searches by.
func (f *obstacleFinder) used(p *Path) int {
	if p.Access == IndexScan {
		return 0
	}
	return max(p.keyParts, len(p.Ref))
}

func (f *obstacleFinder) searchesBy(column int) bool {
	return slices.ContainsFunc(f.Leaves(), func(p *Path) bool {
		return slices.ContainsFunc(p.Index.Fields()[:f.used(p)], func(field index.Field) bool { return field.Column == column })
	})
}

// couldSearchBy reports whether a column begins an index, or comes next in the one that is read.
func (f *obstacleFinder) couldSearchBy(position int) bool {
	t := f.Source.Table
	return slices.ContainsFunc(t.Keys, func(k ast.Key) bool { return !k.Invisible && t.Column(k.Parts[0].Column) == position }) ||
		slices.ContainsFunc(f.Leaves(), func(p *Path) bool {
			return f.used(p) < p.Index.Declared() && p.Index.Fields()[f.used(p)].Column == position
		})
}
