package index

import (
	"math"
	"strings"
)

// Key is the leading fields of a record, encoded so that keys compare as strings.
type Key string

// Above returns a key above k and above every key that begins with k, but below all others above k.
func (k Key) Above() Key { return k + "\xff" }

// Begins reports whether k's leading fields are those of prefix.
func (k Key) Begins(prefix Key) bool { return strings.HasPrefix(string(k), string(prefix)) }

// Field is a column, or the start of one, in the records of an index.
type Field struct {
	Part
	// Type is the column's type, cut to the prefix.
	Type     Type
	Nullable bool
}

// cut returns as much of v as the field holds.
func (f *Field) cut(v Value) Value {
	switch {
	case f.Prefix == 0 || v.IsNull():
	case f.Type.Kind == KindBytes:
		v.s = v.s[:min(len(v.s), f.Prefix)]
	case f.Type.Fixed:
		v.s = strings.TrimRight(firstCharacters(v.s, f.Prefix), " ")
	default:
		v.s = firstCharacters(v.s, f.Prefix)
	}
	return v
}

// Key returns the field's share of a key, for a value of the column's type.
func (f *Field) Key(v Value) Key {
	var buffer [64]byte
	return Key(f.appendKey(buffer[:0], v))
}

func (f *Field) appendKey(key []byte, v Value) []byte {
	const null, present = 1, 2 // neither turns into the 0xFF of Key.Above when inverted
	start := len(key)
	if v.IsNull() {
		key = append(key, null)
	} else {
		key = f.Type.appendOrdered(append(key, present), f.cut(v))
	}
	if f.Descending {
		for i := start; i < len(key); i++ {
			key[i] = ^key[i]
		}
	}
	return key
}

func (t *Type) appendOrdered(key []byte, v Value) []byte {
	switch t.Kind {
	case KindText:
		s := v.s
		if t.Fixed { // InnoDB compares a CHAR without its padding
			s = strings.TrimRight(s, " ")
		}
		return t.Collation.AppendKey(key, s)
	case KindBytes:
		return append(append(key, strings.ReplaceAll(v.s, "\x00", "\x00\x01")...), 0, 0)
	case KindFloat:
		if f := v.Float(); f < 0 {
			return appendBigEndian(key, ^math.Float64bits(f), 8)
		}
		return appendBigEndian(key, v.n|1<<63, 8)
	}
	return t.AppendStored(key, v)
}

// Bound returns the key of values for the index's leading fields.
// A number or a text is first made the field's kind.
func (x *Index) Bound(values []Value) Key {
	var buffer [128]byte
	key := buffer[:0]
	for i, v := range values[:min(len(values), len(x.key))] {
		f := &x.key[i]
		if v.kind != f.Type.Kind || v.kind == KindDecimal {
			v, _ = f.Type.Convert(v)
		}
		key = f.appendKey(key, v)
	}
	return Key(key)
}
