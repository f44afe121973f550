package calls

import (
	"testing"

	"github.com/mcp-faultline/faultline/internal/observation"
)

// The first release stored the tenant among the labels, so one call can have hops of both kinds.
func TestTheOutermostTenantIsTakenWhereverItIsStored(t *testing.T) {
	type stored struct{ apart, inLabels string }
	f := func(outer, inner stored, want string) {
		t.Helper()
		hop := func(span uint64, role observation.Role, tenant stored) observation.Observation {
			names := observation.Names{Method: "tools/call", Tool: "find", Tenant: tenant.inLabels}
			labels := &observation.Labels{Source: string(rune('a' + role)), Signal: observation.Span, Role: role, Weight: 1, Names: names}
			return observation.Observation{Span: span, Parent: span - 1, Duration: 10, Tenant: tenant.apart, Labels: labels}
		}
		found := new(Assembler).Assemble([]observation.Observation{hop(1, observation.Client, outer), hop(2, observation.Server, inner)})
		if len(found) != 1 || found[0].Tenant != want {
			t.Errorf("%v around %v: got %+v, want one call of %s", outer, inner, found, want)
		}
	}
	f(stored{apart: "acme"}, stored{inLabels: "globex"}, "acme")
	f(stored{inLabels: "acme"}, stored{apart: "globex"}, "acme")
	f(stored{}, stored{apart: "globex"}, "globex")
	f(stored{}, stored{inLabels: "globex"}, "globex")
}
