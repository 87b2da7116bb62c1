package expr

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/sqlerr"
)

func isInteger(k index.Kind) bool {
	return k == index.KindInt || k == index.KindUint || k == index.KindBit || k == index.KindEnum
}

func isString(k index.Kind) bool {
	return k == index.KindText || k == index.KindBytes || k == index.KindEnum
}

// Compare orders two values that are not NULL, converting between kinds as MySQL does.
func (env *Env) Compare(a, b value, collation *index.Collation) int {
	ka, kb := a.Kind(), b.Kind()
	switch {
	case ka == index.KindInt && kb == index.KindInt:
		return cmp.Compare(a.Int(), b.Int())
	case ka == index.KindDecimal || kb == index.KindDecimal:
		if x, y, _, ok := index.Aligned(a, b); ok {
			return cmp.Compare(x, y)
		}
	}
	switch {
	case ka == index.KindJSON || kb == index.KindJSON:
		return env.compareJSON(a, b)
	case (isString(ka) || ka == index.KindBit) && (isString(kb) || kb == index.KindBit) && (ka != kb || ka != index.KindBit):
		if ka == index.KindBytes || kb == index.KindBytes {
			return strings.Compare(a.String(), b.String())
		}
		return collation.Compare(a.String(), b.String())
	case ka.Temporal() || kb.Temporal():
		return env.compareTemporal(a, b)
	case isInteger(ka) && isInteger(kb):
		if negative := ka == index.KindInt && a.Int() < 0; negative != (kb == index.KindInt && b.Int() < 0) {
			return cmp.Compare(a.Float(), b.Float())
		}
		return cmp.Compare(uint64(a.Int()), uint64(b.Int()))
	}
	if order := cmp.Compare(env.number(a).Float(), env.number(b).Float()); order != 0 || ka == index.KindFloat || kb == index.KindFloat {
		return order
	}
	return a.Decimal().Cmp(b.Decimal())
}

func (env *Env) compareTemporal(a, b value) int {
	if a.Kind() == index.KindTime || b.Kind() == index.KindTime {
		x, _ := a.Duration()
		y, _ := b.Duration()
		return cmp.Compare(x, y)
	}
	x, okA := a.Time()
	y, okB := b.Time()
	for _, v := range []value{a, b} {
		if (!okA || !okB) && isString(v.Kind()) && !strings.HasPrefix(v.String(), "0000-00-00") {
			if _, ok := v.Time(); !ok {
				env.fail(sqlerr.WrongValue.New("DATETIME", v))
			}
		}
	}
	return x.Compare(y)
}

// Order compares for ORDER BY and GROUP BY, where NULL comes first and an ENUM goes by its position.
func (env *Env) Order(a, b value, collation *index.Collation) int {
	switch {
	case a.IsNull() || b.IsNull():
		return cmp.Compare(min(a.Kind(), 1), min(b.Kind(), 1))
	case a.Kind() == index.KindEnum && b.Kind() == index.KindEnum:
		return cmp.Compare(a.Int(), b.Int())
	}
	return env.Compare(a, b, collation)
}

// AppendHash appends bytes that are the same for values that are equal in GROUP BY or DISTINCT.
func AppendHash(to []byte, v value, collation *index.Collation) []byte {
	text := v.String()
	switch kind := v.Kind(); kind {
	case index.KindNull:
		return append(to, 0)
	case index.KindText, index.KindEnum:
		return collation.AppendKey(append(to, 1), text)
	case index.KindDecimal:
		text = v.Decimal().String()
	case index.KindDate, index.KindDateTime:
		t, _ := v.Time()
		text = index.DateTime(t, 6).String()
	}
	return append(append(append(to, 2), strings.ReplaceAll(text, "\x00", "\x00\x01")...), 0, 0)
}

// Bool returns 1 or 0.
func Bool(b bool) value {
	if b {
		return index.Int(1)
	}
	return index.Int(0)
}

// Satisfies reports whether the result of a Compare makes a comparison true.
func Satisfies(operator string, order int) bool {
	switch operator {
	case "<":
		return order < 0
	case "<=":
		return order <= 0
	case ">":
		return order > 0
	case ">=":
		return order >= 0
	}
	return (order == 0) != (operator == "<>")
}

func (c call) compare(operator string, a, b value) value {
	if a.IsNull() || b.IsNull() {
		return value{}
	}
	return Bool(Satisfies(operator, c.Compare(a, b, c.collation)))
}

func comparisonFunctions() map[string]*function {
	extreme := func(c call, args []value) value {
		order := func(a, b value) int { return c.Compare(a, b, c.collation) }
		if c.Name == "least" {
			return c.asResult(slices.MinFunc(args, order))
		}
		return c.asResult(slices.MaxFunc(args, order))
	}
	return map[string]*function{
		"= <> < <= > >=": lazy(2, 2, anInt, func(e *Expr, env *Env) value {
			return call{e, env}.compare(e.Name, e.Args[0].Eval(env), e.Args[1].Eval(env))
		}).comparing(),
		"<=>": eager(2, 2, anInt, func(c call, args []value) value {
			return Bool(args[0].IsNull() && args[1].IsNull() || c.compare("=", args[0], args[1]) == Bool(true))
		}).comparing(),
		"between": eager(3, 3, anInt, func(c call, args []value) value {
			low, high := c.compare(">=", args[0], args[1]), c.compare("<=", args[0], args[2])
			if low == Bool(true) || high == Bool(false) {
				return high
			}
			return low
		}).comparing(),
		"in":             lazy(2, many, anInt, in).comparing(),
		"least greatest": strict(2, many, Merged, extreme).comparing(),
		"strcmp": strict(2, 2, anInt, func(c call, args []value) value {
			return index.Int(int64(c.collation.Compare(args[0].String(), args[1].String())))
		}).comparing(),
		"field": eager(2, many, anInt, func(c call, args []value) value {
			return index.Int(int64(1 + slices.IndexFunc(args[1:], func(v value) bool { return c.compare("=", args[0], v) == Bool(true) })))
		}).comparing(),
		"like":        strict(3, 3, anInt, like).comparing(),
		"regexp_like": strict(2, 2, anInt, regexpLike).comparing(),
	}
}

func in(e *Expr, env *Env) value {
	needle := e.Args[0].Eval(env)
	if list := env.sortedList(e); len(list) > 0 && list[0].Kind() == needle.Kind() {
		_, found := slices.BinarySearchFunc(list, needle, func(a, b value) int { return env.Compare(a, b, e.collation) })
		return Bool(found)
	}
	result := Bool(false)
	for _, arg := range e.Args[1:] {
		if equal := (call{e, env}).compare("=", needle, arg.Eval(env)); equal.IsNull() {
			result = equal
		} else if equal == Bool(true) {
			return equal
		}
	}
	return result
}

// sortedList returns the values of a long IN list of constants, as the kind of what is looked for; or nil.
func (env *Env) sortedList(e *Expr) []value {
	const short = 8
	list, known := env.lists[e]
	if known || len(e.Args) <= short {
		return list
	}
	for _, arg := range e.Args[1:] {
		if arg.Op != Const && arg.Op != Param && arg.Op != Literal && !arg.Is("negate") || arg.Tables != 0 {
			list = nil
			break
		}
		v := arg.Eval(env)
		converted, _ := e.Args[0].Type.Convert(v)
		if v.IsNull() || converted.Kind() == index.KindText && v.Kind() != index.KindText {
			list = nil
			break
		}
		if env.Compare(converted, v, e.collation) == 0 {
			list = append(list, converted)
		}
	}
	slices.SortFunc(list, func(a, b value) int { return env.Compare(a, b, e.collation) })
	if env.lists == nil {
		env.lists = map[*Expr][]value{}
	}
	env.lists[e] = list
	return list
}

// PatternChar is one character of a LIKE pattern.
type PatternChar struct {
	Text     string
	Wildcard bool
}

// Pattern takes a LIKE pattern apart.
func Pattern(pattern, escape string) (chars []PatternChar) {
	all := strings.Split(pattern, "")
	for i := 0; i < len(all); i++ {
		if all[i] == escape && i+1 < len(all) {
			i++
			chars = append(chars, PatternChar{Text: all[i]})
		} else {
			chars = append(chars, PatternChar{all[i], all[i] == "%" || all[i] == "_"})
		}
	}
	return chars
}

func like(c call, args []value) value {
	if !c.maySearch(args[0].String(), args[1].String()) {
		return value{}
	}
	text, pattern := args[0].String(), Pattern(args[1].String(), args[2].String())
	binary := args[0].Kind() == index.KindBytes || args[1].Kind() == index.KindBytes
	// Only the latest % ever needs to take more.
	at, retryPattern, retryText := 0, -1, ""
	for text != "" || at < len(pattern) {
		_, size := utf8.DecodeRuneInString(text)
		switch {
		case at < len(pattern) && pattern[at] == (PatternChar{"%", true}):
			at++
			retryPattern, retryText = at, text
		case at < len(pattern) && text != "" && (pattern[at].Wildcard || pattern[at].Text == text[:size] ||
			!binary && c.collation.Compare(pattern[at].Text, text[:size]) == 0):
			at, text = at+1, text[size:]
		case retryPattern < 0 || retryText == "":
			return Bool(false)
		default:
			_, size = utf8.DecodeRuneInString(retryText)
			retryText = retryText[size:]
			at, text = retryPattern, retryText
		}
	}
	return Bool(true)
}

func regexpLike(c call, args []value) value {
	pattern := args[1].String()
	if !c.maySearch(args[0].String(), pattern) {
		return value{}
	} else if strings.HasSuffix(c.collation.String(), "_ci") {
		pattern = "(?i)" + pattern
	}
	matched, err := regexp.MatchString(pattern, args[0].String())
	if err != nil {
		return c.fail(sqlerr.Refuse("the regular expression %q", args[1]))
	}
	return Bool(matched)
}
