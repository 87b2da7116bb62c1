package index

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// A date is held as MySQL packs it, which sorts correctly and has room for
// 0000-00-00: year*13+month, day, hour, minute, second, microsecond.
// A TIME is held as a signed number of microseconds.
const (
	microBits = 24
	clockBits = 17
	maxTime   = 839*time.Hour - time.Second
)

// DateTime returns the wall-clock reading of t, rounded to that many digits of a second.
func DateTime(t time.Time, digits int) Value {
	t = t.Round(tick(digits))
	day := (t.Year()*13+int(t.Month()))<<5 | t.Day()
	clock := t.Hour()<<12 | t.Minute()<<6 | t.Second()
	packed := (uint64(day)<<clockBits|uint64(clock))<<microBits | uint64(t.Nanosecond()/1000)
	return Value{kind: KindDateTime, width: uint8(digits), n: packed}
}

// Date returns the day of t.
func Date(t time.Time) Value {
	return Value{kind: KindDate, n: DateTime(t, 6).n &^ (1<<(clockBits+microBits) - 1)}
}

// Time returns a TIME, rounded to that many digits of a second.
func Time(d time.Duration, digits int) Value {
	return Value{kind: KindTime, width: uint8(digits), n: uint64(d.Round(tick(digits)).Microseconds())}
}

func tick(digits int) time.Duration {
	tick := time.Second
	for range digits {
		tick /= 10
	}
	return tick
}

// Time returns the moment that the value stands for, in UTC, and whether it is a valid date.
func (v Value) Time() (time.Time, bool) {
	if v.kind != KindDate && v.kind != KindDateTime {
		return parseDateTime(v.String())
	}
	year, month, day := v.date()
	clock, micro := int(v.n>>microBits), int(v.n&(1<<microBits-1))
	return time.Date(year, time.Month(month), day, clock>>12&31, clock>>6&63, clock&63, micro*1000, time.UTC), day != 0
}

// Duration returns the value as a TIME, and whether it is one. Of a DATETIME it is the time of day.
func (v Value) Duration() (time.Duration, bool) {
	if v.kind == KindTime {
		return time.Duration(v.n) * time.Microsecond, true
	}
	if m := timeText.FindStringSubmatch(strings.TrimSpace(v.String())); m != nil {
		d, err := time.ParseDuration(m[1] + "0" + m[2] + m[5] + "h0" + m[3] + m[6] + "m0" + m[4] + m[7] + m[8] + "s")
		return d, err == nil
	}
	t, ok := v.Time()
	return t.Sub(t.Truncate(24 * time.Hour)), ok
}

func (v Value) date() (year, month, day int) {
	packed := int(v.n >> (clockBits + microBits))
	return packed >> 5 / 13, packed >> 5 % 13, packed & 31
}

func (v Value) formatTemporal() string {
	year, month, day := v.date()
	date := fmt.Sprintf("%04d-%02d-%02d", year, month, day)
	if v.kind == KindDate {
		return date
	}
	prefix, clock := date+" ", time.Duration(0)
	if v.kind == KindDateTime {
		t, _ := v.Time()
		clock = t.Sub(t.Truncate(24 * time.Hour))
	} else if clock, _ = v.Duration(); clock < 0 {
		prefix, clock = "-", -clock
	} else {
		prefix = ""
	}
	text := fmt.Sprintf("%s%02d:%02d:%02d.%06d", prefix, int(clock.Hours()), int(clock.Minutes())%60, int(clock.Seconds())%60, clock.Microseconds()%1e6)
	return strings.TrimSuffix(text[:len(text)-6+int(v.width)], ".")
}

var (
	dateText   = regexp.MustCompile(`^(\d{4}|\d\d)[[:punct:]](\d\d?)[[:punct:]](\d\d?)(?:[ T]+(\d\d?)(?:[[:punct:]](\d\d?)(?:[[:punct:]](\d\d?)(?:\.(\d*))?)?)?)?([+-]\d\d:\d\d)?$`)
	dateDigits = regexp.MustCompile(`^(\d{4}|\d\d)(\d\d)(\d\d)(?:(\d\d)(\d\d)(\d\d)(?:\.(\d*))?)?()$`)
	timeText   = regexp.MustCompile(`^(-?)(?:(\d{1,4}):([0-5]?\d)(?::([0-5]?\d))?|(?:(\d{0,3}?)([0-5]?\d))??([0-5]?\d))(\.\d*)?$`)
)

// fullYear reads two digits as a year from 1970 to 2069.
func fullYear(n int) int { return 1970 + (n+30)%100 }

func parseDateTime(text string) (time.Time, bool) {
	for _, layout := range []string{time.DateTime, time.DateOnly} {
		if t, err := time.Parse(layout, text); err == nil {
			return t, true
		}
	}
	text = strings.TrimSpace(text)
	m := dateText.FindStringSubmatch(text)
	if m == nil {
		if m = dateDigits.FindStringSubmatch(text); m == nil {
			return time.Time{}, false
		}
	}
	m[7] = (m[7] + "000000000")[:9]
	var n [8]int
	for i := 1; i < len(n); i++ {
		n[i], _ = strconv.Atoi(m[i])
	}
	if len(m[1]) == 2 {
		n[1] = fullYear(n[1])
	}
	t := time.Date(n[1], time.Month(n[2]), n[3], n[4], n[5], n[6], n[7], time.UTC)
	valid := int(t.Month()) == n[2] && t.Day() == n[3] && t.Hour() == n[4] && t.Minute() == n[5]
	if zone, err := time.Parse("-07:00", m[8]); err == nil {
		_, offset := zone.Zone()
		t = t.Add(-time.Duration(offset) * time.Second)
	}
	return t, valid
}

func (t *Type) convertTemporal(v Value) (Value, Fit) {
	zero := Value{kind: t.Kind, width: uint8(t.Scale)}
	if t.Kind == KindTime {
		d, ok := v.Duration()
		if !ok {
			return zero, Invalid
		}
		return Time(max(-maxTime, min(d, maxTime)), t.Scale), fitIf(d.Abs() > maxTime, Invalid)
	}
	moment, ok := v.Time()
	switch {
	case !ok, t.Timestamp && (moment.Unix() < 1 || moment.Unix() >= 1<<31):
		return zero, Invalid
	case t.Kind == KindDate:
		return Date(moment), Exact
	}
	return DateTime(moment, t.Scale), Exact
}
