package classify

import (
	"reflect"
	"testing"
	"time"
)

func TestRepeatsChangeNoVerdict(t *testing.T) {
	start := time.Date(2030, 5, 6, 7, 0, 0, 0, time.UTC)
	evidence := []Evidence{
		{Error: "Rate limit exceeded. Retry after 2030-05-06T09:00:00Z"},
		{HTTPStatus: 503, Headers: map[string]string{"Retry-After": "Mon, 06 May 2030 07:01:00 GMT"}},
		{HTTPStatus: 429, Headers: map[string]string{"X-RateLimit-Reset": "1904281260"}},
	}
	for _, text := range typicalFailures {
		evidence = append(evidence, Evidence{Error: text})
	}
	c := BuiltIn()
	repeats := Repeats{Classifier: c}
	for _, e := range evidence {
		// At first the dates are too far off to be waits.
		for _, e.Time = range []time.Time{{}, {}, start.AddDate(-5, 0, 0), start, start.Add(30 * time.Second), start.Add(2 * time.Hour)} {
			if got, want := repeats.Classify(e), c.Classify(e); !reflect.DeepEqual(got, want) {
				t.Errorf("%+v:\n got %+v\nwant %+v", e, got, want)
			}
		}
	}
}

func TestAllButTheTimeIsInTheKey(t *testing.T) {
	keys := map[string]bool{}
	for _, e := range []Evidence{
		{}, {Server: "a"}, {Tool: "a"}, {Method: "a"}, {HTTPMethod: "a"}, {HTTPStatus: 1}, {Headers: map[string]string{"a": ""}}, {CredentialSent: new(false)},
		{InSession: true}, {Response: "a"}, {Error: "a"}, {ErrorType: "a"}, {RPCCode: new(0)}, {Failed: true},
	} {
		keys[string(e.appendKey(nil))] = true
	}
	if fields := reflect.TypeFor[Evidence]().NumField(); len(keys) != fields {
		t.Errorf("%d of %d fields change the key", len(keys)-1, fields)
	}
}

func BenchmarkRepeats(b *testing.B) {
	repeats := Repeats{Classifier: BuiltIn()}
	for i := 0; b.Loop(); i++ {
		repeats.Classify(Evidence{Server: "orders.internal", Tool: "get_order", Error: typicalFailures[i%len(typicalFailures)], Failed: true})
	}
}
