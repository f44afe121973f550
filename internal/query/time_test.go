package query

import (
	"net/url"
	"testing"
	"time"
)

func TestTimesAsPeopleWriteThem(t *testing.T) {
	now := time.Date(2026, 1, 2, 10, 45, 0, 0, time.FixedZone("", 3600))
	f := func(since, until, want string) {
		t.Helper()
		got := "refused"
		if s, err := ParseScope(url.Values{"since": {since}, "until": {until}}, now); err == nil {
			got = s.Since.In(now.Location()).Format(time.DateTime) + " " + s.Until.In(now.Location()).Format("Jan 2 15:04")
		}
		if got != want {
			t.Errorf("%q to %q: got %s, want %s", since, until, got, want)
		}
	}
	f("90m", "now", "2026-01-02 09:15:00 Jan 2 10:45")
	f(" now-2h ", "1h ago", "2026-01-02 08:45:00 Jan 2 09:45")
	f("10:30", "11:00", "2026-01-02 10:30:00 Jan 2 11:00")
	f("23:00", "9:00", "2026-01-01 23:00:00 Jan 2 09:00")
	f("Dec 31 15:04:05", "Jan 2 11:00:00 UTC", "2025-12-31 15:04:05 Jan 2 12:00")
	f("2026-01-01 08:00:00.250 UTC", "Jan 2", "2026-01-01 09:00:00 Jan 2 00:00")
	f("10:30", "10:00", "refused")
	f("25:00", "now", "refused")
	f("yesterdy", "now", "refused")
}
