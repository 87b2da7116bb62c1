package wire

import (
	"math"

	"github.com/go-mysql-org/go-mysql/mysql"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/index"
)

// field is what the protocol says of a column.
type field struct {
	name           string
	kind, decimals uint8
	charset, flags uint16
	length         uint32
}

const (
	binaryCharset = 63
	anyDecimals   = 31
)

// describe returns the fields of a result. They are kept, as a client tends to ask for the same again.
func (c *client) describe(columns []nextkey.Column, rows []index.Row) []*mysql.Field {
	const mostKept = 1024
	if c.fields == nil || len(c.fields) > mostKept {
		c.fields = map[field]*mysql.Field{}
	}
	fields := make([]*mysql.Field, len(columns))
	for i, column := range columns {
		f := fieldOf(typeOf(column.Type, rows, i))
		if f.name = column.Name; !column.Nullable {
			f.flags |= mysql.NOT_NULL_FLAG
		}
		if fields[i] = c.fields[f]; fields[i] == nil {
			fields[i] = &mysql.Field{Name: []byte(f.name), Type: f.kind, Decimal: f.decimals, Charset: f.charset, Flag: f.flags, ColumnLength: f.length}
			fields[i].Data, c.fields[f] = fields[i].Dump(), fields[i]
		}
	}
	return fields
}

// typeOf returns a column's type, going by its values where they differ from it:
// the type of a variable or a question mark is known only when it has a value.
func typeOf(declared index.Type, rows []index.Row, column int) index.Type {
	kind := index.KindNull
	for _, row := range rows {
		switch found := row[column].Kind(); {
		case found == index.KindNull:
		case found == declared.Kind:
			return declared
		case kind == index.KindNull || found == kind:
			kind = found
		default:
			kind = index.KindText
		}
	}
	const longestVarchar = 16383
	switch {
	case kind == index.KindNull, declared.Kind == index.KindText, declared.Kind == index.KindBytes, declared.Kind == index.KindJSON:
		return declared
	case kind == index.KindText, kind == index.KindBytes:
		return index.Type{Kind: kind, Size: longestVarchar}
	case kind == index.KindDecimal:
		return index.Type{Kind: kind, Size: 65, Scale: 30}
	case kind == index.KindDateTime, kind == index.KindTime:
		return index.Type{Kind: kind, Scale: 6}
	}
	return index.Type{Kind: kind, Size: 8}
}

// integers has the type and the digits of each size of integer below BIGINT.
var integers = [...]struct{ kind, digits uint8 }{
	1: {mysql.MYSQL_TYPE_TINY, 3}, 2: {mysql.MYSQL_TYPE_SHORT, 5}, 3: {mysql.MYSQL_TYPE_INT24, 8}, 4: {mysql.MYSQL_TYPE_LONG, 10},
}

func fieldOf(t index.Type) field {
	f := field{charset: binaryCharset, decimals: uint8(t.Scale), length: uint32(t.Size)}
	fraction := uint32(t.Scale + min(t.Scale, 1)) // with its point
	switch t.Kind {
	case index.KindNull:
		f.kind = mysql.MYSQL_TYPE_NULL
	case index.KindInt, index.KindUint:
		f = integerField(t)
	case index.KindDecimal:
		f.kind, f.length = mysql.MYSQL_TYPE_NEWDECIMAL, uint32(1+t.Size-t.Scale)+fraction
	case index.KindFloat:
		if f.kind, f.length = mysql.MYSQL_TYPE_DOUBLE, 22; t.Size == 4 {
			f.kind, f.length = mysql.MYSQL_TYPE_FLOAT, 12
		}
		if t.Scale == 0 {
			f.decimals = anyDecimals
		}
	case index.KindBit:
		f.kind, f.flags = mysql.MYSQL_TYPE_BIT, mysql.UNSIGNED_FLAG
	case index.KindDate:
		f.kind, f.flags, f.length = mysql.MYSQL_TYPE_DATE, mysql.BINARY_FLAG, 10
	case index.KindTime:
		f.kind, f.flags, f.length = mysql.MYSQL_TYPE_TIME, mysql.BINARY_FLAG, 10+fraction
	case index.KindDateTime:
		if f.kind, f.flags, f.length = mysql.MYSQL_TYPE_DATETIME, mysql.BINARY_FLAG, 19+fraction; t.Timestamp {
			f.kind = mysql.MYSQL_TYPE_TIMESTAMP
		}
	case index.KindJSON:
		f.kind, f.flags, f.length = mysql.MYSQL_TYPE_JSON, mysql.BLOB_FLAG|mysql.BINARY_FLAG, math.MaxUint32
	case index.KindEnum:
		f.kind, f.flags, f.charset, f.length = mysql.MYSQL_TYPE_STRING, mysql.ENUM_FLAG, utf8mb4, 0
		for _, member := range t.Members {
			f.length = max(f.length, 4*uint32(len(member)))
		}
	default:
		f = stringField(t)
	}
	return f
}

func integerField(t index.Type) field {
	f := field{kind: mysql.MYSQL_TYPE_LONGLONG, charset: binaryCharset, length: 20}
	if t.Size < len(integers) && integers[t.Size].digits > 0 {
		f.kind, f.length = integers[t.Size].kind, uint32(integers[t.Size].digits)
		if t.Kind == index.KindInt {
			f.length++
		}
	}
	if t.Kind == index.KindUint {
		f.flags = mysql.UNSIGNED_FLAG
	}
	if t.Year {
		f.kind, t.ZeroFill = mysql.MYSQL_TYPE_YEAR, 4
	}
	if t.ZeroFill > 0 {
		f.flags, f.length = f.flags|mysql.ZEROFILL_FLAG, uint32(t.ZeroFill)
	}
	return f
}

func stringField(t index.Type) field {
	f := field{kind: mysql.MYSQL_TYPE_VAR_STRING, charset: utf8mb4, length: uint32(min(4*uint64(t.Size), math.MaxUint32))}
	if t.Kind == index.KindBytes {
		f.charset, f.flags, f.length = binaryCharset, mysql.BINARY_FLAG, uint32(t.Size)
	}
	switch {
	case t.Long:
		f.kind, f.flags = mysql.MYSQL_TYPE_BLOB, f.flags|mysql.BLOB_FLAG
	case t.Members != nil:
		f.kind, f.flags = mysql.MYSQL_TYPE_STRING, mysql.SET_FLAG
	case t.Fixed:
		f.kind = mysql.MYSQL_TYPE_STRING
	}
	return f
}
