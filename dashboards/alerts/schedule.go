package alerts

import (
	"cmp"
	"fmt"
	"strings"
	"time"
)

// A Schedule is a time in each week. By default it is Monday at 09:00 UTC.
type Schedule struct {
	Day      string `yaml:"day"`
	At       string `yaml:"at"`
	Timezone string `yaml:"timezone"`
}

// Latest returns the last such time that is not after now.
func (s Schedule) Latest(now time.Time) (time.Time, error) {
	zone, err := time.LoadLocation(s.Timezone)
	if err != nil || zone == time.Local {
		return time.Time{}, fmt.Errorf("timezone %.40q is not a name such as UTC or Europe/Madrid", s.Timezone)
	}
	clock, err := time.Parse("15:04", cmp.Or(s.At, "09:00"))
	if err != nil {
		return time.Time{}, fmt.Errorf("at %.40q is not a time such as 09:00", s.At)
	}
	year, month, today := now.In(zone).Date()
	for day := today; day >= today-7; day-- {
		t := time.Date(year, month, day, clock.Hour(), clock.Minute(), 0, 0, zone)
		if !t.After(now) && strings.EqualFold(t.Weekday().String(), cmp.Or(s.Day, "monday")) {
			return t, nil
		}
	}
	return time.Time{}, fmt.Errorf("day %.40q is not a day such as monday", s.Day)
}
