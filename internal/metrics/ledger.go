package metrics

import (
	"math"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"
)

const (
	// maxServers have series of their own. Half of the room is kept for servers with a success, which junk names never have.
	maxServers   = 200
	otherServers = "(other)"
	// looks is in how many readings running a call must be before it counts. Late hops change a call's outcome for some seconds.
	looks = 3
)

// An outcome is the labels of a series, besides its server.
type outcome struct{ Category, Disposition, Owner string }

// A tally is the calls of one series in the open hours, and in those that have closed since the last reading.
type tally struct {
	Server      string  `ch:"server"`
	Category    string  `ch:"category"`
	Disposition string  `ch:"disposition"`
	Owner       string  `ch:"owner"`
	Open        float64 `ch:"open"`
	Closed      float64 `ch:"closed"`
}

func (t tally) key() uint64 {
	return xxhash.Sum64String(t.Server + "\x00" + t.Category + "\x00" + t.Disposition + "\x00" + t.Owner)
}

// A ledger turns counts that can be corrected into counters that only rise. It adds what the store has
// more than was added before. So if a correction takes calls from a series, its next calls make up for them.
type ledger struct {
	// From is the start of the first hour that is still open to late calls.
	From time.Time
	// Totals are the counters, by server.
	Totals map[string]map[outcome]float64
	// Added is how many of a series' calls since From are accounted for, and Pending how many were not at the latest readings.
	Added   map[uint64]float64
	Pending map[uint64][looks]float64
}

// newLedger starts every counter at zero, so that calls from before do not look like a burst.
func newLedger(from time.Time, tallies []tally) *ledger {
	l := &ledger{From: from, Totals: map[string]map[outcome]float64{}, Added: map[uint64]float64{}}
	for _, t := range tallies {
		l.Added[t.key()] = t.Open
	}
	return l
}

// advance takes a reading of the calls since From, and closes the hours before from.
func (l *ledger) advance(from time.Time, tallies []tally) {
	succeeds := map[string]bool{}
	for _, t := range tallies {
		succeeds[t.Server] = succeeds[t.Server] || t.Category == "ok"
	}
	added, pending := map[uint64]float64{}, map[uint64][looks]float64{}
	for _, t := range tallies {
		key := t.key()
		waiting := l.Pending[key]
		copy(waiting[1:], waiting[:])
		// Sums of sampling weights differ in their last digits from one reading to the next.
		waiting[0] = max(0, math.Round((t.Open+t.Closed-l.Added[key])*1e3)/1e3)
		// The calls of a closed hour have waited long enough.
		due := max(slices.Min(waiting[:]), t.Closed-l.Added[key])
		for i := range waiting {
			waiting[i] = max(0, waiting[i]-due)
		}
		// A series shows at zero first, without which Prometheus would miss its first rise.
		l.series(t.Server, succeeds)[outcome{t.Category, t.Disposition, t.Owner}] += due
		added[key] = l.Added[key] + due - t.Closed
		if waiting != [looks]float64{} {
			pending[key] = waiting
		}
	}
	// A series that a correction has emptied keeps its debt until an hour closes.
	for key, n := range l.Added {
		if _, read := added[key]; !read && from.Equal(l.From) {
			added[key] = n
		}
	}
	l.From, l.Added, l.Pending = from, added, pending
}

// series returns the counters that a server's calls go to. succeeds has every server with calls in the open hours.
func (l *ledger) series(server string, succeeds map[string]bool) map[outcome]float64 {
	room := maxServers / 2
	if succeeds[server] {
		room = maxServers
	}
	if l.Totals[server] == nil && len(l.Totals) >= room {
		for name := range l.Totals {
			if _, active := succeeds[name]; !active && name != otherServers {
				delete(l.Totals, name)
			}
		}
		if len(l.Totals) >= room {
			server = otherServers
		}
	}
	if l.Totals[server] == nil {
		l.Totals[server] = map[outcome]float64{}
	}
	return l.Totals[server]
}
