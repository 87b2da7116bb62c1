package index

import (
	"encoding/binary"
	"math"
	"strconv"
	"strings"

	"github.com/shopspring/decimal"
)

// Kind is a family of values, and of the column types that hold them.
type Kind uint8

// The kinds of value.
const (
	KindNull Kind = iota
	KindInt
	KindUint
	KindDecimal
	KindFloat
	KindText
	KindBytes
	KindEnum
	KindBit
	KindDate
	KindDateTime
	KindTime
	KindJSON
)

// Numeric reports whether the kind is an integer, a DECIMAL, a float or a BIT.
func (k Kind) Numeric() bool { return KindInt <= k && k <= KindFloat || k == KindBit }

// Temporal reports whether the kind is a date, a time or both.
func (k Kind) Temporal() bool { return KindDate <= k && k <= KindTime }

// Value is one SQL value. The zero Value is NULL. Two values of one column
// are == when they are stored as the same bytes.
type Value struct {
	kind  Kind
	width uint8 // digits of a second or of ZEROFILL, or bytes of a float or a BIT
	n     uint64
	s     string
}

// Row is a value for each column of a table.
type Row []Value

// Int returns a signed integer.
func Int(n int64) Value { return Value{kind: KindInt, n: uint64(n)} }

// Uint returns an unsigned integer.
func Uint(n uint64) Value { return Value{kind: KindUint, n: n} }

// Decimal returns an exact number, with as many decimals as d has.
func Decimal(d decimal.Decimal) Value {
	return Value{kind: KindDecimal, s: d.StringFixed(max(0, -d.Exponent()))}
}

// Float returns a DOUBLE.
func Float(f float64) Value { return Value{kind: KindFloat, width: 8, n: math.Float64bits(f)} }

// Text returns a character string. Dates and times can be given as text too.
func Text(s string) Value { return Value{kind: KindText, s: s} }

// Bytes returns a binary string.
func Bytes(s string) Value { return Value{kind: KindBytes, s: s} }

// Bits returns a BIT value of that many bytes: a number that prints as a binary string.
func Bits(n uint64, bytes int) Value { return Value{kind: KindBit, width: uint8(bytes), n: n} }

// JSON returns a JSON document, stored as the text given.
func JSON(text string) Value { return Value{kind: KindJSON, s: text} }

// Kind returns the value's kind.
func (v Value) Kind() Kind { return v.kind }

// IsNull reports whether the value is NULL.
func (v Value) IsNull() bool { return v.kind == KindNull }

// Int returns the nearest integer. An unsigned one beyond the signed range wraps.
func (v Value) Int() int64 {
	switch v.kind {
	case KindNull, KindInt, KindUint, KindEnum, KindBit:
		return int64(v.n)
	}
	n, _ := BigIntType.Convert(v)
	return int64(n.n)
}

// Float returns the value as MySQL reads it where it needs a DOUBLE.
func (v Value) Float() float64 {
	switch v.kind {
	case KindNull, KindInt:
		return float64(int64(v.n))
	case KindUint, KindEnum, KindBit:
		return float64(v.n)
	case KindFloat:
		return math.Float64frombits(v.n)
	}
	digits, _ := v.numeral()
	f, _ := strconv.ParseFloat(digits, 64)
	return max(-math.MaxFloat64, min(f, math.MaxFloat64))
}

// Decimal returns the value as MySQL reads it where it needs an exact number.
func (v Value) Decimal() decimal.Decimal {
	switch v.kind {
	case KindNull, KindInt:
		return decimal.NewFromInt(int64(v.n))
	case KindUint, KindEnum, KindBit:
		return decimal.NewFromUint64(v.n)
	}
	// Going through a float keeps 1e999999999 from being spelled out.
	const longestExact = 200
	if digits, _ := v.numeral(); len(digits) <= longestExact && !strings.ContainsAny(digits, "eE") {
		if d, err := decimal.NewFromString(digits); err == nil {
			return d
		}
	}
	return decimal.NewFromFloat(v.Float())
}

// numeral returns the number that the value's text begins with, and how well that stands for the whole.
func (v Value) numeral() (string, Fit) {
	text := strings.TrimSpace(v.String())
	if v.kind.Temporal() {
		return text[:1] + strings.NewReplacer("-", "", ":", "", " ", "").Replace(text[1:]), Exact
	}
	skip := func(at int, set string, most int) int {
		for ; most > 0 && at < len(text) && strings.IndexByte(set, text[at]) >= 0; most-- {
			at++
		}
		return at
	}
	const digits = "0123456789"
	end := skip(skip(skip(skip(0, "+-", 1), digits, len(text)), ".", 1), digits, len(text))
	if !strings.ContainsAny(text[:end], digits) {
		return "0", Invalid
	}
	if e := skip(end, "eE", 1); e > end {
		if sign := skip(e, "+-", 1); skip(sign, digits, 1) > sign {
			end = skip(sign, digits, len(text))
		}
	}
	if end < len(text) {
		return text[:end], Partial
	}
	return text, Exact
}

// String returns the value as a client receives it, or "NULL".
func (v Value) String() string {
	switch v.kind {
	case KindNull:
		return "NULL"
	case KindInt:
		return strconv.FormatInt(int64(v.n), 10)
	case KindUint:
		digits := strconv.FormatUint(v.n, 10)
		return strings.Repeat("0", max(0, int(v.width)-len(digits))) + digits
	case KindFloat:
		return v.formatFloat()
	case KindBit:
		return string(appendBigEndian(nil, v.n, int(v.width)))
	case KindDate, KindDateTime, KindTime:
		return v.formatTemporal()
	}
	return v.s
}

func (v Value) formatFloat() string {
	f := v.Float()
	if v.width == 4 { // a FLOAT shows six digits
		f, _ = strconv.ParseFloat(strconv.FormatFloat(f, 'e', 5, 64), 64)
	}
	if size := math.Abs(f); size == 0 || 1e-15 <= size && size < 1e15 {
		return strconv.FormatFloat(f, 'f', -1, 64)
	}
	return strings.Replace(strconv.FormatFloat(f, 'e', -1, 64), "e+", "e", 1)
}

func appendBigEndian(to []byte, n uint64, size int) []byte {
	var all [8]byte
	binary.BigEndian.PutUint64(all[:], n)
	return append(to, all[8-size:]...)
}
