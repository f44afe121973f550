package alerts_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/dashboards/alerts"
)

const noon = 12 * hour

// every is one call in each period.
func every(period time.Duration, server string, category classify.Category, from, until time.Duration) flow {
	return flow{server: server, category: category, period: period, from: from, until: until}
}

func TestSpikesAreJudgedByWhatWasSeen(t *testing.T) {
	t.Parallel()
	server := func(name string) flow { return flow{server: name, rate: 5, from: -2 * day, until: noon} }
	during := func(name string) flow { return server(name).during(noon, 13*hour) }
	fewButHeavy := every(minute, "sampled", classify.RateLimited, noon, 13*hour)
	fewButHeavy.weight = 1000
	steady := flow{source: "bridge", server: "bridged", category: classify.RateLimited, failuresOnly: true, rate: 0.05, from: -2 * day, until: 13 * hour}
	surge, debut := steady.during(noon, 13*hour), steady.during(noon, 13*hour)
	surge.rate, debut.rate, debut.server = 1, 1, "bridged-and-new"
	w := simulate(t, 1, 11*hour, []flow{fewButHeavy, steady, surge, debut},
		server("always-high").failing(shares{classify.RateLimited: 0.2}), during("always-high").failing(shares{classify.RateLimited: 0.2}),
		server("higher").failing(shares{classify.RateLimited: 0.2}), during("higher").failing(shares{classify.RateLimited: 0.8}),
		server("quota").failing(nil), during("quota").failing(shares{classify.QuotaExhausted: 0.08}),
		server("again").during(-day, 11*hour).failing(nil), server("again").during(11*hour, 11*hour+20*minute).failing(shares{classify.RateLimited: 0.9}),
		server("again").during(11*hour+20*minute, noon).failing(nil), during("again").failing(shares{classify.RateLimited: 0.5}))

	found := w.expect(noon+3*minute, "RateLimitSpike", "higher", "quota", "again", "bridged", "bridged-and-new")
	says(t, found["quota"], "A quota is used up on quota")
	says(t, found["again"], "since 2025-03-03 12:00 UTC")
	says(t, found["bridged-and-new"], "since 2025-03-03 12:00 UTC", "reports only failures")
}

func TestStreaksEndWithASuccess(t *testing.T) {
	t.Parallel()
	const quarter, stop, mended = 15 * minute, 15 * hour, 5 * day
	var flows []flow
	streak := func(server string, category classify.Category, method string, from, until time.Duration) {
		failures := every(quarter, server, category, from, until)
		failures.method = method
		// The last success and the first failures share an hour, which a rollup would blur.
		flows = append(flows, every(quarter, server, classify.OK, 0, from), failures, every(hour, server, classify.OK, mended, mended+hour))
	}
	streak("broke", classify.PaymentRequired, "", noon+quarter, 13*hour)
	streak("twice", classify.PaymentRequired, "", noon+quarter, noon+3*quarter)
	streak("revoked", classify.Unauthenticated, "", noon, stop)
	streak("down", classify.Unavailable, "", noon, stop)
	streak("schema-changed", classify.InvalidArguments, "", noon, stop)
	streak("login-broken", classify.Handshake, "initialize", noon, stop)
	streak("x402-unpaid", classify.Handshake, "", noon, stop)
	streak("probed", classify.Handshake, "resources/list", noon, stop)
	streak("cancelled", classify.Cancelled, "", noon, stop)
	streak("login-works", classify.Handshake, "initialize", noon, stop)
	listed, loggedIn := every(quarter, "revoked", classify.OK, noon+minute, stop), every(quarter, "login-works", classify.OK, noon+minute, stop)
	listed.method, loggedIn.method = "tools/list", "initialize"
	bridged := every(quarter, "bridged", classify.PaymentRequired, noon, 13*hour)
	bridged.failuresOnly = true
	routine := bridged.during(-day, 13*hour)
	routine.server = "bridged-and-routine"
	w := simulate(t, 1, 0, flows, []flow{listed, loggedIn, bridged, routine,
		every(5*second, "one-looping-agent", classify.InvalidArguments, noon, noon+2*minute),
		every(quarter, "", classify.Unauthenticated, noon, stop)})

	says(t, w.expect(noon+40*minute, "PaymentRequiredStreak", "bridged")["bridged"], "reports only failures")
	says(t, w.expect(noon+46*minute, "PaymentRequiredStreak", "broke", "bridged")["broke"], "3 calls were refused for payment since the last success, at 2025-03-03 12:00 UTC")
	w.expect(13*hour+minute, "NoSuccessfulCalls", "revoked", "down")
	for _, now := range []time.Duration{stop, mended} {
		w.expect(now, "PaymentRequiredStreak", "broke")
		found := w.expect(now, "NoSuccessfulCalls", "revoked", "down", "schema-changed", "login-broken", "x402-unpaid")
		says(t, found["revoked"], "12 requests failed", "unauthenticated (12)")
		// Its failures are not tool calls.
		if n := w.linked(found["login-broken"], "category = 'handshake'"); n != 12 {
			t.Errorf("its link opens on %v of the 12 failures", n)
		}
	}
	w.expect(mended+5*second, "PaymentRequiredStreak")
	w.expect(mended+5*second, "NoSuccessfulCalls")
}

func TestBudgetBurnsOnlyOnOurFailures(t *testing.T) {
	t.Parallel()
	const end = 19 * hour
	var flows []flow
	for server, s := range map[string]shares{
		"crashing": {classify.InternalError: 0.5}, "misconfigured": {classify.Misconfigured: 0.5}, "flaky": {classify.Timeout: 0.09},
		"clumsy": {classify.InvalidArguments: 0.9}, "throttled": {classify.RateLimited: 0.9},
	} {
		f := flow{server: server, rate: 2}
		flows = slices.Concat(flows, f.during(0, noon).failing(nil), f.during(noon, end).failing(s), f.during(end, day).failing(nil))
	}
	// The map's order must not choose the random numbers.
	slices.SortStableFunc(flows, func(a, b flow) int { return strings.Compare(a.server, b.server) })
	w := simulate(t, 1, 6*hour, flows, []flow{every(10*minute, "tiny", classify.InternalError, end-hour, end)})

	w.expect(noon+5*minute, "ErrorBudgetFastBurn")
	says(t, w.expect(noon+25*minute, "ErrorBudgetFastBurn", "crashing", "misconfigured")["crashing"], "internal_error (", "objective of 99%")
	w.expect(end, "ErrorBudgetFastBurn", "crashing", "misconfigured")
	w.expect(end, "ErrorBudgetSlowBurn", "crashing", "misconfigured", "flaky")
	w.expect(end+5*minute, "ErrorBudgetFastBurn")
	w.expect(end+30*minute, "ErrorBudgetSlowBurn")

	w.config.Overrides = []alerts.Override{{Server: "flaky", Thresholds: alerts.Thresholds{Objective: 0.999}}}
	w.config.Exclude = []alerts.Exclusion{{Category: classify.Misconfigured}}
	w.expect(end, "ErrorBudgetFastBurn", "crashing", "flaky")
}

func TestSilenceIsJudgedByTheSourcesOwnHistory(t *testing.T) {
	t.Parallel()
	source := func(name string, period, from, until time.Duration) flow {
		f := every(period, "s", classify.OK, from, until)
		f.source = name
		return f
	}
	bridge := source("bridge", 10*second, 0, noon)
	bridge.failuresOnly = true
	w := simulate(t, 1, 0, []flow{
		source("busy", 10*second, 0, noon), source("busy", 10*second, day, 2*day), source("sleepy", 15*minute, 0, noon),
		source("a-file", 5*second, 11*hour, noon), bridge,
	})
	w.expect(noon+9*minute, "SourceSilent")
	says(t, w.expect(noon+10*minute, "SourceSilent", "busy")["busy"], "2025-03-03 11:59 UTC", "360 calls")
	w.expect(day, "SourceSilent", "busy", "sleepy")
	w.expect(day+5*second, "SourceSilent", "sleepy")
	w.expect(5*day, "SourceSilent", "busy")
	w.config.Exclude = []alerts.Exclusion{{Source: "sleepy"}, {Server: "s"}}
	w.expect(day, "SourceSilent", "busy")
}

// oddName would break out of a literal, or be taken for one of Grafana's macros or comments.
const oddName = `o'dd\ "$__timeFilter(x) -- /* {a:b} ? é`

func TestOverridesAndExclusions(t *testing.T) {
	t.Parallel()
	var flows []flow
	for _, server := range []string{"plain", "tolerant", "hidden", oddName} {
		for _, tenant := range []string{"big", oddName} {
			f := flow{server: server, tenant: tenant, rate: 5, from: 11 * hour, until: 13 * hour}
			flows = append(flows, f.failing(shares{classify.RateLimited: map[string]float64{"big": 0.04, oddName: 0.5}[tenant]})...)
		}
	}
	w := simulate(t, 1, 0, flows)
	w.expect(noon, "RateLimitSpike", "plain/"+oddName, "tolerant/"+oddName, "hidden/"+oddName, oddName+"/"+oddName)

	w.config = alerts.Config{
		Overrides: []alerts.Override{{Server: "tolerant", Thresholds: alerts.Thresholds{RateLimitShare: 0.6}}},
		Exclude:   []alerts.Exclusion{{Server: "hidden"}, {Server: oddName, Tenant: oddName}, {Server: "plain", Alerts: []string{"PaymentRequiredSpike"}}},
	}
	w.expect(noon, "RateLimitSpike", "plain/"+oddName)

	w.config = alerts.Config{Overrides: []alerts.Override{
		{Tenant: oddName, Thresholds: alerts.Thresholds{RateLimitShare: 0.8}},
		{Server: "plain", Tenant: oddName, Thresholds: alerts.Thresholds{RateLimitShare: 0.2}},
	}}
	w.expect(noon, "RateLimitSpike", "plain/"+oddName)
}

func TestJunkNamesCannotCrowdOutARealServer(t *testing.T) {
	t.Parallel()
	flows := []flow{every(5*minute, "real", classify.OK, 0, noon), every(5*second, "real", classify.Unauthenticated, noon, noon+minute)}
	for i := range 3 * alerts.MaxAlerts {
		flows = append(flows, every(5*second, fmt.Sprint("junk", i), classify.Unauthenticated, noon, noon+10*minute))
	}
	found := simulate(t, 1, 0, flows).at(noon+10*minute, "NoSuccessfulCalls")
	if _, ok := found["real"]; !ok || len(found) != alerts.MaxAlerts {
		t.Errorf("%d alerts; the real server is among them: %v", len(found), ok)
	}
}
