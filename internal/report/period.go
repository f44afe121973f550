package report

import (
	"math"
	"time"
)

const (
	// bucket is the finest period that the views can tell apart.
	bucket = 5 * time.Second
	day    = 24 * time.Hour
)

// A Period includes Since, and not Until.
type Period struct {
	Since time.Time `json:"since"`
	Until time.Time `json:"until"`
}

// newPeriod widens a range to whole buckets, as the views would, so that a period
// shares no call with the one before it.
func newPeriod(since, until time.Time, zone *time.Location) Period {
	storable := func(t time.Time) time.Time {
		return time.Unix(min(max(t.Unix(), 86400), math.MaxUint32-86400), 0).Truncate(bucket).In(zone)
	}
	p := Period{storable(since), storable(until.Add(bucket - 1))}
	if !p.Until.After(p.Since) {
		p.Until = p.Since.Add(bucket)
	}
	return p
}

func (p Period) length() time.Duration { return p.Until.Sub(p.Since) }

// before returns as many months or local days as p has, or else the same length of time.
func (p Period) before() Period {
	since := p.Since.Add(-p.length())
	year, month, date := p.Since.Date()
	days := int(p.length().Round(day) / day)
	wholeDays := isMidnight(p.Since) && isMidnight(p.Until)
	switch {
	case wholeDays && date == 1 && p.Until.Day() == 1:
		months := time.Month(12*(p.Until.Year()-year)) + p.Until.Month() - month
		since = midnight(year, month-months, 1, p.Since.Location())
	case wholeDays:
		since = midnight(year, month, date-days, p.Since.Location())
	case days > 0 && p.Since.AddDate(0, 0, days).Equal(p.Until):
		since = p.Since.AddDate(0, 0, -days)
	}
	return Period{since, p.Since}
}

// midnight is the start of a local day, also where the clocks skip 00:00.
func midnight(year int, month time.Month, date int, zone *time.Location) time.Time {
	t := time.Date(year, month, date, 0, 0, 0, 0, zone)
	if t.Hour() > 12 {
		_, t = t.ZoneBounds()
	}
	return t
}

func isMidnight(t time.Time) bool {
	return t.Equal(midnight(t.Year(), t.Month(), t.Day(), t.Location()))
}

// An interval is the width of a timeline's slots.
type interval struct {
	name  string
	width time.Duration
}

var intervals = []interval{
	{"5 seconds", bucket}, {"minute", time.Minute}, {"5 minutes", 5 * time.Minute}, {"15 minutes", 15 * time.Minute},
	{"hour", time.Hour}, {"day", day}, {"week", 7 * day}, {"month", 31 * day}, {"year", 366 * day},
}

const maxSlots = 75

// slots divides p by the local clock and calendar. The first and last may be partial.
func (p Period) slots() (i interval, starts []time.Time) {
	for _, i = range intervals {
		if p.length()/i.width <= maxSlots {
			break
		}
	}
	for t := p.Since; t.Before(p.Until); t = i.after(t) {
		starts = append(starts, t)
	}
	return i, starts
}

// after returns the start of the slot that follows t's.
func (i interval) after(t time.Time) time.Time {
	year, month, date := t.Date()
	switch i.name {
	case "day":
		return midnight(year, month, date+1, t.Location())
	case "week":
		return midnight(year, month, date+7-(int(t.Weekday())+6)%7, t.Location())
	case "month":
		return midnight(year, month+1, 1, t.Location())
	case "year":
		return midnight(year+1, 1, 1, t.Location())
	}
	_, seconds := t.Zone()
	offset := time.Duration(seconds) * time.Second
	return t.Add(offset).Truncate(i.width).Add(i.width - offset)
}

// step lets the views use hourly rollups, unless a slot starts inside an hour.
func step(starts []time.Time) int {
	for _, start := range starts[1:] {
		if start.Unix()%3600 != 0 {
			return 5
		}
	}
	return 3600
}
