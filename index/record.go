package index

import (
	"encoding/binary"
	"strings"
)

// ID names a record for as long as it is in its index. After that it is used again.
type ID uint32

// Record is one entry of an index. The zero Record is the supremum.
type Record struct {
	contents
	id ID
}

// contents is what an index keeps of a record; its place tells the id.
type contents struct {
	bytes       string // the key, then the stored fields
	sizeAndMark uint32 // twice the key's size, plus 1 for a delete mark
	hint        ID
}

func (c contents) keySize() int { return int(c.sizeAndMark / 2) }

// ID returns the record's id; the supremum's is 0.
func (r Record) ID() ID { return r.id }

// IsSupremum reports whether r is the pseudo-record that ends every index.
func (r Record) IsSupremum() bool { return r.id == 0 }

// Key returns what the record is sorted by.
func (r Record) Key() Key { return Key(r.bytes[:r.keySize()]) }

// Deleted reports whether the record has a delete mark.
func (r Record) Deleted() bool { return r.sizeAndMark&1 == 1 }

// Marked returns the record with its delete mark set or cleared.
func (r Record) Marked(deleted bool) Record {
	if r.sizeAndMark &^= 1; deleted {
		r.sizeAndMark |= 1
	}
	return r
}

// Hint returns the id that the record was last Hinted with.
func (r Record) Hint() ID { return r.hint }

// Hinted returns a secondary entry that remembers the id of its row, as a guess for [Index.Find].
func (r Record) Hinted(row ID) Record {
	r.hint = row
	return r
}

// Key returns the key of a row's record.
func (x *Index) Key(row Row) Key { return x.LeadingKey(row, len(x.key)) }

// LeadingKey returns the first fields of the key of a row's record.
func (x *Index) LeadingKey(row Row, fields int) Key {
	var buffer [128]byte
	return Key(x.appendKey(buffer[:0], row, fields))
}

func (x *Index) appendKey(key []byte, row Row, fields int) []byte {
	for i := range fields {
		key = x.key[i].appendKey(key, row[x.key[i].Column])
	}
	return key
}

// Differ reports whether changing one row into the other changes the stored
// bytes of the index's key, as 'ann' to 'Ann' does although they sort alike.
func (x *Index) Differ(a, b Row) bool {
	for i := range x.key {
		if f := &x.key[i]; f.cut(a[f.Column]) != f.cut(b[f.Column]) {
			return true
		}
	}
	return false
}

// SameSize reports whether InnoDB could write one record over the other in place.
func (x *Index) SameSize(a, b Record) bool {
	before, after := x.Row(a), x.Row(b)
	for i := range x.stored {
		f := &x.stored[i]
		old, v := before[f.Column], after[f.Column]
		if old.IsNull() != v.IsNull() || !v.IsNull() && len(f.Type.AppendStored(nil, old)) != len(f.Type.AppendStored(nil, v)) {
			return false
		}
	}
	return true
}

// A stored field is 0 for NULL, or 1 and a number, or 1 and a counted string.
func (x *Index) encode(row Row) Record {
	var buffer [256]byte
	bytes := x.appendKey(buffer[:0], row, len(x.key))
	keySize := len(bytes)
	for i := range x.stored {
		f := &x.stored[i]
		switch v := f.cut(row[f.Column]); {
		case v.IsNull():
			bytes = append(bytes, 0)
		case f.Type.heldAsString():
			bytes = append(binary.AppendUvarint(append(bytes, 1), uint64(len(v.s))), v.s...)
		default:
			bytes = binary.AppendUvarint(append(bytes, 1), v.n)
		}
	}
	return Record{contents: contents{bytes: string(bytes), sizeAndMark: 2 * uint32(keySize)}}
}

func (t *Type) heldAsString() bool {
	return t.Kind == KindText || t.Kind == KindBytes || t.Kind == KindDecimal || t.Kind == KindJSON
}

// Read sets the columns of row that the record holds, and leaves the others.
func (x *Index) Read(r Record, row Row) {
	rest := r.bytes[r.keySize():]
	for i := range x.stored {
		f := &x.stored[i]
		if rest[0] == 0 {
			row[f.Column], rest = Value{}, rest[1:]
			continue
		}
		n, size := binary.Uvarint([]byte(rest[1:min(len(rest), 1+binary.MaxVarintLen64)]))
		rest = rest[1+size:]
		v := Value{kind: f.Type.Kind, n: n}
		switch v.kind {
		case KindText, KindBytes, KindDecimal, KindJSON:
			v.n, v.s, rest = 0, rest[:n], rest[n:]
		case KindUint:
			v.width = f.Type.ZeroFill
		case KindEnum:
			v = f.Type.member(n)
		case KindFloat, KindBit:
			v.width = uint8(f.Type.Width())
		case KindDateTime, KindTime:
			v.width = uint8(f.Type.Scale)
		}
		row[f.Column] = v
	}
}

// Row returns the columns that the record holds, in a row that is NULL elsewhere.
func (x *Index) Row(r Record) Row {
	row := make(Row, x.columns)
	if !r.IsSupremum() {
		x.Read(r, row)
	}
	return row
}

// Values returns the fields that the record is sorted by, or nil for the supremum.
func (x *Index) Values(r Record) []Value {
	if r.IsSupremum() {
		return nil
	}
	row, values := x.Row(r), make([]Value, len(x.key))
	for i := range x.key {
		values[i] = x.key[i].cut(row[x.key[i].Column])
	}
	return values
}

// LockData spells a record as the LOCK_DATA of performance_schema.data_locks.
func (x *Index) LockData(r Record) string {
	if r.IsSupremum() {
		return "supremum pseudo-record"
	}
	fields := make([]string, len(x.key))
	for i, v := range x.Values(r) {
		fields[i] = x.key[i].Type.lockData(v)
	}
	return strings.Join(fields, ", ")
}
