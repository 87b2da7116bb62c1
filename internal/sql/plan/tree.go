package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/expr"
)

// tree is what a condition says about the indexes of one table. Nil says nothing.
type tree struct {
	impossible bool
	spans      []*span // by key
	// Each of merges is alternatives, one of which every row meets.
	merges [][]*tree
}

// analysis makes trees for one table.
type analysis struct {
	*planner
	t     *table
	where *conditions
}

// MySQL gives up on ranges when their analysis takes more than range_optimizer_max_mem_size, and scans instead.
// What a value costs is fitted to where 8.4.2 gives up: at about 36,000 for one INT field.
const (
	rangeMemory    = 8 << 20
	bytesPerValue  = 88
	bytesPerField  = 143  // and the field's width, for each index that has the column
	longestNotList = 1000 // a longer NOT IN gives no ranges
)

func (p *planner) treeOf(t *table) *tree {
	a := analysis{p, t, &p.where}
	if t.Outer {
		a.where = &t.on
	}
	var all *tree
	t.rangeBytes = 0
	for _, class := range a.where.classes {
		if at := slices.IndexFunc(class.members, p.isColumn); at >= 0 && class.constant != nil {
			all = both(all, a.compare(class.members[at], nil, "=", class.constant))
		}
	}
	for _, term := range a.where.plain {
		all = both(all, a.tree(term))
	}
	if t.rangeBytes > rangeMemory {
		return nil
	}
	return all
}

func (a analysis) tree(e *expr.Expr) *tree {
	negated := e.Is("not")
	if negated {
		e = e.Args[0]
	}
	switch {
	case e.Op != expr.Call:
		if a.isColumn(e) && !negated { // WHERE flag
			return a.compare(e, nil, "<>", never)
		}
	case e.Name == "and" && !negated:
		var all *tree
		for _, arg := range e.Args {
			all = both(all, a.tree(arg))
		}
		return all
	case e.Name == "or" && !negated:
		return a.anyOf(e.Args)
	case mirrored[e.Name] != "" && !negated:
		return both(a.compare(e.Args[0], e, e.Name, e.Args[1]), a.compare(e.Args[1], e, mirrored[e.Name], e.Args[0]))
	case e.Name == "between" && negated:
		return either(a.compare(e.Args[0], e, "<", e.Args[1]), a.compare(e.Args[0], e, ">", e.Args[2]))
	case e.Name == "between":
		within := a.compare(e.Args[0], e, ">=", e.Args[1])
		if within != nil { // without the lower bound, MySQL does not look at the upper
			within = both(within, a.compare(e.Args[0], e, "<=", e.Args[2]))
		}
		return both(within, both(a.compare(e.Args[1], e, "<=", e.Args[0]), a.compare(e.Args[2], e, ">=", e.Args[0])))
	case e.Name == "isnull" && negated:
		return a.compare(e.Args[0], nil, "not null")
	case e.Name == "isnull":
		return a.compare(e.Args[0], nil, "<=>", null)
	case e.Name == "in" && negated && len(e.Args)-1 > longestNotList:
	case e.Name == "in" && negated:
		return a.compare(e.Args[0], e, "<>", e.Args[1:]...)
	case e.Name == "in":
		return a.compare(e.Args[0], e, "=", e.Args[1:]...)
	case e.Name == "like" && !negated:
		return a.compare(e.Args[0], e, "like", e.Args[1:]...)
	}
	return nil
}

// anyOf halves the list, so that a long OR takes n log n.
func (a analysis) anyOf(alternatives []*expr.Expr) *tree {
	if len(alternatives) == 1 {
		return a.tree(alternatives[0])
	}
	half := len(alternatives) / 2
	return either(a.anyOf(alternatives[:half]), a.anyOf(alternatives[half:]))
}

// compare makes the tree for a column, and those equal to it, against constants.
func (a analysis) compare(column, comparison *expr.Expr, operator string, operands ...*expr.Expr) (result *tree) {
	if !a.isColumn(column) || slices.ContainsFunc(operands, func(e *expr.Expr) bool { return !a.isConstant(e) }) {
		return nil
	}
	columns := []*expr.Expr{column}
	if class := a.where.classOf(column); class != nil {
		columns = class.members
	}
	var values []index.Value
	for i, k := range a.t.keys {
		for part := range k.parts {
			f := &k.parts[part]
			if !k.usable || !slices.ContainsFunc(columns, func(c *expr.Expr) bool { return c.Slot == a.t.Slot && c.Position == f.Column }) {
				continue
			}
			if a.t.rangeBytes += len(operands)*(bytesPerField+f.Type.Width()) + len(operands[len(values):])*bytesPerValue; a.t.rangeBytes > rangeMemory {
				return nil
			}
			for _, operand := range operands[len(values):] {
				values = append(values, operand.Eval(a.env))
			}
			s := a.span(f, comparison, operator, values)
			if s == nil {
				continue
			}
			if result == nil {
				result = &tree{spans: make([]*span, len(a.t.keys))}
			}
			s.part, k.constrained = part, k.constrained || part == 0
			result.spans[i], result.impossible = intersect(result.spans[i], s), s.isEmpty()
		}
	}
	return result
}

// span returns the values of a field that satisfy a comparison, or nil if the index cannot tell.
func (a analysis) span(f *index.Field, comparison *expr.Expr, operator string, values []index.Value) *span {
	t, s := &a.t.definition(f.Column).Type, &span{}
	lowest := bottom
	if f.Nullable {
		lowest = newCut(f, index.Value{}, true)
	}
	if slices.ContainsFunc(values, func(v index.Value) bool {
		return !v.IsNull() && comparison != nil && !indexable(t, v.Kind(), comparison)
	}) {
		return nil
	}
	// Cutting a Unicode string can change where it sorts, so one longer than the field may give no range, unless the column is a TEXT.
	name := t.Collation.String()
	if a.Version().DistrustsCutStrings && t.Kind == index.KindText && !t.Long && strings.HasPrefix(name, "utf8") && !strings.HasSuffix(name, "_bin") && operator != "like" && slices.ContainsFunc(values, func(v index.Value) bool {
		_, fit := f.Type.Convert(v)
		return fit == index.TooLong
	}) {
		return nil
	}
	var intervals []interval
	switch {
	case operator == "not null":
		intervals = append(intervals, newInterval(f, lowest, top))
	case operator == "=" || operator == "<=>":
		intervals = a.points(f, t, values, operator == "<=>")
	case t.Kind == index.KindEnum: // it sorts by position but compares as text
		return nil
	case slices.ContainsFunc(values, index.Value.IsNull):
	case operator == "like":
		low, high, ok := likeBounds(t, values[0].String(), values[1].String())
		if !ok {
			return nil
		}
		intervals = append(intervals, newInterval(f, newCut(f, low, false), newCut(f, high, true)))
	case operator == "<>":
		values = slices.SortedFunc(slices.Values(values), func(x, y index.Value) int { return a.env.Compare(x, y, t.Collation) })
		for _, v := range values {
			intervals, lowest = append(intervals, newInterval(f, lowest, a.bound(f, t, "<", v))), a.bound(f, t, ">", v)
		}
		intervals = append(intervals, newInterval(f, lowest, top))
	case operator[0] == '<':
		intervals = append(intervals, newInterval(f, lowest, a.bound(f, t, operator, values[0])))
	default:
		intervals = append(intervals, newInterval(f, a.bound(f, t, operator, values[0]), top))
	}
	slices.SortStableFunc(intervals, func(x, y interval) int { return cmp.Compare(x.low.key, y.low.key) })
	for _, i := range intervals {
		if last := len(s.intervals) - 1; last < 0 || s.intervals[last].high.key < i.high.key {
			s.add(i)
		}
	}
	if len(s.intervals) == 1 && s.intervals[0].low.end && s.intervals[0].high.end {
		return nil
	}
	return s
}

func (a analysis) points(f *index.Field, t *index.Type, values []index.Value, nullSafe bool) (intervals []interval) {
	for _, v := range values {
		if stored, ok := StoredKey(a.env, t, v); ok || v.IsNull() && nullSafe && f.Nullable {
			intervals = append(intervals, newInterval(f, newCut(f, stored, false), newCut(f, stored, true)))
		}
	}
	return intervals
}

// StoredKey returns the value to look for in a column of type t, and false if no value of the column equals v.
func StoredKey(env *expr.Env, t *index.Type, v index.Value) (index.Value, bool) {
	stored, fit := t.Convert(v)
	if v.IsNull() || stored == v || t.Kind == index.KindText || t.Kind == index.KindBytes {
		return stored, !v.IsNull()
	}
	return stored, fit != index.OutOfRange && (t.Kind != index.KindEnum || fit == index.Exact) && (t.Kind == index.KindEnum || env.Compare(stored, v, nil) == 0)
}

// bound returns where a comparison divides a field's values. It allows for v being rounded or cut.
func (a analysis) bound(f *index.Field, t *index.Type, operator string, v index.Value) cut {
	stored, _ := t.Convert(v)
	included := f.Prefix > 0 || expr.Satisfies(operator, a.env.Compare(stored, v, t.Collation))
	return newCut(f, stored, included == (operator[0] == '<'))
}

// likeBounds returns the least and the greatest string that can match a pattern.
func likeBounds(t *index.Type, pattern, escape string) (low, high index.Value, ok bool) {
	const beyondAnyKey = 8192
	prefix, open := "", false
	for _, char := range expr.Pattern(pattern[:min(len(pattern), beyondAnyKey)], escape) {
		if open = char.Wildcard; open {
			break
		}
		prefix += char.Text
	}
	least, greatest := "", "\U0010FFFF"
	switch name := t.Collation.String(); {
	case t.Kind == index.KindBytes:
		greatest = "\xff"
	case strings.HasPrefix(name, "latin1"):
		least, greatest = "\t", "ÿ"
	case strings.HasPrefix(name, "ascii"):
		least, greatest = "\t", "\x7f"
	case !strings.Contains(name, "0900"):
		least, greatest = "\t", "\uFFFF"
	}
	if !open {
		least, greatest = "", ""
	}
	low, _ = t.Convert(index.Text(prefix + least))
	high, _ = t.Convert(index.Text(prefix + strings.Repeat(greatest, 8)))
	return low, high, (t.Kind == index.KindText || t.Kind == index.KindBytes) && (prefix != "" || !open)
}

func both(a, b *tree) *tree {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	result := &tree{impossible: a.impossible || b.impossible, spans: make([]*span, len(a.spans)), merges: slices.Concat(a.merges, b.merges)}
	for i := range a.spans {
		result.spans[i] = intersect(a.spans[i], b.spans[i])
		result.impossible = result.impossible || result.spans[i].isEmpty()
	}
	return result
}

// either unites two trees index by index. If no index serves both, they can still be read separately and merged.
func either(a, b *tree) *tree {
	switch {
	case a == nil || b == nil:
		return nil
	case a.impossible:
		return b
	case b.impossible:
		return a
	}
	result := &tree{spans: make([]*span, len(a.spans))}
	if a.shareIndex(b) {
		for i := range a.spans {
			result.spans[i] = unite(a.spans[i], b.spans[i])
		}
		return result
	}
	alternatives, more := a.alternatives(), b.alternatives()
	if alternatives == nil || more == nil {
		return nil
	}
	for _, other := range more {
		if at := slices.IndexFunc(alternatives, other.shareIndex); at < 0 {
			alternatives = append(alternatives, other)
		} else {
			alternatives[at] = either(alternatives[at], other)
		}
	}
	result.merges = [][]*tree{alternatives}
	return result
}

func (t *tree) shareIndex(other *tree) bool {
	for i, s := range t.spans {
		if s != nil && other.spans[i] != nil && s.part == other.spans[i].part {
			return true
		}
	}
	return false
}

func (t *tree) alternatives() []*tree {
	if len(t.merges) > 0 {
		return slices.Clone(t.merges[0])
	}
	usable := &tree{spans: make([]*span, len(t.spans))}
	for i, s := range t.spans {
		if s != nil && s.part == 0 {
			usable.spans[i] = s
		}
	}
	if !slices.ContainsFunc(usable.spans, func(s *span) bool { return s != nil }) {
		return nil
	}
	return []*tree{usable}
}
