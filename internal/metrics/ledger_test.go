package metrics

import (
	"fmt"
	"testing"
	"time"
)

func TestCountersRiseToTheCorrectedCounts(t *testing.T) {
	from := time.Unix(0, 0)
	read := func(ok, failed, closed float64) []tally {
		return []tally{{Server: "s", Category: "ok", Open: ok, Closed: closed}, {Server: "s", Category: "timeout", Open: failed}}
	}
	l := newLedger(from, read(1000, 0, 0))
	f := func(times int, tallies []tally, want string) {
		t.Helper()
		for range times {
			l.advance(from, tallies)
		}
		if got := fmt.Sprint(l.Totals["s"][outcome{Category: "ok"}], l.Totals["s"][outcome{Category: "timeout"}]); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	f(looks-1, read(1010, 0, 0), "0 0")
	// A late hop turns two successes into failures: in time, and then too late.
	f(looks, read(1008, 2, 0), "8 2")
	f(looks, read(1006, 4, 0), "8 4")
	f(looks, read(1016, 4, 0), "16 4")
	// An hour closes while five calls are waiting.
	f(1, read(1021, 4, 0), "16 4")
	from = from.Add(time.Hour)
	f(1, read(11, 4, 1010), "16 4")
	f(looks, read(11, 4, 0), "21 4")
}

func TestJunkNamesGetNoRoomFromRealServers(t *testing.T) {
	var tallies []tally
	for i := range 5000 {
		tallies = append(tallies, tally{Server: fmt.Sprint("junk", i), Category: "unknown_tool", Open: 1})
	}
	for i := range 5000 {
		tallies = append(tallies, tally{Server: fmt.Sprint("real", i), Category: "ok", Open: 1})
	}
	l := newLedger(time.Time{}, nil)
	for range looks {
		l.advance(l.From, tallies)
	}
	var sum float64
	for _, totals := range l.Totals {
		for _, n := range totals {
			sum += n
		}
	}
	if len(l.Totals) > maxServers+1 || l.Totals["real90"] == nil || sum != 10000 {
		t.Errorf("%d servers have %v calls; a real one has %v", len(l.Totals), sum, l.Totals["real90"])
	}
}
