package expr

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/sqlerr"
)

// A document is held as the text that MySQL prints for it, and opened one level at a time.
type (
	document = json.RawMessage
	object   = map[string]document
	array    = []document
)

const (
	maxJSONDepth = 100
	maxJSONSize  = 4 << 20
)

var errJSONSize = sqlerr.Refuse("a JSON document of more than %d MB", maxJSONSize>>20)

func asObject(d document) (o object, ok bool) {
	ok = len(d) > 0 && d[0] == '{' && json.Unmarshal(d, &o) == nil
	return o, ok
}

func asArray(d document) (a array, ok bool) {
	ok = len(d) > 0 && d[0] == '[' && json.Unmarshal(d, &a) == nil
	return a, ok
}

func quote(s string) document {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(s)
	return bytes.TrimSpace(out.Bytes())
}

func unquote(v value) string {
	var s string
	if text := v.String(); !strings.HasPrefix(text, `"`) || json.Unmarshal([]byte(text), &s) != nil {
		return text
	}
	return s
}

func fromArray(a array) document {
	out := document("[")
	for i, element := range a {
		if i > 0 {
			out = append(out, ", "...)
		}
		out = append(out, element...)
	}
	return append(out, ']')
}

// sortedKeys returns an object's keys in MySQL's order, shortest first.
func sortedKeys(o object) []string {
	return slices.SortedFunc(maps.Keys(o), func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) })
}

func fromObject(o object) document {
	var members array
	for _, key := range sortedKeys(o) {
		members = append(members, slices.Concat(quote(key), document(": "), o[key]))
	}
	out := fromArray(members)
	out[0], out[len(out)-1] = '{', '}'
	return out
}

// normalize returns a valid document as MySQL prints it, or nil if it is too deep.
func normalize(d document, depth int) document {
	if depth > maxJSONDepth {
		return nil
	}
	if o, ok := asObject(d); ok {
		for key, member := range o {
			if o[key] = normalize(member, depth+1); o[key] == nil {
				return nil
			}
		}
		return fromObject(o)
	}
	if a, ok := asArray(d); ok {
		for i := range a {
			if a[i] = normalize(a[i], depth+1); a[i] == nil {
				return nil
			}
		}
		return fromArray(a)
	}
	if d[0] == '"' {
		return quote(unquote(index.JSON(string(d))))
	}
	if f, err := strconv.ParseFloat(string(d), 64); err == nil && bytes.ContainsAny(d, ".eE") {
		return embed(index.Float(f))
	}
	return d
}

// ParseJSON reads a value as JSON text, as storing it in a JSON column does.
func ParseJSON(v value) (value, error) {
	if v.Kind() == index.KindJSON || v.IsNull() {
		return v, nil
	}
	if len(v.String()) > maxJSONSize {
		return value{}, errJSONSize
	}
	var d document
	if text := bytes.TrimSpace([]byte(v.String())); v.Kind() == index.KindText && json.Valid(text) {
		d = normalize(text, 1)
	}
	if d == nil {
		return value{}, sqlerr.BadJSON.New(v.String())
	}
	return index.JSON(string(d)), nil
}

func toJSON(v value) (value, error) {
	if v.Kind() == index.KindText {
		return ParseJSON(v)
	}
	return index.JSON(string(embed(v))), nil
}

// embed returns a value as a part of a document, where a string is a string.
func embed(v value) document {
	switch text := v.String(); {
	case v.IsNull():
		return document("null")
	case v.Kind() == index.KindFloat && !strings.ContainsAny(text, ".e"):
		return document(text + ".0")
	case v.Kind() == index.KindJSON, v.Kind().Numeric() && v.Kind() != index.KindBit:
		return document(text)
	default:
		return quote(text)
	}
}

func (env *Env) compareJSON(a, b value) int {
	scalar := func(v value) (rank int, _ value) {
		d := embed(v)
		if rank = strings.IndexByte(`n0"{[ft`, d[0]); rank < 0 || d[0] == '0' {
			return 1, index.Decimal(index.Text(string(d)).Decimal())
		}
		return rank, index.Bytes(unquote(index.JSON(string(d))))
	}
	rankA, a := scalar(a)
	rankB, b := scalar(b)
	if rankA != rankB {
		return cmp.Compare(rankA, rankB)
	}
	return env.Compare(a, b, nil)
}

func (c call) document(v value) document {
	parsed, err := ParseJSON(v)
	if errors.Is(err, errJSONSize) {
		c.fail(err)
	}
	if err != nil {
		c.fail(sqlerr.BadJSONArgument.New(c.Name, v.String()))
		return document("null")
	}
	return document(parsed.String())
}

// step is one leg of a path: a member, or a position if that is not negative.
type step struct {
	member   string
	position int
}

var pathStep = regexp.MustCompile(`^\s*(?:\.([\pL_$][\pL\d_$]*|"(?:[^"\\]|\\.)*")|\[(\d{1,9})\])`)

func (c call) path(v value) (path []step) {
	rest, ok := strings.CutPrefix(strings.TrimSpace(v.String()), "$")
	for ok && rest != "" && len(path) < maxJSONDepth {
		m := pathStep.FindStringSubmatch(rest)
		if ok = m != nil; ok {
			position, err := strconv.Atoi(m[2])
			if err != nil {
				position = -1
			}
			path, rest = append(path, step{unquote(index.Text(m[1])), position}), rest[len(m[0]):]
		}
	}
	if strings.Contains(rest, "*") || strings.Contains(rest, "last") || strings.Contains(rest, " to ") {
		c.fail(sqlerr.Refuse("the JSON path %s", v))
	} else if !ok || rest != "" {
		c.fail(sqlerr.BadJSONPath.New(v.String()))
	}
	return path
}

// edit replaces what a path leads to with change's result. Nil stands for nothing there.
func edit(d document, path []step, change func(document) document) document {
	if len(path) == 0 {
		return change(d)
	}
	if o, ok := asObject(d); ok && path[0].position < 0 {
		if o[path[0].member] = edit(o[path[0].member], path[1:], change); o[path[0].member] == nil {
			delete(o, path[0].member)
		}
		return fromObject(o)
	}
	if a, ok := asArray(d); ok && path[0].position >= 0 {
		at := min(path[0].position, len(a))
		a = append(a, nil)
		a[at] = edit(a[at], path[1:], change)
		return fromArray(slices.DeleteFunc(a, func(element document) bool { return element == nil }))
	}
	if d != nil && path[0].position == 0 { // anything is an array of itself
		return edit(d, path[1:], change)
	}
	return d
}

func (c call) extract(args []value) (found document) {
	if len(args) == 1 {
		return c.document(args[0])
	}
	edit(c.document(args[0]), c.path(args[1]), func(d document) document {
		found = d
		return d
	})
	return found
}

func jsonValue(d document) value {
	if d == nil {
		return value{}
	}
	return index.JSON(string(d))
}

func contains(env *Env, target, candidate document) bool {
	if a, ok := asArray(target); ok {
		wanted, several := asArray(candidate)
		if !several {
			wanted = array{candidate}
		}
		return !slices.ContainsFunc(wanted, func(w document) bool {
			return !slices.ContainsFunc(a, func(element document) bool { return contains(env, element, w) })
		})
	}
	o, ok := asObject(target)
	wanted, both := asObject(candidate)
	if !ok || !both {
		return env.compareJSON(jsonValue(target), jsonValue(candidate)) == 0
	}
	for key, w := range wanted {
		if o[key] == nil || !contains(env, o[key], w) {
			return false
		}
	}
	return true
}

func mergePatch(target, patch document) document {
	changes, ok := asObject(patch)
	if !ok {
		return patch
	}
	o, ok := asObject(target)
	if !ok {
		o = object{}
	}
	for key, change := range changes {
		if o[key] = mergePatch(o[key], change); string(change) == "null" {
			delete(o, key)
		}
	}
	return fromObject(o)
}

// editor makes a function of a document and pairs of path and value.
func editor(change func(old, given document) document) *function {
	return eager(3, many, someJSON, func(c call, args []value) value {
		if args[0].IsNull() {
			return value{}
		}
		d := c.document(args[0])
		for pair := range slices.Chunk(args[1:], 2) {
			if len(pair) < 2 {
				return c.fail(sqlerr.ArgumentCount.New(c.Name))
			}
			d = edit(d, c.path(pair[0]), func(old document) document { return change(old, embed(pair[1])) })
		}
		return jsonValue(d)
	})
}

func jsonFunctions() map[string]*function {
	return map[string]*function{
		"json_extract": strict(2, 2, someJSON, func(c call, args []value) value { return jsonValue(c.extract(args)) }),
		"json_unquote": strict(1, 1, aText, func(c call, args []value) value { return c.text(unquote(args[0])) }),
		"json_quote":   strict(1, 1, aText, func(c call, args []value) value { return c.text(string(quote(args[0].String()))) }),
		"json_valid": strict(1, 1, anInt, func(c call, args []value) value {
			_, err := ParseJSON(args[0])
			if errors.Is(err, errJSONSize) {
				return c.fail(err)
			}
			return Bool(err == nil)
		}),
		"json_array": eager(0, many, someJSON, func(_ call, args []value) value {
			a := make(array, len(args))
			for i, v := range args {
				a[i] = embed(v)
			}
			return jsonValue(fromArray(a))
		}),
		"json_object": eager(0, many, someJSON, func(c call, args []value) value {
			o := object{}
			for pair := range slices.Chunk(args, 2) {
				if len(pair) < 2 {
					return c.fail(sqlerr.ArgumentCount.New(c.Name))
				}
				o[pair[0].String()] = embed(pair[1])
			}
			return jsonValue(fromObject(o))
		}),
		"json_set": editor(func(_, given document) document { return given }),
		"json_insert": editor(func(old, given document) document {
			if old == nil {
				return given
			}
			return old
		}),
		"json_replace": editor(func(old, given document) document {
			if old == nil {
				return nil
			}
			return given
		}),
		"json_array_append": editor(func(old, given document) document {
			if a, ok := asArray(old); ok {
				return fromArray(append(a, given))
			} else if old == nil {
				return nil
			}
			return fromArray(array{old, given})
		}),
		"json_remove": strict(2, many, someJSON, func(c call, args []value) value {
			d := c.document(args[0])
			for _, path := range args[1:] {
				d = edit(d, c.path(path), func(document) document { return nil })
			}
			return jsonValue(d)
		}),
		"json_merge_patch": strict(2, many, someJSON, func(c call, args []value) value {
			d := c.document(args[0])
			for _, patch := range args[1:] {
				d = mergePatch(d, c.document(patch))
			}
			return jsonValue(d)
		}),
		"json_contains": strict(2, 3, anInt, func(c call, args []value) value {
			if target := c.extract(slices.Concat(args[:1], args[2:])); target != nil {
				return Bool(contains(c.Env, target, c.document(args[1])))
			}
			return value{}
		}),
		"json_contains_path": strict(3, many, anInt, func(c call, args []value) value {
			all := strings.EqualFold(args[1].String(), "all")
			return Bool(all != slices.ContainsFunc(args[2:], func(path value) bool { return (c.extract([]value{args[0], path}) == nil) == all }))
		}),
		"json_memberof": strict(2, 2, anInt, func(c call, args []value) value {
			return Bool(contains(c.Env, c.document(args[1]), fromArray(array{embed(args[0])})))
		}),
		"json_keys": strict(1, 2, someJSON, func(c call, args []value) value {
			o, ok := asObject(c.extract(args))
			if !ok {
				return value{}
			}
			var keys array
			for _, key := range sortedKeys(o) {
				keys = append(keys, quote(key))
			}
			return jsonValue(fromArray(keys))
		}),
		"json_type": strict(1, 1, aText, func(c call, args []value) value {
			d := c.document(args[0])
			number := "INTEGER"
			if bytes.ContainsAny(d, ".e") {
				number = "DOUBLE"
			}
			return c.text(cmp.Or(map[byte]string{'{': "OBJECT", '[': "ARRAY", '"': "STRING", 't': "BOOLEAN", 'f': "BOOLEAN", 'n': "NULL"}[d[0]], number))
		}),
		"json_length": strict(1, 2, anInt, func(c call, args []value) value {
			d := c.extract(args)
			o, isObject := asObject(d)
			a, isArray := asArray(d)
			if isObject || isArray {
				return index.Int(int64(len(o) + len(a)))
			} else if d == nil {
				return value{}
			}
			return index.Int(1)
		}),
	}
}
