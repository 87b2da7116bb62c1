package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/ast"
	"github.com/nextkey/nextkey/internal/sql/parse"
	"github.com/nextkey/nextkey/internal/sql/plan"
)

// Warning points out that more is locked than the statement suggests, or that production may differ.
type Warning struct {
	Cause Cause  `json:"cause"`
	Table string `json:"table"`
	Text  string `json:"text"`
}

// Cause is the kind of a [Warning].
type Cause string

// The causes.
const (
	NoIndex         Cause = "no index"
	TypeMismatch    Cause = "type mismatch"
	Expression      Cause = "column in an expression"
	LeadingWildcard Cause = "leading wildcard"
	SortBeforeLimit Cause = "sort before LIMIT"
	WideSearch      Cause = "wide search"
	GapToInfinity   Cause = "gap to infinity"
	SmallTable      Cause = "small table"
	EmptyTable      Cause = "empty table"
	Estimate        Cause = "estimate"
)

func (h *holder) warnings(e *Explanation, lines []*line, sparable map[*plan.Step]nextkey.Path) (all []Warning) {
	add := func(warnings ...Warning) {
		for _, w := range warnings {
			if !slices.Contains(all, w) {
				all = append(all, w)
			}
		}
	}
	for _, step := range h.steps() {
		table := step.Source.Table.Table
		if path, ok := sparable[step]; ok {
			add(Warning{SmallTable, table, fmt.Sprintf(
				"MySQL scans %s only because it is small here. With %s, few of which match, it would use %s and lock differently.", table, rows(ProductionRows), path)})
		} else if step.Access != plan.Const {
			add(h.excess(step, int(e.Rows), lines)...)
		}
		if step.Estimated && e.TableLocks != nil {
			add(Warning{Estimate, table,
				"At this size " + table + " spans pages, which are estimated. MySQL could decide a close choice of index the other way, or lock one more gap at the edge of a page."})
		}
	}
	for _, l := range lines {
		told := slices.ContainsFunc(all, func(w Warning) bool { return w.Table == l.definition.Table && w.Cause != Estimate })
		if !told || len(l.records) == 1 || slices.Contains(l.places, free) {
			add(l.endless()...)
		}
	}
	return all
}

// excess says why a step has locked far more rows than the statement came to, or its whole table.
func (h *holder) excess(step *plan.Step, matched int, lines []*line) (warnings []Warning) {
	table, locked, whole := step.Source.Table.Table, 0, false
	for _, l := range lines {
		if l.Table() == h.stored(step) && l.searched() {
			records, _ := l.locked()
			locked, whole = max(locked, records), whole || isScan(step) && !slices.Contains(l.places, free)
		}
	}
	clauses, totals := rowClauses(h.result.SQL)
	farMore := !totals && locked >= 2*matched+3
	if !whole && !farMore && (clauses.Limit == nil || locked <= matched+1) {
		return nil
	}
	extent := fmt.Sprintf("It locks %s of %s for a result of %s. ", rows(locked), table, rows(matched))
	if whole {
		extent = fmt.Sprintf("It locks every row and gap of %s for a result of %s. ", table, rows(matched))
	}
	add := func(cause Cause, text string) {
		warnings, extent = append(warnings, Warning{cause, table, extent + text}), ""
	}
	if clauses.Limit != nil && clauses.OrderBy != nil && h.sorts() {
		add(SortBeforeLimit, "Rows are read and locked before they are sorted, and LIMIT comes last. An index that gives the order would let it stop early.")
	}
	for _, o := range step.Obstacles() {
		if whole || farMore {
			add(obstacle(o, step))
		}
	}
	if warnings == nil && farMore {
		add(WideSearch, "A row is locked when it is read, before the rest of the statement decides whether it is wanted.")
	}
	return warnings
}

func obstacle(o plan.Obstacle, step *plan.Step) (Cause, string) {
	name := o.Column.Name
	switch o.Kind {
	case plan.OtherType:
		if o.Column.Type.Kind != index.KindText && o.Column.Type.Kind != index.KindBytes {
			return TypeMismatch, fmt.Sprintf("%s is a %s and is compared as text, which its index cannot do.", name, o.Column.TypeName)
		}
		return TypeMismatch, fmt.Sprintf("%s is a %s and is compared with a value that is no string, which its index cannot do: '5' and '05' both equal 5. Compare it with a string.", name, o.Column.TypeName)
	case plan.OtherCollation:
		return TypeMismatch, fmt.Sprintf("%s is compared in another collation than its own, %s, which its index cannot do.", name, o.Column.Collation)
	case plan.Computed:
		return Expression, fmt.Sprintf("%s is inside an expression, which hides it from its index. Compare the bare column.", name)
	case plan.LeadingWildcard:
		return LeadingWildcard, fmt.Sprintf("The pattern for %s begins with a wildcard, so its index has nowhere to start.", name)
	}
	if isScan(step) {
		return NoIndex, fmt.Sprintf("No index begins with %s, so rows are locked before that condition is checked.", name)
	}
	return NoIndex, fmt.Sprintf("Index %s does not narrow the search by %s, so rows are locked before that condition is checked.", strings.Join(step.IndexNames(), "+"), name)
}

// rowClauses returns the clauses by which a statement finds its rows, and whether its result may be totals of them.
func rowClauses(sql string) (_ ast.Rows, totals bool) {
	parsed, _ := parse.Statement(sql)
	query, _ := parsed.Statement.(*ast.Query)
	switch s := parsed.Statement.(type) {
	case *ast.Update:
		return s.Rows, false
	case *ast.Delete:
		return s.Rows, false
	case *ast.Insert:
		query = s.Query
	}
	if query == nil || len(query.Selects) > 1 {
		return ast.Rows{}, true
	}
	s := query.Selects[0]
	return s.Rows, s.Distinct || s.GroupBy != nil || slices.ContainsFunc(s.Items, func(item ast.Item) bool { return aggregates(item.Expr) })
}

func aggregates(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.Aggregate, *ast.Subquery:
		return true
	case *ast.Call:
		return slices.ContainsFunc(e.Args, aggregates)
	case *ast.Cast:
		return aggregates(e.Expr)
	}
	return false
}

// sorts reports whether the plan has a sort, as EXPLAIN tells.
func (h *holder) sorts() bool {
	shown, err := hold(h.origin, "EXPLAIN "+h.result.SQL, h.level)
	if err != nil {
		return false
	}
	defer shown.Close()
	return slices.ContainsFunc(shown.result.Rows, func(row index.Row) bool { return strings.Contains(row[len(row)-1].String(), "filesort") })
}

// searched reports whether a search has left locks in the index, and not just a change.
func (l *line) searched() bool {
	return slices.ContainsFunc(l.locks, func(lock Lock) bool { return !lock.Implicit })
}

// endless warns of a locked gap at the end of an index.
func (l *line) endless() []Warning {
	table, size := l.definition.Table, len(l.records)-1
	switch {
	case l.places[2*size] == free:
		return nil
	case size == 0:
		return []Warning{{EmptyTable, table, table + " has no rows, so each index is one gap and any search locks all of it. Add some rows to see what production would lock."}}
	case !slices.Contains(l.places, free):
		return []Warning{{GapToInfinity, table, fmt.Sprintf("All of %s.%s is locked, from end to end, so every insert waits.", table, l.Name())}}
	case l.Name() == index.Generated:
		return []Warning{{GapToInfinity, table, table + " has no primary key, so each new row goes at the end. That gap is locked, so every insert waits."}}
	}
	text := fmt.Sprintf("The last gap of %s.%s runs to infinity, so every insert that sorts after %s waits.", table, l.Name(), l.key(size-1))
	if first := l.Fields()[0]; first.Column == l.definition.Auto && !first.Descending {
		text += " That is where each new AUTO_INCREMENT id goes."
	}
	return []Warning{{GapToInfinity, table, text}}
}
