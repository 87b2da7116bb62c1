package parse

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/nextkey/nextkey/index"
)

// Bind returns a statement with literals in place of its question marks.
func Bind(sql string, args []index.Value) string {
	var bound strings.Builder
	copied := 0
	for scanner := (Scanner{Text: sql}); len(args) > 0; {
		t := scanner.Next()
		if t.Kind == End {
			break
		} else if !t.Is("?") {
			continue
		}
		if bound.WriteString(sql[copied:t.Offset]); t.Offset > 0 && isLetter(sql[t.Offset-1]) {
			bound.WriteByte(' ')
		}
		if bound.WriteString(Literal(args[0])); t.EndOffset() < len(sql) && isLetter(sql[t.EndOffset()]) {
			bound.WriteByte(' ')
		}
		copied, args = t.EndOffset(), args[1:]
	}
	return bound.String() + sql[copied:]
}

var escapes = strings.NewReplacer(`'`, `''`, `\`, `\\`, "\n", `\n`, "\r", `\r`, "\x00", `\0`)

// Literal returns a value as SQL, on one line.
func Literal(v index.Value) string {
	switch v.Kind() {
	case index.KindNull, index.KindInt, index.KindUint, index.KindDecimal:
		return v.String()
	case index.KindFloat:
		text := strconv.FormatFloat(v.Float(), 'g', -1, 64)
		if !strings.Contains(text, "e") {
			text += "e0" // or it would be a DECIMAL
		}
		return text
	case index.KindBit:
		return fmt.Sprintf("b'%b'", uint64(v.Int()))
	case index.KindBytes:
		if v.String() != "" {
			return fmt.Sprintf("0x%X", v.String())
		}
	}
	return "'" + escapes.Replace(v.String()) + "'"
}
