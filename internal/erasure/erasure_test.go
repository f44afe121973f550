package erasure

import (
	"testing"

	"github.com/mcp-faultline/faultline/internal/observation"
)

var forgotten = NewList(Order{Subject: Named(Tenant, "acme")}, Order{Subject: Named(Caller, "ada")}, Order{Subject: Named(Tenant, "back"), State: Lifted})

func TestScrubbingText(t *testing.T) {
	f := func(text, want string) {
		t.Helper()
		if got := string(forgotten.Scrub([]byte(text))); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
	f(`{"tenant":"acme"}`+"\n"+`{"tenant":"globex"}`, `{"tenant":"globex"}`)
	f("ada", "")
	f("user=ada, again\nuser=bob\n", "user=bob\n")
	f("acme-eu canada adam back", "acme-eu canada adam back")
}

func TestScrubbingObservations(t *testing.T) {
	var encoder observation.Encoder
	for _, who := range [][2]string{{"acme", "bob"}, {"globex", "ada"}, {"ada", "acme"}} {
		labels := &observation.Labels{Names: observation.Names{Tool: "find", Tenant: who[0], Credential: "key-1"}}
		encoder.Add(&observation.Observation{Span: 7, Labels: labels, Caller: who[1], Arguments: 9, Failure: string((&observation.Failure{TraceID: [16]byte{1}}).Append(nil))})
	}
	left, err := observation.Dictionary{}.Decode(nil, forgotten.Scrub(encoder.Chunks()[0]))
	if err != nil || len(left) != 3 {
		t.Fatal(left, err)
	}
	for _, stub := range left[:2] {
		if want := (observation.Observation{Span: 7, Labels: stub.Labels, Failure: noEvidence}); stub != want || !IsStub(&stub) || stub.Labels.Names != (observation.Names{Tool: "find", Tenant: stubTenant}) {
			t.Errorf("not a stub: %+v %+v", stub, stub.Labels)
		}
	}
	if IsStub(&left[2]) {
		t.Error("a tenant was taken for the user of the same name")
	}
}
