package report

import (
	"net/url"
	"strings"
	"testing"
	"time"
)

func periodOf(t *testing.T, zone, since, until string) Period {
	t.Helper()
	r, err := ParseRequest(url.Values{"timezone": {zone}, "since": {since}, "until": {until}}, time.Time{})
	if err != nil {
		t.Fatal(err)
	}
	return newPeriod(r.Scope.Since, r.Scope.Until, r.Now.Location())
}

func TestThePeriodBefore(t *testing.T) {
	f := func(zone, since, until, want string) {
		t.Helper()
		p := periodOf(t, zone, since, until)
		if got := p.before(); got.Since.Format(time.RFC3339) != want || !got.Until.Equal(p.Since) {
			t.Errorf("before %s to %s in %s: got %v, want a start of %s", since, until, zone, got, want)
		}
	}
	f("UTC", "2026-03-10 09:00", "2026-03-10 10:30", "2026-03-10T07:30:00Z")
	f("UTC", "2026-03-10 09:00:02", "2026-03-10 09:00:07", "2026-03-10T08:59:50Z")
	f("UTC", "2026-03-01", "2026-04-01", "2026-02-01T00:00:00Z")
	f("UTC", "2026-01-01", "2026-04-01", "2025-10-01T00:00:00Z")
	f("America/New_York", "2026-03-08", "2026-03-09", "2026-03-07T00:00:00-05:00")
	f("America/New_York", "2026-03-09", "2026-03-10", "2026-03-08T00:00:00-05:00")
	f("America/New_York", "2026-11-02", "2026-11-09", "2026-10-26T00:00:00-04:00")
	f("America/New_York", "2026-03-08 09:00", "2026-03-09 09:00", "2026-03-07T09:00:00-05:00")
	// Santiago's clocks skip midnight.
	f("America/Santiago", "2025-09-08", "2025-09-09", "2025-09-07T01:00:00-03:00")
}

func TestSlotsFollowTheLocalCalendar(t *testing.T) {
	f := func(zone, since, until, wantInterval string, wantSlots int, wantThird string, wantStep int) {
		t.Helper()
		interval, starts := periodOf(t, zone, since, until).slots()
		if third := starts[2].Format(time.RFC3339); interval.name != wantInterval || len(starts) != wantSlots || third != wantThird || step(starts) != wantStep {
			t.Errorf("%s to %s in %s: %d of %s, the third at %s, step %d", since, until, zone, len(starts), interval.name, third, step(starts))
		}
	}
	f("America/New_York", "2026-03-08", "2026-03-09", "hour", 23, "2026-03-08T03:00:00-04:00", 3600)
	f("America/New_York", "2026-11-01", "2026-11-02", "hour", 25, "2026-11-01T01:00:00-05:00", 3600)
	f("America/New_York", "2026-03-07 12:00", "2026-03-14", "day", 7, "2026-03-09T00:00:00-04:00", 3600)
	f("America/Santiago", "2025-09-05", "2025-09-12", "day", 7, "2025-09-07T01:00:00-03:00", 3600)
	f("Asia/Kolkata", "2026-03-01", "2026-03-08", "day", 7, "2026-03-03T00:00:00+05:30", 5)
	f("UTC", "2026-01-01", "2026-07-01", "week", 27, "2026-01-12T00:00:00Z", 3600)
	f("UTC", "0001-01-02", "9999-01-01", "year", 137, "1972-01-01T00:00:00Z", 3600)
}

func TestBadRequestsNameTheirFault(t *testing.T) {
	f := func(query, want string) {
		t.Helper()
		values, _ := url.ParseQuery(query)
		if _, err := ParseRequest(values, time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", query, err, want)
		}
	}
	f("by=colour", `by: "colour"`)
	f("top=0", `top: "0"`)
	f("timezone=Mars/Olympus", `timezone: "Mars/Olympus"`)
	f("timezone=Local", `timezone: "Local"`)
	f("since=01/02/2026", `since: "01/02/2026"`)
	f("since=2026-04-01", "in the future")
	f("since=1h&until=2h", "is not after")
}
