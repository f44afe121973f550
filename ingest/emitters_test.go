package ingest_test

import (
	"cmp"
	"fmt"
	"maps"
	"testing"
	"time"

	"github.com/mcp-faultline/faultline/ingest"
	"github.com/mcp-faultline/faultline/ingest/emitter"
	"github.com/mcp-faultline/faultline/internal/query"
	"github.com/mcp-faultline/faultline/internal/server"
	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
	"github.com/mcp-faultline/faultline/internal/testing/workload"
)

type (
	span  = workload.Span
	attrs = workload.Attrs
)

var noon = time.Date(2026, 3, 10, 12, 0, 0, 0, time.UTC)

func with(base, more attrs) attrs {
	all := maps.Clone(base)
	maps.Copy(all, more)
	return all
}

// These spans are written from each emitter's source. The captures cover the rest.
func TestEmitters(t *testing.T) {
	t.Parallel()
	s := stacktest.Start(t, func(o *server.Options) {
		o.Config.Ingest.Attributes = emitter.Mapping{"result": {"acme.result"}, "tenant": {"acme.org"}}
	})
	type scenario struct{ name, want string }
	var scenarios []scenario
	// Each scenario has a minute of its own. A span is the child of the one before it.
	// want reads: emitter, server, tool, tenant, category, and whether tool errors were out of sight.
	f := func(name, want string, spans ...span) {
		trace := uint64(len(scenarios) + 1)
		for i := range spans {
			inset := time.Duration(i) * time.Millisecond
			spans[i].Trace, spans[i].ID, spans[i].Parent = trace, uint64(i+1), cmp.Or(spans[i].Parent, uint64(i))
			spans[i].Start, spans[i].Took = noon.Add(time.Duration(len(scenarios))*time.Minute+inset), time.Second-2*inset
		}
		s.SendSpans(spans...)
		scenarios = append(scenarios, scenario{name, want})
	}
	call := attrs{"mcp.method.name": "tools/call", "gen_ai.tool.name": "find"}
	const limited = `{"isError":true,"content":[{"type":"text","text":"Rate limit exceeded"}]}`

	f("a caller's fault leaves the status unset", "otel server find - invalid_arguments false",
		span{Name: "tools/call find", Kind: workload.Server, Attrs: with(call, attrs{"rpc.status_code": "-32602"})})
	f("a status code for success", "otel server find - ok false",
		span{Name: "tools/call find", Attrs: with(call, attrs{"rpc.response.status_code": "0"})})
	f("a result's data is no failure", "otel server find - ok false",
		span{Name: "tools/call find", Attrs: with(call, attrs{"gen_ai.tool.call.result": `{"success":false,"error":"timeout","content":"x"}`})})
	f("mapped attributes", "otel server find acme rate_limited false",
		span{Name: "tools/call find", Attrs: with(call, attrs{"acme.result": limited, "acme.org": "acme"})})
	f("not MCP", "", span{Name: "GET /health", Kind: workload.Server, Message: "boom", Attrs: attrs{"http.response.status_code": 500}})
	f("a notification", "", span{Name: "notifications/initialized", Attrs: attrs{"mcp.method.name": "notifications/initialized"}})

	request := with(call, attrs{"mcp.target": "crm", "http.status": 200, "src.addr": "10.0.0.9:5100", "protocol": "mcp"})
	upstream := span{Service: "ag", Name: "tools/call crm_find", Kind: workload.Client, Attrs: with(call, attrs{"mcp.target": "crm", "agentgateway.outbound.kind": "Primary"})}
	agentgateway := func(name string, more attrs) span {
		return span{Service: "ag", Name: name, Kind: workload.Server, Attrs: with(request, more)}
	}
	f("agentgateway", "agentgateway crm find - ok true", agentgateway("tools/call", nil), upstream)
	f("agentgateway, upstream error", "agentgateway crm find - payment_required true",
		agentgateway("tools/call", attrs{"mcp.error.code": -32000, "mcp.error.message": "Insufficient credits"}), upstream)
	f("agentgateway with results", "agentgateway crm find - rate_limited false", agentgateway("tools/call", attrs{"mcp.tool.result": limited}), upstream)
	f("agentgateway with a structured result", "agentgateway crm find - ok false",
		agentgateway("tools/call", attrs{"mcp.tool.result": attrs{"content": []any{attrs{"type": "text", "text": "429"}}}}))
	f("agentgateway 1.4", "agentgateway crm find - connection_lost false",
		agentgateway("POST /mcp", attrs{"http.status": 500, "error": "mcp: failed to send message: upstream closed on receive"}),
		span{Service: "ag", Name: "tools/call crm", Kind: workload.Server})
	refusal := attrs{"http.status": 429, "src.addr": "10.0.0.9:5100", "http.path": "/mcp", "reason": "RateLimit"}
	f("agentgateway's refusal", "agentgateway - - - rate_limited true", span{Service: "ag", Name: "POST /mcp", Kind: workload.Server, Attrs: refusal})
	f("agentgateway's other traffic", "", span{Service: "ag", Name: "POST /v1/chat", Kind: workload.Server, Attrs: with(refusal, attrs{"protocol": "llm"})})

	forwarded := attrs{"mcp.tool.name": "find", "server.address": "crm.internal"}
	f("ContextForge", "contextforge crm crm-find sales unknown false",
		span{Name: "tool.invoke", Attrs: attrs{"tool.name": "crm-find", "tool.gateway_id": "7f3a", "success": false, "team.name": "sales"}},
		span{Name: "tool.gateway_call", Attrs: attrs{"tool.name": "crm-find"}},
		span{Name: "mcp.client.call", Attrs: forwarded}, span{Name: "mcp.client.request", Attrs: forwarded},
		span{Name: "mcp.client.response", Parent: 3, Attrs: with(forwarded, attrs{"upstream.response.success": false})})
	f("ContextForge, direct", "contextforge crm.internal find - timeout false",
		span{Name: "mcp.client.call", Message: "Tool invocation timed out after 30s", Attrs: forwarded},
		span{Name: "mcp.client.request", Failed: true, Attrs: forwarded})

	docker := attrs{"mcp.tool.name": "find", "mcp.server.name": "crm", "mcp.server.type": "docker"}
	f("Docker", "docker crm find - ok true", span{Name: "mcp.tool.call", Kind: workload.Client, Attrs: docker})
	f("Docker's fixed text", "docker crm find - unknown true", span{Name: "mcp.tool.call", Kind: workload.Client, Message: "Tool execution failed", Attrs: docker})

	f("ToolHive vMCP", "toolhive crm crm_find - unavailable true",
		span{Scope: "github.com/stacklok/toolhive/pkg/telemetry", Name: "tools/call crm_find", Kind: workload.Server, Attrs: attrs{"mcp.method.name": "tools/call", "mcp.server.name": "vmcp"}},
		span{Name: "tools/call find", Kind: workload.Client, Message: "dial tcp: connection refused", Attrs: attrs{"mcp.method.name": "tools/call", "tool_name": "crm_find", "target.workload_name": "crm"}})

	f("Envoy", "envoy crm find - payment_required false", span{
		Name: "CallTool", Kind: workload.Client, Attrs: attrs{"mcp.method.name": "tools/call", "mcp.tool.name": "crm__find"},
		Message: "tool call failed: tool=find, backend=crm: tool returned isError=true: Insufficient credits", Event: attrs{"mcp.backend.name": "crm", "exception.type": "internal_error"},
	})
	f("Envoy, gen_ai mode, status lost", "envoy crm find - unknown false", span{
		Name: "tools/call crm__find", Kind: workload.Client, Message: "tool call failed with non-200 status code", Event: attrs{"mcp.backend.name": "crm"},
		Attrs: attrs{"mcp.method.name": "tools/call", "gen_ai.tool.name": "crm__find", "error.type": "internal_error", "rpc.response.status_code": -32603},
	})
	f("LiteLLM", "litellm crm find sales unauthenticated false", span{
		Name: "tools/call find", Kind: workload.Client, Message: "Upstream MCP server 'crm' returned 401",
		Attrs: with(call, attrs{"litellm.mcp.server.name": "crm", "litellm.team.alias": "sales"}),
	})

	pythonClient := span{Service: "agent", Scope: "mcp-python-sdk", Name: "MCP send tools/call find", Kind: workload.Client, Attrs: attrs{"mcp.method.name": "tools/call"}}
	f("the Python SDK's client", "python-sdk - find - ok true", pythonClient)
	f("the Python SDK", "python-sdk crm find - unknown false", pythonClient,
		span{Service: "crm", Scope: "mcp-python-sdk", Name: "tools/call find", Kind: workload.Server, Failed: true, Attrs: with(call, attrs{"error.type": "tool_error"})})
	f("the C# SDK", "csharp-sdk server find - not_found false", span{
		Scope: "Experimental.ModelContextProtocol", Name: "tools/call find", Kind: workload.Server,
		Message: `[{"type":"text","text":"Customer 429 was not found"}]`, Attrs: with(call, attrs{"error.type": "tool_error"}),
	})
	f("a FastMCP mount", "fastmcp crm find - ok true",
		span{Scope: "fastmcp", Name: "tools/call sales_find", Kind: workload.Server, Attrs: attrs{"mcp.method.name": "tools/call", "fastmcp.server.name": "main"}},
		span{Scope: "fastmcp", Name: "delegate find"},
		span{Scope: "fastmcp", Name: "tools/call find", Kind: workload.Server, Attrs: with(call, attrs{"fastmcp.server.name": "crm"})})
	f("Sentry with outputs", "sentry server find - rate_limited false", span{Name: "tools/call find", Attrs: attrs{
		"sentry.op": "mcp.server", "mcp.method.name": "tools/call", "mcp.tool.result.is_error": true,
		"mcp.tool.result.content_count": 2, "mcp.tool.result.0.content": "Sorry.", "mcp.tool.result.1.content": "Too many requests",
	}})
	f("OpenLLMetry for LangChain", "", span{Scope: "opentelemetry.instrumentation.langchain", Name: "find.tool", Attrs: attrs{"traceloop.span.kind": "tool"}})

	s.Settle()
	for i, c := range scenarios {
		from := noon.Add(time.Duration(i) * time.Minute).Unix()
		got := stacktest.Rows(t, s.Store, fmt.Sprintf(`
			SELECT arrayStringConcat(arrayMap(name -> if(name = '', '-', name), [emitter, server, tool, tenant, category]), ' '), blind
			FROM calls(since = %d, until = %d, step = 5) ARRAY JOIN range(seen)`, from, from+60))
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestLogRecordsAddEvidenceToFailedCallsOnly(t *testing.T) {
	t.Parallel()
	s := stacktest.Start(t)
	failed, fine := workload.ToolCall(1, 1, "find", noon), workload.ToolCall(2, 2, "find", noon)
	failed.Failed = true
	record := func(trace uint64) string {
		return fmt.Sprintf(`{"timeUnixNano":"%d","severityNumber":17,"traceId":"%s","spanId":"%s","attributes":[{"key":"exception.message","value":{"stringValue":"Insufficient credits"}}]}`,
			noon.Add(50*time.Millisecond).UnixNano(), workload.TraceID(trace), workload.SpanID(trace))
	}
	s.Send(ingest.LogsJSON, `{"resourceLogs":[{"scopeLogs":[{"logRecords":[`+record(1)+","+record(2)+","+record(3)+`]}]}]}`)
	s.Want(query.Scope{}, 0, nil)
	s.SendSpans(failed, fine)
	s.Want(query.Scope{}, 2, stacktest.Causes{"payment_required": 1})
}
