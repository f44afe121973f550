// Package emitter recognises which software wrote a span and reads it in that
// software's terms. To add one, write a profile and list it in profiles.
package emitter

import (
	"strings"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/internal/observation"
)

// A Report is what a span, event or log line says of a call, not yet redacted.
type Report struct {
	Emitter string
	Role    observation.Role
	Traits  observation.Traits
	observation.Names
	ServerFrom    observation.ServerFrom
	User, Session string
	// Arguments are only ever hashed.
	Arguments string
	// Evidence.Failed is final: it says whether this reporter saw a failure.
	Evidence classify.Evidence
}

// A profile holds what one emitter does differently from the conventions.
type profile struct {
	name string
	// fix tells the user how to see tool errors, if the emitter can hide them.
	fix     string
	matches func(*Span) bool
	// read corrects a report that was read by the conventions. It returns false
	// if the span says nothing about a call.
	read func(*Span, *Report) bool
}

// The first profile that matches reads the span.
var profiles = []*profile{
	&tap, &agentgateway, &toolHive, &contextForge, &docker, &envoy, &liteLLM,
	&fastMCP, &pythonSDK, &csharpSDK, &sentry, &openLLMetry, &mcpGo, &shinzo,
	&conventions, &failedHTTP,
}

// Read fills r from s. It returns false for a span that has nothing to do with MCP.
func (m *Mapping) Read(s *Span, r *Report) bool {
	for _, p := range profiles {
		if p.matches(s) {
			return m.readAs(p, s, r)
		}
	}
	return false
}

func (m *Mapping) readAs(p *profile, s *Span, r *Report) bool {
	*r = Report{Emitter: p.name}
	readConventions(s, r)
	if !p.read(s, r) {
		return false
	}
	if r.Role == observation.Server && p != &tap {
		readOwnNames(s, r)
	}
	m.apply(s, r)
	if r.Method != ToolsCall {
		r.Tool = ""
	}
	e := &r.Evidence
	if e.Response != "" && !e.Failed {
		e.Failed = !e.Succeeded()
	}
	if e.Failed {
		e.InSession = r.Session != ""
		e.Headers = s.headers()
	}
	// A request whose method is unknown is a call only if it was refused.
	return e.Failed || r.Method != ""
}

// takeResult records a tool's result. Only a whole one shows whether the tool
// failed; bare text can explain a failure but never proves one.
func (r *Report) takeResult(result string) {
	whole := strings.HasPrefix(result, "{") &&
		(strings.Contains(result, `"content"`) || strings.Contains(result, `"isError"`) || strings.Contains(result, `"jsonrpc"`))
	if whole {
		r.Traits &^= observation.Blind
	}
	if result != "" && (whole || r.Evidence.Failed) {
		r.Evidence.Response = result
	}
}

func (r *Report) nameServer(name string, from observation.ServerFrom) {
	if name != "" {
		r.Server, r.ServerFrom = name, from
	}
}

// asGateway makes the reporter a gateway that routes to the named server.
func (r *Report) asGateway(s *Span, server string) {
	r.Role, r.Gateway = observation.Gateway, s.Service()
	if r.ServerFrom == observation.FromService {
		r.Server = ""
	}
	r.nameServer(server, observation.FromRoute)
}

// Fixes says, for each emitter that can hide tool errors, how to see them.
func Fixes() map[string]string {
	fixes := map[string]string{}
	for _, p := range profiles {
		if p.fix != "" {
			fixes[p.name] = p.fix
		}
	}
	return fixes
}

const fixWithTap = "put faultline tap in front of the server"
