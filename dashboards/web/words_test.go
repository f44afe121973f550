package web

import (
	"testing"

	"github.com/mcp-faultline/faultline/internal/query"
)

func TestALikelyCauseIsNeverShownAsSure(t *testing.T) {
	f := func(failure query.Failure, want string) {
		t.Helper()
		if got := failure.Doubt() + " | " + certainty(failure); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
	f(query.Failure{Category: "busy", Sure: true, Confidence: new(0.99)}, " | This cause is sure.")
	f(query.Failure{Category: "busy", Confidence: new(0.899), RunnerUp: "conflict"},
		"likely, or else conflict | This cause is likely, but not sure: the chance that it is right is about 89%. The next likeliest is conflict.")
	f(query.Failure{Category: "busy"}, "likely | This cause is likely, but not sure.")
	f(query.Failure{Category: "busy", CorrectedBy: "model"}, "a language model's guess | This cause is a language model's guess, and not sure.")
	f(query.Failure{Category: "unknown", Sure: true, Basis: "unmatched"}, " | Faultline cannot tell the cause from this error.")
}

func TestAnAlertsLinkLosesItsHost(t *testing.T) {
	for link, want := range map[string]string{
		"http://localhost:4380/d/faultline-limits?server=a%2Fd%2Fb": "/d/faultline-limits?server=a%2Fd%2Fb",
		"https://example.com/faultline/runbooks/RateLimitSpike":     "/runbooks/RateLimitSpike",
		"https://wiki.example.com/limits":                           "",
		"javascript:alert(1)//d/x":                                  "",
	} {
		if got := ownPath(link); got != want {
			t.Errorf("%s: got %q, want %q", link, got, want)
		}
	}
}
