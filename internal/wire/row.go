package wire

import (
	"encoding/binary"
	"math"
	"strconv"
	"time"

	"github.com/go-mysql-org/go-mysql/mysql"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/index"
)

// rowFormat appends a row: as text for a query, and in binary for a prepared statement.
type rowFormat func(to []byte, fields []*mysql.Field, row index.Row) []byte

const null = 0xfb

var little = binary.LittleEndian

// sendRows sends a result as it is encoded, so that the client reads meanwhile. What it returns ends the result.
func (c *client) sendRows(columns []nextkey.Column, rows []index.Row, appendRow rowFormat) (*mysql.Result, error) {
	result := &mysql.Result{Resultset: &mysql.Resultset{Fields: c.describe(columns, rows), Streaming: mysql.StreamingSelect}}
	err := c.conn.WriteValue(result)
	packet := make([]byte, header, 128)
	for i := 0; i < len(rows) && err == nil; i++ {
		packet = appendRow(packet[:header], result.Fields, rows[i])
		err = c.conn.WritePacket(packet)
	}
	result.StreamingDone = true
	return result, err
}

func appendString(to []byte, s string) []byte {
	return append(mysql.AppendLengthEncodedInteger(to, uint64(len(s))), s...)
}

func appendTextRow(to []byte, _ []*mysql.Field, row index.Row) []byte {
	for _, v := range row {
		switch v.Kind() {
		case index.KindNull:
			to = append(to, null)
		case index.KindInt:
			at := len(to)
			to = strconv.AppendInt(append(to, 0), v.Int(), 10)
			to[at] = byte(len(to) - at - 1)
		default:
			to = appendString(to, v.String())
		}
	}
	return to
}

func appendBinaryRow(to []byte, fields []*mysql.Field, row index.Row) []byte {
	const reservedBits = 2
	nulls := len(to) + 1
	to = append(to, make([]byte, 1+(len(row)+reservedBits+7)/8)...)
	for i, v := range row {
		if bit := i + reservedBits; v.IsNull() {
			to[nulls+bit/8] |= 1 << (bit % 8)
		} else {
			to = appendBinary(to, fields[i].Type, v)
		}
	}
	return to
}

func appendBinary(to []byte, kind uint8, v index.Value) []byte {
	switch kind {
	case mysql.MYSQL_TYPE_TINY:
		return append(to, byte(v.Int()))
	case mysql.MYSQL_TYPE_SHORT, mysql.MYSQL_TYPE_YEAR:
		return little.AppendUint16(to, uint16(v.Int()))
	case mysql.MYSQL_TYPE_INT24, mysql.MYSQL_TYPE_LONG:
		return little.AppendUint32(to, uint32(v.Int()))
	case mysql.MYSQL_TYPE_LONGLONG:
		return little.AppendUint64(to, uint64(v.Int()))
	case mysql.MYSQL_TYPE_FLOAT:
		return little.AppendUint32(to, math.Float32bits(float32(v.Float())))
	case mysql.MYSQL_TYPE_DOUBLE:
		return little.AppendUint64(to, math.Float64bits(v.Float()))
	case mysql.MYSQL_TYPE_DATE, mysql.MYSQL_TYPE_DATETIME, mysql.MYSQL_TYPE_TIMESTAMP:
		return appendMoment(to, v)
	case mysql.MYSQL_TYPE_TIME:
		return appendDuration(to, v)
	}
	return appendString(to, v.String())
}

// appendMoment leaves out the parts that are zero, from the end, as a server does.
func appendMoment(to []byte, v index.Value) []byte {
	t, valid := v.Time()
	hour, minute, second := t.Clock()
	size := 11
	switch {
	case !valid:
		size = 0
	case t.Nanosecond() == 0 && hour+minute+second == 0:
		size = 4
	case t.Nanosecond() == 0:
		size = 7
	}
	end := len(to) + 1 + size
	to = little.AppendUint16(append(to, byte(size)), uint16(t.Year()))
	to = append(to, byte(t.Month()), byte(t.Day()), byte(hour), byte(minute), byte(second))
	return little.AppendUint32(to, uint32(t.Nanosecond()/1000))[:end]
}

const day = 24 * time.Hour

func appendDuration(to []byte, v index.Value) []byte {
	d, _ := v.Duration()
	size, negative := 12, byte(0)
	if d < 0 {
		d, negative = -d, 1
	}
	if d == 0 {
		size = 0
	} else if d%time.Second == 0 {
		size = 8
	}
	end := len(to) + 1 + size
	to = little.AppendUint32(append(to, byte(size), negative), uint32(d/day))
	to = append(to, byte(d/time.Hour%24), byte(d/time.Minute%60), byte(d/time.Second%60))
	return little.AppendUint32(to, uint32(d%time.Second/time.Microsecond))[:end]
}
