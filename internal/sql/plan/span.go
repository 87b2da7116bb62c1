package plan

import (
	"cmp"
	"slices"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/txn"
)

// span is the values that a condition allows for one part of an index. Nil allows all.
type span struct {
	part      int
	intervals []interval // in the index's order; none if nothing is allowed
}

// interval is a stretch of values, with what is allowed for later parts within it.
type interval struct {
	low, high cut
	next      *span
}

// cut is a place in an index's order: just below or just above a value, or one of the two ends.
type cut struct {
	key   index.Key
	value index.Value
	above bool
	end   bool
}

var (
	bottom = cut{end: true}
	top    = cut{key: index.Key("").Above(), end: true}
)

func newCut(f *index.Field, v index.Value, above bool) cut {
	c := cut{key: f.Key(v), value: v, above: above != f.Descending}
	if c.above {
		c.key = c.key.Above()
	}
	return c
}

// newInterval returns the values from low to high, which a descending field has the other way round.
func newInterval(f *index.Field, low, high cut) interval {
	if !f.Descending {
		return interval{low: low, high: high}
	}
	if low.end {
		low = top
	}
	if high.end {
		high = bottom
	}
	return interval{low: high, high: low}
}

func (i *interval) isPoint() bool {
	return !i.low.end && !i.high.end && !i.low.above && i.high.above && i.low.value == i.high.value
}

func (s *span) isEmpty() bool { return s != nil && len(s.intervals) == 0 }

func intersect(a, b *span) *span {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	if a.part > b.part {
		a, b = b, a
	}
	result := &span{part: a.part}
	others := b.intervals
	if b.part > a.part {
		others = []interval{{bottom, top, b}}
	}
	var pair [2]*span // neighbours mostly have the same later parts, which are then shared
	var next *span
	for own := a.intervals; len(own) > 0 && len(others) > 0; {
		i, other := own[0], others[0]
		if other.low.key > i.low.key {
			i.low = other.low
		}
		if other.high.key < i.high.key {
			i.high, others = other.high, others[1:]
		} else {
			own = own[1:]
		}
		if i.low.key < i.high.key {
			if pair != [2]*span{i.next, other.next} {
				pair, next = [2]*span{i.next, other.next}, intersect(i.next, other.next)
			}
			if i.next = next; !next.isEmpty() {
				result.intervals = append(result.intervals, i)
			}
		}
	}
	return result
}

func unite(a, b *span) *span {
	switch {
	case a.isEmpty():
		return b
	case b.isEmpty():
		return a
	case a == nil || b == nil || a.part != b.part:
		return nil
	}
	var cuts []cut
	for _, i := range slices.Concat(a.intervals, b.intervals) {
		cuts = append(cuts, i.low, i.high)
	}
	slices.SortStableFunc(cuts, func(x, y cut) int { return cmp.Compare(x.key, y.key) })
	cuts = slices.CompactFunc(cuts, func(x, y cut) bool { return x.key == y.key })
	result, sides := &span{part: a.part}, [2][]interval{a.intervals, b.intervals}
	for at := 1; at < len(cuts); at++ {
		piece := interval{cuts[at-1], cuts[at], &span{}}
		for i := range sides {
			for len(sides[i]) > 0 && sides[i][0].high.key <= piece.low.key {
				sides[i] = sides[i][1:]
			}
			if len(sides[i]) > 0 && sides[i][0].low.key <= piece.low.key {
				piece.next = unite(piece.next, sides[i][0].next)
			}
		}
		result.add(piece)
	}
	if len(result.intervals) == 1 && result.intervals[0].low.end && result.intervals[0].high.end {
		return nil
	}
	return result
}

// add appends an interval, joining it to the last if they touch and allow the same.
func (s *span) add(i interval) {
	switch last := len(s.intervals) - 1; {
	case i.next.isEmpty() || i.low.key >= i.high.key:
	case last >= 0 && s.intervals[last].high.key >= i.low.key && s.intervals[last].next.equal(i.next):
		s.intervals[last].high = i.high
	default:
		s.intervals = append(s.intervals, i)
	}
}

func (s *span) equal(other *span) bool {
	return s == other || s != nil && other != nil && s.part == other.part && slices.EqualFunc(s.intervals, other.intervals, func(a, b interval) bool {
		return a.low.key == b.low.key && a.high.key == b.high.key && a.next.equal(b.next)
	})
}

// maxRanges is the most ranges that one index is read in.
const maxRanges = 250_000

// ranges lists the stretches of the index that a span comes to, after these values for the earlier parts.
// A later part narrows the ranges only under single values; otherwise it just moves the two ends.
func (s *span) ranges(ranges []txn.Range, prefix []index.Value) []txn.Range {
	for _, i := range s.intervals {
		if len(ranges) > maxRanges {
			break
		}
		if i.isPoint() && i.next.follows(s) {
			ranges = i.next.ranges(ranges, append(slices.Clip(prefix), i.low.value))
			continue
		}
		r := txn.Range{From: slices.Clip(prefix), To: slices.Clip(prefix)}
		for at, low := s, i; !low.low.end; at, low = low.next, low.next.intervals[0] {
			if r.From, r.FromOpen = append(r.From, low.low.value), low.low.above; r.FromOpen || !low.next.follows(at) {
				break
			}
		}
		for at, high := s, i; !high.high.end; at, high = high.next, high.next.intervals[len(high.next.intervals)-1] {
			if r.To, r.ToOpen = append(r.To, high.high.value), !high.high.above; r.ToOpen || !high.next.follows(at) {
				break
			}
		}
		ranges = append(ranges, r)
	}
	return ranges
}

func (s *span) follows(earlier *span) bool { return s != nil && s.part == earlier.part+1 }
