package event_test

import (
	"strings"
	"testing"
	"time"

	"github.com/mcp-faultline/faultline/ingest/emitter"
	"github.com/mcp-faultline/faultline/ingest/event"
	"github.com/mcp-faultline/faultline/ingest/jsonstream"
	"github.com/mcp-faultline/faultline/internal/observation"
)

func parse(object string) (event.Event, error) {
	return event.Parse([]byte(object), emitter.NewReader(&emitter.Config{}))
}

func TestSpellingsOfATime(t *testing.T) {
	want := time.Date(2026, 12, 1, 12, 0, 0, 0, time.UTC)
	for _, spelling := range []string{
		`"2026-12-01T12:00:00Z"`, `"2026-12-01t12:00:00.000z"`, `"2026-12-01T06:00:00-06:00"`, `"2026-12-01 13:00:00+0100"`,
		`"2026-12-01 12:00:00 +0000 UTC"`, `"Tue, 01 Dec 2026 12:00:00 GMT"`,
		`1796126400`, `"1796126400.0"`, `1796126400000`, `1796126400000000`, `"1796126400000000000"`, `1.7961264e12`,
	} {
		if e, err := parse(`{"http_status":429,"time":` + spelling + `}`); err != nil || !e.Time.Equal(want) {
			t.Errorf("%s: got %v, %v", spelling, e.Time, err)
		}
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	for fields, want := range map[string]string{
		`"time":"2026-12-01 12:00:00"`: "with a zone",
		`"time":20261201`:              "time is 20261201",
		`"duration_ms":-1`:             "duration_ms is -1",
		`"duration_ms":"NaN"`:          "duration_ms",
		`"trace_id":"abc"`:             "32 hexadecimal digits",
		`"headers":"Retry-After: 3"`:   "an object",
		`"tool":{"name":"x"}`:          "want text",
		`"credential_sent":"perhaps"`:  "true or false",
	} {
		if _, err := parse(`{"http_status":429,` + fields + `}`); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", fields, err, want)
		}
	}
}

func TestWithID(t *testing.T) {
	for object, want := range map[string]string{
		`{"id":"own","error":"x"}`:                                    "own",
		`{"id":9007199254740993,"error":"x"}`:                         "9007199254740993",
		`{"id":null,"error":"x"}`:                                     "derived",
		`{"jsonrpc":"2.0","id":1,"error":{"code":0}}`:                 "derived",
		`{"audit_id":"a","type":"mcp_tool_call","outcome":"success"}`: "a",
	} {
		if e, err := parse(string(event.WithID([]byte(object), func() string { return "derived" }))); err != nil || e.ID != want {
			t.Errorf("%s: got %q, %v, want %q", object, e.ID, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`{"http_status":"429","headers":{"retry-after":["3"]},"response":{"isError":true},"time":1796126400}`)
	f.Add(`{"http.status":500,"duration":"3ms","mcp.target":"a","mcp.method.name":"tools/call"}`)
	f.Fuzz(func(t *testing.T, object string) {
		if !strings.HasPrefix(object, "{") || !jsonstream.IsObject([]byte(object)) {
			return
		}
		before, err := parse(object)
		after, errAfter := parse(string(event.WithID([]byte(object), func() string { return "derived" })))
		if (err == nil) != (errAfter == nil) || err == nil && before.Evidence.Failed != after.Evidence.Failed {
			t.Errorf("an id changed the event: %v, %v", err, errAfter)
		}
	})
}

func TestAnEventMayHaveALevel(t *testing.T) {
	f := func(object string, isCall bool) {
		t.Helper()
		e, err := parse(object)
		if got := err == nil && e.Signal == observation.Event && e.Evidence.Failed; got != isCall {
			t.Errorf("%s: got %+v, %v", object, e, err)
		}
	}
	f(`{"server":"crm","error":"Insufficient credits","level":"warn"}`, true)
	f(`{"gateway":"edge","http_status":402,"level":"error"}`, true)
	f(`{"error":"disk full","level":"warn"}`, false)
	f(`{"server":"db-1","error":"disk full","level":"warn","message":"cannot write"}`, false)
}
