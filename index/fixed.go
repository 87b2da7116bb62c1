package index

import "strconv"

// FixedDigits is how many digits [Value.Fixed] takes. Most exact numbers have
// no more, and so can be computed with in an int64.
const FixedDigits = 18

var powersOfTen = func() (powers [FixedDigits + 1]int64) {
	for i, power := 0, int64(1); i < len(powers); i, power = i+1, power*10 {
		powers[i] = power
	}
	return powers
}()

// Fixed returns the DECIMAL whose digits are those of n, with scale of them after the point.
func Fixed(n int64, scale int) Value {
	var buffer, digitBuffer [48]byte
	text, size := buffer[:0], uint64(n)
	if n < 0 {
		text, size = append(text, '-'), -size
	}
	digits := strconv.AppendUint(digitBuffer[:0], size, 10)
	for range scale + 1 - len(digits) {
		text = append(text, '0')
	}
	if text = append(text, digits...); scale > 0 {
		point := len(text) - scale
		text = append(text[:point+1], text[point:]...)
		text[point] = '.'
	}
	return Value{kind: KindDecimal, s: string(text)}
}

// Fixed returns the digits of a signed integer or a DECIMAL, and how many of
// them are after the point. It fails for other kinds, and for too many digits.
func (v Value) Fixed() (n int64, scale int, ok bool) {
	if v.kind != KindDecimal {
		n = int64(v.n)
		return n, 0, v.kind == KindInt && fits(n, FixedDigits)
	}
	sign, digits := int64(1), 0
	for i, c := range []byte(v.s) {
		switch c {
		case '-':
			sign = -1
		case '.':
			scale = len(v.s) - i - 1
		default:
			n, digits = n*10+int64(c-'0'), digits+1
		}
	}
	return sign * n, scale, digits <= FixedDigits
}

// Aligned is [Value.Fixed] for two values, at the larger of their scales.
func Aligned(a, b Value) (x, y int64, scale int, ok bool) {
	x, scaleX, okX := a.Fixed()
	y, scaleY, okY := b.Fixed()
	if scale = max(scaleX, scaleY); okX && okY {
		x, okX = shifted(x, scale-scaleX)
		y, okY = shifted(y, scale-scaleY)
	}
	return x, y, scale, okX && okY
}

// shifted appends zeros to a number, unless that makes too many digits.
func shifted(n int64, zeros int) (int64, bool) {
	if zeros < 0 || zeros > FixedDigits {
		return 0, false
	}
	return n * powersOfTen[zeros], fits(n, FixedDigits-zeros)
}

func fits(n int64, digits int) bool {
	limit := powersOfTen[min(digits, FixedDigits)]
	return -limit < n && n < limit
}

// exactDecimal converts a short number that a DECIMAL column holds without rounding.
func (t *Type) exactDecimal(v Value) (Value, bool) {
	n, scale, ok := v.Fixed()
	if ok {
		n, ok = shifted(n, t.Scale-scale)
	}
	if ok = ok && fits(n, t.Size); ok && (v.kind != KindDecimal || scale != t.Scale) {
		v = Fixed(n, t.Scale)
	}
	return v, ok
}
