package explain

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/catalog"
	"github.com/nextkey/nextkey/internal/sql/exec"
	"github.com/nextkey/nextkey/lockmgr"
	"github.com/nextkey/nextkey/txn"
)

// How much of a long index is told.
const (
	mostIntervals = 100
	mostPoints    = 12
	mostKeys      = 6
)

// line is an index as one session holds it. Its places alternate: 2n is the gap
// before record n, and 2n+1 that record. The last is the gap before the supremum.
type line struct {
	*txn.Index
	definition *catalog.Table
	records    []index.Record // with the supremum
	places     []strength
	locks      []Lock
}

type strength uint8

const (
	free strength = iota
	shared
	exclusive
)

func (s strength) mode() Mode { return [...]Mode{Free, Shared, Exclusive}[s] }

func linesOf(server *exec.Server, s *txn.Session) (lines []*line) {
	var seen []*txn.Table
	for _, l := range s.OnTables() {
		if slices.Contains(seen, l.Table) {
			continue
		}
		seen = append(seen, l.Table)
		for _, x := range l.Table.Indexes() {
			if line := newLine(server, s, x); line.locks != nil {
				lines = append(lines, line)
			}
		}
	}
	return lines
}

// likeness is what the locks of one group have in common.
type likeness struct {
	lockmgr.Lock
	implicit, supremum bool
}

func newLine(server *exec.Server, s *txn.Session, x *txn.Index) *line {
	l := &line{Index: x, definition: server.Definition(x.Table()), records: make([]index.Record, 0, x.Len()+1), places: make([]strength, 2*x.Len()+1)}
	var groups []likeness
	add := func(r index.Record, lock lockmgr.Lock, implicit bool) {
		like := likeness{lockmgr.Lock{Mode: lock.Mode, Kind: lock.Kind, Reason: lock.Reason}, implicit, r.IsSupremum()}
		l.mark(like)
		if at := slices.Index(groups, like); at < 0 {
			groups, l.locks = append(groups, like), append(l.locks, lockOf(server, txn.Lock{Lock: lock, Table: x.Table(), Index: x, Record: r}))
			l.locks[len(l.locks)-1].Implicit = implicit
		} else if l.locks[at].Count++; l.locks[at].Count <= mostKeys {
			l.locks[at].Keys = append(l.locks[at].Keys, keyOf(x, r))
		}
	}
	for held := range s.Along(x) {
		l.records = append(l.records, held.Record)
		for _, lock := range held.Locks {
			if lock.Kind != lockmgr.InsertIntention { // it keeps nobody out
				add(held.Record, lock, false)
			}
		}
		if held.Implicit {
			add(held.Record, lockmgr.Lock{Mode: lockmgr.X, Kind: lockmgr.RecordOnly, Reason: lockmgr.MadeExplicit}, true)
		}
	}
	for i, group := range groups {
		if lock := &l.locks[i]; lock.Count > 1 {
			lock.Covers = covers(group.Kind, x.Clustered(), lock.Count, listKeys(lock.Keys, lock.Count))
		}
	}
	return l
}

// mark enters a lock on the latest record.
func (l *line) mark(lock likeness) {
	gap, held := 2*(len(l.records)-1), shared
	if lock.Mode == lockmgr.X {
		held = exclusive
	}
	if lock.Kind != lockmgr.RecordOnly {
		l.places[gap] = max(l.places[gap], held)
	}
	if lock.Kind != lockmgr.Gap && !lock.supremum {
		l.places[gap+1] = max(l.places[gap+1], held)
	}
}

func listKeys(keys []Key, count int) string {
	var texts []string
	for _, key := range keys {
		texts = append(texts, key.String())
	}
	if count > len(keys) {
		texts = append(texts[:mostKeys/2], number(count-mostKeys/2)+" more")
	}
	return strings.Join(texts[:len(texts)-1], ", ") + " and " + texts[len(texts)-1]
}

// key returns the key of record n, or nil beyond either end.
func (l *line) key(n int) Key {
	if n < 0 {
		return nil
	}
	return keyOf(l.Index, l.records[n])
}

// ends returns the names of the index's start and end.
func (l *line) ends() (start, end string) {
	if l.Fields()[0].Descending {
		return "+∞", "-∞"
	}
	return "-∞", "+∞"
}

func (l *line) columnName(f index.Field) string {
	if f.Column == len(l.definition.Columns) {
		return "DB_ROW_ID"
	}
	return l.definition.Columns[f.Column].Name
}

// locked counts the records and the gaps that are held.
func (l *line) locked() (records, gaps int) {
	for place, held := range l.places {
		if held != free {
			records, gaps = records+place%2, gaps+1-place%2
		}
	}
	return records, gaps
}

// stretch is the places from first to last, all held in one mode.
type stretch struct{ first, last int }

func (l *line) stretches() (all []stretch) {
	for place, held := range l.places {
		switch {
		case held == free:
		case place > 0 && l.places[place-1] == held:
			all[len(all)-1].last = place
		default:
			all = append(all, stretch{place, place})
		}
	}
	return all
}

func (l *line) interval(s stretch) Interval {
	i := Interval{Mode: l.places[s.first].mode(), From: l.key((s.first+1)/2 - 1), To: l.key(s.last / 2), FromOpen: s.first%2 == 0, ToOpen: s.last%2 == 0}
	start, end := l.ends()
	if i.Text = "[" + i.From.String() + "]"; s.first != s.last || i.FromOpen {
		i.Text = string("(["[s.first%2]) + cmp.Or(i.From.String(), start) + ", " + cmp.Or(i.To.String(), end) + string(")]"[s.last%2])
	}
	return i
}

// shown returns the records to draw, with the supremum: all of a short index, or else those around the first edges and the last.
func (l *line) shown(stretches []stretch) []int {
	size := len(l.records) - 1
	records := map[int]bool{size: true}
	show := func(first, last int) {
		for n := max(0, first); n <= min(last, size); n++ {
			records[n] = true
		}
	}
	around := func(s stretch) {
		show(s.first/2-1, (s.first+1)/2)
		show((s.last-1)/2, (s.last+1)/2)
	}
	if around(stretches[len(stretches)-1]); size <= mostPoints {
		show(0, size)
	}
	for i := 0; i < len(stretches) && len(records) <= mostPoints/2; i++ {
		around(stretches[i])
	}
	for _, n := range slices.Sorted(maps.Keys(records)) {
		if n == 1 || records[n-2] { // one record is shorter than saying that it is left out
			show(n-1, n)
		}
	}
	return slices.Sorted(maps.Keys(records))
}

func (l *line) points(stretches []stretch) (points []Point) {
	previous := -1
	for _, n := range l.shown(stretches) {
		before := l.places[2*previous+2 : 2*n+1]
		p := Point{Key: l.key(n), Before: before[0].mode(), Skipped: n - previous - 1}
		if slices.Min(before) != slices.Max(before) {
			p.Before = Mixed
		}
		if p.Key != nil {
			p.Record = l.places[2*n+1].mode()
		}
		points, previous = append(points, p), n
	}
	return points
}

func (l *line) summary() Index {
	stretches := l.stretches()
	x := Index{Table: l.definition.Table, Name: l.Name(), Clustered: l.Clustered(), Records: len(l.records) - 1, Line: l.points(stretches), Locks: l.locks}
	x.Start, x.End = l.ends()
	x.LockedRecords, x.LockedGaps = l.locked()
	for _, f := range l.Fields() {
		x.Columns = append(x.Columns, l.columnName(f))
	}
	for _, s := range stretches[:min(len(stretches), mostIntervals)] {
		x.Intervals = append(x.Intervals, l.interval(s))
	}
	x.MoreIntervals = len(stretches) - len(x.Intervals)
	return x
}
