package demo

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"time"

	"go.opentelemetry.io/otel/attribute"
)

// A gateway reports calls in the manner of one real emitter.
type gateway struct {
	name, environment string
	// traceState says how the gateway samples.
	traceState string
	// span names a call's span and adds the emitter's own attributes. It is nil for a gateway that posts events.
	span func(*call) (name string, attributes []attribute.KeyValue)
}

var (
	llmProxy       = &gateway{name: "llm-proxy", environment: "production", span: liteLLMSpan}
	edgeGateway    = &gateway{name: "edge-gateway", environment: "production", span: envoySpan}
	searchGateway  = &gateway{name: "search-gateway", environment: "production", span: envoySpan, traceState: "ot=th:c"} // One span in four.
	stagingGateway = &gateway{name: "staging-gateway", environment: "staging", span: dockerSpan}
	partnerBridge  = &gateway{name: "partner-bridge", environment: "production"}
)

func liteLLMSpan(c *call) (string, []attribute.KeyValue) {
	return "tools/call " + c.tool, append(conventional(c),
		attribute.String("litellm.mcp.server.name", c.route.server),
		attribute.String("litellm.team.alias", c.tenant),
		attribute.String("litellm.end_user.id", c.user),
		attribute.String("litellm.api_key.hash", c.credential()))
}

func envoySpan(c *call) (string, []attribute.KeyValue) {
	return "CallTool", append(conventional(c),
		attribute.String("mcp.backend.name", c.route.server),
		attribute.String("tenant.id", c.tenant),
		attribute.String("user.id", c.user))
}

// Docker's gateway sees no tool errors, and does not say who called.
func dockerSpan(c *call) (string, []attribute.KeyValue) {
	return "mcp.tool.call", []attribute.KeyValue{
		attribute.String("mcp.server.name", c.route.server), attribute.String("mcp.server.type", "docker"), attribute.String("mcp.tool.name", c.tool),
	}
}

func conventional(c *call) []attribute.KeyValue {
	attributes := append(make([]attribute.KeyValue, 0, 12),
		attribute.String("mcp.method.name", "tools/call"),
		attribute.String("gen_ai.tool.name", c.tool),
		attribute.String("gen_ai.tool.call.arguments", fmt.Sprintf(`{"id":%d}`, c.arguments)),
		attribute.String("mcp.client.name", c.client))
	if c.version != "" {
		attributes = append(attributes, attribute.String("mcp.server.version", c.version))
	}
	if f := c.failure; f != nil && f.result != "" {
		result := object{"isError": true, "content": []object{{"type": "text", "text": f.result}}}
		attributes = append(attributes, attribute.String("error.type", "tool_error"), attribute.String("gen_ai.tool.call.result", encode(result)))
	} else if f != nil && f.status != 0 {
		attributes = append(attributes, attribute.Int("http.response.status_code", f.status))
	}
	return attributes
}

func (p person) credential() string {
	if p.client == "batch-runner" {
		return p.tenant[:4] + "-batch"
	}
	return p.tenant[:4] + "-apps"
}

// event words a failed call for /v1/events.
func event(c *call) string {
	e := object{
		"id": hex.EncodeToString(c.id[:]), "time": c.start.Format(time.RFC3339Nano), "duration_ms": c.duration.Milliseconds(),
		"gateway": c.route.gateway.name, "environment": c.route.gateway.environment, "server": c.route.server, "tool": c.tool,
		"tenant": c.tenant, "client": c.client, "user": c.user, "credential": c.credential(),
		"response": cmp.Or(c.failure.result, c.failure.exception),
	}
	if c.failure.status != 0 {
		e["http_status"] = c.failure.status
	} else {
		e["error"], e["response"] = e["response"], nil
	}
	return encode(e)
}
