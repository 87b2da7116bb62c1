package expr

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/sqlerr"
)

// maxString is max_allowed_packet: a longer result is NULL.
const maxString = 64 << 20

func aString(args []*Expr) *index.Type {
	if slices.ContainsFunc(args, func(e *Expr) bool { return e.Type.Kind == index.KindBytes }) {
		return typeOfKind[index.KindBytes]
	}
	return typeOfKind[index.KindText]
}

func isBinary(v value) bool { return v.Kind() == index.KindBytes || v.Kind() == index.KindBit }

// length counts a value's characters, or its bytes if it is binary.
func length(v value) int {
	if isBinary(v) {
		return len(v.String())
	}
	return utf8.RuneCountInString(v.String())
}

// split cuts a value after at most n of what length counts.
func split(v value, n int) (before, after string) {
	s := v.String()
	at := min(n, len(s))
	if !isBinary(v) {
		for at = 0; n > 0 && at < len(s); n-- {
			_, size := utf8.DecodeRuneInString(s[at:])
			at += size
		}
	}
	return s[:at], s[at:]
}

// middle returns at most n characters, after skipping some.
func middle(v value, skip, n int) string {
	_, rest := split(v, skip)
	if isBinary(v) {
		return rest[:min(n, len(rest))]
	}
	part, _ := split(index.Text(rest), n)
	return part
}

func reverse(args []value) string {
	s := args[0].String()
	reversed := make([]byte, len(s))
	for size := 1; s != ""; s = s[size:] {
		if !isBinary(args[0]) {
			_, size = utf8.DecodeRuneInString(s)
		}
		copy(reversed[len(s)-size:], s[:size])
	}
	return string(reversed)
}

func (c call) text(s string) value {
	if len(s) > maxString || c.Spend(len(s)) != nil {
		return value{}
	} else if c.Type.Kind == index.KindBytes {
		return index.Bytes(s)
	}
	return index.Text(s)
}

func count(v value, most int) int { return int(max(0, min(v.Float(), float64(most)))) }

func stringFunctions() map[string]*function {
	text := func(least, most int, body func(args []value) string) *function {
		return strict(least, most, aString, func(c call, args []value) value { return c.text(body(args)) })
	}
	simple := func(result typing, change func(string) string) *function {
		return strict(1, 1, result, func(c call, args []value) value { return c.text(change(args[0].String())) })
	}
	size := func(measure func(value) int) *function {
		return strict(1, 1, anInt, func(_ call, args []value) value { return index.Int(int64(measure(args[0]))) })
	}
	return map[string]*function{
		"concat":                       strict(1, many, aString, func(c call, args []value) value { return c.join(args, "") }),
		"concat_ws":                    eager(2, many, aString, concatWS),
		"lower lcase":                  simple(aString, strings.ToLower),
		"upper ucase":                  simple(aString, strings.ToUpper),
		"ltrim":                        simple(aString, func(s string) string { return strings.TrimLeft(s, " ") }),
		"rtrim":                        simple(aString, func(s string) string { return strings.TrimRight(s, " ") }),
		"md5":                          simple(aText, func(s string) string { return fmt.Sprintf("%x", md5.Sum([]byte(s))) }),
		"sha sha1":                     simple(aText, func(s string) string { return fmt.Sprintf("%x", sha1.Sum([]byte(s))) }),
		"sha2":                         strict(2, 2, aText, sha2),
		"convert":                      strict(2, 2, aText, func(c call, args []value) value { return c.text(args[0].String()) }),
		"length octet_length":          size(func(v value) int { return len(v.String()) }),
		"char_length character_length": size(length),
		"ascii":                        size(func(v value) int { return int((v.String() + "\x00")[0]) }),
		"trim":                         text(1, 3, trim),
		"substring substr mid":         text(2, 3, substring),
		"substring_index":              text(3, 3, substringIndex),
		"left":                         text(2, 2, func(args []value) string { return middle(args[0], 0, count(args[1], maxString)) }),
		"right": text(2, 2, func(args []value) string {
			all := length(args[0])
			return middle(args[0], all-count(args[1], all), all)
		}),
		"reverse":               text(1, 1, reverse),
		"replace":               strict(3, 3, aString, replace),
		"repeat":                strict(2, 2, aString, func(c call, args []value) value { return c.repeat(args[0].String(), args[1]) }),
		"space":                 strict(1, 1, aText, func(c call, args []value) value { return c.repeat(" ", args[0]) }),
		"lpad rpad":             strict(3, 3, aString, pad),
		"locate position instr": strict(2, 3, anInt, locate).comparing(),
		"elt": eager(2, many, aString, func(c call, args []value) value {
			if n := count(args[0], len(args)); n > 0 && n < len(args) {
				return c.asResult(args[n])
			}
			return value{}
		}),
		"find_in_set": strict(2, 2, anInt, func(c call, args []value) value {
			position, sought := int64(0), args[0].String()
			for member := range strings.SplitSeq(args[1].String(), ",") {
				if position++; !c.maySearch(args[1].String(), sought) || c.collation.Compare(member, sought) == 0 {
					return index.Int(position)
				}
			}
			return index.Int(0)
		}).comparing(),
		"hex": strict(1, 1, aText, func(c call, args []value) value {
			if v := args[0]; v.Kind().Numeric() && (v.Kind() != index.KindBit || c.Args[0].Op == Column) {
				return c.text(fmt.Sprintf("%X", uint64(v.Int())))
			}
			return c.text(fmt.Sprintf("%X", args[0].String()))
		}),
		"unhex": strict(1, 1, returns(index.KindBytes), func(c call, args []value) value {
			digits := args[0].String()
			if bytes, err := hex.DecodeString(strings.Repeat("0", len(digits)%2) + digits); err == nil {
				return c.text(string(bytes))
			}
			return value{}
		}),
		"uuid_to_bin": strict(1, 2, returns(index.KindBytes), uuidToBin),
		"bin_to_uuid": strict(1, 2, aText, binToUUID),
	}
}

func (c call) join(values []value, separator string) value {
	var parts []string
	size := 0
	for _, v := range values {
		if !v.IsNull() {
			parts = append(parts, v.String())
			size += len(parts[len(parts)-1]) + len(separator)
		}
	}
	if size > maxString {
		return value{}
	}
	return c.text(strings.Join(parts, separator))
}

func concatWS(c call, args []value) value {
	if args[0].IsNull() {
		return value{}
	}
	return c.join(args[1:], args[0].String())
}

func (c call) repeat(s string, times value) value {
	if float64(len(s))*times.Float() > maxString {
		return value{}
	}
	return c.text(strings.Repeat(s, count(times, maxString)))
}

func replace(c call, args []value) value {
	s, old, with := args[0].String(), args[1].String(), args[2].String()
	if old == "" {
		return c.text(s)
	} else if strings.Count(s, old)*len(with) > maxString {
		return value{}
	}
	return c.text(strings.ReplaceAll(s, old, with))
}

func trim(args []value) string {
	s, cut, side := args[0].String(), " ", "BOTH"
	if len(args) > 1 {
		cut = args[1].String()
	}
	if len(args) > 2 {
		side = args[2].String()
	}
	for side != "TRAILING" && cut != "" && strings.HasPrefix(s, cut) {
		s = s[len(cut):]
	}
	for side != "LEADING" && cut != "" && strings.HasSuffix(s, cut) {
		s = s[:len(s)-len(cut)]
	}
	return s
}

func substring(args []value) string {
	all, from := length(args[0]), args[1].Int()
	if from < 0 {
		from += int64(all) + 1
	}
	if from < 1 || from > int64(all) {
		return ""
	}
	if len(args) > 2 {
		all = count(args[2], all)
	}
	return middle(args[0], int(from)-1, all)
}

func substringIndex(args []value) string {
	separator := args[1].String()
	if separator == "" {
		return ""
	}
	s, n := args[0].String(), args[2].Float()
	parts := strings.Count(s, separator) + 1
	before := count(args[2], parts)
	if n < 0 {
		before = parts - count(index.Float(-n), parts)
	}
	at := 0 // just past the separator after so many parts, as if the last had one too
	for part := range strings.SplitSeq(s, separator) {
		if before--; before >= 0 {
			at += len(part) + len(separator)
		}
	}
	if n < 0 {
		return s[min(at, len(s)):]
	}
	return s[:max(0, at-len(separator))]
}

func pad(c call, args []value) value {
	all, filler, size := length(args[0]), length(args[2]), args[1].Float()
	if size < 0 || size > maxString/4 {
		return value{}
	}
	missing := int(size) - all
	if missing <= 0 || filler == 0 {
		return c.text(middle(args[0], 0, int(size)))
	}
	padding := strings.Repeat(args[2].String(), missing/filler) + middle(args[2], 0, missing%filler)
	if c.Name == "lpad" {
		return c.text(padding + args[0].String())
	}
	return c.text(args[0].String() + padding)
}

func locate(c call, args []value) value {
	needle, all, from := args[0], args[1], 1
	if c.Name == "instr" {
		needle, all = all, needle
	}
	if len(args) > 2 {
		from = count(args[2], maxString)
	}
	if from < 1 || !c.maySearch(all.String(), needle.String()) {
		return index.Int(0)
	}
	size, last := length(needle), length(all)-length(needle)+1
	for skip := from - 1; from <= last; from, skip = from+1, 1 {
		if _, rest := split(all, skip); isBinary(all) {
			all = index.Bytes(rest)
		} else {
			all = index.Text(rest)
		}
		if c.collation.Compare(middle(all, 0, size), needle.String()) == 0 {
			return index.Int(int64(from))
		}
	}
	return index.Int(0)
}

func sha2(c call, args []value) value {
	data := []byte(args[0].String())
	switch args[1].Int() {
	case 0, 256:
		return c.text(fmt.Sprintf("%x", sha256.Sum256(data)))
	case 224:
		return c.text(fmt.Sprintf("%x", sha256.Sum224(data)))
	case 384:
		return c.text(fmt.Sprintf("%x", sha512.Sum384(data)))
	case 512:
		return c.text(fmt.Sprintf("%x", sha512.Sum512(data)))
	}
	return value{}
}

func uuidToBin(c call, args []value) value {
	b, err := hex.DecodeString(strings.NewReplacer("-", "", "{", "", "}", "").Replace(args[0].String()))
	if err != nil || len(b) != 16 {
		return c.fail(sqlerr.BadArgument.New("string", args[0], c.Name))
	}
	if len(args) > 1 && c.truth(args[1]) {
		b = slices.Concat(b[6:8], b[4:6], b[:4], b[8:])
	}
	return c.text(string(b))
}

func binToUUID(c call, args []value) value {
	b := args[0].String()
	if len(b) != 16 {
		return c.fail(sqlerr.BadArgument.New("string", args[0], c.Name))
	}
	if len(args) > 1 && c.truth(args[1]) {
		b = b[4:8] + b[2:4] + b[:2] + b[8:]
	}
	return c.text(fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:]))
}
