package emitter_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"github.com/mcp-faultline/faultline/ingest/emitter"
	"github.com/mcp-faultline/faultline/ingest/record"
	"github.com/mcp-faultline/faultline/internal/observation"
)

func configure(t *testing.T, text string) (*emitter.Reader, error) {
	var c emitter.Config
	if err := yaml.Unmarshal([]byte(text), &c); err != nil {
		t.Fatal(err)
	}
	return emitter.NewReader(&c), c.Check()
}

// span takes attributes as a JSON object. Its service is "edge", of version 7.
func span(scope, name string, kind record.Kind, attributes string) *record.Record {
	r := &record.Record{Scope: scope, Name: name, Kind: kind, Resource: &record.Fields{{Key: "service.name", Value: "edge"}, {Key: "service.version", Value: "7"}}}
	r.Fields.AddObject(gjson.Parse(attributes))
	return r
}

// read gives the emitter, the role, the call, and whatever else is of note.
func read(reader *emitter.Reader, rec *record.Record) string {
	var r emitter.Report
	if !reader.Read(rec, &r) {
		return ""
	}
	parts := []string{r.Emitter, []string{"client", "gateway", "server", "detail"}[r.Role], r.Server + "/" + r.Tool}
	for name, is := range map[string]bool{
		"blind": r.Traits.Has(observation.Blind), "unproven": r.Traits.Has(observation.Unproven), "unread": r.Traits.Has(observation.Unread),
		"echo": r.Traits.Has(observation.Echo), "failed:" + r.Evidence.Error: r.Evidence.Failed,
		"v" + r.Version: r.Version != "", "user:" + r.User: r.User != "", "args:" + r.Arguments: r.Arguments != "",
	} {
		if is {
			parts = append(parts, name)
		}
	}
	slices.Sort(parts[3:])
	return strings.Join(parts, " ")
}

func TestBuiltInProfiles(t *testing.T) {
	reader, err := configure(t, "")
	if err != nil {
		t.Fatal(err)
	}
	f := func(want string, rec *record.Record) {
		t.Helper()
		if got := read(reader, rec); got != want {
			t.Errorf("%s %v: got %q, want %q", rec.Name, rec.Fields, got, want)
		}
	}
	const call = `{"mcp.method.name":"tools/call","gen_ai.tool.name":"find",`
	f("otel server edge/find args:{} unproven v7", span("", "x", record.Server, call+`"gen_ai.tool.call.arguments":"{}"}`))
	f("otel server crm.internal/find unproven", span("", "x", record.Server, call+`"server.address":"crm.internal"}`))
	f("tap server db:80/find", span("faultline/tap", "x", record.Server, call+`"faultline.upstream":"db:80"}`))
	f("agentgateway gateway crm/find blind user:ana", span("", "x", record.Server, call+`"mcp.target":"crm","jwt.sub":"ana"}`))
	f("agentgateway gateway crm/find", span("", "x", record.Server, call+`"mcp.target":"crm","mcp.tool.result":{"isError":false}}`))
	f("agentgateway gateway crm/find blind", span("", "x", record.Server, call+`"mcp.target":"crm","mcp.tool.result":"{\"content\":[{\"type\":\"text\",\"text\":\"cut"}`))
	f("", span("agentgateway", "guard", record.Client, call+`"agentgateway.outbound.kind":"Policy"}`))
	f("toolhive gateway crm/find blind", span("toolhive", "x", record.Server, call+`"mcp.server.name":"crm","server.address":"proxy"}`))
	f("", span("", "mcp.initialize", 1, `{"mcp.protocol_version":"2025-06-18"}`))
	f("docker gateway crm/find blind", span("", "mcp.tool.call", record.Client, `{"mcp.tool.name":"find","mcp.server.name":"crm"}`))
	f("envoy gateway crm/find_all", span("", "CallTool", record.Client, `{"mcp.method.name":"tools/call","mcp.tool.name":"crm__find_all"}`))
	f("envoy gateway /", span("", "Initialize", record.Client, `{"mcp.method.name":"initialize","mcp.backend.name":"crm"}`))
	f("kuadrant gateway crm/find blind", span("mcp-router", "mcp-router.process", 1, call+`"mcp.server":"crm"}`))
	f("litellm-sdk gateway /find echo unproven", span("mcp-python-sdk", "MCP send tools/call find", record.Client, call+`"litellm.api_key.hash":"ab"}`))
	f("litellm gateway crm/find args:{\"q\":1} user:ana", span("", "litellm_request", 1,
		`{"llm.request.type":"call_mcp_tool","metadata.user_api_key_user_id":"ana","metadata.mcp_tool_call_metadata":"{'name': 'find', 'arguments': {'q':1}, 'namespaced_tool_name': 'crm/find'}"}`))
	f("fastmcp server crm/find blind v7", span("fastmcp", "x", record.Server, call+`"fastmcp.server.name":"crm"}`))
	f("python-sdk client /find unproven", span("mcp-python-sdk", "MCP send tools/call find", record.Client, `{"mcp.method.name":"tools/call"}`))
	f("mcp-go client / blind", span("", "mcp.tools/call", record.Client, `{"mcp.method":"tools/call"}`))
	f("sentry server edge/find failed:No such order v7", span("", "x", 1, call+`"sentry.op":"mcp.server","mcp.tool.result.is_error":true,"mcp.tool.result.content":"No such order"}`))
	f("logfire client /find args:{} failed:", span("logfire.mcp", "MCP request: tools/call find", 1,
		`{"request":{"method":"tools/call","params":{"name":"find","arguments":{}}},"response":{"code":-32603,"message":"boom"}}`))
	f("claude-code client crm/find", span("com.anthropic.claude_code.events", "", record.Line, `{"event.name":"tool_result","tool_name":"mcp__crm__find","success":"true"}`))
	f("", span("com.anthropic.claude_code.events", "", record.Line, `{"event.name":"tool_decision","tool_name":"mcp_tool"}`))
	f("", span("gemini-cli", "", record.Line, `{"event.name":"gemini_cli.tool_call","function_name":"ls","tool_type":"native","success":false}`))
}

func TestAProfileInTheConfiguration(t *testing.T) {
	reader, err := configure(t, `
profiles:
  - name: acme
    match: {$service: edge, $name: "op *"}
    role: gateway
    tool_errors: shown
    keys:
      server: {acme.route: "{}/*"}
      tool: [acme.fn, {acme.route: "*/{}"}]
      error: acme.oops
    cases:
      - {match: {acme.probe: true}, role: ignore}
attributes:
  user: [acme.who]`)
	if err != nil {
		t.Fatal(err)
	}
	for attributes, want := range map[string]string{
		`{"acme_route":"crm/find","acmeWho":"ana"}`:       "acme gateway crm/find user:ana",
		`{"acme":{"route":"crm/x","fn":"y","oops":"no"}}`: "acme gateway crm/y failed:no",
		`{"acme.route":"crm/find","acme.probe":true}`:     "",
	} {
		if got := read(reader, span("", "op 1", 1, attributes)); got != want {
			t.Errorf("%s: got %q, want %q", attributes, got, want)
		}
	}
}

func TestTheSuggestedProfileReadsTheRecord(t *testing.T) {
	f := func(rec *record.Record, fill *strings.Replacer, want string) {
		t.Helper()
		reader, _ := configure(t, "")
		var r emitter.Report
		reader.Read(rec, &r)
		reader, err := configure(t, fill.Replace(r.Profile))
		if got := read(reader, rec); err != nil || got != want {
			t.Errorf("%s: got %q, %v, want %q", r.Profile, got, err, want)
		}
	}
	f(span("", "execute_tool find", 1, `{"gen_ai.tool.name":"find"}`), strings.NewReplacer(), "mine client /find unproven")
	f(span("", "mcp.invoke", 1, `{"tool.fn":"find","verdict":"denied"}`), strings.NewReplacer("KEY", "verdict"), "mine server edge/find failed:denied unproven v7")
}

func TestFaultyProfilesAreRefused(t *testing.T) {
	for profile, want := range map[string]string{
		`name: "a b", match: {a: b}`:                      "the name",
		`name: a`:                                         "match is empty",
		`name: a, match: {a: }`:                           "has no pattern",
		`name: a, match: {$nam: b}`:                       `"$nam"`,
		`name: a, match: {a: b}, role: router`:            "want one of agent, client",
		`name: a, match: {a: b}, keys: {tol: x}`:          `"tol"`,
		`name: a, match: {a: b}, keys: {tool: {x: "y*"}}`: "needs one {}",
		`name: a, match: {a: b}, cases: [{role: ignore}]`: "match is empty",
	} {
		var c emitter.Config
		if err := yaml.Unmarshal(fmt.Appendf(nil, "profiles: [{%s}]", profile), &c); err != nil {
			t.Fatal(err)
		}
		if err := c.Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", profile, err, want)
		}
	}
}
