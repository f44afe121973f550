package ingest_test

import (
	"fmt"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/ingest"
	"github.com/mcp-faultline/faultline/internal/client"
	"github.com/mcp-faultline/faultline/internal/observation"
	"github.com/mcp-faultline/faultline/internal/query"
	"github.com/mcp-faultline/faultline/internal/report"
	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
	"github.com/mcp-faultline/faultline/internal/testing/workload"
	"github.com/mcp-faultline/faultline/sink/calls"
)

func TestWhoAndWhereInRecordings(t *testing.T) {
	t.Parallel()
	f := func(name string, want func(*calls.Call) bool, every bool) {
		t.Helper()
		files, _ := filepath.Glob("testdata/shapes/" + name + "/input*")
		met, all := 0, 0
		assemble(observe(ingest.Config{}, func(target client.Target) { upload(t, target, files...) }), byEvidence, func(c *calls.Call) {
			if c.Counted && c.Method == "tools/call" {
				if all++; want(c) {
					met++
				}
			}
		})
		if met == 0 || every && met < all {
			t.Errorf("%s: true of %d calls of %d", name, met, all)
		}
	}
	named := func(c *calls.Call) bool { return c.Server == "ledger" || c.Server == "metered" }
	f("real-contextforge-default", named, true)
	f("real-litellm-v1", func(c *calls.Call) bool { return named(c) && c.Tool != "" && c.Caller == "default_user_id" }, true)
	f("real-litellm-v2-rest", func(c *calls.Call) bool {
		return c.Caller == "alice" && c.Tenant == "acme" && c.Credential == "alice-key"
	}, false)
	f("real-fastmcp-server", func(c *calls.Call) bool { return c.Caller == "" }, true)
	f("real-pydantic-ai", func(c *calls.Call) bool {
		return c.Tool != "average" || c.Cause.Message == "Error executing tool average"
	}, true)
	f("real-agentgateway-spans", func(c *calls.Call) bool {
		return c.Tool == "purge" && c.Cause.Category == classify.UnknownTool && c.Cause.Owner == "operator" && strings.Contains(c.Cause.Hint, "policy may hide")
	}, false)
	for _, name := range []string{"real-logfire", "real-openllmetry", "real-vercel-ai", "real-pydantic-ai", "real-litellm-v1"} {
		f(name, func(c *calls.Call) bool {
			return slices.ContainsFunc(c.Hops, func(o *observation.Observation) bool { return o.Arguments != 0 })
		}, true)
	}
}

func TestLinesOfKnownGateways(t *testing.T) {
	t.Parallel()
	f := func(want, line string) {
		t.Helper()
		if got := describe(observeFile(t, line)); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
	f("/x unknown_tool", `src.addr=a http.status=500 mcp.method.name=tools/call mcp.target=nope gen_ai.tool.name=x error="mcp: failed to send message: unknown service nope"`)
	f("crm/ connection_lost", `{"response_code":200,"response_flags":"DC","mcp_method":"tools/call","mcp_backend":"crm"}`)
	f("crm/ unknown", `{"response_code":0,"response_flags":"-","mcp_method":"tools/call","mcp_backend":"crm"}`)
	// A redirect fails in any form.
	event := describe(observeFile(t, `{"server":"server","tool":"find","http_status":302}`))
	redirected := workload.ToolCall(1, 1, "find", noon)
	redirected.Attrs["http.response.status_code"] = 302
	if got := describe(observeSpans(t, redirected)); got != event || got == "server/find" {
		t.Errorf("a 302 is %q as a span, and %q as an event", got, event)
	}
}

// Each case has a source and a tool of its own in one store.
func TestWhatASourceMustShow(t *testing.T) {
	t.Parallel()
	s := stacktest.Start(t)
	trace := uint64(0)
	call := func(source string, change func(*span)) span {
		trace++
		c := workload.ToolCall(trace, 1, source, noon)
		if c.Service = source; change != nil {
			change(&c)
		}
		return c
	}
	event := func(source string, after time.Duration, fields string) string {
		return fmt.Sprintf(`{"gateway":%q,"tool":%[1]q,"time":%d,%s}`, source, noon.Add(after).Unix(), fields)
	}
	report := func(source string) *report.Report {
		s.Settle()
		return s.Report(url.Values{"since": {"2026-03-01"}, "until": {"2026-04-01"}, "source": {source}})
	}
	const week = 7 * 24 * time.Hour
	task := func(status string) string {
		return `"response":{"result":{"taskId":"0f8fad5b-d9cb-469f","status":"` + status + `","statusMessage":"Insufficient credits"}}`
	}
	logged := call("logged", nil)
	s.SendSpans(call("own-log", nil), call("own-log", func(c *span) { c.Start, c.Message = noon.Add(3*time.Second), "Too many requests" }))
	s.Send(ingest.Events, fmt.Sprintf(`{"service":"own-log","tool":"own-log","ts":%d,"msg":"tool call completed"}`, noon.Unix()))
	s.SendSpans(logged, call("quiet", nil), call("quiet", func(c *span) { c.Attrs["http.response.status_code"] = 429 }),
		call("thin", func(c *span) { c.TraceState = "ot=th:ffffffffffffff" }),
		call("odd", func(c *span) { c.Name, c.Attrs = "mcp.invoke", attrs{"acme.tool.fn": "secret-value"} }),
		call("tasks", func(c *span) {
			c.Attrs["mcp.tool.result"] = `{"task":{"taskId":"0f8fad5b-d9cb-469f","status":"working"}}`
		}))
	s.Send(ingest.Events, strings.Repeat(event("hook", 0, `"error":"Too many requests"`), 40)+event("hook", 0, `"error":""`)+
		event("once", -week, `"http_status":200`)+event("once", 0, `"http_status":429`)+
		event("tasks", time.Hour, `"method":"tasks/get",`+task("failed"))+event("tasks", 2*time.Hour, `"method":"tasks/get",`+task("failed"))+
		event("logged", 0, fmt.Sprintf(`"http_status":200,"credential":"ci-key","client":"ide","trace_id":"%s","span_id":"%s"`, workload.TraceID(logged.Trace), workload.SpanID(1))))

	if r := report("quiet"); r.BlindCalls != 1 || r.Sources[0].BlindCalls != 1 || r.Sources[0].Fix == "" {
		t.Errorf("a source that has shown no tool error: %+v", r.Sources)
	}
	if r := report("odd"); r.Calls != 0 || len(r.Sources) != 1 || r.Sources[0].Unread != 1 {
		t.Errorf("a span that is not understood: %+v", r.Sources)
	} else {
		var text strings.Builder
		stacktest.Must(t, r.Write(&text, "markdown"))
		wantAll(t, strings.ReplaceAll(text.String(), `\`, ""), "looks like a tool call", "acme.tool.fn", "profiles:")
	}
	scraped := httptest.NewRecorder()
	s.Metrics.Handler.ServeHTTP(scraped, httptest.NewRequestWithContext(t.Context(), "GET", "/metrics", nil))
	wantAll(t, scraped.Body.String()[strings.Index(scraped.Body.String(), "faultline_unread"):], `faultline_unread_total{source="odd"} 1`)

	s.Want(tool("own-log"), 2, stacktest.Causes{"rate_limited": 1})
	s.Want(tool("thin"), 1, nil)
	s.Want(tool("tasks"), 1, stacktest.Causes{"payment_required": 1})
	s.Want(query.Scope{Names: map[string][]string{"tool": {"logged"}, "credential": {"ci-key"}, "client": {"ide"}}}, 1, nil)
	if got := s.Want(tool("hook"), 40, stacktest.Causes{"rate_limited": 40}); got.FailureRate != nil {
		t.Errorf("an empty error gave a hook the rate %v", *got.FailureRate)
	}
	wantRate(t, s.Want(tool("once"), 2, stacktest.Causes{"rate_limited": 1}), 0)

	// The proof reaches back, without those calls being settled again.
	s.SendSpans(call("quiet", func(c *span) { c.Start, c.Attrs["error.type"] = noon.Add(week), "tool_error" }))
	if r := report("quiet"); r.BlindCalls != 0 || r.Sources[0].BlindCalls != 0 {
		t.Errorf("a source that has shown a tool error: %+v", r.Sources)
	}
}

func TestJunkSourcesAreCapped(t *testing.T) {
	t.Parallel()
	s := stacktest.Start(t)
	var events strings.Builder
	for i := range 1200 {
		fmt.Fprintf(&events, `{"gateway":"junk-%d","http_status":401,"time":%d}`, i, noon.Unix()+int64(i%2*5))
	}
	s.Send(ingest.Events, events.String()+fmt.Sprintf(`{"gateway":"real","http_status":200,"time":%d}`, noon.Unix()))
	s.Settle()
	for _, period := range []string{"until = '2026-03-10 12:00:05', step = 5", "until = '2026-03-10 13:00:00', step = 3600"} {
		got := stacktest.Rows(t, s.Store, "SELECT uniqExact(source) IN (500, 501), countIf(source = 'real'), sum(seen) % 600 FROM sources(since = '2026-03-10 12:00:00', "+period+")")
		if got != "1 1 1" {
			t.Errorf("%s: got %s", period, got)
		}
	}
}
