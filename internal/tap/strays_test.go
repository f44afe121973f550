package tap_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/internal/query"
	"github.com/mcp-faultline/faultline/internal/tap"
	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
	"github.com/mcp-faultline/faultline/internal/testing/workload"
)

func TestAGatewayThatPassesNoContextCountsOnce(t *testing.T) {
	stack := stacktest.Start(t)
	want := func(tool string, calls, limited int64) {
		t.Helper()
		causes := stacktest.Causes{}
		if limited > 0 {
			causes[classify.RateLimited] = limited
		}
		stack.Want(query.Scope{Names: map[string][]string{"tool": {tool}}}, calls, causes)
	}
	trace, border := uint64(0), time.Now().Add(-time.Minute).Truncate(5*time.Second)
	// Times are in milliseconds from the border.
	span := func(tool string, start, took time.Duration) workload.Span {
		trace++
		s := workload.ToolCall(trace, 1, tool, border.Add(start*time.Millisecond))
		s.Took = took * time.Millisecond
		return s
	}
	gateway := func(tool string, start, took time.Duration) workload.Span {
		s := span(tool, start, took)
		s.Service, s.Attrs["mcp.target"] = "edge", "billing"
		return s
	}
	tapped := func(tool, server string, start, took time.Duration) workload.Span {
		s := span(tool, start, took)
		s.Service, s.Scope, s.Attrs["mcp.server.name"] = "tap-"+server, "faultline/tap", server
		s.Attrs["error.type"], s.Attrs["faultline.response"] = "tool_error", aFailure
		return s
	}

	// Each half of a call on its own side of a bucket's border, and settled before the other comes.
	stack.SendSpans(gateway("tap_late", -1, 20), tapped("gateway_late", "billing", 10_001, 15))
	want("tap_late", 1, 0)
	want("gateway_late", 1, 1)
	sampled := gateway("sampled", 0, 20)
	sampled.TraceState = "ot=th:8"
	stack.SendSpans(
		tapped("tap_late", "Billing MCP", 1, 15), gateway("gateway_late", 9_999, 20),
		gateway("parallel", 0, 50), gateway("parallel", 1, 90), gateway("parallel", 2, 1),
		tapped("parallel", "billing", 3, 45), tapped("parallel", "billing", 3, 85), tapped("parallel", "billing", 4, 400),
		gateway("skewed", 0, 20), tapped("skewed", "billing", -100, 15),
		gateway("elsewhere", 0, 20), tapped("elsewhere", "crm", -100, 15),
		sampled, tapped("sampled", "billing", 1, 15), tapped("sampled", "billing", 3000, 15),
	)
	want("tap_late", 1, 1)
	want("parallel", 4, 3)
	want("skewed", 1, 1)
	want("elsewhere", 2, 1)
	want("sampled", 2, 2)
	want("gateway_late", 1, 1)
	equal(t, "gateway", stacktest.Rows(t, stack.Store, `SELECT gateway FROM calls(since = now() - 3600, until = now() + 60, step = 0) WHERE tool = 'gateway_late'`), "edge")

	// LiteLLM passes on the context of its SDK's span, which is in an earlier call's trace.
	own, echo, behind := gateway("stale", 0, 20), span("stale", 1, 18), tapped("stale", "billing", 2, 15)
	own.Attrs["litellm.mcp.server.name"] = "billing"
	delete(own.Attrs, "mcp.target")
	echo.Service, echo.Scope, echo.Attrs["litellm.api_key.hash"] = "edge", "mcp-python-sdk", "0123"
	behind.Trace, behind.ID, behind.Parent = echo.Trace, 2, echo.ID
	hello := tapped("", "billing", 0, 1)
	hello.Trace, hello.ID, hello.Parent, hello.Name, hello.Attrs["mcp.method.name"] = echo.Trace, 3, 9, "initialize", "initialize"
	stack.SendSpans(own, echo, behind, hello)
	want("stale", 1, 1)

	// A real tap, behind a gateway that reports with a span or with an event.
	t.Setenv("OTEL_EXPORTER_OTLP_ENDPOINT", stack.IngestURL)
	address, stop := startProxy(t, tap.Options{Identity: sources}, serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Hello") == "" {
			inJSON(aFailure)(w, r)
			return
		}
		inJSON(`{"jsonrpc":"2.0","id":1,"result":{"serverInfo":{"name":"billing","version":"2.4.0"}}}`)(w, r)
	}))
	post(t, address, `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{}}`, "Hello: 1")
	for _, tool := range []string{"span", "event"} {
		s := gateway(tool, 0, 0)
		s.Start = time.Now()
		post(t, address, strings.Replace(aCall, "search", tool, 1), "X-Tenant-Id: acme", "X-Credential-Name: ci", "Baggage: user.id=ann")
		if s.Took = time.Since(s.Start); tool == "span" {
			stack.SendSpans(s)
		} else {
			post(t, stack.IngestURL+"/v1/events", fmt.Sprintf(`{"gateway":"hook","server":"billing","tool":"event","http_status":200,"time":%q,"duration_ms":%d}`,
				s.Start.Format(time.RFC3339Nano), s.Took.Milliseconds()+1), "Content-Type: application/json")
		}
	}
	stop()
	for tool, gateway := range map[string]string{"span": "edge", "event": "hook"} {
		stack.Want(query.Scope{Names: map[string][]string{
			"tool": {tool}, "gateway": {gateway}, "version": {"2.4.0"}, "tenant": {"acme"}, "credential": {"ci"},
		}}, 1, stacktest.Causes{classify.RateLimited: 1})
		want(tool, 1, 1)
	}
}
