package report_test

import (
	"encoding/json"
	"fmt"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcp-faultline/faultline/ingest"
	"github.com/mcp-faultline/faultline/ingest/emitter"
	"github.com/mcp-faultline/faultline/internal/query"
	"github.com/mcp-faultline/faultline/internal/report"
	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
	"github.com/mcp-faultline/faultline/sink"
)

func TestMain(m *testing.M) { stacktest.Main(m) }

// The period is 9 March in New York. The day before had 23 hours.
const theDay = "timezone=America/New_York&since=2026-03-09&until=2026-03-10"

var (
	yesterday = time.Date(2026, 3, 8, 5, 0, 0, 0, time.UTC)
	today     = time.Date(2026, 3, 9, 4, 0, 0, 0, time.UTC)
)

type fields map[string]any

// A bench sends known traffic to a real server, and asks it for reports.
type bench struct {
	*stacktest.Stack
	t    *testing.T
	sent int
}

func start(t *testing.T) *bench { return &bench{Stack: stacktest.Start(t), t: t} }

// events sends n alike, from as many users as people says. They succeed unless f says otherwise.
func (b *bench) events(at time.Time, n, people int, f fields) {
	var body strings.Builder
	for i := range n {
		event := fields{"time": at, "gateway": "edge", "tool": "search", "http_status": 200}
		if people > 0 {
			event["user"] = fmt.Sprint("user-", i%people)
		}
		for name, value := range f {
			event[name] = value
		}
		stacktest.Must(b.t, json.NewEncoder(&body).Encode(event))
	}
	b.Send(ingest.Events, body.String())
}

// spans sends n tool calls. failure is their status message, "?" for an error without one, or empty.
func (b *bench) spans(at time.Time, n int, service, traceState, failure string, more fields) {
	attributes := func(f fields) (list []fields) {
		for key, value := range f {
			list = append(list, fields{"key": key, "value": fields{"stringValue": value}})
		}
		return list
	}
	var spans []fields
	for range n {
		b.sent++
		span := fields{
			"traceId": fmt.Sprintf("%032x", b.sent), "spanId": fmt.Sprintf("%016x", b.sent), "traceState": traceState, "name": "tools/call search", "kind": 2,
			"startTimeUnixNano": fmt.Sprint(at.UnixNano()), "endTimeUnixNano": fmt.Sprint(at.UnixNano() + 1e6),
			"attributes": append(attributes(more), attributes(fields{"mcp.method.name": "tools/call", "gen_ai.tool.name": "search"})...),
		}
		if failure != "" {
			span["status"] = fields{"code": 2, "message": strings.TrimPrefix(failure, "?")}
		}
		spans = append(spans, span)
	}
	body, err := json.Marshal(fields{"resourceSpans": []fields{{
		"resource": fields{"attributes": attributes(fields{"service.name": service})}, "scopeSpans": []fields{{"spans": spans}},
	}}})
	stacktest.Must(b.t, err)
	b.Send(ingest.TracesJSON, string(body))
}

func (b *bench) fetch(query string) *report.Report {
	b.t.Helper()
	values, err := url.ParseQuery(query)
	stacktest.Must(b.t, err)
	return b.Report(values)
}

func written(t *testing.T, r *report.Report, format string) string {
	t.Helper()
	var out strings.Builder
	stacktest.Must(t, r.Write(&out, format))
	return out.String()
}

// says ignores the spaces that align columns.
func says(t *testing.T, r *report.Report, wants ...string) {
	t.Helper()
	text := written(t, r, "text")
	for _, want := range wants {
		if !strings.Contains(strings.Join(strings.Fields(text), " "), want) {
			t.Errorf("no %q in:\n%s", want, text)
		}
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func each[T any](items []T, describe func(T) string) string {
	var texts []string
	for _, item := range items {
		texts = append(texts, describe(item))
	}
	return strings.Join(texts, ", ")
}

func problem(p report.Problem) string {
	return fmt.Sprint(p.Server, " ", p.Category, " ", p.Failures, "/", p.People.Callers)
}

func addsUp(t *testing.T, r *report.Report) {
	t.Helper()
	var groups, causes, slots, slotCalls int64
	for _, g := range r.Groups {
		groups += g.Failures
	}
	if r.Rest != nil {
		groups += r.Rest.Failures
	}
	for _, g := range r.Causes {
		causes += g.Failures
	}
	for _, s := range r.Timeline {
		slots, slotCalls = slots+s.Failures, slotCalls+s.Calls
	}
	o := r.Outcomes
	equal(t, "outcomes", o.Recovered+o.GaveUp+o.NotRetried+o.Unjudged, r.Failures)
	equal(t, "failures by "+r.By+", cause and slot, and calls by slot", []int64{groups, causes, slots, slotCalls}, []int64{r.Failures, r.Failures, r.Failures, r.Calls})
}

func TestTwoDays(t *testing.T) {
	b := start(t)
	limited := fields{"server": "mail", "tenant": "acme", "http_status": 429}
	looping := fields{"server": "files", "tool": "read", "client": "bot", "http_status": 404}
	b.events(yesterday.Add(-time.Second), 7, 1, limited)
	b.events(yesterday, 495, 9, fields{"server": "mail"})
	b.events(today.Add(-time.Second), 5, 5, limited)
	b.events(today, 440, 9, fields{"server": "mail"})
	b.events(today.Add(time.Hour), 60, 20, limited)
	for _, day := range []time.Time{yesterday, today} {
		b.events(day, 200, 1, looping)
		b.events(day, 296, 9, fields{"server": "files"})
	}
	b.events(today, 3, 3, fields{"server": "files", "error": "Insufficient credits", "http_status": 402})
	b.events(today, 1, 1, fields{"server": "files", "error": "zorp flib"})
	b.events(today, 4, 4, fields{"server": "files", "http_status": 499})
	b.events(today, 2, 1, fields{"server": "files", "method": "tools/list", "http_status": 500})
	b.events(today.Add(24*time.Hour), 7, 1, limited)
	b.Settle()

	r := b.fetch(theDay)
	equal(t, "summary", r.Summary, b.Summary(query.Scope{Since: today, Until: today.Add(24 * time.Hour)}))
	equal(t, "counts", []int64{r.Calls, r.Failures, r.Previous.Calls, r.Previous.Failures, r.People.Callers}, []int64{1004, 264, 996, 205, 20})
	equal(t, "problems", each(r.Problems, problem), "mail rate_limited 60/20, files payment_required 3/3, files not_found 200/1, files unknown 1/1")
	equal(t, "new", each(r.New, problem), "files payment_required 3/3, files unknown 1/1")
	equal(t, "second slot", r.Timeline[1].Retryable, 60)
	says(t, r, "1,004 calls, 264 failures (26.4%)", "and unknown for 0.38%: 0 with no evidence, 1 with text",
		"People mail rate_limited 1.0% 12.0% 5 60 20 WHAT IS NEW", "60 failures (5 before), 20 people in 1 tenant",
		"Example Insufficient credits", "Who acts The account's holder To do Add credits")

	f := func(query, want string) {
		t.Helper()
		r := b.fetch(theDay + "&" + query)
		addsUp(t, r)
		equal(t, query, each(r.Groups, func(g report.Group) string { return fmt.Sprint(g.Server, "/", g.Name, " ", g.Failures) }), want)
	}
	f("by=server", "/mail 60, /files 204")
	f("by=server&top=1", "/mail 60")
	f("by=server&method=all", "/mail 60, /files 206")
	f("by=server&tenant=acme", "/mail 60")
	f("by=server&server=nobody", "")
	f("by=tool", "mail/search 60, files/search 4, files/read 200")
	f("by=tenant", "/acme 60, / 204")
	f("by=client", "/ 64, /bot 200")
	f("by=cause", "/rate_limited 60, /payment_required 3, /not_found 200, /unknown 1, /cancelled 0")
	f("by=owner", "/account 63, /caller 200, /unknown 1")
	says(t, b.fetch(theDay+"&by=owner"), "account 63 20 6.3% 0.50% rate_limited")
	equal(t, "the new problems of a short list", each(b.fetch(theDay+"&top=1").New, problem), "files payment_required 3/3")

	t.Run("a recording covers all of its time", func(t *testing.T) {
		r, err := report.Build(t.Context(), b.Store, report.Request{Recording: true, By: "server", Top: 1, Now: yesterday})
		stacktest.Must(t, err)
		equal(t, "summary", r.Summary, b.Summary(query.Scope{}))
		equal(t, "start", r.Period.Since, yesterday.Add(-5*time.Second))
	})

	t.Run("past the detail's retention", func(t *testing.T) {
		stacktest.Must(t, b.Store.Expire(t.Context(), today.Add(30*time.Hour), sink.Retention{Detail: time.Hour, Rollups: 1000 * time.Hour}))
		r := b.fetch(theDay)
		equal(t, "counts", []int64{r.Calls, r.Failures, r.Previous.Calls, r.ProblemCount}, []int64{1004, 264, 996, 0})
		says(t, r, "reaches past the detail's retention. Before 2026-03-09 20:00 there", "Too little is known", "mail rate_limited 1.0% 12.0%")
	})
}

func TestWhatCannotBeSeen(t *testing.T) {
	b := start(t)
	const twoThirds = "ot=th:55555555555555"
	b.spans(yesterday, 100, "sampled", "", "", nil)
	b.spans(today, 30, "sampled", "ot=th:c", "", nil)
	b.spans(yesterday, 30, "terse", "", "Rate limit exceeded", nil)
	b.spans(today, 10, "terse", "", "Rate limit exceeded", nil)
	b.spans(today, 30, "terse", "", "?", nil)
	b.spans(yesterday, 20, "gone", "", "", nil)
	b.spans(today, 20, "blinkered", "", "", fields{"mcp.target": "hidden"})
	b.events(today, 6, 0, fields{"gateway": "bridge", "server": "billing", "http_status": 503})
	for i := range 5 {
		b.spans(today.Add(time.Duration(i)*time.Hour), 1, fmt.Sprint("fraction", i), twoThirds, "Request timed out", nil)
	}
	b.Settle()

	r := b.fetch(theDay)
	addsUp(t, r)
	equal(t, "summary", r.Summary, b.Summary(query.Scope{Since: today}))
	equal(t, "failures in problems", r.ProblemFailures, r.Failures)
	// The gateway hides tool errors in 20, and the sampled source has never shown one in its 120.
	says(t, r, "cannot see tool errors in 140 calls", "To see them from blinkered: "+emitter.Fixes()["agentgateway"],
		"hidden 20 0 - ? - cannot see tool errors", "billing 6 6 ? - - unavailable failures only: no rate",
		"30 with no evidence", "span 40 40 75.0%", "ranked by failures, since callers are not known",
		"sampling went from 100% to 25.0%", "evidence coverage went from 100% to 25.0%", "and none in this one", "sent nothing in the period before")
	if csv := written(t, r, "csv"); !strings.Contains(csv, "\nhidden,20,0,0,0,0,0,,,,") {
		t.Errorf("a blind server has a rate in:\n%s", csv)
	}
	says(t, b.fetch(theDay+"&server=hidden"), "20 calls, 0 failures seen (cannot see tool errors).")
	says(t, b.fetch(theDay+"&server=billing"), "6 calls, 6 failures (no rate)")

	// An outage whose callers are not known must not hide behind small problems whose callers are.
	b.events(today, 2, 2, fields{"server": "small", "http_status": 404})
	b.Settle()
	equal(t, "problems", each(b.fetch(theDay+"&top=1").Problems, problem), "small not_found 2/2, terse unknown 30/0")
}

func TestFiguresAgreeWhileCallsArrive(t *testing.T) {
	b := start(t)
	var seen []int64
	for i := 0; len(seen) < 3; i++ {
		b.events(today.Add(time.Duration(i%5)*time.Hour), 20, 3, fields{"server": fmt.Sprint("server", i%7), "http_status": 429})
		r := b.fetch(theDay + "&top=3")
		addsUp(t, r)
		if r.ProblemFailures != r.Failures {
			says(t, r, "The problems add up to")
		}
		if seen = slices.Compact(append(seen, r.Calls)); i == 2000 {
			t.Fatal("no calls were counted")
		}
	}
}
