package demo

import (
	"context"
	"errors"
	"fmt"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace"
	"go.opentelemetry.io/otel/sdk/resource"
	sdk "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"
	"go.opentelemetry.io/otel/trace"
	tracepb "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/proto"

	"github.com/mcp-faultline/faultline/ingest"
	"github.com/mcp-faultline/faultline/internal/client"
)

// A reporter plays every gateway: spans are made by the OpenTelemetry SDK and leave as OTLP.
type reporter struct {
	target   client.Target
	tracers  map[*gateway]trace.Tracer
	ended    *tracetest.SpanRecorder
	exporter *otlptrace.Exporter
}

func newReporter(target client.Target) *reporter {
	r := &reporter{target: target, tracers: map[*gateway]trace.Tracer{}, ended: tracetest.NewSpanRecorder()}
	r.exporter = otlptrace.NewUnstarted(r)
	for _, route := range routes {
		g := route.gateway
		r.tracers[g] = sdk.NewTracerProvider(
			sdk.WithResource(resource.NewSchemaless(attribute.String("service.name", g.name), attribute.String("deployment.environment.name", g.environment))),
			sdk.WithSampler(sdk.AlwaysSample()), sdk.WithIDGenerator(callIDs{}), sdk.WithSpanProcessor(r.ended),
		).Tracer("faultline/demo")
	}
	return r
}

// report returns once the target has all of the calls.
func (r *reporter) report(ctx context.Context, calls []call) error {
	var events []byte
	for i := range calls {
		if c := &calls[i]; c.route.gateway.span != nil {
			r.trace(ctx, c)
		} else if c.failure != nil {
			events = fmt.Appendln(events, event(c))
		}
	}
	defer r.ended.Reset()
	if err := r.exporter.ExportSpans(ctx, r.ended.Ended()); err != nil || len(events) == 0 {
		return err
	}
	return r.send(ctx, ingest.Events, events)
}

func (r *reporter) trace(ctx context.Context, c *call) {
	g := c.route.gateway
	state, _ := trace.ParseTraceState(g.traceState)
	ctx = trace.ContextWithSpanContext(context.WithValue(ctx, callIDs{}, c.id), trace.SpanContext{}.WithTraceState(state))
	name, attributes := g.span(c)
	_, span := r.tracers[g].Start(ctx, name, trace.WithSpanKind(trace.SpanKindServer), trace.WithTimestamp(c.start), trace.WithAttributes(attributes...))
	if c.failure != nil {
		span.SetStatus(codes.Error, c.failure.exception)
	}
	span.End(trace.WithTimestamp(c.end()))
}

func (r *reporter) send(ctx context.Context, format ingest.Format, body []byte) error {
	result, err := r.target(ctx, ingest.Request{Format: format, Body: body})
	if err == nil && result.Rejected > 0 {
		return errors.New(result.Message())
	}
	return err
}

// UploadTraces, Start and Stop make a reporter the exporter's client.
func (r *reporter) UploadTraces(ctx context.Context, spans []*tracepb.ResourceSpans) error {
	body, err := proto.Marshal(&tracepb.TracesData{ResourceSpans: spans})
	if err != nil {
		return err
	}
	return r.send(ctx, ingest.TracesProtobuf, body)
}

func (*reporter) Start(context.Context) error { return nil }
func (*reporter) Stop(context.Context) error  { return nil }

// callIDs gives a span the id of its call, which the context carries.
type callIDs struct{}

func (ids callIDs) NewIDs(ctx context.Context) (trace.TraceID, trace.SpanID) {
	id := ctx.Value(ids).([16]byte)
	return id, ids.NewSpanID(ctx, id)
}

func (callIDs) NewSpanID(_ context.Context, id trace.TraceID) trace.SpanID {
	return trace.SpanID(id[8:])
}
