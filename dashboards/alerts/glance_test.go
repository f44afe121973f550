package alerts_test

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/dashboards/alerts"
	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
)

func TestASuddenSpikeStirsUnlessItIsFiring(t *testing.T) {
	t.Parallel()
	const from, until = noon - 20*minute, noon + 30*minute
	began := func(turn time.Duration, f flow) []flow {
		return f.during(from, until).hit(noon+turn*3*minute, until, throttled)
	}
	flows := slices.Concat(
		began(0, flow{server: "crm", tenant: "a", rate: 2}),
		began(1, flow{server: "crm", tenant: "b", rate: 2}),
		began(2, flow{server: "late", source: "far", rate: 2, late: 2 * minute}),
		[]flow{{server: "bridged", source: "bridge", category: classify.RateLimited, failuresOnly: true, rate: 1, from: noon + 9*minute, until: until}},
		began(4, flow{rate: 2}),
		began(5, flow{server: "docs", rate: 2}))
	for _, tenant := range []string{"c", "d", "e", "f"} {
		flows = append(flows, flow{server: "crm", tenant: tenant, rate: 2, from: from, until: until}.failing(shares{classify.RateLimited: 0.01})...)
	}
	w := simulate(t, 1, 0, flows)

	var firing []alerts.Alert
	stirs := func(now time.Duration) bool {
		t.Helper()
		stirs, err := alerts.Find(rateLimit).Stirs(t.Context(), w.reader.Conn, &w.config, firing, epoch.Add(now))
		stacktest.Must(t, err)
		return stirs
	}
	f := func(now time.Duration, want string, stillStirs bool) {
		t.Helper()
		if !stirs(now) {
			t.Errorf("at %v, nothing stirs", now)
		}
		firing = slices.Collect(maps.Values(w.expect(now, rateLimit, strings.Split(want, ",")...)))
		if stirs(now+10*second) != stillStirs {
			t.Errorf("with %q firing, stirring is not %v", want, stillStirs)
		}
	}
	if stirs(noon - minute) {
		t.Error("ordinary traffic stirs")
	}
	f(noon+30*second, "crm/a", false)
	f(noon+3*minute+30*second, "crm/a,crm/b", false)
	f(noon+8*minute+30*second, "crm/a,crm/b,late", false)
	f(noon+9*minute+30*second, "crm/a,crm/b,late,bridged", false)
	f(noon+12*minute+30*second, "crm/a,crm/b,late,bridged,", true)
	f(noon+15*minute+30*second, "crm/a,crm/b,late,bridged,,docs", true)
}
