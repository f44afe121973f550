package emitter

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/mcp-faultline/faultline/internal/observation"
)

var fastMCP = profile{
	name:    "fastmcp",
	fix:     "export the FastMCP server's spans too, or " + fixWithTap,
	matches: func(s *Span) bool { return s.Scope == "fastmcp" || s.Has("fastmcp.component.key") },
	read: func(s *Span, r *Report) bool {
		// A mount renames the tool; its delegate span joins the two names.
		if name, ok := strings.CutPrefix(s.Name, "delegate "); ok {
			r.Method, r.Tool, r.Traits = ToolsCall, name, observation.Forwards|observation.Joins
			return true
		}
		if key := strings.TrimPrefix(s.Get("fastmcp.component.key"), "tool:"); r.Tool == "" {
			r.Tool, _, _ = strings.Cut(key, "@")
		}
		r.nameServer(s.Get("fastmcp.server.name"), observation.FromName)
		if s.Get("fastmcp.provider.type") == "ProxyProvider" {
			r.Server = ""
			r.asGateway(s, "")
			if s.Kind == KindClient {
				r.Traits |= observation.Forwards
			}
		} else if s.Kind == KindClient && !s.Has("gen_ai.tool.name") {
			// The 3.1 client, which lacks this attribute, leaves isError unmarked.
			r.Traits |= observation.Blind
		}
		return r.Method != ""
	},
}

var pythonSDK = profile{
	name:    "python-sdk",
	fix:     "export the server's spans too, or " + fixWithTap,
	matches: func(s *Span) bool { return s.Scope == "mcp-python-sdk" || strings.HasPrefix(s.Name, "MCP send ") },
	read: func(s *Span, r *Report) bool {
		if s.Kind == KindClient {
			r.Traits |= observation.Blind
		}
		return r.Method != ""
	},
}

var csharpSDK = profile{
	name:    "csharp-sdk",
	matches: func(s *Span) bool { return strings.HasSuffix(s.Scope, "ModelContextProtocol") },
	read: func(_ *Span, r *Report) bool {
		// The message of a tool error is the result's content array.
		if e := &r.Evidence; e.ErrorType == "tool_error" && strings.HasPrefix(e.Error, "[") && gjson.Valid(e.Error) {
			e.Response, e.Error = `{"isError":true,"content":`+e.Error+`}`, ""
		}
		return r.Method != ""
	},
}

var mcpGo = profile{
	name: "mcp-go",
	fix:  "export the mcp-go server's spans too, or " + fixWithTap,
	matches: func(s *Span) bool {
		return strings.HasPrefix(s.Name, "mcp.") && s.Has("mcp.method") || strings.HasPrefix(s.Name, "tool.") && s.Has("mcp.tool.name")
	},
	read: func(s *Span, r *Report) bool {
		r.Method = cmp.Or(r.Method, ToolsCall)
		if s.Kind == KindClient {
			r.Traits |= observation.Blind
		}
		return true
	},
}

var sentry = profile{
	name:    "sentry",
	matches: func(s *Span) bool { return strings.HasPrefix(s.Get("sentry.op"), "mcp.") },
	read: func(s *Span, r *Report) bool {
		// Status messages are labels. "internal_error" is put on every JSON-RPC error,
		// and means a crash only beside isError. "cancelled" is put on whatever was
		// open when the transport closed, so it must not pass for a benign failure.
		switch e := &r.Evidence; {
		case s.Message == "internal_error" && s.Is("mcp.tool.result.is_error", true):
			r.Traits |= observation.Vague
		case s.Message == "internal_error" || s.Message == "cancelled":
			e.Error = s.Get("exception.message")
		}
		if text := sentryResultText(s); text != "" && r.Evidence.Failed {
			r.Evidence.Error = text
			r.Traits &^= observation.Vague
		}
		return r.Method != ""
	},
}

func sentryResultText(s *Span) string {
	text := s.Get("mcp.tool.result.content")
	blocks, _ := s.Int("mcp.tool.result.content_count")
	for i := 0; blocks > 1 && i < min(blocks, 16); i++ {
		text = joinTexts(text, s.Get("mcp.tool.result."+strconv.Itoa(i)+".content"))
	}
	return text
}

var openLLMetry = profile{
	name: "openllmetry",
	matches: func(s *Span) bool {
		// Its other instrumentations name their spans "x.tool" too.
		return strings.HasSuffix(s.Scope, "instrumentation-mcp") && !s.Has("mcp.method.name") || strings.HasSuffix(s.Scope, "instrumentation.mcp") ||
			strings.HasSuffix(s.Scope, "instrumentation.mcp.instrumentation") ||
			strings.HasSuffix(s.Name, ".tool") && (s.Get("error.type") == "tool_error" || strings.HasPrefix(s.Get("traceloop.entity.input"), `{"tool_name"`))
	},
	read: func(s *Span, r *Report) bool {
		r.nameServer(strings.TrimSuffix(s.Get("traceloop.workflow.name"), ".mcp"), observation.FromName)
		if tool, ok := strings.CutSuffix(s.Name, ".tool"); ok {
			r.Method, r.Tool = ToolsCall, cmp.Or(s.Get("traceloop.entity.name"), tool)
			return true
		}
		if method, ok := strings.CutSuffix(s.Name, ".mcp"); ok {
			r.Method = method
			return true
		}
		r.asDetail()
		return s.Name == "ResponseStreamWriter"
	},
}

var shinzo = profile{
	name: "shinzo",
	fix:  fixWithTap,
	matches: func(s *Span) bool {
		// Its scope is the server's own name, but nobody else puts the session on the resource.
		return s.Has("mcp.request.id") && s.Has("mcp.method.name") && s.Resource.Get("mcp.session.id") != ""
	},
	read: func(_ *Span, r *Report) bool {
		r.Traits |= observation.Blind
		return true
	},
}
