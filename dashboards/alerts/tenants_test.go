package alerts_test

import (
	"fmt"
	"net/url"
	"slices"
	"testing"
	"time"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/dashboards/alerts"
	"github.com/mcp-faultline/faultline/internal/query"
	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
)

const payment, rateLimit = "PaymentRequiredSpike", "RateLimitSpike"

// hit has a flow fail by some shares for a time, and succeed before and after.
func (f flow) hit(from, until time.Duration, s shares) []flow {
	return slices.Concat(f.during(f.from, from).failing(nil), f.during(from, until).failing(s), f.during(until, f.until).failing(nil))
}

// linked counts the calls that meet a condition on the page that an alert links to.
func (w *world) linked(a alerts.Alert, condition string) (n float64) {
	w.t.Helper()
	link, err := url.Parse(a.Annotations["dashboard_url"])
	stacktest.Must(w.t, err)
	params, err := query.ParseParameters(link.RawQuery, query.ScopeParameters...)
	stacktest.Must(w.t, err)
	scope, err := query.ParseScope(params, time.Now())
	stacktest.Must(w.t, err)
	stacktest.Must(w.t, w.reader.Conn.QueryRow(w.t.Context(), "SELECT sum(calls) FROM "+scope.Calls(0)+" AND "+condition).Scan(&n))
	return n
}

var broke, throttled = shares{classify.PaymentRequired: 1}, shares{classify.RateLimited: 1}

func TestAlertsAmongManyTenants(t *testing.T) {
	t.Parallel()
	const next, most, end = noon + 4*minute, noon + 20*minute, noon + 27*minute
	var flows []flow
	for i := range 200 {
		f := flow{server: "crm", tenant: fmt.Sprint("t", i), rate: 0.1, from: noon - 30*minute, until: most}
		switch i {
		case 0:
			flows = append(flows, f.hit(noon, noon+7*minute, broke)...)
		case 1:
			flows = append(flows, f.hit(noon, noon+7*minute, throttled)...)
		case 2:
			flows = append(flows, f.hit(next, next+7*minute, broke)...)
		default:
			flows = append(flows, f.failing(nil)...)
		}
		flows = append(flows, f.during(most, 13*hour).hit(most, end, map[bool]shares{true: broke}[i < 150])...)
	}
	w := simulate(t, 1, 0, flows)

	first := w.expect(next, payment, "crm/t0")["crm/t0"]
	says(t, first, "Tenant t0 is out of credit on crm", "100% of calls")
	if n := w.linked(first, "tenant != 't0'"); n != 0 || w.linked(first, "category = 'payment_required'") == 0 {
		t.Errorf("its link opens on %v calls of other tenants, or on none of its own", n)
	}
	says(t, w.expect(next, rateLimit, "crm/t1")["crm/t1"], "Tenant t1 is being rate limited on crm")
	both := w.expect(noon+8*minute, payment, "crm/t0", "crm/t2")
	says(t, both["crm/t2"], "1 other tenant is refused on this server too")
	saysNot(t, both["crm/t2"], "t0")

	w.expect(most, payment)
	w.expect(most+15*second, payment, "crm")
	says(t, w.expect(end, payment, "crm")["crm"], "for 150 of 200 tenants")
	// The tenants' own spikes die away with the server's, and must not page then.
	for _, now := range instants(end+2*minute, end+5*minute, 10*second, 2) {
		if found := w.at(now, payment); len(found) > 1 || len(found) == 1 && found["crm"].Labels == nil {
			t.Errorf("at %v, %d tenants page", now, len(found))
		}
	}
}

func TestSpikesSayOnlyWhatTheCallsShow(t *testing.T) {
	t.Parallel()
	var flows []flow
	for i, tenant := range []string{"a", "b", "c", "d", "e", "f", ""} {
		for _, server := range []string{"one", "two", "shared", "common", "all", "unnamed", "unsure"} {
			if (server == "unnamed" || server == "unsure") != (tenant == "") {
				continue
			}
			before := every(5*second, server, classify.OK, 11*hour, noon)
			before.tenant, before.unsure = tenant, server == "unsure"
			switch {
			case server == "common", server == "shared" && i < 2:
				before.credential = "key-1"
			case server == "shared":
				before.credential = "key-2"
			}
			after := before.during(noon, 13*hour)
			if victims, few := map[string]int{"one": 1, "two": 2, "shared": 2, "common": 2}[server]; !few || i < victims {
				after.category = classify.PaymentRequired
			}
			flows = append(flows, before, after)
		}
	}
	w := simulate(t, 1, 0, flows)
	stacktest.Must(t, w.store.Conn.Exec(t.Context(), `INSERT INTO failure_versions (bucket, version, server, method, category, disposition, confidence, runner_up)
		VALUES (?, 1, 'unsure', 'tools/call', 'payment_required', 'fatal', 0.6, 'quota_exhausted')`, epoch.Add(noon).Unix()))
	tenants := []string{"two/a", "two/b", "shared/a", "shared/b", "common/a", "common/b"}
	found := w.expect(noon+2*minute, payment, append(tenants, "one/a", "all", "unnamed", "unsure")...)
	says(t, found["one/a"], "Tenant a is out of credit on one", "24 calls refused since 2025-03-03 12:00 UTC", "100% of calls")
	says(t, found["shared/a"], "Tenant a is out of credit on shared, with credential key-1", "with the same credential")
	saysNot(t, found["common/a"], "key-1")
	says(t, found["all"], "Calls to all are refused for lack of credit, for 6 of 6 tenants", "144 calls", "and 3 more")
	says(t, found["unnamed"], "Calls to unnamed are refused for lack of credit. ")
	saysNot(t, found["unnamed"], "enant", "likely", "probably")
	says(t, found["unsure"], "are probably refused", "likely, not sure, for 100%", "may instead be quota_exhausted")
	for _, alert := range found {
		saysNot(t, alert, "whole account", "all callers", "(not named)")
	}
	// The first page must be right too, before any one tenant has reached the floor.
	w.expect(noon+25*second, payment, append(tenants, "all")...)
}

func TestCallsAreJudgedByTheirEnd(t *testing.T) {
	t.Parallel()
	usual := shares{classify.RateLimited: 0.03}
	server := func(name string, takes time.Duration) flow {
		return flow{server: name, rate: 20, takes: takes, from: 10 * hour, until: 13 * hour}
	}
	slowly := func(flows []flow, takes time.Duration) []flow {
		for i := range flows {
			if flows[i].category != classify.OK {
				flows[i].takes = takes
			}
		}
		return flows
	}
	late, benign, surge := server("late", 0), server("benign", 0), server("surge", 10*minute).during(noon, 13*hour)
	late.source, late.late, benign.benign, surge.rate = "far", 5*minute, true, 100
	jump := shares{classify.RateLimited: 0.5, classify.Timeout: 0.5}
	w := simulate(t, 1, 0,
		server("slow", 4*minute).failing(usual), server("slower", 10*minute).failing(shares{classify.RateLimited: 0.03, classify.PaymentRequired: 0.002}),
		server("surge", 10*minute).failing(usual), surge.failing(usual),
		server("batch", 4*minute).during(noon, 13*hour).failing(usual), server("batch", 4*minute).during(9*hour, 10*hour).failing(usual),
		benign.hit(noon, 13*hour, shares{classify.RateLimited: 0.9}),
		server("slow-and-refused", 4*minute).hit(noon, 13*hour, throttled),
		slowly(server("slow-to-fail", 0).hit(11*hour+35*minute, 13*hour, jump), 10*minute),
		late.hit(11*hour+40*minute, 13*hour, jump))

	for _, now := range instants(noon+2*minute, noon+16*minute, 2*minute, 3) {
		w.expect(now, rateLimit, "slow-and-refused", "slow-to-fail", "late")
	}
	w.expect(noon+3*minute, payment)
	w.expect(noon+3*minute, "PaymentRequiredStreak")
	w.expect(noon+3*minute, "NoSuccessfulCalls", "slow-to-fail", "late")
	w.expect(noon+9*minute, "ErrorBudgetFastBurn", "slow-to-fail", "late")
	// Each pages as soon as its first failures are in.
	w.expect(11*hour+44*minute, rateLimit)
	w.expect(11*hour+46*minute, rateLimit, "slow-to-fail", "late")
}
