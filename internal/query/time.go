package query

import (
	"fmt"
	"regexp"
	"strings"
	"time"
)

// clock matches a time of day without a date.
var clock = regexp.MustCompile(`^\s*\d\d?:\d\d`)

// ParseTime reads "now", an age such as 90m or 7d, an RFC 3339 time, or a date or time in now's
// zone, also as the pages write it. One without a year or a date is the latest such that has come.
func ParseTime(given string, now time.Time) (time.Time, error) {
	text, zone := strings.Join(strings.Fields(given), " "), now.Location()
	if strings.EqualFold(text, "now") {
		return now, nil
	}
	if age, err := ParseDuration(strings.TrimSuffix(strings.TrimPrefix(text, "now-"), " ago")); err == nil {
		return now.Add(-age), nil
	}
	if bare, ok := strings.CutSuffix(text, " UTC"); ok {
		text, zone = bare, time.UTC
	}
	parse := func(layouts ...string) (time.Time, bool) {
		for _, layout := range layouts {
			if t, err := time.ParseInLocation(layout, text, zone); err == nil {
				return t, true
			}
		}
		return time.Time{}, false
	}
	if t, ok := parse(time.RFC3339, time.DateOnly, "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateTime, "2006-01-02 15:04"); ok {
		return t, nil
	}
	year, month, day := now.In(zone).Date()
	if t, ok := parse("Jan 2 15:04:05", "Jan 2 15:04", "Jan 2"); ok {
		// A range on a page may end a little ahead.
		if t.AddDate(year, 0, 0).After(now.AddDate(0, 0, 1)) {
			year--
		}
		return time.Date(year, t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), t.Nanosecond(), zone), nil
	}
	if t, ok := parse(time.TimeOnly, "15:04"); ok {
		if t = time.Date(year, month, day, t.Hour(), t.Minute(), t.Second(), t.Nanosecond(), zone); t.After(now) {
			t = t.AddDate(0, 0, -1)
		}
		return t, nil
	}
	return time.Time{}, fmt.Errorf("%.40q is neither an age, such as 90m, 24h or 7d, nor a time, such as 10:30, 2026-12-01 or 2026-12-01T09:00:00Z", given)
}
