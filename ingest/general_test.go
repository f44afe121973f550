package ingest_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcp-faultline/faultline/ingest"
	"github.com/mcp-faultline/faultline/internal/client"
	"github.com/mcp-faultline/faultline/internal/observation"
	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
	"github.com/mcp-faultline/faultline/internal/testing/workload"
	"github.com/mcp-faultline/faultline/sink/calls"
)

// describe lists calls as "server/tool cause", and then any warning.
func describe(observations []observation.Observation) string {
	var all []string
	assemble(observations, byEvidence, func(c *calls.Call) {
		if !c.Counted {
			return
		}
		text := c.Server + "/" + c.Tool
		if c.Cause != nil {
			text += " " + string(c.Cause.Category)
		}
		all = append(all, text)
	})
	slices.Sort(all)
	n := count(observations, "", byEvidence)
	if n.blind {
		all = append(all, "blind")
	}
	if n.unread > 0 {
		all = append(all, fmt.Sprint(n.unread, " unread"))
	}
	return strings.Join(all, ", ")
}

func observeFile(t *testing.T, content string) []observation.Observation {
	t.Helper()
	path := filepath.Join(t.TempDir(), "input")
	stacktest.Must(t, os.WriteFile(path, []byte(content), 0o600))
	return observe(ingest.Config{}, func(target client.Target) { upload(t, target, path) })
}

func observeSpans(t *testing.T, spans ...span) []observation.Observation {
	return observe(ingest.Config{}, func(target client.Target) {
		_, err := target(t.Context(), ingest.Request{Format: ingest.TracesProtobuf, Body: workload.Protobuf(spans...)})
		stacktest.Must(t, err)
	})
}

// One success and one rate limit, from a source that shows tool errors or has yet to.
const (
	seeing   = "crm/find, crm/find rate_limited"
	unseeing = seeing + ", blind"
)

func TestLogsThatNoProfileKnows(t *testing.T) {
	t.Parallel()
	f := func(want string, lines ...string) {
		t.Helper()
		if got := describe(observeFile(t, strings.Join(lines, "\n"))); got != want {
			t.Errorf("%s\ngot %q, want %q", strings.Join(lines, "\n"), got, want)
		}
	}
	f(seeing, `{"ts":1798700000.5,"serverName":"crm","toolName":"find","isError":false}`,
		`{"ts":1798700001.5,"serverName":"crm","toolName":"find","isError":true,"errorMessage":"Too many requests"}`)
	f(seeing, `{"@timestamp":"2026-12-01T12:00:00Z","mcp":{"server":"crm","tool":{"name":"find"}},"event":{"outcome":"success"}}`,
		`{"@timestamp":"2026-12-01T12:00:01Z","mcp":{"server":"crm","tool":{"name":"find"}},"event":{"outcome":"failure"},"error":{"message":"Too many requests"}}`)
	f(unseeing, `{"level":30,"time":1798700000000,"msg":"listening","port":80}`,
		`{"level":50,"time":1798700000000,"msg":"cannot read the config","error":"no such file"}`,
		`{"level":30,"time":1798700000000,"msg":"tool call started","server":"crm","tool":"find"}`,
		`{"level":30,"time":1798700000100,"msg":"tool call completed","server":"crm","tool":"find"}`,
		`{"level":50,"time":1798700000200,"msg":"tool call failed","server":"crm","tool":"find","err":{"type":"Error","message":"Too many requests"}}`)
	f(seeing, `{"id":1,"backend":"crm","method":"tools/call","params":{"name":"find"},"status":"ok","latency":"12ms"}`,
		`{"id":1,"backend":"crm","method":"tools/call","params":{"name":"find"},"status":"rate_limited","latency":"2ms"}`)
	f(seeing, `{"upstream":"crm","request":{"method":"tools/call","params":{"name":"find"}},"response":{"jsonrpc":"2.0","result":{"content":[{"type":"text","text":"429"}]}}}`,
		`{"upstream":"crm","request":{"method":"tools/call","params":{"name":"find"}},"response":{"jsonrpc":"2.0","result":{"isError":true,"content":[{"type":"text","text":"Too many requests"}]}}}`)
	f(unseeing, `{"started_at":1798700000000,"service":{"name":"crm"},"response":{"status":200},"ai":{"mcp":{"rpc":[{"method":"tools/call","tool_name":"find","latency":3}]}}}`,
		`{"started_at":1798700001000,"service":{"name":"crm"},"response":{"status":429},"ai":{"mcp":{"rpc":[{"method":"tools/call","tool_name":"find","latency":3}]}}}`)
	f(unseeing, `{"time_iso8601":"2026-12-01T12:00:00+00:00","status":"200","http_mcp_method":"tools/call","mcp_server":"crm","mcp_tool":"find"}`,
		`{"time_iso8601":"2026-12-01T12:00:01+00:00","status":"429","http_mcp_method":"tools/call","mcp_server":"crm","mcp_tool":"find"}`)
	f(seeing, `{"acme.server":"crm","acme.tool":"find","acme.status":"OK","payment.status":"failed"}`,
		`{"acme.server":"crm","acme.tool":"find","acme.status":"ERROR","acme.error":"Too many requests"}`)
	f(seeing, `{"event":"tool_call","server":"crm","tool":"find","result":"success"}`, `{"event":"tool_call","server":"crm","tool":"find","result":"error","reason":"Too many requests"}`)
	f(seeing, `{"event":"tool_call","server":"crm","tool":"find","success":true,"message":"done"}`, `{"event":"tool_call","server":"crm","tool":"find","success":false,"message":"Too many requests"}`)
	f(seeing, `{'tool_name': 'find', 'server_name': 'crm', 'success': True, 'error': None}`, `{'tool_name': 'find', 'server_name': 'crm', 'success': False, 'error': "It's too many requests"}`)

	f(seeing, `Starting the gateway...`, `[INFO] 3 servers`, `{`, `time=2026-12-01T12:00:00Z level=INFO msg="tool call" server=crm tool=find ok=true`,
		`time=2026-12-01T12:00:01Z level=WARN msg="tool call" server=crm tool=find ok=false err="Too \"many\" requests"`)
	f(seeing, "2026-12-01 12:00:00,123 [\x1b[32minfo\x1b[0m ] tool_call  server='crm' tool='find' outcome='ok'",
		`2026-12-01 12:00:01,123 [error] tool_call  server='crm' tool='find' outcome='error' error=Too many requests duration_ms=3`)
	f(unseeing, `[2026-12-01T12:00:00Z] INFO: Tool executed {"tool":"find","server":"crm","duration":3}`,
		`[2026-12-01T12:00:01Z] ERROR: Tool execution failed {"tool":"find","server":"crm","error":"Too many requests"}`)

	f(seeing, `Tool calls, December`, ``, `Timestamp;MCP Server;Tool Name;Success;Error Message;Duration (ms)`,
		`2026-12-01 12:00:00;crm;find;TRUE;;1,5`, `;;;;;`, `2026-12-01 12:00:01;crm;find;FALSE;"Too many requests;`, `wait";2`)
	f(seeing, "\ufefftime\tserver\ttool\terror\r", "2026-12-01T12:00:00Z\tcrm\tfind\t\r", "2026-12-01T12:00:01Z\tcrm\tfind\tToo many requests\r")
	f(seeing, "server,tool,success?,error,took（ms）\rcrm,find,yes,,1\rcrm,find,no,Too many requests,1\r")
	f(unseeing, `sep=|`, `date|server|tool|status`, `2026-12-01T12:00:00Z|crm|find|200`, `2026-12-01T12:00:01Z|crm|find|429`)

	f(unseeing, `time,server,tool,http_status`, `2026-12-01 12:00:00,crm,find,200`, `2026-12-01 12:00:01,crm,find,429`)
	f(unseeing, `10.0.0.9 - - [01/Dec/2026:12:00:00 +0000] "POST /mcp HTTP/1.1" 200 7 server=crm tool=find`,
		`10.0.0.9 - - [01/Dec/2026:12:00:01 +0000] "POST /mcp HTTP/1.1" 429 7 server=crm tool=find`)
	f(unseeing, `{"ts":1798700000,"tool":"find","server":"crm","code":0}`, `{"ts":1798700001,"tool":"find","server":"crm","code":-32000,"message":"Too many requests"}`)
	f(seeing, `{"tool":"find","server":"crm","decision":"allow","latency_ms":1}`, `{"tool":"find","server":"crm","decision":"deny","reason":"Too many requests"}`)
	f(seeing, `{"@mt":"Tool {ToolName} completed","ToolName":"find","ServerName":"crm","IsError":false}`,
		`{"@l":"Error","@mt":"Tool {ToolName} failed","ToolName":"find","ServerName":"crm","@x":"Too many requests"}`)

	f("", `{"started_at":1798700000000,"request":{"method":"GET","uri":"/orders"},"response":{"status":500}}`)
	f("crm/find, blind", `{"server":"crm","tool":"find","outcome":"zorbled"}`)
	f("1 unread", `{"level":"info","msg":"mcp call","fn":"find","verdict":"bad"}`)
	f("1 unread", `2026-12-01T12:00:00Z INFO Processing request of type CallToolRequest`)
	f("1 unread", `{"time":"2026-12-01T12:00:00Z","method":"POST","path":"/mcp","status":200}`)
	f("1 unread", `{"gateway":"hook","error":""}`)
	f("", `{"time":"2026-12-01T12:00:00Z","level":"error","method":"POST","path":"/orders","status":500,"error":"boom"}`,
		`{"level":"info","msg":"registered tool","tool":"find"}`, `{"level":"error","function_name":"resize","msg":"boom"}`)
}

func TestALogAsViewersSaveIt(t *testing.T) {
	t.Parallel()
	const at = "2026-12-01T12:00:00.5Z"
	for _, lines := range [][2]string{
		{`{"server_name":"crm","tool_name":"find","success":true}`, `{"server_name":"crm","tool_name":"find","success":false,"error":"Too many requests"}`},
		{`level=info server=crm tool=find success=true`, `level=info server=crm tool=find success=false error="Too many requests"`},
		{`{"server":"crm","tool":"find","http_status":200,"response":{"isError":false}}`, `{"server":"crm","tool":"find","http_status":429}`},
	} {
		f := func(before, each, between, after string) {
			t.Helper()
			form := func(line string) string {
				return strings.NewReplacer("AT", at, "LINE", line, "QUOTED", fmt.Sprintf("%q", line), "CELL", `"`+strings.ReplaceAll(line, `"`, `""`)+`"`).Replace(each)
			}
			file := before + form(lines[0]) + between + form(lines[1]) + after
			observations := observeFile(t, file)
			if got := describe(observations); got != seeing {
				t.Errorf("%s\ngot %q", file, got)
			} else if start := time.UnixMicro(observations[0].Start).UTC().Format(time.RFC3339Nano); start != at {
				t.Errorf("%s\nis at %s", file, start)
			}
		}
		f("", `{"log":QUOTED,"stream":"stdout","time":"AT"}`, "\n", "")
		f("", `AT stdout F LINE`, "\n", "")
		f("", `[pod/edge-5d9/edge] AT LINE`, "\n", "")
		f("", `edge-1  | AT LINE`, "\r\n", "")
		f("[\n", `{"line":QUOTED,"timestamp":"AT","fields":{"pod":"edge"}}`, ",\n", "]")
		f(`{"status":"success","data":{"resultType":"streams","result":[{"stream":{},"values":[`, `["1796126400500000000",QUOTED]`, ",", "]}]}}")
		f(`{"events":[`, `{"timestamp":1796126400500,"message":QUOTED,"logStreamName":"a"}`, ",", `],"nextToken":"x"}`)
		f("@timestamp,@message\n", `2026-12-01 12:00:00.500,CELL`, "\n", "")
		f("", `{"textPayload":QUOTED,"timestamp":"AT","resource":{"type":"k8s_container"}}`, "\n", "")
		f("", `{"preview":false,"result":{"_raw":QUOTED,"_time":"AT"}}`, "\n", "")
		f(`{"hits":{"hits":[`, `{"_index":"logs","_source":{"@timestamp":"AT","message":QUOTED}}`, ",", "]}}")
		f("", `{"MESSAGE":QUOTED,"__REALTIME_TIMESTAMP":"1796126400500000"}`, "\n", "")
		f(`{"resourceLogs":[{"scopeLogs":[{"logRecords":[`, `{"timeUnixNano":"1796126400500000000","body":{"stringValue":QUOTED}}`, ",", "]}]}]}")
	}
}

func TestSpansThatNoProfileKnows(t *testing.T) {
	t.Parallel()
	// f makes a trace for each variant of the span.
	f := func(want string, base span, variants ...span) {
		t.Helper()
		for i := range variants {
			v := &variants[i]
			all := attrs{}
			maps.Copy(all, base.Attrs)
			maps.Copy(all, v.Attrs)
			v.Name, v.Kind, v.Service, v.Attrs, v.Trace, v.ID, v.Start = base.Name, base.Kind, "crm", all, uint64(i+1), 1, noon
		}
		if got := describe(observeSpans(t, variants...)); got != want {
			t.Errorf("%s %v: got %q, want %q", base.Name, base.Attrs, got, want)
		}
	}
	const limited = "Too many requests"
	result := func(isError bool, text string) string {
		return fmt.Sprintf(`{"content":[{"type":"text","text":%q}],"isError":%t}`, text, isError)
	}
	saying := func(pairs ...any) span {
		s := span{Attrs: attrs{}}
		for pair := range slices.Chunk(pairs, 2) {
			s.Attrs[pair[0].(string)] = pair[1]
		}
		return s
	}
	call := span{Name: "tools/call find", Attrs: attrs{"mcp.method.name": "tools/call"}}
	f(seeing, call, saying("mcp.tool.status", "ok"), saying("mcp.tool.status", "error", "mcp.tool.error", limited))
	f(seeing, call, span{}, saying("mcp.response.is_error", true, "mcp.response.text", limited))
	f(seeing, call, span{}, saying("error", true, "error.msg", limited))
	f(seeing, call, span{}, saying("mcp", attrs{"is_error": true, "error": attrs{"message": limited}}))
	f(unseeing, call, span{}, span{Event: attrs{"exception.type": "ValueError", "exception.message": limited}})
	f(unseeing, call, span{}, saying("jsonrpc.error.code", -32000, "jsonrpc.error.message", limited))
	f("crm/find, blind", call, saying("order.status", "failed", "db.response.status_code", "500", "cache.error", "miss"))
	f(seeing, span{Name: "tools/call find"}, span{}, span{Message: limited})
	f(seeing, span{Name: "mcp.tool.find"}, span{}, span{Message: limited})
	f(seeing, call, span{}, saying("mcp.tool.had_error", true, "app.error_message", limited))
	f("/find, /find rate_limited, blind", span{Name: "execute_tool find", Attrs: attrs{"acme.span.type": "mcp_tool_call"}}, span{}, span{Message: limited})
	f(seeing, span{Name: "rpc", Attrs: attrs{"rpc.system": "jsonrpc", "rpc.method": "tools/call", "tool": "find"}}, span{}, span{Message: limited})
	f(seeing, span{Name: "mcp.tool.call", Attrs: attrs{"toolName": "find"}}, saying("success", "1"), saying("success", "0", "errorMessage", limited))
	f(seeing, span{Name: "gateway.invoke", Kind: workload.Server, Attrs: attrs{"gw.tool": "find", "gw.backend": "crm"}}, saying("gw.outcome", "ok"), saying("gw.outcome", "throttled"))

	openInference := span{Name: "find", Attrs: attrs{"openinference.span.kind": "TOOL", "tool.name": "find"}}
	f("/find, /find rate_limited", openInference, saying("output.value", result(false, "3")), saying("output.value", result(true, limited)))
	f("/find, /find rate_limited", openInference, saying("output.value", "meta=None content=[TextContent(type='text', text='3')] isError=False"),
		saying("output.value", "meta=None content=[TextContent(type='text', text='Too many requests', annotations=None)] isError=True"))
	f("2 unread", openInference, saying("output.value", "sunny"), span{Message: limited})
	f("/find, /find rate_limited", span{Name: "execute_tool find", Attrs: attrs{"gen_ai.tool.type": "MCPTool"}},
		saying("gcp.vertex.agent.tool_response", result(false, "3")), saying("gcp.vertex.agent.tool_response", result(true, limited)))
	f("1 unread", span{Name: "mcp.invoke", Attrs: attrs{"acme.fn": "find"}}, span{})

	for name, ordinary := range map[string]attrs{
		"GET /tools/call":  {"http.request.method": "GET", "url.path": "/tools/call", "http.response.status_code": 500},
		"POST /mcp":        {"http.request.method": "POST", "url.path": "/mcp", "http.response.status_code": 200},
		"SELECT tools":     {"db.system": "postgresql", "db.operation.name": "SELECT", "db.collection.name": "tools", "error.type": "42P01"},
		"PING":             {"db.system": "redis", "db.operation": "ping", "rpc.method": "ping"},
		"initialize":       {"rpc.system": "jsonrpc", "rpc.method": "initialize"},
		"compile":          {"build.tool": "make", "success": false},
		"chat gpt":         {"gen_ai.operation.name": "chat", "gen_ai.request.model": "gpt", "gen_ai.tool.definitions": "[]", "gen_ai.completion.0.tool_calls.0.name": "find"},
		"ChatCompletion":   {"openinference.span.kind": "LLM", "llm.model_name": "m", "llm.tools.0.tool.json_schema": "{}", "output.value": `{"content":[{"type":"text","text":"hi"}]}`},
		"invoke_agent ada": {"gen_ai.operation.name": "invoke_agent", "gen_ai.agent.tools": `["find"]`},
	} {
		f("", span{Name: name, Attrs: ordinary}, span{}, span{Message: limited})
	}
}
