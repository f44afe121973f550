package outcomes_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/ingest"
	"github.com/mcp-faultline/faultline/internal/client"
	"github.com/mcp-faultline/faultline/internal/correction"
	"github.com/mcp-faultline/faultline/internal/query"
	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
	"github.com/mcp-faultline/faultline/internal/testing/workload"
)

func get[T any](t *testing.T, stack *stacktest.Stack, path string, params url.Values) (result T) {
	t.Helper()
	must(t, stack.Client().JSON(t.Context(), client.Request{Path: path, Params: params}, &result))
	return result
}

func TestAgentsGetTheOutcomesOfTheirPolicies(t *testing.T) {
	t.Parallel()
	stack, agents := stacktest.Start(t), workload.Simulate(1, time.Now().Add(-5*time.Hour), 10)
	for _, batch := range agents.Batches(3) {
		stack.SendSpans(batch...)
		stack.Settle()
	}
	sameLines(t, stacktest.Rows(t, stack.Store, workload.TruthSQL), agents.Want())

	count := func(word string) int64 { return int64(strings.Count(agents.Want(), word)) }
	got := get[query.FullSummary](t, stack, "/api/v1/summary", url.Values{"since": {"1d"}})
	want := query.Outcomes{Recovered: count("recovered"), GaveUp: count("gave_up"), NotRetried: count("not_retried")}
	if got.Outcomes != want || got.Wasted != (query.Wasted{Repeated: count("repeated"), Early: count("early")}) || got.Missed != want.NotRetried {
		t.Errorf("got %+v, want %+v", got.Fate, want)
	}
	if rate := float64(want.GaveUp+want.NotRetried) / float64(got.Calls); *got.FailedForGoodRate != rate {
		t.Errorf("%v failed for good, want %v", *got.FailedForGoodRate, rate)
	}
	parallel := get[query.FullSummary](t, stack, "/api/v1/summary", url.Values{"since": {"1d"}, "client": {"call in parallel"}})
	if parallel.Outcomes != (query.Outcomes{Recovered: 10, GaveUp: 20, NotRetried: 10}) || *parallel.Recovery != (query.Recovery{MedianSeconds: 9, P95Seconds: 9, MedianAttempts: 2}) {
		t.Errorf("one client: %+v, %+v", parallel.Outcomes, parallel.Recovery)
	}
}

// A script is calls, five seconds apart.
type script struct {
	spans []workload.Span
	now   time.Time
}

func (s *script) call(tool, user, failure string, changes ...func(*workload.Span)) {
	id := uint64(len(s.spans) + 1)
	s.now = s.now.Add(5 * time.Second)
	span := workload.ToolCall(id, id, tool, s.now)
	if span.Service, span.Message = tool, failure; user != "" {
		span.Attrs["user.id"] = user
	}
	for _, change := range changes {
		change(&span)
	}
	s.spans = append(s.spans, span)
}

func with(key, value string) func(*workload.Span) {
	return func(s *workload.Span) { s.Attrs[key] = value }
}

func TestWhatCannotBeToldIsUnjudged(t *testing.T) {
	t.Parallel()
	stack, s := stacktest.Start(t), &script{now: time.Now().Add(-3 * time.Hour)}
	var want []string
	pair := func(tool, user, verdict string, first, second func(*workload.Span)) {
		s.call(tool, user, workload.Unavailable, first)
		s.call(tool, user, "", second)
		want = append(want, tool+" "+verdict)
	}
	plain := func(*workload.Span) {}
	inTrace := func(s *workload.Span) { s.Trace, s.Parent = 1000, 1000 }
	sample := func(s *workload.Span) { s.TraceState = "ot=th:6" }
	docker := func(s *workload.Span) {
		s.Name, s.Attrs = "mcp.tool.call", workload.Attrs{"mcp.server.name": "db", "mcp.server.type": "docker", "mcp.tool.name": "docker", "user.id": "ann"}
	}
	pair("session", "", "recovered", with("mcp.session.id", "one"), with("mcp.session.id", "one"))
	pair("sessions", "", "not_retried", with("mcp.session.id", "one"), with("mcp.session.id", "two"))
	pair("tenants", "ann", "not_retried", with("tenant.id", "one"), with("tenant.id", "two"))
	pair("trace", "", "recovered", inTrace, inTrace)
	pair("nobody", "", "no_caller", plain, plain)
	pair("sampled", "ann", "sampled", sample, sample)
	pair("tail", "ann", "sampled", plain, sample)
	pair("docker", "ann", "blind", docker, docker)
	pair("unproven", "ann", "blind", with("error.type", "-32603"), plain)
	pair("slow", "ann", "long_call", func(s *workload.Span) { s.Took = 61 * time.Minute }, plain)
	stack.SendSpans(s.spans...)
	event := func(user string, status int) {
		s.now = s.now.Add(time.Second)
		stack.Send(ingest.Events, fmt.Sprintf(`{"time":%q,"gateway":"bridge","tool":"events","user":%q,"http_status":%d}`, s.now.Format(time.RFC3339), user, status))
	}
	check := func(more ...string) {
		t.Helper()
		stack.Settle()
		got := stacktest.Rows(t, stack.Store, "SELECT tool, if(reason = '', outcome, reason) FROM "+allOutcomes+" ORDER BY time")
		sameLines(t, got, strings.Join(append(want, more...), "\n"))
		all := get[query.FullSummary](t, stack, "/api/v1/summary", url.Values{"since": {"1d"}})
		var explained int64
		for _, n := range all.UnjudgedReasons {
			explained += n
		}
		if o := all.Outcomes; o.Recovered+o.GaveUp+o.NotRetried+explained != all.Failures || explained != o.Unjudged || all.UnjudgedReasons[query.NoDetail] > 0 {
			t.Errorf("%d failures, and %+v", all.Failures, all.Fate)
		}
	}
	event("ann", 503)
	event("", 503)
	check("events failures_only", "events failures_only")
	event("ann", 200)
	check("events recovered", "events no_caller")
}

func TestAdviceFollowsWhatHappenedAndACorrectionChangesTheOutcomes(t *testing.T) {
	t.Parallel()
	stack, s := stacktest.Start(t), &script{now: time.Now().Add(-5 * time.Hour)}
	const arguments, conflict = "gen_ai.tool.call.arguments", "409 Conflict"
	for i := range 20 {
		user := fmt.Sprint("user", i)
		twice := func(tool, first, second string, changes ...func(*workload.Span)) {
			s.call(tool, user, first, with(arguments, "1"))
			s.call(tool, user, second, append([]func(*workload.Span){with(arguments, "1")}, changes...)...)
		}
		twice("agrees", workload.Unavailable, "")
		twice("never", workload.Unavailable, workload.Unavailable)
		twice("recovers", conflict, "")
		twice("mended", conflict, "", with(arguments, "2"))
		twice("impatient", workload.Throttled, workload.Throttled)
		twice("token", "401 Unauthorized: the token has expired", "")
		s.call("mute", user, "", func(s *workload.Span) { s.Failed = true })
		s.call("mute", user, "")
	}
	for range 40 {
		s.call("loop", "ann", workload.Unavailable)
	}
	stack.SendSpans(s.spans...)
	stack.Settle()
	advise := func() map[string]query.Advice {
		byServer := map[string]query.Advice{}
		for _, a := range get[map[string][]query.Advice](t, stack, "/api/v1/advice", nil)["advice"] {
			byServer[a.Server] = a
		}
		return byServer
	}
	advice := advise()
	f := func(server, want string) {
		t.Helper()
		a, text := advice[server], func(value any) string { return strings.Trim(fmt.Sprint(value), "&") }
		retry, wait := "?", "-"
		if a.Retry != nil {
			retry = text(*a.Retry)
		}
		if a.WaitSeconds != nil {
			wait = text(*a.WaitSeconds)
		}
		if got := fmt.Sprintf("%d/%d %s retry=%s wait=%s %s", a.Evidence.Worked, a.Evidence.Retries, a.Basis, retry, wait, text(a.Correction)); got != want {
			t.Errorf("%s: got %q, want %q; %s", server, got, want, a.Finding)
		}
	}
	f("agrees", "20/20 observed retry=true wait=4.9 <nil>")
	f("never", "0/20 observed retry=false wait=- {unavailable fatal}")
	f("recovers", "20/20 observed retry=true wait=4.9 {conflict retryable}")
	f("mute", "20/20 observed retry=true wait=4.9 {unknown retryable}")
	f("mended", "0/0 taxonomy retry=false wait=- <nil>")
	f("impatient", "0/0 taxonomy retry=true wait=20 <nil>")
	f("token", "20/20 taxonomy retry=false wait=- <nil>")
	f("loop", "0/39 taxonomy retry=true wait=- <nil>")
	const finding = "An unchanged retry worked in 0 of 20 cases (0% to 17%, at 95% confidence). It is classed as retryable, but behaves as fatal."
	if got := advice["never"].Finding; got != finding {
		t.Errorf("the finding is %q", got)
	}

	// Once the server owns the failure, a call with other arguments is no retry of it.
	must(t, stack.Correct(t.Context(), advice["mended"].Problem, correction.Change{Category: classify.Busy}))
	must(t, stack.Correct(t.Context(), advice["never"].Problem, correction.Change{Disposition: classify.Fatal}))
	must(t, stack.Store.MarkChanges(t.Context()))
	stack.Settle()
	before := advice["mended"].Outcomes
	if advice = advise(); before.Recovered != 20 || advice["mended"].Outcomes.NotRetried != 20 || advice["never"].Wasted.Repeated != 20 {
		t.Errorf("before: %+v; after: %+v and %+v", before, advice["mended"].Fate, advice["never"].Fate)
	}
	f("never", "0/20 observed retry=false wait=- <nil>")
}
