package index

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/shopspring/decimal"
)

// Type is the type of a column.
type Type struct {
	Kind Kind
	// Size counts bytes for integers, floats, BINARY, BLOB and TEXT, characters
	// for CHAR and VARCHAR, digits for DECIMAL, and bits for BIT.
	Size int
	// Scale is the number of decimals of a DECIMAL, of a second, or of a float that is rounded.
	Scale int
	// Fixed marks CHAR and BINARY, Long marks TEXT and BLOB.
	Fixed, Long bool
	// Timestamp marks the KindDateTime that is a TIMESTAMP.
	Timestamp bool
	// Year marks the KindUint of one byte that is a YEAR.
	Year bool
	// ZeroFill is how many digits an unsigned integer is shown with, at least.
	ZeroFill uint8
	// Collation orders KindText and matches the members of an ENUM. Nil is utf8mb4_0900_ai_ci.
	Collation *Collation
	// Members are the values of an ENUM.
	Members []string
}

// Common types.
var (
	IntType    = Type{Kind: KindInt, Size: 4}
	BigIntType = Type{Kind: KindInt, Size: 8}
	DoubleType = Type{Kind: KindFloat, Size: 8}
)

// Varchar returns VARCHAR(length) in the default collation.
func Varchar(length int) Type { return Type{Kind: KindText, Size: length} }

// Fit says how well a value went into a type. All but Exact are errors in strict mode.
type Fit uint8

// The ways a value can fit.
const (
	Exact      Fit = iota // unchanged, or rounded as MySQL rounds without complaint
	OutOfRange            // replaced by the type's nearest limit
	TooLong               // cut to the type's length
	Partial               // text with more after its number, or not a member of the ENUM
	Invalid               // replaced by the type's zero, or by question marks
)

func fitIf(misfit bool, fit Fit) Fit {
	if misfit {
		return fit
	}
	return Exact
}

// Convert returns v as a column of this type stores it.
func (t *Type) Convert(v Value) (Value, Fit) {
	if v.IsNull() {
		return v, Exact
	}
	switch t.Kind {
	case KindInt, KindUint, KindDecimal, KindFloat:
		return t.convertNumber(v)
	case KindText:
		return t.convertText(v.String())
	case KindBytes:
		s := v.String()
		if t.Fixed && len(s) < t.Size {
			s += strings.Repeat("\x00", t.Size-len(s))
		}
		return Bytes(s[:min(len(s), t.Size)]), fitIf(len(s) > t.Size, TooLong)
	case KindEnum:
		return t.convertEnum(v)
	case KindBit:
		return t.convertBits(v)
	case KindDate, KindDateTime, KindTime:
		return t.convertTemporal(v)
	case KindJSON:
		return JSON(v.String()), Exact
	}
	return v, Exact
}

func (t *Type) convertNumber(v Value) (Value, Fit) {
	fit := Exact
	if v.kind == KindText || v.kind == KindBytes {
		_, fit = v.numeral()
	}
	var clamped bool
	switch t.Kind {
	case KindFloat:
		f := v.Float()
		if t.Scale > 0 {
			f = decimal.NewFromFloat(f).RoundBank(int32(t.Scale)).InexactFloat64()
		}
		if t.Size == 4 {
			clamped = math.Abs(f) > math.MaxFloat32
			f = float64(float32(max(-math.MaxFloat32, min(f, math.MaxFloat32))))
		}
		v = Value{kind: KindFloat, width: uint8(t.Size), n: math.Float64bits(f)}
	case KindDecimal:
		if exact, ok := t.exactDecimal(v); ok {
			return exact, Exact
		}
		scale := int32(t.Scale)
		d, limit := v.Decimal().Round(scale), decimal.New(1, int32(t.Size)-scale).Sub(decimal.New(1, -scale))
		clamped = d.Abs().GreaterThan(limit)
		v = Value{kind: KindDecimal, s: decimal.Max(limit.Neg(), decimal.Min(d, limit)).StringFixed(scale)}
	default:
		if t.Year {
			return yearOf(v.Int(), fit)
		}
		v, clamped = t.nearestInteger(v)
	}
	if clamped {
		return v, OutOfRange
	}
	return v, fit
}

const yearZero = 1900 // what a YEAR is stored less

func yearOf(n int64, fit Fit) (Value, Fit) {
	switch {
	case n == 0 || yearZero < n && n <= yearZero+math.MaxUint8:
		return Uint(uint64(n)), fit
	case 0 < n && n < 100:
		return Uint(uint64(fullYear(int(n)))), fit
	}
	return Uint(0), OutOfRange
}

func (t *Type) nearestInteger(v Value) (_ Value, clamped bool) {
	least, most := int64(0), uint64(math.MaxUint64)>>(64-8*t.Size)
	if t.Kind == KindInt {
		most >>= 1
		least = -int64(most) - 1
	}
	n, below, above := v.n, false, false
	switch v.kind {
	case KindInt:
		below, above = int64(n) < least, int64(n) > 0 && n > most
	case KindUint, KindEnum, KindBit:
		above = n > most
	default:
		d := v.Decimal().Round(0)
		if v.kind == KindFloat {
			d = decimal.NewFromFloat(math.RoundToEven(v.Float()))
		}
		below, above = d.LessThan(decimal.NewFromInt(least)), d.GreaterThan(decimal.NewFromUint64(most))
		if n = d.BigInt().Uint64(); d.IsNegative() {
			n = uint64(d.IntPart())
		}
	}
	if below {
		n = uint64(least)
	} else if above {
		n = most
	}
	return Value{kind: t.Kind, width: t.ZeroFill, n: n}, below || above
}

func (t *Type) convertText(s string) (Value, Fit) {
	s, fit := t.Collation.repertoire(s)
	kept := firstCharacters(s, t.Size)
	if t.Long && len(kept) > t.Size {
		kept = strings.ToValidUTF8(kept[:t.Size], "")
	}
	if strings.TrimRight(s[len(kept):], " ") != "" {
		fit = TooLong
	}
	if t.Fixed {
		kept = strings.TrimRight(kept, " ")
	}
	return Text(kept), fit
}

func firstCharacters(s string, count int) string {
	if len(s) <= count {
		return s
	}
	end := 0
	for ; count > 0 && end < len(s); count-- {
		_, size := utf8.DecodeRuneInString(s[end:])
		end += size
	}
	return s[:end]
}

func (t *Type) convertEnum(v Value) (Value, Fit) {
	text := strings.TrimRight(v.String(), " ")
	for i, member := range t.Members {
		if !v.kind.Numeric() && (member == text || t.Collation.Compare(member, text) == 0) {
			return t.member(uint64(i + 1)), Exact
		}
	}
	if n, err := strconv.ParseUint(text, 10, 16); err == nil && n > 0 && int(n) <= len(t.Members) {
		return t.member(n), Exact
	}
	return t.member(0), Partial
}

// member returns the nth member of an ENUM; the 0th is the empty string that stands for a bad value.
func (t *Type) member(n uint64) Value {
	if n == 0 {
		return Value{kind: KindEnum}
	}
	return Value{kind: KindEnum, n: n, s: t.Members[n-1]}
}

func (t *Type) convertBits(v Value) (Value, Fit) {
	n, most := uint64(v.Int()), uint64(math.MaxUint64)>>(64-t.Size)
	if v.kind == KindText || v.kind == KindBytes {
		n = 0
		for _, b := range []byte(v.s) {
			if n>>56 != 0 {
				return Bits(most, t.Width()), TooLong
			}
			n = n<<8 | uint64(b)
		}
	}
	return Bits(min(n, most), t.Width()), fitIf(n > most, TooLong)
}
