package explain

import (
	"math"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/shopspring/decimal"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/txn"
)

// row returns the whole row of record n, or a made-up one for the supremum.
func (p prober) row(n int) index.Row {
	clustered, r := p.Table().Clustered(), p.records[n]
	if !r.IsSupremum() {
		whole, _ := clustered.Get(clustered.Key(p.Row(r)))
		row := clustered.Row(whole)
		if p.Key(row) != r.Key() { // the row has moved on from this entry
			p.Read(r, row)
		}
		return row
	}
	row := clustered.Row(r)
	for column, c := range p.definition.Columns {
		row[column] = plainValue(&c.Type)
	}
	return row
}

// fallsBefore reports whether a row's record would go into the gap before record n.
func (p prober) fallsBefore(n int, row index.Row) bool {
	key := p.Key(row)
	return (n == 0 || p.records[n-1].Key() < key) && (p.records[n].IsSupremum() || key < p.records[n].Key())
}

// rowsBefore returns some rows like base that would go into the gap before record n.
// A gap can have room for none, as between the integers 1 and 2.
func (p prober) rowsBefore(n int, base index.Row) (found []index.Row) {
	low, high := p.row(max(0, n-1)), p.row(max(0, min(n, len(p.records)-2)))
	fields := p.Fields()
	for i, f := range fields {
		for _, neighbour := range []index.Row{low, high} {
			row := slices.Clone(base)
			for _, shared := range fields {
				row[shared.Column] = neighbour[shared.Column]
			}
			if f.Column == len(p.definition.Columns) {
				row[f.Column] = index.RowID(math.MaxUint32) // the server gives the next
				if p.fallsBefore(n, row) {
					found = append(found, row)
				}
				break
			}
			for _, v := range p.candidates(i, low[f.Column], high[f.Column]) {
				if row[f.Column] = v; p.fallsBefore(n, row) {
					found = append(found, row)
					break
				}
			}
		}
	}
	return slices.CompactFunc(found, slices.Equal)
}

// candidates are values for a field. After the first field they begin with one that no row has as its id.
func (p prober) candidates(field int, low, high index.Value) (values []index.Value) {
	column := p.Fields()[field].Column
	t := &p.definition.Columns[column].Type
	if clustered := p.Table().Clustered(); field > 0 && clustered.Fields()[0].Column == column {
		values = near(t, greatest(clustered.Index, column))
	}
	if t.Kind.Numeric() && !low.IsNull() && !high.IsNull() {
		values = append(values, fitting(t, index.Decimal(decimal.Avg(low.Decimal(), high.Decimal()).Floor()))...)
	}
	return slices.DeleteFunc(slices.Concat(values, near(t, low), near(t, high)), func(v index.Value) bool {
		return column == p.definition.Auto && v.Float() == 0 // it would ask for the next id
	})
}

// makeUnique changes a row until it is a duplicate in no index but except, and is still on target.
func (p prober) makeUnique(row index.Row, onTarget func() bool, except *txn.Index) bool {
	for _, x := range p.Table().Indexes() {
		taken := func() bool {
			key := x.LeadingKey(row, x.Declared())
			return x.Seek(key).Key().Begins(key)
		}
		if !x.Unique() || x == except || x.Name() == index.Generated || !taken() {
			continue
		}
		column, fixed := x.Fields()[x.Declared()-1].Column, false
		t := &p.definition.Columns[column].Type
		for _, v := range slices.Concat(near(t, greatest(x.Index, column)), near(t, row[column])) {
			row[column] = v
			if fixed = !taken() && onTarget(); fixed {
				break
			}
		}
		if !fixed {
			return false
		}
	}
	return true
}

// greatest returns a column's value in the last record of an index.
func greatest(x *index.Index, column int) index.Value {
	return x.Row(x.Below(index.Key("").Above()).Record())[column]
}

// near returns values of a type on both sides of v, those that read best first.
func near(t *index.Type, v index.Value) []index.Value {
	if v.IsNull() {
		return append(near(t, plainValue(t)), plainValue(t))
	}
	var values []index.Value
	for _, step := range []int64{1, -1} {
		switch {
		case t.Kind.Numeric():
			d := v.Decimal()
			values = append(values, index.Decimal(d.Add(decimal.New(step, 0))), index.Decimal(d.Add(decimal.New(step, -int32(max(1, t.Scale))))))
		case t.Kind == index.KindEnum:
			values = append(values, index.Int(v.Int()+step))
		case t.Kind == index.KindTime:
			d, _ := v.Duration()
			values = append(values, index.Time(d+time.Duration(step)*time.Second, t.Scale))
		case t.Kind.Temporal():
			at, _ := v.Time()
			values = append(values, index.DateTime(at.AddDate(0, 0, int(step)), t.Scale), index.DateTime(at.Add(time.Duration(step)*time.Second), t.Scale))
		case t.Kind == index.KindBytes && v.String() != "":
			changed := []byte(v.String())
			changed[len(changed)-1] += byte(step)
			values = append(values, index.Bytes(string(changed)), index.Bytes(v.String()+"1"))
		}
	}
	if t.Kind == index.KindText {
		s := v.String()
		last, size := utf8.DecodeLastRuneInString(s)
		stem := s[:len(s)-size]
		values = []index.Value{index.Text(s + "2"), index.Text("A"), index.Text(stem), index.Text(stem + string(last+1)), index.Text(stem + string(last-1)), index.Text("0")}
	}
	return fitting(t, values...)
}

// fitting returns those of the values that a column of the type can hold, as it holds them.
func fitting(t *index.Type, values ...index.Value) (stored []index.Value) {
	for _, v := range values {
		if v, fit := t.Convert(v); fit == index.Exact {
			stored = append(stored, v)
		}
	}
	return stored
}

// plainValue returns some value of a type.
func plainValue(t *index.Type) index.Value {
	v := index.Int(1)
	switch t.Kind {
	case index.KindText, index.KindBytes:
		v = index.Text("x")
	case index.KindDate, index.KindDateTime:
		v = index.Text("2000-01-01")
	}
	v, _ = t.Convert(v)
	return v
}

// otherValue returns a short value of a type that is not v, if it can.
func otherValue(t *index.Type, v index.Value) index.Value {
	if plain := plainValue(t); plain != v && !t.Kind.Numeric() && !t.Kind.Temporal() {
		return plain
	}
	return append(near(t, v), v)[0]
}
