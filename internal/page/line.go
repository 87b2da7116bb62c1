package page

import (
	"slices"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/explain"
	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/lockmgr"
	"github.com/nextkey/nextkey/txn"
)

const (
	// An index of more records than this has its runs folded.
	mostUnfolded = 12
	// Past so many points, the rest of an index is not drawn.
	mostPoints = 60
)

// run is neighbouring records that are locked alike.
type run struct {
	first, second, last index.Record
	count               int
	marks               []Mark
}

// lineOf draws an index with its locks.
func lineOf(name string, x *txn.Index, locks map[index.ID][]txn.Lock) Line {
	var runs []run
	left := x.Len()
	for r := range x.From("") {
		marks := marksOn(x, r, locks[r.ID()])
		if n := len(runs) - 1; n >= 0 && x.Len() > mostUnfolded && runs[n].last.Deleted() == r.Deleted() && slices.Equal(runs[n].marks, marks) {
			if runs[n].count++; runs[n].count == 2 {
				runs[n].second = r
			}
			runs[n].last = r
		} else if len(runs) < mostPoints {
			runs = append(runs, run{first: r, last: r, count: 1, marks: marks})
		} else {
			break
		}
		left--
	}
	start, end := "−∞", "+∞"
	if x.Fields()[0].Descending {
		start, end = end, start
	}
	line := Line{Name: name, Fields: x.FieldNames(), Start: start}
	for _, r := range runs {
		line.Points = append(line.Points, r.points(x)...)
	}
	if left > 0 {
		line.Points = append(line.Points, Point{Folded: left, Mixed: true})
	}
	var supremum index.Record
	line.Points = append(line.Points, Point{Label: end, Marks: marksOn(x, supremum, locks[supremum.ID()])})
	return line
}

// points keeps both ends of a run, since they bound the gaps beside it.
func (r run) points(x *txn.Index) []Point {
	point := func(record index.Record) Point {
		return Point{Label: x.LockData(record), Deleted: record.Deleted(), Marks: r.marks}
	}
	switch r.count {
	case 1:
		return []Point{point(r.first)}
	case 2:
		return []Point{point(r.first), point(r.last)}
	case 3:
		return []Point{point(r.first), point(r.second), point(r.last)}
	default:
		return []Point{point(r.first), {Folded: r.count - 2, Marks: r.marks}, point(r.last)}
	}
}

func marksOn(x *txn.Index, r index.Record, locks []txn.Lock) (marks []Mark) {
	writer := x.ChangedBy(r)
	for _, l := range locks {
		kind := l.Kind
		if r.IsSupremum() && kind == lockmgr.NextKey {
			kind = lockmgr.Gap
		}
		mark := Mark{Session: l.Session.Name(), Mode: l.Mode.String(), Text: l.ModeText(), Kind: kind.String(), State: stateOf(l.Waiting), Why: why(l)}
		if !slices.Contains(marks, mark) {
			marks = append(marks, mark)
		}
		if l.Session == writer && l.Mode == lockmgr.X && !l.Waiting && (kind == lockmgr.NextKey || kind == lockmgr.RecordOnly) {
			writer = nil
		}
	}
	if writer != nil {
		marks = append(marks, Mark{
			Session: writer.Name(), Mode: "X", Text: "implicit", Kind: lockmgr.RecordOnly.String(), State: implicit,
			Why: "An uncommitted change holds the record. MySQL lists no lock for it until somebody runs into it.",
		})
	}
	return marks
}

func why(l txn.Lock) string {
	lock := nextkey.Lock{Kind: l.Kind, Reason: l.Reason}
	if l.Index != nil {
		lock.Index, lock.Key = l.Index.Name(), l.Index.Values(l.Record)
	}
	return explain.Why(lock)
}

func stateOf(waits bool) State {
	if waits {
		return awaited
	}
	return granted
}
