package deadlocklog

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/nextkey/nextkey/index"
)

// storedValue reads the bytes that InnoDB stores for a type, and reports whether they can be a value of it.
func storedValue(t *index.Type, b []byte, cut bool) (index.Value, bool) {
	switch t.Kind {
	case index.KindText:
		return storedText(t, b, cut), true
	case index.KindBytes:
		return index.Bytes(string(b)), true
	}
	if t.Kind == index.KindJSON || len(b) != t.Width() {
		return index.Value{}, false
	}
	v, _ := t.Convert(storedFixed(t, b))
	return v, bytes.Equal(t.AppendStored(nil, v), b)
}

func storedText(t *index.Type, b []byte, cut bool) index.Value {
	if t.Collation.Charset() == "latin1" {
		b, _ = charmap.Windows1252.NewDecoder().Bytes(b)
	}
	text := string(b)
	if whole := strings.ToValidUTF8(text, ""); cut && strings.HasPrefix(text, whole) {
		text = whole // it was cut inside a character
	}
	if !utf8.ValidString(text) {
		return index.Bytes(text)
	} else if t.Fixed {
		text = strings.TrimRight(text, " ")
	}
	return index.Text(text)
}

// storedFixed returns a value that converts to the stored one.
func storedFixed(t *index.Type, b []byte) index.Value {
	switch t.Kind {
	case index.KindInt:
		return index.Int(signed(b))
	case index.KindDecimal:
		return index.Text(storedDecimal(t, b))
	case index.KindFloat:
		return storedFloat(b)
	case index.KindDate:
		n := signed(b)
		return index.Text(fmt.Sprintf("%04d-%02d-%02d", n>>9, n>>5&15, n&31))
	case index.KindDateTime, index.KindTime:
		return storedClock(t, b)
	}
	const yearZero = 1900
	if n := unsigned(b); t.Year && n > 0 {
		return index.Uint(n + yearZero)
	}
	return index.Uint(unsigned(b))
}

func unsigned(b []byte) (n uint64) {
	for _, digit := range b {
		n = n<<8 | uint64(digit)
	}
	return n
}

// signed undoes the flipped sign bit.
func signed(b []byte) int64 { return int64(unsigned(b) - 1<<(8*len(b)-1)) }

func storedFloat(b []byte) index.Value {
	f := float64(math.Float32frombits(binary.LittleEndian.Uint32(b)))
	if len(b) == 8 {
		f = math.Float64frombits(binary.LittleEndian.Uint64(b))
	}
	if math.IsNaN(f) || math.IsInf(f, 0) {
		f = 0
	}
	return index.Float(f)
}

func storedClock(t *index.Type, b []byte) index.Value {
	fractionBytes := (t.Scale + 1) / 2
	n, sign := signed(b), ""
	if t.Timestamp {
		n = int64(unsigned(b))
	} else if n < 0 {
		n, sign = -n, "-"
	}
	whole, fraction := n>>(8*fractionBytes), fmt.Sprintf(".%0*d", 2*fractionBytes, n&(1<<(8*fractionBytes)-1))
	switch day := whole >> 17; {
	case t.Timestamp:
		return index.Text(time.Unix(whole, 0).UTC().Format(time.DateTime) + fraction)
	case t.Kind == index.KindTime:
		return index.Text(fmt.Sprintf("%s%02d:%02d:%02d%s", sign, whole>>12, whole>>6&63, whole&63, fraction))
	default:
		return index.Text(fmt.Sprintf("%04d-%02d-%02d %02d:%02d:%02d%s", day>>5/13, day>>5%13, day&31, whole>>12&31, whole>>6&63, whole&63, fraction))
	}
}

// storedDecimal reads groups of nine digits, counted away from the point. A negative number has all bits flipped.
func storedDecimal(t *index.Type, b []byte) string {
	b = slices.Clone(b)
	text := "0"
	if b[0] ^= 0x80; b[0] >= 0x80 {
		text = "-0"
		for i := range b {
			b[i] = ^b[i]
		}
	}
	take := func(digits int) {
		for ; digits > 0; digits -= 9 {
			group := index.Type{Kind: index.KindDecimal, Size: min(9, digits)}
			text, b = text+fmt.Sprintf("%0*d", group.Size, unsigned(b[:group.Width()])), b[group.Width():]
		}
	}
	whole := t.Size - t.Scale
	take(whole % 9)
	take(whole - whole%9)
	text += "."
	take(t.Scale)
	return text
}
