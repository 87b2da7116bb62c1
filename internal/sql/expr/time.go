package expr

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/sqlerr"
)

const day = 24 * time.Hour

var (
	fixedUnits = map[string]time.Duration{"MICROSECOND": time.Microsecond, "SECOND": time.Second, "MINUTE": time.Minute, "HOUR": time.Hour, "DAY": day, "WEEK": 7 * day}
	monthUnits = map[string]int{"MONTH": 1, "QUARTER": 3, "YEAR": 12}
	dateParts  = map[string]func(time.Time) int{
		"YEAR": time.Time.Year, "DAY": time.Time.Day, "DAYOFMONTH": time.Time.Day, "DAYOFYEAR": time.Time.YearDay,
		"HOUR": time.Time.Hour, "MINUTE": time.Time.Minute, "SECOND": time.Time.Second,
		"MONTH":       func(t time.Time) int { return int(t.Month()) },
		"QUARTER":     func(t time.Time) int { return (int(t.Month()) + 2) / 3 },
		"DAYOFWEEK":   func(t time.Time) int { return int(t.Weekday()) + 1 },
		"WEEKDAY":     func(t time.Time) int { return (int(t.Weekday()) + 6) % 7 },
		"MICROSECOND": func(t time.Time) int { return t.Nanosecond() / 1000 },
	}
)

// secondDigits returns how many digits of a second a value is written with.
func secondDigits(v value) int {
	_, fraction, _ := strings.Cut(v.String(), ".")
	return min(6, len(fraction))
}

// Clock returns a moment as NOW(digits) does, which cuts and does not round.
func Clock(t time.Time, args []value) value {
	digits := 0
	if len(args) > 0 {
		digits = count(args[0], 6)
	}
	return index.DateTime(t.Truncate(time.Duration(decimal.New(1, int32(9-digits)).IntPart())), digits)
}

// ofMoment makes a function whose argument at this position must be a date.
func ofMoment(least, most, position int, result typing, body func(c call, t time.Time, args []value) value) *function {
	return strict(least, most, result, func(c call, args []value) value {
		t, ok := args[position].Time()
		if !ok {
			return c.warn(sqlerr.TruncatedValue.New("datetime", args[position]))
		}
		return body(c, t, args)
	})
}

func timeFunctions() map[string]*function {
	aDate, aDateTime, aTime := returns(index.KindDate), returns(index.KindDateTime), returns(index.KindTime)
	asTime := func(v value) value {
		if d, ok := v.Duration(); ok {
			return index.Time(d, secondDigits(v))
		}
		return value{}
	}
	return map[string]*function{
		"now current_timestamp localtime localtimestamp": strict(0, 1, aDateTime, func(c call, args []value) value { return Clock(c.Host.Now(), args) }),
		"utc_timestamp":        strict(0, 1, aDateTime, func(c call, args []value) value { return Clock(c.Host.Now().UTC(), args) }),
		"curdate current_date": strict(0, 0, aDate, func(c call, _ []value) value { return index.Date(c.Host.Now()) }),
		"utc_date":             strict(0, 0, aDate, func(c call, _ []value) value { return index.Date(c.Host.Now().UTC()) }),
		"curtime current_time": strict(0, 1, aTime, func(c call, args []value) value { return asTime(Clock(c.Host.Now(), args)) }),
		"time":                 strict(1, 1, aTime, func(_ call, args []value) value { return asTime(args[0]) }),
		"date":                 ofMoment(1, 1, 0, aDate, func(_ call, t time.Time, _ []value) value { return index.Date(t) }),
		"timestamp":            ofMoment(1, 1, 0, aDateTime, func(_ call, t time.Time, args []value) value { return index.DateTime(t, secondDigits(args[0])) }),
		"last_day":             ofMoment(1, 1, 0, aDate, func(_ call, t time.Time, _ []value) value { return index.Date(lastDay(t.Year(), t.Month())) }),
		"hour minute second microsecond": strict(1, 1, anInt, func(c call, args []value) value {
			d, ok := args[0].Duration()
			if !ok {
				return value{}
			} else if c.Name == "hour" {
				return index.Int(int64(d.Abs() / time.Hour))
			}
			return c.datePart(strings.ToUpper(c.Name), time.Time{}.Add(d.Abs()))
		}),
		"to_days": ofMoment(1, 1, 0, anInt, func(_ call, t time.Time, _ []value) value {
			const daysTo1970 = 719528
			return index.Int(t.Truncate(day).Unix()/86400 + daysTo1970)
		}),
		"str_to_date": strict(2, 2, aDateTime, parseDate),
		"year quarter month day dayofmonth dayofyear dayofweek weekday": ofMoment(1, 1, 0, anInt,
			func(c call, t time.Time, _ []value) value { return c.datePart(strings.ToUpper(c.Name), t) }),
		"extract": ofMoment(2, 2, 1, anInt, func(c call, t time.Time, args []value) value { return c.datePart(args[0].String(), t) }),
		"date_add adddate date_sub subdate": ofMoment(3, 3, 0, aDateTime, func(c call, t time.Time, args []value) value {
			return c.addInterval(t, args[0], args[1], args[2].String())
		}),
		"timestampadd": ofMoment(3, 3, 2, aDateTime, func(c call, t time.Time, args []value) value {
			return c.addInterval(t, args[2], args[1], args[0].String())
		}),
		"datediff": ofMoment(2, 2, 0, anInt, func(_ call, t time.Time, args []value) value {
			return between(args[1], t.Truncate(day), day, "DAY")
		}),
		"timestampdiff": ofMoment(3, 3, 2, anInt, func(_ call, t time.Time, args []value) value { return between(args[1], t, 1, args[0].String()) }),
		"date_format":   ofMoment(2, 2, 0, aText, formatDate),
		"timediff": strict(2, 2, aTime, func(_ call, args []value) value {
			a, isMoment := args[0].Time()
			b, _ := args[1].Time()
			x, _ := args[0].Duration()
			y, _ := args[1].Duration()
			if isMoment {
				x, y = a.Sub(b), 0
			}
			return index.Time(x-y, max(secondDigits(args[0]), secondDigits(args[1])))
		}),
		"sec_to_time": strict(1, 1, aTime, func(_ call, args []value) value {
			return index.Time(time.Duration(max(-3e6, min(args[0].Float(), 3e6))*float64(time.Second)), secondDigits(args[0]))
		}),
		"time_to_sec": strict(1, 1, anInt, func(_ call, args []value) value {
			d, _ := args[0].Duration()
			return index.Int(int64(d / time.Second))
		}),
		"unix_timestamp": strict(0, 1, anInt, unixTimestamp),
		"convert_tz":     ofMoment(3, 3, 0, aDateTime, convertZone),
		"from_unixtime": strict(1, 1, aDateTime, func(c call, args []value) value {
			if seconds := args[0].Float(); seconds < 0 || seconds > lastUnixTime {
				return value{}
			}
			return index.DateTime(time.UnixMicro(args[0].Decimal().Shift(6).IntPart()).In(c.Host.Now().Location()), secondDigits(args[0]))
		}),
	}
}

func (c call) datePart(unit string, t time.Time) value {
	if dateParts[unit] == nil {
		return c.fail(sqlerr.Refuse("the unit %s", unit))
	}
	return index.Int(int64(dateParts[unit](t)))
}

// convertZone gives NULL for a named zone, as a server does until its tables of zones are loaded.
func convertZone(_ call, t time.Time, args []value) value {
	from, fromKnown := Offset(args[1].String())
	to, toKnown := Offset(args[2].String())
	if !fromKnown || !toKnown {
		return value{}
	} else if utc := t.Unix() - int64(from); utc < 1 || utc > lastUnixTime {
		to = from
	}
	return index.DateTime(t.Add(time.Duration(to-from)*time.Second), secondDigits(args[0]))
}

const lastUnixTime = 32536771199

// Offset returns the seconds east of UTC of a zone such as SYSTEM or +2:30, and whether it is one.
func Offset(zone string) (int, bool) {
	if len(zone) == len("+0:00") {
		zone = zone[:1] + "0" + zone[1:]
	}
	t, err := time.Parse("-07:00", zone)
	_, offset := t.Zone()
	return offset, err == nil || strings.EqualFold(zone, "SYSTEM")
}

func lastDay(year int, month time.Month) time.Time {
	return time.Date(year, month+1, 0, 0, 0, 0, 0, time.UTC)
}

func (c call) addInterval(t time.Time, start, amount value, unit string) value {
	n, digits := amount.Decimal(), secondDigits(start)
	if strings.Contains(c.Name, "sub") {
		n = n.Neg()
	}
	switch unit {
	case "MICROSECOND":
		digits = 6
	case "SECOND":
		digits = max(digits, secondDigits(amount))
	default:
		n = n.Round(0)
	}
	micro := n.Mul(decimal.NewFromInt(fixedUnits[unit].Microseconds()))
	switch {
	case micro.Abs().InexactFloat64() > 1e18, monthUnits[unit] > 0 && n.Abs().InexactFloat64() > 1e6:
		return value{}
	case monthUnits[unit] > 0:
		last := lastDay(t.Year(), t.Month()+time.Month(int(n.IntPart())*monthUnits[unit]))
		t = last.AddDate(0, 0, min(0, t.Day()-last.Day())).Add(t.Sub(t.Truncate(day)))
	case fixedUnits[unit] > 0:
		t = time.UnixMicro(t.UnixMicro() + micro.IntPart()).UTC()
	default:
		return c.fail(sqlerr.Refuse("the unit %s", unit))
	}
	if t.Year() < 0 || t.Year() > 9999 {
		return value{}
	}
	if len(start.String()) <= len(time.DateOnly) && fixedUnits[unit]%day == 0 {
		return index.Date(t)
	}
	return index.DateTime(t, digits)
}

// between counts the whole units from a value, cut to a multiple of grain, to a moment.
func between(start value, to time.Time, grain time.Duration, unit string) value {
	from, ok := start.Time()
	if from = from.Truncate(grain); !ok {
		return value{}
	}
	if size := fixedUnits[unit]; size > 0 {
		return index.Int((to.UnixMicro() - from.UnixMicro()) / size.Microseconds())
	}
	sign := 1
	if to.Before(from) {
		from, to, sign = to, from, -1
	}
	months := (to.Year()-from.Year())*12 + int(to.Month()-from.Month())
	if inMonth := "02 15:04:05.000000"; to.Format(inMonth) < from.Format(inMonth) {
		months--
	}
	return index.Int(int64(sign * months / max(1, monthUnits[unit])))
}

func unixTimestamp(c call, args []value) value {
	now := c.Host.Now()
	if len(args) == 0 {
		return index.Int(now.Unix())
	}
	t, _ := args[0].Time()
	_, offset := now.Zone()
	seconds := decimal.New(max(0, t.UnixMicro()-int64(offset)*1e6), -6)
	if digits := secondDigits(args[0]); digits > 0 {
		return index.Decimal(seconds.Round(int32(digits)))
	}
	return index.Int(seconds.IntPart())
}

var dateLayouts = map[byte]string{
	'Y': "2006", 'y': "06", 'm': "01", 'c': "1", 'd': "02", 'e': "2", 'H': "15", 'h': "03", 'I': "03", 'l': "3", 'i': "04", 's': "05", 'S': "05",
	'p': "PM", 'M': "January", 'b': "Jan", 'W': "Monday", 'a': "Mon", 'j': "002", 'T': "15:04:05", 'r': "03:04:05 PM", '%': "%",
}

func parseDate(c call, args []value) value {
	layout, timed := "", false
	for format := args[1].String(); format != ""; format = format[1:] {
		switch {
		case format[0] == '%' && len(format) > 1 && dateLayouts[format[1]] != "":
			format = format[1:]
			layout, timed = layout+dateLayouts[format[0]], timed || strings.ContainsAny(format[:1], "HhIlisSTr")
		case strings.ContainsAny(format[:1], " -/.:,T"):
			layout += format[:1]
		default:
			return c.fail(sqlerr.Refuse("STR_TO_DATE with the format %q", args[1]))
		}
	}
	t, err := time.Parse(layout, args[0].String())
	if err != nil || t.Year() == 0 {
		return c.fail(sqlerr.Refuse("STR_TO_DATE of %q, which is no whole date in the format %q,", args[0], args[1]))
	} else if timed {
		return index.DateTime(t, 0)
	}
	return index.Date(t)
}

func formatDate(c call, t time.Time, args []value) value {
	var out strings.Builder
	for format := args[1].String(); format != ""; format = format[1:] {
		if format[0] != '%' || len(format) == 1 {
			out.WriteByte(format[0])
			continue
		}
		switch format = format[1:]; {
		case dateLayouts[format[0]] != "":
			out.WriteString(t.Format(dateLayouts[format[0]]))
		case format[0] == 'f':
			fmt.Fprintf(&out, "%06d", t.Nanosecond()/1000)
		case format[0] == 'k':
			out.WriteString(strconv.Itoa(t.Hour()))
		default:
			return c.fail(sqlerr.Refuse("%%%c in DATE_FORMAT", format[0]))
		}
	}
	return c.text(out.String())
}
