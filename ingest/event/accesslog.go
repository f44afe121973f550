package event

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/mcp-faultline/faultline/ingest/emitter"
	"github.com/mcp-faultline/faultline/ingest/jsonstream"
	"github.com/mcp-faultline/faultline/internal/observation"
)

// readAgentgatewayLine reads a line whose keys are the attributes of agentgateway's spans.
func readAgentgatewayLine(f *fields, mapping *emitter.Mapping, e *Event) error {
	line := emitter.Span{Resource: &emitter.Attributes{}}
	for key, value := range f.values {
		line.Attributes.Add(key, value.String())
	}
	if !mapping.ReadLog(&line, &e.Report) {
		return ErrNotMCP
	}
	e.ID = f.text("id")
	f.id("trace.id", e.TraceID[:])
	f.id("span.id", e.SpanID[:])
	e.EndAt(f.time("time"), f.text("duration"))
	return nil
}

// EndAt times a line of an access log, which is written when its request ends.
// The duration is in Go's form, or a bare number of milliseconds.
func (e *Event) EndAt(end time.Time, duration string) {
	e.Time, e.Duration = end, -1
	if _, err := strconv.ParseFloat(duration, 64); err == nil {
		duration += "ms"
	}
	if took, err := time.ParseDuration(duration); err == nil && took >= 0 {
		e.Duration = took
		if !end.IsZero() {
			e.Time = end.Add(-took)
		}
	}
}

// readToolHiveAudit reads a line of ToolHive's audit log, which has no trace id and no status.
func readToolHiveAudit(f *fields, e *Event) error {
	at := func(path string) string { return f.object.Get(path).String() }
	e.Emitter, e.Role, e.Traits = "toolhive", observation.Gateway, observation.Blind
	e.ID = f.text("audit_id")
	e.EndAt(cmp.Or(f.time("logged_at"), f.time("time")), at("metadata.extra.duration_ms"))
	e.Server, e.ServerFrom = cmp.Or(at("metadata.extra.backend_name"), f.text("component")), observation.FromRoute
	if e.Server == "toolhive-api" {
		e.Server = "" // The component's default, which names no server.
	}
	e.Client = at("subjects.client_name")
	if user := cmp.Or(at("subjects.user_id"), at("subjects.user")); user != "anonymous" {
		e.User = user
	}
	evidence := &e.Evidence
	// target.method is the HTTP method where no MCP method was parsed.
	if method := at("target.method"); method == strings.ToUpper(method) {
		evidence.HTTPMethod = method
	} else {
		e.Method = method
	}
	if f.text("type") == "mcp_tool_call" || e.Method == emitter.ToolsCall {
		e.Method, e.Tool = emitter.ToolsCall, at("target.name")
	}

	outcome := f.text("outcome")
	if outcome == "" {
		f.refuse("outcome", "success, denied, failure, error or application_error")
	}
	// The other outcomes each cover several statuses with different causes, so they name none.
	evidence.Failed = outcome != "success"
	evidence.Error = at("metadata.extra.jsonrpc_error_message")
	if code, err := strconv.Atoi(at("metadata.extra.jsonrpc_error_code")); err == nil {
		evidence.RPCCode = &code
	}
	if evidence.Response = at("data.response"); evidence.Response != "" {
		e.Traits &^= observation.Blind
		evidence.Failed = !evidence.Succeeded()
	}
	if strings.HasPrefix(f.text("type"), "vmcp_workflow") || e.Method == "" && (!evidence.Failed || evidence.HTTPMethod != "POST") {
		return ErrNotMCP
	}
	return nil
}

// IsLogLine reports whether a log record's body is a line that Parse knows. An
// application's JSON log may well have a key "error", so that alone is not enough.
func IsLogLine(body string) bool {
	if !strings.HasPrefix(body, "{") || !jsonstream.IsObject([]byte(body)) {
		return false
	}
	f := newFields(gjson.Parse(body))
	return isToolHiveAudit(f) || isAgentgatewayLine(f) || f.has("tool") && f.has("response", "http_status")
}

func isToolHiveAudit(f *fields) bool {
	return f.has("audit_id") || f.values["msg"].Str == "audit_event"
}

func isAgentgatewayLine(f *fields) bool {
	return f.has("http.status", "mcp.method.name", "src.addr") && !f.has("http_status", "response")
}
