package emitter

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/mcp-faultline/faultline/internal/observation"
)

// ToolsCall is the MCP method that runs a tool.
const ToolsCall = "tools/call"

// conventions reads spans that follow OpenTelemetry's conventions for MCP.
var conventions = profile{
	name: "otel",
	matches: func(s *Span) bool {
		// The name alone is not enough: agentgateway 1.4 names a bare child span so, after the backend.
		return s.Has("mcp.method.name", "mcp.method") ||
			strings.HasPrefix(s.Name, ToolsCall) && s.Has("gen_ai.tool.name", "mcp.tool.name", "mcp.session.id", "jsonrpc.request.id", "rpc.method")
	},
	read: func(s *Span, r *Report) bool {
		if r.Method == "" {
			r.Method, r.Tool, _ = strings.Cut(s.Name, " ")
		}
		// A service that takes a call addressed to some other host is passing it on.
		if s.Kind == KindServer && r.ServerFrom == observation.FromHost && !strings.Contains(r.Server, s.Service()) {
			r.Gateway = s.Service()
		}
		return true
	},
}

// failedHTTP keeps a failed outgoing request, since a tool may have made it: often
// it is the only sign of an upstream 402 or 429.
var failedHTTP = profile{
	name: "http",
	matches: func(s *Span) bool {
		status, _ := s.Int("http.response.status_code", "http.status_code")
		return s.Kind == KindClient && s.HasParent && (s.Error || status >= 400) && s.Has("http.request.method", "http.method", "http.response.status_code", "http.status_code")
	},
	read: func(_ *Span, r *Report) bool {
		r.asDetail()
		// Its method and session are not the MCP endpoint's, whose 404 and 405 mean
		// other things. Beside a status, a message is only some SDK's label for it.
		r.Evidence.HTTPMethod, r.Session = "", ""
		if r.Evidence.HTTPStatus >= 400 {
			r.Evidence.Error = ""
		}
		return true
	},
}

// asDetail makes the report mere evidence about a call.
func (r *Report) asDetail() {
	r.Role, r.Names, r.User = observation.Detail, observation.Names{}, ""
}

// readConventions reads the keys of the conventions, and their common older spellings.
func readConventions(s *Span, r *Report) {
	r.Role = observation.Server
	if s.Kind == KindClient {
		r.Role, r.Traits = observation.Client, observation.Outbound
	}
	for i := range observation.Dimensions {
		d := &observation.Dimensions[i]
		*d.Of(&r.Names) = s.Find(d.Attributes...)
	}
	if r.Tool == "" {
		_, r.Tool, _ = strings.Cut(s.Name, ToolsCall+" ")
	}
	r.Arguments = s.Get("gen_ai.tool.call.arguments")
	r.User = s.Get("user.id", "enduser.id", "user.email")
	r.Session = s.Get("mcp.session.id")
	readServer(s, r)
	readFailure(s, r)
}

func readServer(s *Span, r *Report) {
	host := s.Get("server.address")
	r.nameServer(host, observation.FromID)
	if r.Role == observation.Server {
		r.nameServer(s.Service(), observation.FromService)
	}
	if host != "localhost" && !isAddress(host) {
		r.nameServer(host, observation.FromHost)
	}
	r.nameServer(s.Get("mcp.server.name"), observation.FromName)
}

// isAddress tells an IP address, or a host with a port, from a name. No name ends in a dot and digits.
func isAddress(host string) bool {
	last := host[strings.LastIndexByte(host, '.')+1:]
	return strings.Contains(host, ":") || !strings.ContainsFunc(last, func(r rune) bool { return r < '0' || r > '9' })
}

// readFailure does not trust the status alone: the conventions leave it unset
// for a caller's faults and for a 4xx.
func readFailure(s *Span, r *Report) {
	e := &r.Evidence
	e.HTTPStatus, _ = s.Int("http.response.status_code", "http.status_code")
	e.HTTPMethod = s.Get("http.request.method", "http.method")
	e.ErrorType = s.Get("error.type")
	if code, ok := s.Int("rpc.response.status_code", "rpc.status_code", "rpc.jsonrpc.error_code", "mcp.error.code"); ok {
		e.RPCCode = new(code)
	}
	// Zero is a real code, but also what some put on every success, as they do 200.
	coded := e.RPCCode != nil && *e.RPCCode != 0 && *e.RPCCode/100 != 2
	e.Failed = s.Error || e.ErrorType != "" || coded || e.HTTPStatus >= 400 || s.Is("mcp.tool.result.is_error", true)
	if !e.Failed {
		r.takeResult(wholeToolError(s.Get("gen_ai.tool.call.result")))
		return
	}
	e.ErrorType = cmp.Or(e.ErrorType, s.Get("exception.type"))
	e.Error = s.Message
	for _, text := range [...]string{s.Get("rpc.jsonrpc.error_message", "mcp.error.message", "error.message"), s.Get("exception.message")} {
		e.Error = joinTexts(e.Error, text)
	}
	r.takeResult(s.Get("gen_ai.tool.call.result"))
}

// wholeToolError returns result only if it says isError. The conventions put a
// tool's own data in this attribute, and data may look like any failure.
func wholeToolError(result string) string {
	if result != "" && gjson.Get(result, "isError").Bool() {
		return result
	}
	return ""
}

// joinTexts keeps both texts unless one repeats the other, as they mostly do.
func joinTexts(a, b string) string {
	switch {
	case strings.Contains(a, b):
		return a
	case strings.Contains(b, a):
		return b
	}
	return a + ": " + b
}

// HeaderValue flattens a header that was recorded as a JSON array of values.
func HeaderValue(value string) string {
	if !strings.HasPrefix(value, "[") {
		return value
	}
	var values []string
	for _, item := range gjson.Parse(value).Array() {
		values = append(values, item.String())
	}
	return strings.Join(values, ", ")
}

// ReadLog reads a log record. An access log's line is a hop, like a span. Any other
// record is kept only if it tells of trouble, as evidence for the span that it names.
func (m *Mapping) ReadLog(s *Span, r *Report) bool {
	if isAgentgatewayLine(s) {
		return m.readAs(&agentgateway, s, r)
	}
	return s.HasParent && (s.Error || s.Has("exception.type", "exception.message", "error.type")) && m.readAs(&logRecord, s, r)
}

var logRecord = profile{
	name: "log",
	read: func(s *Span, r *Report) bool {
		s.Error = true
		readFailure(s, r)
		r.asDetail()
		return true
	},
}
