package parse

import (
	"math"
	"strconv"
	"strings"

	"github.com/pingcap/tidb/pkg/parser/mysql"
	"github.com/pingcap/tidb/pkg/parser/types"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/ast"
)

var sizes = map[byte]int{
	mysql.TypeTiny: 1, mysql.TypeShort: 2, mysql.TypeInt24: 3, mysql.TypeLong: 4, mysql.TypeLonglong: 8, mysql.TypeYear: 1,
	mysql.TypeFloat: 4, mysql.TypeDouble: 8,
	mysql.TypeTinyBlob: 1<<8 - 1, mysql.TypeBlob: 1<<16 - 1, mysql.TypeMediumBlob: 1<<24 - 1, mysql.TypeLongBlob: math.MaxInt32,
}

// columnType returns a column with only its type filled in.
func columnType(n *types.FieldType) ast.ColumnDef {
	lengthOr := func(usual int) int {
		if n.GetFlen() < 0 {
			return usual
		}
		return min(n.GetFlen(), math.MaxInt32)
	}
	t := index.Type{Size: sizes[n.GetType()], Scale: max(0, n.GetDecimal())}
	stringKind := index.KindText
	if n.GetCharset() == "binary" {
		stringKind = index.KindBytes
	}
	name := n.CompactStr()
	switch n.GetType() {
	case mysql.TypeTiny, mysql.TypeShort, mysql.TypeInt24, mysql.TypeLong, mysql.TypeLonglong, mysql.TypeYear:
		if t.Kind, t.Scale = index.KindInt, 0; mysql.HasUnsignedFlag(n.GetFlag()) || n.GetType() == mysql.TypeYear {
			t.Kind, t.Year = index.KindUint, n.GetType() == mysql.TypeYear
		}
		if mysql.HasZerofillFlag(n.GetFlag()) && !t.Year {
			t.ZeroFill = uint8(lengthOr(len(strconv.FormatUint(math.MaxUint64>>(64-8*t.Size), 10))))
		}
		if t.ZeroFill > 0 {
			name, _, _ = strings.Cut(name, "(")
			return ast.ColumnDef{Type: t, TypeName: name + "(" + strconv.Itoa(int(t.ZeroFill)) + ") unsigned zerofill"}
		} else if name != "tinyint(1)" {
			name, _, _ = strings.Cut(name, "(")
		}
	case mysql.TypeNewDecimal:
		t.Kind, t.Size = index.KindDecimal, lengthOr(10)
	case mysql.TypeFloat, mysql.TypeDouble:
		t.Kind, t.Scale = index.KindFloat, min(t.Scale, 30)
	case mysql.TypeString, mysql.TypeVarchar, mysql.TypeVarString:
		t.Kind, t.Size, t.Fixed = stringKind, lengthOr(1), n.GetType() == mysql.TypeString
	case mysql.TypeTinyBlob, mysql.TypeBlob, mysql.TypeMediumBlob, mysql.TypeLongBlob:
		t.Kind, t.Long = stringKind, true
	case mysql.TypeEnum:
		t.Kind, t.Members = index.KindEnum, n.GetElems()
	case mysql.TypeSet:
		t.Kind, t.Size, t.Members = index.KindText, 1<<14-1, n.GetElems()
	case mysql.TypeBit:
		t.Kind, t.Size = index.KindBit, lengthOr(1)
	case mysql.TypeDate:
		t.Kind = index.KindDate
	case mysql.TypeDatetime, mysql.TypeTimestamp:
		t.Kind, t.Timestamp = index.KindDateTime, n.GetType() == mysql.TypeTimestamp
	case mysql.TypeDuration:
		t.Kind = index.KindTime
	case mysql.TypeJSON:
		return ast.ColumnDef{Type: index.Type{Kind: index.KindJSON}, TypeName: name}
	default:
		panic(refuse("the type %s", name))
	}
	if mysql.HasUnsignedFlag(n.GetFlag()) {
		name += " unsigned"
	}
	column := ast.ColumnDef{Type: t, TypeName: name}
	if t.Kind == index.KindText || t.Kind == index.KindEnum {
		column.Charset, column.Collation, column.BinaryCollation = n.GetCharset(), n.GetCollate(), mysql.HasBinaryFlag(n.GetFlag())
	}
	return column
}

func castType(n *types.FieldType) index.Type {
	t := columnType(n).Type
	if (t.Kind == index.KindText || t.Kind == index.KindBytes) && n.GetFlen() < 0 {
		t.Size, t.Fixed = math.MaxInt32, false
	}
	if t.Kind == index.KindDecimal {
		t.Size = max(1, t.Scale, min(t.Size, 65))
	}
	if t.Size > MaxSize && t.Fixed || t.Scale > 30 || t.Kind.Temporal() && t.Scale > 6 {
		panic(refuse("a cast to %s", n.CompactStr()))
	}
	t.Fixed = t.Fixed && t.Kind == index.KindBytes
	return t
}
