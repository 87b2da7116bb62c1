package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/parse"
	"github.com/nextkey/nextkey/lockmgr"
)

// prober makes up statements that touch one index at the edges of what is locked.
// It only aims them. Whether they wait is found by running them.
type prober struct {
	*line
	table string // as SQL
}

// central reports whether the index has more than the rows behind entries, and entries that were written.
func (l *line) central() bool {
	return slices.ContainsFunc(l.locks, func(lock Lock) bool { return !lock.Implicit && lock.Reason != lockmgr.RowOfEntry.String() })
}

// question is statements that ask the same thing, the best first.
type question []string

func newProber(h *holder, l *line) prober {
	p := prober{l, identifier(l.definition.Table)}
	if l.definition.Database != h.server.Database {
		p.table = identifier(l.definition.Database) + "." + p.table
	}
	return p
}

// edges returns the first and last records and gaps that are locked, and the nearest that are not.
func (p prober) edges() (places []int) {
	stretches := p.stretches()
	first, last := stretches[0], stretches[len(stretches)-1]
	for _, place := range []int{first.first - 2, first.first - 1, first.first, first.first + 1, last.last - 1, last.last, last.last + 1, last.last + 2} {
		if 0 <= place && place < len(p.places) {
			places = append(places, place)
		}
	}
	slices.Sort(places)
	return slices.Compact(places)
}

// questions go round the edges of what is locked, or else only to the first locked record.
func (p prober) questions(thorough bool) (all []question) {
	if first := p.stretches()[0].first; !thorough && first%2 == 1 {
		if p.Clustered() {
			all = append([]question{p.write(first / 2)}, p.reads(first/2)...)
		}
		return append(all, p.insertAgain(first/2))
	}
	var lockedRow, lockedGap, freeRow = -1, -1, -1
	for _, place := range p.edges() {
		n, locked := place/2, p.places[place] != free
		if place%2 == 0 {
			if all = append(all, p.insertBefore(n)); locked && lockedGap < 0 {
				lockedGap = n
			}
			continue
		}
		if all = append(all, p.write(n)); locked && lockedRow < 0 {
			lockedRow = n
		} else if !locked {
			freeRow = n
		}
	}
	if lockedRow >= 0 {
		all = append(append(all, p.reads(lockedRow)...), p.insertAgain(lockedRow))
	}
	if lockedGap >= 0 && p.Clustered() && lockedRow < 0 {
		all = append(all, p.readMissing(lockedGap))
	}
	if lockedGap >= 0 && !p.Clustered() && freeRow >= 0 {
		all = append(all, p.move(freeRow, lockedGap))
	}
	return all
}

// write asks for record n in X: by changing a row, or by reading through a secondary index.
func (p prober) write(n int) question {
	row := p.row(n)
	if !p.Clustered() {
		return question{p.read(row, " FOR UPDATE")}
	}
	return append(p.update(row), p.read(row, " FOR UPDATE"))
}

// reads are the weaker ways to come to a locked record. For an entry, they are the ways to come from its row.
func (p prober) reads(n int) []question {
	row := p.row(n)
	if p.Clustered() {
		return []question{{p.read(row, " FOR SHARE")}, {p.read(row, "")}}
	}
	return []question{p.update(row), {"DELETE FROM " + p.table + p.where(p.Table().Clustered().Index, row)}}
}

func (p prober) read(row index.Row, locking string) string {
	return "SELECT * FROM " + p.table + p.where(p.Index.Index, row) + locking
}

func (p prober) readMissing(n int) (q question) {
	for _, row := range p.rowsBefore(n, p.row(n)) {
		q = append(q, p.read(row, " FOR UPDATE"))
	}
	return q
}

// update changes a column that is in no index, if there is one.
func (p prober) update(row index.Row) (q question) {
	for column, c := range slices.Backward(p.definition.Columns) {
		isSet := strings.HasPrefix(c.TypeName, "set(") // its type does not tell which values it takes
		if len(q) < 2 && c.Generated == nil && !isSet && !p.indexed(column) {
			q = append(q, p.assign(row, column, otherValue(&c.Type, row[column])))
		}
	}
	return q
}

// move updates a row so that its entry falls into the gap before record gap.
func (p prober) move(n, gap int) (q question) {
	old, column := p.row(n), p.Fields()[0].Column
	for _, aimed := range p.rowsBefore(gap, old) {
		row := slices.Clone(old)
		if row[column] = aimed[column]; p.fallsBefore(gap, row) {
			q = append(q, p.assign(old, column, row[column]))
		}
	}
	return q
}

func (p prober) assign(row index.Row, column int, v index.Value) string {
	return fmt.Sprintf("UPDATE %s SET %s = %s%s", p.table, p.name(column), parse.Literal(v), p.where(p.Table().Clustered().Index, row))
}

func (p prober) insertBefore(n int) (q question) {
	for _, row := range p.rowsBefore(n, p.row(max(0, n-1))) {
		if p.makeUnique(row, func() bool { return p.fallsBefore(n, row) }, nil) {
			q = append(q, p.insert(row))
		}
	}
	return q
}

// insertAgain repeats the unique key of record n, if that is only held by having been written.
func (p prober) insertAgain(n int) question {
	row := p.row(n)
	key := p.LeadingKey(row, p.Declared())
	if !p.Unique() || p.searched() || !p.makeUnique(row, func() bool { return p.LeadingKey(row, p.Declared()) == key }, p.Index) {
		return nil
	}
	return question{p.insert(row)}
}

// insert names the columns that are indexed or need a value.
func (p prober) insert(row index.Row) string {
	var names, values []string
	for column, c := range p.definition.Columns {
		v := row[column]
		if c.Generated != nil || !p.indexed(column) && (!c.NotNull || c.Default != nil) {
			continue
		}
		if !p.indexed(column) && len(v.String()) > longestFiller {
			v = plainValue(&c.Type)
		}
		names, values = append(names, p.name(column)), append(values, parse.Literal(v))
	}
	return fmt.Sprintf("INSERT INTO %s (%s) VALUES (%s)", p.table, strings.Join(names, ", "), strings.Join(values, ", "))
}

// longestFiller is the longest value that is copied into a column that does not matter.
const longestFiller = 20

// where finds a row by the columns that an index declares. A hidden row id cannot be named, so the first column stands in.
func (p prober) where(x *index.Index, row index.Row) string {
	var terms []string
	for _, f := range x.Fields()[:x.Declared()] {
		column, operator := f.Column%len(p.definition.Columns), " = "
		if row[column].IsNull() {
			operator = " IS "
		}
		terms = append(terms, p.name(column)+operator+parse.Literal(row[column]))
	}
	return " WHERE " + strings.Join(terms, " AND ")
}

func (p prober) name(column int) string { return identifier(p.definition.Columns[column].Name) }

func (p prober) indexed(column int) bool {
	for _, x := range p.Table().Indexes() {
		if hasColumn(x.Fields(), column) {
			return true
		}
	}
	return false
}

func hasColumn(fields []index.Field, column int) bool {
	return slices.ContainsFunc(fields, func(f index.Field) bool { return f.Column == column })
}
