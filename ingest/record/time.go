package record

import (
	"math"
	"strconv"
	"strings"
	"time"
)

var (
	zonedLayouts = []string{
		time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05Z07", "2006-01-02T15:04Z07:00",
		"2006-01-02 15:04:05Z07:00", "2006-01-02 15:04:05Z0700", "2006-01-02 15:04:05Z07",
		"2006-01-02 15:04:05 Z07:00", "2006-01-02 15:04:05 Z0700", "2006-01-02 15:04:05 -0700 MST", "2006-01-02 15:04:05 UTC",
		time.RFC1123Z, "Mon, 02 Jan 2006 15:04:05 GMT", "02/Jan/2006:15:04:05 -0700",
	}
	bareLayouts = []string{"2006-01-02T15:04:05", time.DateTime, "2006-01-02 15:04", "2006/01/02 15:04:05", "Jan 2, 2006 @ 15:04:05"}
)

// WantTime says what ParseTime takes as a time with a zone.
const WantTime = "RFC 3339 with a zone, such as 2026-12-01T12:00:00Z, or Unix seconds, milliseconds or nanoseconds"

// ParseTime reads the spellings that leave no doubt about the date, and returns the zero time for
// any other. A time that is not zoned is read as UTC.
func ParseTime(text string) (t time.Time, zoned bool) {
	if n, err := strconv.ParseFloat(text, 64); err == nil && n >= 1e8 && n < 1e19 {
		// Since 1973, the size of a Unix time tells its unit.
		micros := n * 1e6
		for micros >= 1e17 {
			micros /= 1e3
		}
		return time.UnixMicro(int64(math.Round(micros))), true
	}
	text = strings.ToUpper(text)
	for i, layouts := range [...][]string{zonedLayouts, bareLayouts} {
		for _, layout := range layouts {
			if t, err := time.Parse(layout, text); err == nil {
				return t, i == 0
			}
		}
	}
	return time.Time{}, false
}

var units = map[string]string{
	"s": "s", "sec": "s", "secs": "s", "seconds": "s", "us": "us", "micros": "us", "microseconds": "us",
	"ns": "ns", "nanos": "ns", "nanoseconds": "ns", "ms": "ms", "millis": "ms", "milliseconds": "ms",
}

// CutUnit splits a folded key such as duration.ms into its name and a unit of time.
func CutUnit(key string) (name, unit string) {
	if at := strings.LastIndexByte(key, '.'); at > 0 && units[key[at+1:]] != "" {
		return key[:at], units[key[at+1:]]
	}
	return key, ""
}

// ParseDuration reads a value with a unit, or a number in the given one. It returns -1 for anything else.
func ParseDuration(text, unit string) time.Duration {
	if n, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64); err == nil {
		text = strconv.FormatFloat(n, 'f', -1, 64) + unit
	}
	if took, err := time.ParseDuration(strings.ReplaceAll(text, " ", "")); err == nil && took >= 0 {
		return took
	}
	return -1
}
