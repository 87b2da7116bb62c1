package index

import (
	"encoding/binary"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// Width returns the most bytes that a value of the type takes in an InnoDB record.
func (t *Type) Width() int {
	fraction := (t.Scale + 1) / 2
	switch t.Kind {
	case KindDecimal:
		return decimalBytes(t.Size-t.Scale) + decimalBytes(t.Scale)
	case KindText:
		if !t.Long {
			return t.Size * t.Collation.bytesPerCharacter()
		}
	case KindEnum:
		return 1 + min(1, len(t.Members)/256)
	case KindBit:
		return (t.Size + 7) / 8
	case KindDate, KindTime:
		return 3 + fraction
	case KindDateTime:
		if t.Timestamp {
			return 4 + fraction
		}
		return 5 + fraction
	}
	return t.Size
}

// Variable reports whether the type's values differ in length.
func (t *Type) Variable() bool {
	return t.Kind == KindJSON || !t.Fixed && (t.Kind == KindText || t.Kind == KindBytes)
}

// AppendStored appends the bytes that InnoDB stores for v, as its deadlock reports show them.
// Except for floats and strings they sort as the values do.
func (t *Type) AppendStored(to []byte, v Value) []byte {
	size := t.Width()
	switch t.Kind {
	case KindInt:
		return appendSigned(to, v.n, size)
	case KindUint, KindEnum, KindBit:
		return appendBigEndian(to, t.storedNumber(v), size)
	case KindDecimal:
		return t.appendDecimal(to, v.s)
	case KindFloat:
		if size == 4 {
			return binary.LittleEndian.AppendUint32(to, math.Float32bits(float32(v.Float())))
		}
		return binary.LittleEndian.AppendUint64(to, v.n)
	case KindDate:
		year, month, day := v.date()
		return appendSigned(to, uint64(year<<9|month<<5|day), size)
	case KindDateTime, KindTime:
		return t.appendClock(to, v)
	}
	to = append(to, v.s...)
	if t.Fixed && t.Kind == KindText {
		to = append(to, strings.Repeat(" ", max(0, t.Size-len(v.s)))...)
	}
	return to
}

func (t *Type) storedNumber(v Value) uint64 {
	if t.Year && v.n > 0 {
		return v.n - yearZero
	}
	return v.n
}

// appendSigned flips the sign bit, which puts negative numbers first.
func appendSigned(to []byte, n uint64, size int) []byte {
	return appendBigEndian(to, n^1<<(8*size-1), size)
}

func (t *Type) appendClock(to []byte, v Value) []byte {
	fractionBytes := (t.Scale + 1) / 2
	join := func(whole, micro int64) uint64 {
		return uint64(whole<<(8*fractionBytes) | micro/tick(2*fractionBytes).Microseconds())
	}
	if t.Kind == KindTime {
		d, _ := v.Duration()
		size := d.Abs()
		n := join(int64(size/time.Hour<<12|size/time.Minute%60<<6|size/time.Second%60), size.Microseconds()%1e6)
		if d < 0 {
			n = -n
		}
		return appendSigned(to, n, t.Width())
	}
	micro := int64(v.n & (1<<microBits - 1))
	if !t.Timestamp {
		return appendSigned(to, join(int64(v.n>>microBits), micro), t.Width())
	}
	moment, _ := v.Time()
	return appendBigEndian(to, join(max(0, moment.Unix()), micro), t.Width())
}

// A DECIMAL is stored nine digits to four bytes, counting away from the point.
func decimalBytes(digits int) int { return digits/9*4 + min(4, (digits%9+1)/2) }

func (t *Type) appendDecimal(to []byte, text string) []byte {
	digits, negative := strings.CutPrefix(text, "-")
	whole, fraction, _ := strings.Cut(digits, ".")
	whole = strings.TrimLeft(whole, "0")
	whole = strings.Repeat("0", t.Size-t.Scale-len(whole)) + whole
	start := len(to)
	for _, part := range []string{whole[:len(whole)%9], whole[len(whole)%9:], fraction} {
		for ; part != ""; part = part[min(9, len(part)):] {
			group := part[:min(9, len(part))]
			n, _ := strconv.ParseUint(group, 10, 32)
			if negative {
				n = ^n
			}
			to = appendBigEndian(to, n, decimalBytes(len(group)))
		}
	}
	to[start] ^= 0x80
	return to
}

var lockDataEscapes = strings.NewReplacer(`'`, `''`, `\`, `\\`, "\x00", `\0`)

// lockData spells v as performance_schema.data_locks does.
func (t *Type) lockData(v Value) string {
	switch {
	case v.IsNull(), t.Kind == KindInt:
		return v.String()
	case t.Kind == KindUint, t.Kind == KindEnum:
		return strconv.FormatUint(t.storedNumber(v), 10)
	case t.Kind == KindDate:
		year, month, day := v.date()
		return strconv.Itoa(year<<9 | month<<5 | day)
	case t.Kind == KindText && !t.Long:
		return "'" + lockDataEscapes.Replace(string(t.AppendStored(nil, v))) + "'"
	}
	return fmt.Sprintf("0x%X", t.AppendStored(nil, v))
}
