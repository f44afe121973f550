package tap

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/trace"

	"github.com/mcp-faultline/faultline/internal/redact"
)

// report makes the span of a call that has ended. Nothing leaves the tap any other way.
func (t *tap) report(c *call, end ending) {
	t.mu.Lock()
	server := gjson.Parse(t.serverInfo)
	t.mu.Unlock()

	a := make(attributes, 0, 16)
	a.text("mcp.method.name", c.method)
	a.text("jsonrpc.request.id", c.id)
	a.text("mcp.protocol.version", c.version)
	a.text("mcp.session.id", c.session)
	a.text("mcp.client.name", c.client)
	a.text("mcp.server.name", cmp.Or(t.Name, name(server.Get("name").Str)))
	a.text("mcp.server.version", name(server.Get("version").Str))
	a.text("tenant.id", c.identity.tenant)
	a.text("user.id", c.identity.user)
	a.text("credential.name", c.identity.credential)
	a.text("faultline.upstream", t.label)
	if c.method == "tools/call" {
		a.text("gen_ai.operation.name", "execute_tool")
		a.text("gen_ai.tool.name", c.subject)
		a.text("gen_ai.tool.call.arguments", c.arguments)
	} else {
		a.text("gen_ai.prompt.name", c.subject)
	}
	if t.host == "" {
		a.text("network.transport", "pipe")
	} else {
		a.text("network.transport", "tcp")
		a.text("http.request.method", http.MethodPost)
		a.text("server.address", t.host)
		a = append(a, attribute.Int("server.port", t.port))
	}
	if end.HTTPStatus != 0 {
		a = append(a, attribute.Int("http.response.status_code", end.HTTPStatus))
	}
	if c.credentialSent != nil {
		a = append(a, attribute.Bool("faultline.credential_sent", *c.credentialSent))
	}
	if end.unread {
		a = append(a, attribute.Bool("faultline.unread", true))
	}
	var message string
	if end.Failed {
		message = a.evidence(c, end, slices.Concat(t.ownSecrets, c.secrets))
	}

	options := []trace.SpanStartOption{trace.WithSpanKind(trace.SpanKindServer), trace.WithTimestamp(c.start), trace.WithAttributes(a...)}
	if carrier := c.caller.parent; carrier.IsValid() && carrier.SpanID() != c.parent.SpanID() {
		options = append(options, trace.WithLinks(trace.Link{SpanContext: carrier}))
	}
	ctx := trace.ContextWithRemoteSpanContext(context.Background(), c.parent)
	_, span := t.outbox.tracer.Start(ctx, cmp.Or(strings.TrimSpace(c.method+" "+c.subject), http.MethodPost), options...)
	if end.Failed {
		span.SetStatus(codes.Error, message)
	}
	if span.IsRecording() {
		t.outbox.made.Add(1)
	}
	span.End(trace.WithTimestamp(cmp.Or(end.at, time.Now())))
}

type attributes []attribute.KeyValue

func (a *attributes) text(key, value string) {
	if value != "" {
		*a = append(*a, attribute.String(key, exportable(value)))
	}
}

// evidence adds what explains a failure, redacted, and returns the status message.
func (a *attributes) evidence(c *call, end ending, secrets []string) string {
	e := end.Evidence
	e.Response, e.Error, e.Headers = without(secrets, e.Response), without(secrets, e.Error), map[string]string{}
	for name, value := range end.Headers {
		e.Headers[name] = without(secrets, value)
	}
	kept := redact.Evidence(e)
	for name, value := range e.Headers {
		// The classifier reads only some of the headers that tell of limits.
		if value = cmp.Or(kept.Headers[name], limitHeader(name, value)); value != "" {
			*a = append(*a, attribute.StringSlice("http.response.header."+name, []string{exportable(value)}))
		}
	}
	for _, name := range c.marks {
		*a = append(*a, attribute.StringSlice("http.request.header."+name, []string{"present"}))
	}
	a.text("error.type", cmp.Or(kept.ErrorType, "_OTHER"))
	a.text("faultline.response", kept.Response)
	if kept.RPCCode != nil {
		a.text("rpc.response.status_code", strconv.Itoa(*kept.RPCCode))
		kept.Error = gjson.Get(kept.Response, "error.message").Str
	}
	return exportable(kept.Error)
}

func limitHeader(header, value string) string {
	if strings.Contains(header, "ratelimit") || strings.Contains(header, "rate-limit") {
		return name(value)
	}
	return ""
}

// name returns an outsider's text, redacted and short enough to keep.
func name(s string) string {
	if s = redact.Text(s); len(s) > maxNameBytes {
		s = s[:maxNameBytes]
	}
	return exportable(s)
}

// exportable copies s, so that a waiting span does not hold a whole message in
// memory, and mends it: one invalid byte would fail the encoding of its whole batch.
func exportable(s string) string { return strings.Clone(strings.ToValidUTF8(s, "\uFFFD")) }
