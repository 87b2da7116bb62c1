package explain

import (
	"strings"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/inside"
	"github.com/nextkey/nextkey/internal/sql/parse"
	"github.com/nextkey/nextkey/txn"
)

// Index is what one session holds in one index.
type Index struct {
	Table string `json:"table"`
	Name  string `json:"name"`
	// Clustered tells that its records are the table's rows.
	Clustered bool `json:"clustered"`
	// Columns are what it is sorted by. A secondary index ends with those of the primary key.
	Columns []string `json:"columns"`
	// Start and End are its two ends: -∞ and +∞, the other way round if it descends.
	Start string `json:"start"`
	End   string `json:"end"`
	// Records counts all its records, and LockedRecords and LockedGaps what is held.
	Records       int `json:"records"`
	LockedRecords int `json:"locked_records"`
	LockedGaps    int `json:"locked_gaps"`
	// Intervals are in the index's order. Beyond the first hundred they are only counted.
	Intervals     []Interval `json:"intervals"`
	MoreIntervals int        `json:"more_intervals,omitempty"`
	// Line is the index as a number line. Of a long one it has the points near the edges of what is locked.
	Line []Point `json:"line"`
	// Locks are grouped by mode and reason.
	Locks []Lock `json:"locks"`
}

// Key is the fields of a record, each as an SQL literal.
type Key []string

// String returns the fields with a bar between them, as in 'Ann'|7.
func (k Key) String() string { return strings.Join(k, "|") }

func keyOf(x *txn.Index, r index.Record) (key Key) {
	for _, v := range x.Values(r) {
		key = append(key, parse.Literal(v))
	}
	return key
}

// Mode is how strongly a record or a gap is held.
type Mode string

// The modes. A gap keeps inserts out in either mode, and holds up nothing else.
const (
	Free      Mode = ""
	Shared    Mode = "S"
	Exclusive Mode = "X"
	// Mixed is for a stretch of a number line that is left out, and is not the same throughout.
	Mixed Mode = "mixed"
)

// Interval is neighbouring records and gaps that are held in one mode.
type Interval struct {
	Mode Mode `json:"mode"`
	// From and To are nil at the ends of the index.
	From Key `json:"from"`
	To   Key `json:"to"`
	// FromOpen and ToOpen tell that the record at that end is not part of it.
	FromOpen bool `json:"from_open"`
	ToOpen   bool `json:"to_open"`
	// Text is as in "[10, 15)", "(25, +∞)", or "[10]" for one record.
	Text string `json:"text"`
}

// String returns the interval as in "X [10, 15)".
func (i Interval) String() string { return string(i.Mode) + " " + i.Text }

// Point is a record on a number line, with the stretch that leads up to it.
type Point struct {
	// Key is nil for the last point, which is the end of the index.
	Key    Key  `json:"key"`
	Record Mode `json:"record"`
	// Before is how everything since the previous point is held: one gap, and Skipped records with theirs.
	Before  Mode `json:"before"`
	Skipped int  `json:"skipped,omitempty"`
}

// Held returns the indexes in which a session holds something now, its uncommitted changes included.
// It takes time in proportion to the size of the tables that the session has locks in.
func Held(db *nextkey.DB, session string) (indexes []Index) {
	if s := sessionNamed(db, session); s != nil {
		for _, l := range linesOf(inside.Server(db), s) {
			indexes = append(indexes, l.summary())
		}
	}
	return indexes
}
