package wire

import (
	"fmt"
	"math"
	"reflect"
	"time"
	"unicode/utf8"

	"github.com/go-mysql-org/go-mysql/mysql"

	"github.com/nextkey/nextkey/index"
)

// argument returns the value that a client has sent for a question mark, and whether it is well formed.
func argument(sent any) (index.Value, bool) {
	if typed, ok := sent.(mysql.TypedBytes); ok {
		return typedArgument(typed.Type, typed.Bytes)
	}
	switch v := reflect.ValueOf(sent); {
	case v.CanInt():
		return index.Int(v.Int()), true
	case v.CanUint():
		return index.Uint(v.Uint()), true
	case v.CanFloat():
		return index.Float(v.Float()), !math.IsNaN(v.Float()) && !math.IsInf(v.Float(), 0)
	}
	return index.Value{}, sent == nil
}

func typedArgument(kind byte, data []byte) (index.Value, bool) {
	switch kind {
	case mysql.MYSQL_TYPE_DECIMAL, mysql.MYSQL_TYPE_NEWDECIMAL:
		return index.Decimal(index.Text(string(data)).Decimal()), true
	case mysql.MYSQL_TYPE_DATE, mysql.MYSQL_TYPE_NEWDATE, mysql.MYSQL_TYPE_DATETIME, mysql.MYSQL_TYPE_TIMESTAMP:
		return moment(data, kind == mysql.MYSQL_TYPE_DATE || kind == mysql.MYSQL_TYPE_NEWDATE)
	case mysql.MYSQL_TYPE_TIME:
		return duration(data)
	case mysql.MYSQL_TYPE_TINY_BLOB, mysql.MYSQL_TYPE_BLOB, mysql.MYSQL_TYPE_MEDIUM_BLOB, mysql.MYSQL_TYPE_LONG_BLOB:
		return index.Bytes(string(data)), true
	}
	if !utf8.Valid(data) { // clients send bytes as strings, too
		return index.Bytes(string(data)), true
	}
	return index.Text(string(data)), true
}

// moment gives text for a date that does not exist, so that it is judged where it is used.
func moment(data []byte, dayOnly bool) (index.Value, bool) {
	var b [11]byte
	size := copy(b[:], data)
	v := index.Text(fmt.Sprintf("%04d-%02d-%02d %02d:%02d:%02d.%06d", little.Uint16(b[:]), b[2], b[3], b[4], b[5], b[6], little.Uint32(b[7:])))
	switch t, valid := v.Time(); {
	case !valid:
	case dayOnly:
		v = index.Date(t)
	default:
		v = index.DateTime(t, digitsOf(t.Nanosecond()))
	}
	return v, size == len(data) && (size == 0 || size == 4 || size == 7 || size == 11)
}

func duration(data []byte) (index.Value, bool) {
	var b [12]byte
	size := copy(b[:], data)
	const mostDays = 35
	d := time.Duration(min(little.Uint32(b[1:]), mostDays))*day + time.Duration(b[5])*time.Hour + time.Duration(b[6])*time.Minute +
		time.Duration(b[7])*time.Second + time.Duration(little.Uint32(b[8:]))*time.Microsecond
	if b[0] == 1 {
		d = -d
	}
	return index.Time(d, digitsOf(int(d%time.Second))), size == len(data) && (size == 0 || size == 8 || size == 12)
}

func digitsOf(nanoseconds int) int {
	if nanoseconds == 0 {
		return 0
	}
	return 6
}
