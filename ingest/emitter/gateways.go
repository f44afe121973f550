package emitter

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/mcp-faultline/faultline/internal/observation"
)

var agentgateway = profile{
	name: "agentgateway",
	fix:  "add the field mcp.tool.result: mcp.tool.result to agentgateway's tracing or logging fields",
	matches: func(s *Span) bool {
		return s.Has("mcp.target", "agentgateway.outbound.kind") ||
			(s.Has("src.addr") || s.Scope == "agentgateway") && s.Has("http.status", "mcp.method.name")
	},
	read: func(s *Span, r *Report) bool {
		e := &r.Evidence
		if r.Method == "" && !isMCPRequest(s) {
			return false
		}
		// A guardrail's call carries the method too, and its success is no retry.
		if s.Kind == KindClient && (!s.Has("mcp.target") || strings.EqualFold(s.Get("agentgateway.outbound.kind"), "policy")) {
			r.asDetail()
			return e.Failed
		}
		r.asGateway(s, s.Get("mcp.target"))
		r.Gateway = cmp.Or(s.Get("gateway"), r.Gateway)
		r.Traits |= observation.Blind
		if s.Kind == KindClient {
			r.Traits |= observation.Forwards
		}
		r.User = cmp.Or(r.User, s.Get("jwt.sub", "src.identity"))
		if status, ok := s.Int("http.status"); ok {
			e.HTTPStatus = status
		}
		e.Error = joinTexts(joinTexts(e.Error, s.Get("error")), s.Get("mcp.error.message"))
		e.Failed = e.Failed || e.HTTPStatus >= 400 || e.Error != ""
		if failure := s.Get("mcp.tool.error"); gjson.Get(failure, "message").Exists() {
			e.Failed, e.Response = true, `{"jsonrpc":"2.0","error":`+failure+`}`
		}
		r.takeResult(s.Get("mcp.tool.result"))
		return true
	},
}

func isAgentgatewayLine(s *Span) bool {
	return s.Has("http.status", "duration") && s.Has("mcp.target", "mcp.method.name", "src.addr", "listener", "route", "http.path")
}

// isMCPRequest tells a refusal at an MCP endpoint from the other traffic that
// agentgateway carries. A request refused early has only its path to show for it.
func isMCPRequest(s *Span) bool {
	if protocol := s.Get("protocol"); protocol != "" && !strings.EqualFold(protocol, "http") {
		return strings.EqualFold(protocol, "mcp")
	}
	path := s.Get("http.path", "url.path")
	return s.Has("mcp.session.id", "mcp.target") || strings.HasPrefix(cmp.Or(s.Get("error"), s.Message), "mcp: ") ||
		!strings.Contains(path, "/.well-known/") && (strings.Contains(path, "/mcp") || strings.HasSuffix(path, "/sse"))
}

var toolHive = profile{
	name: "toolhive",
	fix:  fixWithTap,
	matches: func(s *Span) bool {
		return strings.Contains(s.Scope, "toolhive") || s.Has("target.workload_name") ||
			s.Has("mcp.server.name") && s.Has("url.path", "http.target") && s.Has("http.response.body.size", "http.duration_ms")
	},
	read: func(s *Span, r *Report) bool {
		if r.Method == "" && s.Kind != KindServer {
			return false
		}
		r.Server = "" // server.address is the proxy's own.
		r.asGateway(s, s.Get("target.workload_name", "mcp.server.name"))
		r.Traits |= observation.Blind
		if s.Has("target.workload_name") {
			r.Tool = cmp.Or(s.Get("gen_ai.tool.name", "tool_name"), r.Tool)
			r.Traits |= observation.Forwards
		}
		return !strings.Contains(s.Get("url.path"), "/.well-known/")
	},
}

var contextForge = profile{
	name: "contextforge",
	matches: func(s *Span) bool {
		switch s.Name {
		case "tool.invoke", "tool.gateway_call":
			return s.Has("tool.name")
		case "mcp.client.call", "mcp.client.request", "mcp.client.response":
			return true
		}
		return false
	},
	read: func(s *Span, r *Report) bool {
		r.asGateway(s, "")
		if r.Server == "" {
			r.nameServer(s.Get("tool.gateway_id", "contextforge.gateway_id", "server_id"), observation.FromID)
		}
		r.Method, r.Tool = ToolsCall, s.Get("tool.name", "mcp.tool.name")
		r.Tenant = cmp.Or(r.Tenant, s.Get("team.name", "team.scope"))
		r.Session = s.Get("langfuse.session.id")
		if s.Name != "tool.invoke" {
			r.Traits |= observation.Forwards
		}
		e := &r.Evidence
		e.Failed = e.Failed || s.Is("success", false) || s.Is("upstream.response.success", false) || s.Is("error", true)
		// The response span follows the request span, so a clean one would read as a retry.
		return s.Name != "mcp.client.response" || e.Failed
	},
}

var dockerMethods = map[string]string{
	"mcp.tool.call": ToolsCall, "mcp.initialize": "initialize", "mcp.prompt.get": "prompts/get", "mcp.resource.read": "resources/read",
}

var docker = profile{
	name: "docker",
	fix:  fixWithTap,
	matches: func(s *Span) bool {
		return strings.HasPrefix(s.Name, "mcp.") && dockerMethods[s.Name] != "" && !s.Has("mcp.method")
	},
	read: func(s *Span, r *Report) bool {
		r.asGateway(s, s.Get("mcp.server.name"))
		r.Method = dockerMethods[s.Name]
		r.Traits |= observation.Blind
		return true
	},
}

var envoy = profile{
	name: "envoy",
	matches: func(s *Span) bool {
		if s.Has("mcp.backend.name") {
			return true
		}
		return s.Has("mcp.method.name") && (s.Name == "CallTool" || strings.Contains(s.Scope, "ai-gateway"))
	},
	read: func(s *Span, r *Report) bool {
		backend := s.Get("mcp.backend.name")
		if prefix, tool, ok := strings.Cut(r.Tool, "__"); ok && (backend == "" || backend == prefix) {
			backend, r.Tool = prefix, tool
		}
		r.asGateway(s, backend)
		// internal_error, and its code, are what Envoy says when it knows nothing better.
		if e := &r.Evidence; e.ErrorType == "internal_error" {
			e.ErrorType = ""
			if e.RPCCode != nil && *e.RPCCode == -32603 {
				e.RPCCode = nil
			}
		}
		if _, text, ok := strings.Cut(r.Evidence.Error, "tool returned isError=true"); ok {
			r.Evidence.Error = strings.TrimPrefix(text, ": ")
		} else if strings.HasSuffix(r.Evidence.Error, "non-200 status code") {
			r.Evidence.Error = "" // The status is lost, and may as well have been a 402 as a 502.
		}
		return true
	},
}

var liteLLM = profile{
	name: "litellm",
	matches: func(s *Span) bool {
		return s.Has("litellm.mcp.server.name") || s.Has("litellm.call_id") && s.Has("mcp.method.name")
	},
	read: func(s *Span, r *Report) bool {
		r.asGateway(s, s.Get("litellm.mcp.server.name"))
		r.Tenant = cmp.Or(r.Tenant, s.Get("litellm.team.alias", "litellm.team.id"))
		r.User = cmp.Or(r.User, s.Get("litellm.end_user.id"))
		hash := s.Get("litellm.api_key.hash")
		r.Credential = hash[:min(len(hash), 12)] // Enough to tell keys apart.
		return true
	},
}
