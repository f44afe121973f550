package demo

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"
)

// A call is one made-up tool call.
type call struct {
	person
	route         *route
	tool, version string
	arguments     uint32
	id            [16]byte
	start         time.Time
	duration      time.Duration
	// failure is nil for a success.
	failure *failure
}

func (c *call) end() time.Time { return c.start.Add(c.duration) }

// An incident makes a share of some tenants' calls to a server fail.
type incident struct {
	route *route
	// tenants is nil for all of them.
	tenants []string
	// tool is empty for all of them.
	tool string
	odds
	// from counts from the demo's start. An incident with a period comes back.
	from, length, period time.Duration
	// extra is the calls a second that those tenants' agents add meanwhile.
	extra float64
}

// Filmo's latest release brought an error with it.
const filmoRelease = -6 * time.Hour

func (r *route) versionAt(sinceStart time.Duration) string {
	if r == &filmoRoute && sinceStart >= filmoRelease {
		return "2.4.0"
	}
	return versions[r.server]
}

var incidents = []incident{
	{route: &filmoRoute, tool: "add_captions", odds: odds{0.2, filmoBadLanguage}, from: filmoRelease, length: math.MaxInt64},
	{route: &filmoRoute, tenants: tenants[:2], odds: odds{0.55, filmoRateLimit}, from: -3 * time.Minute, length: 20 * time.Minute, period: time.Hour, extra: 0.5},
	{route: &platicaRoute, tenants: tenants[2:3], odds: odds{1, platicaNoCredit}, length: 30 * time.Minute, period: time.Hour, extra: 0.5},
	{route: &devspeakRoute, odds: odds{0.35, overloaded}, from: -9 * time.Hour, length: 25 * time.Minute},
	{route: &filmoRoute, tenants: tenants[1:2], odds: odds{0.5, filmoRateLimit}, from: -15 * time.Hour, length: 40 * time.Minute, extra: 0.1},
	{route: &platicaRoute, tenants: tenants[4:5], odds: odds{1, platicaNoCredit}, from: -4 * time.Hour, length: 50 * time.Minute},
}

func (i *incident) active(sinceStart time.Duration) bool {
	elapsed := sinceStart - i.from
	if i.period > 0 && elapsed > 0 {
		elapsed %= i.period
	}
	return elapsed >= 0 && elapsed < i.length
}

// callsIn makes up the calls that begin in one second, and their retries. Ordinary calls depend
// on that second alone, so a demo that is started again does not double its history.
func callsIn(second, demoStart time.Time) []call {
	var calls []call
	busyness := 1 + 0.45*math.Sin(2*math.Pi*float64(second.Unix()%86400-8*3600)/86400)
	for n, route := range routes {
		var raging []incident
		for _, i := range incidents {
			if i.route == route && i.active(second.Sub(demoStart)) {
				raging = append(raging, i)
			}
		}
		stream := uint64(n) << 32
		add := func(rate float64, tenants []string) {
			stream += 1 << 16
			for k := range poisson(dice(second, stream), rate) {
				r := dice(second, stream+1+k)
				c, usual := newCall(r, route, tenants, second)
				c.version = route.versionAt(second.Sub(demoStart))
				c.strike(r, raging)
				calls = appendAttempts(calls, r, c, usual)
			}
		}
		add(route.rate*busyness, tenants)
		for _, i := range raging {
			add(i.extra, i.tenants)
		}
	}
	return calls
}

func dice(second time.Time, stream uint64) *rand.Rand {
	return rand.New(rand.NewPCG(uint64(second.Unix())*0x9e3779b97f4a7c15, (stream+1)*0xbf58476d1ce4e5b9))
}

func poisson(r *rand.Rand, mean float64) (n uint64) {
	for t := r.ExpFloat64(); t < mean; t += r.ExpFloat64() {
		n++
	}
	return n
}

// favour picks among n things, the earlier ones more often.
func favour(r *rand.Rand, n int) int { return int(float64(n) * math.Pow(r.Float64(), 1.6)) }

// newCall also returns how long the call takes if it succeeds.
func newCall(r *rand.Rand, route *route, tenants []string, second time.Time) (_ call, usual time.Duration) {
	tenant, user := tenants[favour(r, len(tenants))], favour(r, usersPerTenant)
	t := route.tools[favour(r, len(route.tools))]
	c := call{
		person: person{fmt.Sprintf("%s-%02d", tenant, user+1), tenant, clients[user%len(clients)]},
		route:  route, tool: t.name,
		start:    second.Add(time.Duration(r.Int64N(int64(time.Second)))),
		duration: time.Duration(float64(t.typical) * math.Exp(r.NormFloat64()/2)),
	}
	c.id, c.arguments, usual = newID(r), r.Uint32(), c.duration
	for _, o := range slices.Concat(t.faults, route.faults) {
		if r.Float64() < o.share {
			c.fail(r, o.fault)
			break
		}
	}
	return c, usual
}

func newID(r *rand.Rand) (id [16]byte) {
	binary.BigEndian.PutUint64(id[:8], r.Uint64())
	binary.BigEndian.PutUint64(id[8:], r.Uint64())
	return id
}

func (c *call) fail(r *rand.Rand, fault fault) {
	c.failure = new(fault(r))
	if c.duration = c.failure.took; c.duration == 0 {
		c.duration = time.Duration(20+r.IntN(120)) * ms
	}
}

func (c *call) strike(r *rand.Rand, raging []incident) {
	for _, i := range raging {
		if (i.tenants == nil || slices.Contains(i.tenants, c.tenant)) && (i.tool == "" || i.tool == c.tool) && r.Float64() < i.share {
			c.fail(r, i.fault)
		}
	}
}
