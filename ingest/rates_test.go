package ingest_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/mcp-faultline/faultline/ingest"
	"github.com/mcp-faultline/faultline/internal/query"
	"github.com/mcp-faultline/faultline/internal/server"
	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
	"github.com/mcp-faultline/faultline/internal/testing/workload"
)

func tool(name string) query.Scope {
	return query.Scope{Names: map[string][]string{"tool": {name}}}
}

func wantRate(t *testing.T, got query.Summary, want float64) {
	t.Helper()
	if got.FailureRate == nil || math.Abs(*got.FailureRate-want) > 1e-6 {
		t.Errorf("failure rate of %+v is not %v", got, want)
	}
}

func TestSamplingAndFailuresOnlySources(t *testing.T) {
	t.Parallel()
	s := stacktest.Start(t, func(o *server.Options) {
		o.Config.Ingest.Sources = map[string]ingest.Source{"tenth": {SampleRate: 0.1}, "all-failing": {FailuresOnly: new(false)}}
	})
	quarter, tenth := workload.ToolCall(1, 1, "find", noon), workload.ToolCall(2, 1, "find", noon)
	quarter.TraceState, quarter.Message, tenth.Service = "vendor=th:8,ot=rv:ffffffffffffff;th:c", "HTTP 429", "tenth"
	s.SendSpans(quarter, tenth)
	wantRate(t, s.Want(tool("find"), 14, stacktest.Causes{"rate_limited": 4}), 4.0/14)

	event := func(gateway, tool string, status int) string {
		return fmt.Sprintf(`{"gateway":%q,"tool":%q,"http_status":%d,"time":%d}`, gateway, tool, status, noon.Unix())
	}
	s.Send(ingest.Events, event("edge", "find", 402)+event("edge", "load", 402)+event("all-failing", "save", 402))
	wantRate(t, s.Want(tool("find"), 15, stacktest.Causes{"rate_limited": 4, "payment_required": 1}), 4.0/14)
	wantRate(t, s.Summary(tool("save")), 1)
	if got := s.Want(tool("load"), 1, stacktest.Causes{"payment_required": 1}); got.FailureRate != nil {
		t.Errorf("a failures-only source has the rate %v", *got.FailureRate)
	}

	s.Send(ingest.Events, event("edge", "load", 200))
	wantRate(t, s.Summary(tool("load")), 0.5)
}

func TestAGatewayWithSpansAndALogCountsOnce(t *testing.T) {
	t.Parallel()
	s := stacktest.Start(t, func(o *server.Options) {
		o.Config.Ingest.Sources = map[string]ingest.Source{"thv": {SampleRate: 0.05}, "by-spans": {CountBy: "spans"}}
	})
	// The first call starts on the edge of a bucket, so its span and its line fall either side.
	at := func(i int) time.Time { return noon.Add(time.Duration(i) * 700 * time.Millisecond) }
	lines := func(line func(i int) string) (all string) {
		for i := range 20 {
			all += line(i) + "\n"
		}
		return all
	}
	sampled := func(trace uint64, tool string, i int) span {
		s := workload.ToolCall(trace, 1, tool, at(i).Add(-time.Millisecond))
		s.TraceState = "ot=th:f3333333333333"
		return s
	}

	traced := sampled(1, "traced", 0)
	traced.Service, traced.Attrs["mcp.target"] = "ag", "crm"
	audited, refused := sampled(2, "audited", 0), sampled(3, "audited", 3)
	for _, s := range []*span{&audited, &refused} {
		s.Service, s.Scope, s.TraceState, s.Attrs["mcp.server.name"] = "thv", "github.com/stacklok/toolhive/pkg/telemetry", "", "crm"
	}
	refused.Attrs["http.response.status_code"] = 429
	evented, configured := sampled(4, "evented", 5), sampled(5, "configured", 5)
	evented.Service, configured.Service = "edge", "by-spans"
	s.SendSpans(traced, audited, refused, evented, configured)
	s.Want(tool("traced"), 20, nil)

	s.Send(ingest.Events, lines(func(i int) string {
		ids := ""
		if i == 0 {
			ids = fmt.Sprintf(`"trace.id":"%s","span.id":"%s",`, workload.TraceID(1), workload.SpanID(1))
		}
		return fmt.Sprintf(`{%s"level":"info","time":%q,"scope":"request","gateway":"default/main","src.addr":"10.0.0.9:5100","http.status":200,"protocol":"mcp",`+
			`"mcp.method.name":"tools/call","mcp.target":"crm","gen_ai.tool.name":"traced","duration":"100ms"}`, ids, at(i).Add(100*time.Millisecond).Format(time.RFC3339Nano))
	}))
	audit := lines(func(i int) string {
		outcome := map[bool]string{false: "success", true: "failure"}[i == 3]
		return fmt.Sprintf(`{"msg":"audit_event","audit_id":"a%d","type":"mcp_tool_call","logged_at":%q,"outcome":%q,"component":"crm",`+
			`"target":{"method":"tools/call","name":"audited"},"metadata":{"extra":{"duration_ms":100}}}`, i, at(i).Add(100*time.Millisecond).Format(time.RFC3339Nano), outcome)
	})
	s.Send(ingest.Events, audit+audit)
	for gateway, tool := range map[string]string{"edge": "evented", "by-spans": "configured"} {
		s.Send(ingest.Events, lines(func(i int) string {
			return fmt.Sprintf(`{"gateway":%q,"tool":%q,"http_status":200,"time":%d}`, gateway, tool, at(i).UnixMilli())
		}))
	}
	for _, name := range []string{"traced", "evented", "configured"} {
		s.Want(tool(name), 20, nil)
	}
	s.Want(tool("audited"), 20, stacktest.Causes{"rate_limited": 1})
}

func TestAnAccessLogAsOTLP(t *testing.T) {
	t.Parallel()
	s := stacktest.Start(t)
	var attributes []string
	for key, value := range map[string]string{"mcp.method.name": "tools/call", "mcp.target": "crm", "gen_ai.tool.name": "find", "http.status": "402", "duration": "3ms"} {
		attributes = append(attributes, fmt.Sprintf(`{"key":%q,"value":{"stringValue":%q}}`, key, value))
	}
	line := fmt.Sprintf(`{"timeUnixNano":"%d","severityNumber":9,"attributes":[%s]}`, noon.UnixNano(), strings.Join(attributes, ","))
	tailed := fmt.Sprintf(`{"observedTimeUnixNano":"%d","body":{"stringValue":%q}}`, noon.UnixNano(),
		`{"audit_id":"a1","type":"mcp_tool_call","outcome":"application_error","target":{"name":"load"},"metadata":{"extra":{"jsonrpc_error_code":-32602,"jsonrpc_error_message":"Unknown tool: load"}}}`)
	request := `{"resourceLogs":[{"scopeLogs":[{"logRecords":[` + line + "," + line + "," + tailed + `,{"body":{"stringValue":"started"}}]}]}]}`
	s.Send(ingest.LogsJSON, request)
	s.Send(ingest.LogsJSON, request)
	s.Want(query.Scope{}, 3, stacktest.Causes{"payment_required": 2, "unknown_tool": 1})
}

func TestEventsWithoutATime(t *testing.T) {
	t.Parallel()
	s := stacktest.Start(t)
	naming := func(trace uint64) string {
		return fmt.Sprintf(`{"trace_id":"%s","span_id":"%s","error":"Insufficient credits"}`, workload.TraceID(trace), workload.SpanID(1))
	}
	const resent, anonymous = `{"id":"e1","tool":"once","http_status":429}`, `{"tool":"twice","http_status":429}`
	// One span is stored long before its event arrives, and the other after.
	s.SendSpans(workload.ToolCall(1, 1, "find", noon))
	s.Settle()
	s.Send(ingest.Events, naming(1)+naming(2)+resent+anonymous)
	s.Settle()
	const whenOnce = "SELECT time FROM failures(since = '2026-01-01', until = now() + 60) WHERE tool = 'once'"
	first := stacktest.Rows(t, s.Store, whenOnce)

	time.Sleep(time.Until(time.Now().Truncate(5 * time.Second).Add(5 * time.Second))) // Into the next bucket.
	s.Send(ingest.Events, resent+anonymous)
	s.SendSpans(workload.ToolCall(2, 1, "find", noon.Add(time.Hour)))
	s.Want(query.Scope{}, 5, stacktest.Causes{"payment_required": 2, "rate_limited": 3})
	s.Want(tool("find"), 2, stacktest.Causes{"payment_required": 2})
	if now := stacktest.Rows(t, s.Store, whenOnce); now != first {
		t.Errorf("the resent event moved from %s to %s", first, now)
	}
}

func TestARuleScopedToAServerThatOnlyAnotherHopNames(t *testing.T) {
	t.Parallel()
	s := stacktest.Start(t)
	agent, backend := workload.ToolCall(1, 1, "translate", noon), workload.ToolCall(1, 2, "translate", noon)
	agent.Service, agent.Kind, agent.Message = "agent", workload.Client, "HTTP 403"
	backend.Service, backend.Parent = "devspeak-prod", 1
	s.SendSpans(agent, backend)
	s.Want(query.Scope{}, 1, stacktest.Causes{"plan_restricted": 1})
}
