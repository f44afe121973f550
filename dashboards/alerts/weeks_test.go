package alerts_test

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/dashboards/alerts"
)

var (
	full = flag.Bool("full", false, "evaluate the simulations throughout, not at a sample of times")
	// A tenant's spike fires for three minutes, so this passes over no window.
	weekStep = flag.Duration("step", 3*minute, "with -full, how often the week of many tenants is evaluated")
	seed     = flag.Uint64("seed", 1, "the simulations' seed")
)

// instants returns every step of a period, or without -full a seeded sample of them.
func instants(from, until, step time.Duration, sample int) (times []time.Duration) {
	for at := from; at < until; at += step {
		times = append(times, at)
	}
	if *full {
		return times
	}
	rand.New(rand.NewPCG(*seed, 0)).Shuffle(len(times), func(i, j int) { times[i], times[j] = times[j], times[i] })
	return times[:sample]
}

func TestAnOrdinaryWeekPagesNobody(t *testing.T) {
	t.Parallel()
	const tripled, born = 3*day + 14*hour, 2*day + 10*hour
	server := func(name string, rate float64) flow {
		return flow{server: name, rate: rate, shape: daily, from: -day, until: 7 * day}
	}
	usual := shares{classify.RateLimited: 0.03, classify.InvalidArguments: 0.08, classify.InternalError: 0.004}
	tripling, bridge, sampled := server("tripling", 2), server("bridged", 0.15), server("sampled", 1)
	tripling.shape = func(at time.Duration) float64 {
		if at >= tripled {
			return 3 * daily(at)
		}
		return daily(at)
	}
	bridge.source, bridge.category, bridge.failuresOnly, bridge.shape = "bridge", classify.RateLimited, true, tripling.shape
	sampled.source, sampled.weight = "sampler", 100
	// A source that keeps office hours is taken for silent until it has been seen to come back.
	office := server("office", 0.1)
	office.source, office.from, office.shape = "office", -14*day, func(at time.Duration) float64 {
		if at += 14 * day; at%(7*day) >= 5*day || at%day < 9*hour || at%day >= 17*hour {
			return 0
		}
		return 1
	}
	login, probe := server("oauth", 0.05), server("oauth", 0.05)
	login.method, probe.method, probe.category, probe.status = "initialize", "resources/list", classify.Handshake, 405
	w := simulate(t, *seed, -hour,
		server("huge", 2000).failing(shares{classify.RateLimited: 0.03, classify.PaymentRequired: 0.002, classify.InternalError: 0.004}),
		server("medium", 0.5).failing(usual),
		server("tiny", 4./3600).failing(usual),
		server("always-throttled", 1).failing(shares{classify.RateLimited: 0.15}),
		server("clumsy-model", 0.2).failing(shares{classify.InvalidArguments: 0.5}),
		server("new", 5).during(born, 7*day).failing(shares{classify.RateLimited: 0.03, classify.PaymentRequired: 0.005}),
		server("new-and-small", 0.3).during(born, 7*day).failing(usual),
		server("x402", 0.2).failing(shares{classify.Handshake: 0.5}),
		login.failing(shares{classify.Handshake: 0.5}),
		tripling.failing(usual), sampled.failing(usual), office.failing(usual), []flow{bridge, probe})

	// A spike fires for four minutes after any window that trips it, so these steps pass over no window.
	times := append(instants(0, 7*day, 4*minute, 6), born+minute, tripled+4*minute)
	for i, now := range times {
		if *full && now%(6*hour) == 0 {
			t.Log("reached", now)
		}
		for _, rule := range alerts.Rules {
			// The other rules look at an hour or more.
			if rule.HasSQL() && (rule.Every < minute || i%5 == 0) {
				w.expect(now, rule.Name)
			}
		}
	}
	t.Logf("the spikes were evaluated at %d times, and the other rules at every fifth", len(times))
}

// gateway is tenants of very unequal size on five servers, whose healthy calls take from no time to ten minutes.
// Together they make rate calls a second, and the largest as many as the smallest times their number.
func gateway(tenants int, rate float64, from, until time.Duration, shape func(time.Duration) float64) (flows []flow) {
	for i := range tenants {
		flows = append(flows, flow{
			server: fmt.Sprint("server", i%5), tenant: fmt.Sprint("tenant", i), takes: []time.Duration{0, 10 * minute, 0, 4 * minute, 30 * second}[i%5],
			rate: rate / float64(i+1) / (math.Log(float64(tenants)) + 0.58), shape: shape, from: from, until: until,
		})
	}
	return flows
}

var ordinary = shares{classify.RateLimited: 0.03, classify.PaymentRequired: 0.002, classify.InvalidArguments: 0.05, classify.InternalError: 0.004}

func TestAWeekOfManyTenantsPagesNobody(t *testing.T) {
	t.Parallel()
	const tripled = 3*day + 14*hour
	tenants, detailFrom, end, step := 100, tripled-hour, tripled+hour, 3*minute
	if *full {
		tenants, detailFrom, end, step = 1000, -hour, 7*day, *weekStep
	}
	var flows []flow
	for _, f := range gateway(tenants, 10, -day, end, func(at time.Duration) float64 {
		if at >= tripled {
			return 3 * daily(at)
		}
		return daily(at)
	}) {
		flows = append(flows, f.failing(ordinary)...)
	}
	w := simulate(t, *seed, detailFrom, flows)
	times := append([]time.Duration{tripled + 3*minute, tripled + 6*minute, tripled + 9*minute}, instants(detailFrom+hour, end, step, 1)...)
	for i, now := range times {
		if *full && now%(12*hour) == 0 {
			t.Log("reached", now)
		}
		for _, rule := range alerts.Rules {
			if rule.HasSQL() && (rule.Every < minute || i%10 == 2) {
				w.expect(now, rule.Name)
			}
		}
	}
	t.Logf("the spikes were evaluated at %d times, and the other rules at every tenth", len(times))
}

func TestAJumpFiresAtOnceAndUntilItEnds(t *testing.T) {
	t.Parallel()
	for rule, category := range map[string]classify.Category{"RateLimitSpike": classify.RateLimited, "PaymentRequiredSpike": classify.PaymentRequired} {
		t.Run(rule, func(t *testing.T) {
			const start, end = 9*hour + 47*minute, 15*hour + 47*minute
			copies := 2
			if *full {
				copies = 12
			}
			var flows []flow
			var servers []string
			for age, born := range []time.Duration{-7 * day, start - hour, start} {
				name := []string{"old", "an-hour-old", "just-born"}[age]
				for i := range copies {
					servers = append(servers, fmt.Sprint(name, i))
					f := flow{server: fmt.Sprint(name, i), rate: 5}
					flows = append(flows, f.during(born, start).failing(shares{category: 0.01})...)
					flows = append(flows, f.during(start, end).failing(shares{category: 0.2})...)
					flows = append(flows, f.during(end, end+hour).failing(shares{category: 0.01})...)
				}
			}
			w := simulate(t, *seed, 8*hour, flows)

			w.expect(start, rule)
			// Of the minute allowed, exporting and settling take 10 s, and the wait for an evaluation 10 s.
			first := w.expect(start+40*second, rule, servers...)
			says(t, first["old0"], "against a usual 1%", "search (")
			says(t, first["just-born0"], "since 2025-03-03 09:47 UTC", "no baseline")
			for _, now := range instants(start+minute, end, 4*minute, 2) {
				w.expect(now, rule, servers...)
			}
			says(t, w.expect(end, rule, servers...)["old0"], "since about 2025-03-03 ")
			w.expect(end+9*minute+40*second, rule)

			if *full {
				for now := start + 5*second; now <= start+40*second; now += 5 * second {
					t.Logf("%v of data: %d of %d fire", now-start, len(w.at(now, rule)), len(servers))
				}
				for now := end + 3*minute; now < end+10*minute; now += 30 * second {
					t.Logf("%v after the end: %d fire", now-end, len(w.at(now, rule)))
				}
			}
		})
	}
}
