// Package workload makes OTLP requests whose true counts are known, for tests and benchmarks.
package workload

import (
	"cmp"
	"encoding/binary"
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"
)

// Attrs are attributes, with values of Go's plain types.
type Attrs = map[string]any

// Span kinds.
const (
	Internal = ptrace.SpanKindInternal
	Server   = ptrace.SpanKindServer
	Client   = ptrace.SpanKindClient
)

// A Span is a span written as a literal. Ids are numbers, and zero means none.
type Span struct {
	Service, Scope, Name string
	// Version is the service's.
	Version           string
	Kind              ptrace.SpanKind
	Trace, ID, Parent uint64
	TraceState        string
	Start             time.Time
	Took              time.Duration
	// Failed sets the status to ERROR, as a Message does too.
	Failed  bool
	Message string
	Attrs   Attrs
	// Event holds the attributes of one span event.
	Event Attrs
}

// TraceID returns the id that a Span with this Trace has.
func TraceID(trace uint64) (id pcommon.TraceID) {
	binary.BigEndian.PutUint64(id[:], trace*0x9e3779b97f4a7c15)
	binary.BigEndian.PutUint64(id[8:], trace)
	return id
}

// SpanID returns the id that a Span with this ID has.
func SpanID(span uint64) (id pcommon.SpanID) {
	binary.BigEndian.PutUint64(id[:], span)
	return id
}

// Traces puts spans into one export request.
func Traces(spans ...Span) ptrace.Traces {
	traces := ptrace.NewTraces()
	scopes := map[[3]string]ptrace.SpanSlice{}
	for _, s := range spans {
		key := [3]string{cmp.Or(s.Service, "server"), s.Scope, s.Version}
		if _, ok := scopes[key]; !ok {
			resource := traces.ResourceSpans().AppendEmpty()
			resource.Resource().Attributes().PutStr("service.name", key[0])
			if s.Version != "" {
				resource.Resource().Attributes().PutStr("service.version", s.Version)
			}
			scope := resource.ScopeSpans().AppendEmpty()
			scope.Scope().SetName(s.Scope)
			scopes[key] = scope.Spans()
		}
		s.fill(scopes[key].AppendEmpty())
	}
	return traces
}

// Protobuf encodes spans as the body of an export request.
func Protobuf(spans ...Span) []byte {
	body, _ := new(ptrace.ProtoMarshaler).MarshalTraces(Traces(spans...)) // It cannot fail.
	return body
}

func (s Span) fill(span ptrace.Span) {
	span.SetName(s.Name)
	span.SetKind(s.Kind)
	span.SetTraceID(TraceID(s.Trace))
	span.SetSpanID(SpanID(s.ID))
	span.SetParentSpanID(SpanID(s.Parent))
	span.TraceState().FromRaw(s.TraceState)
	span.SetStartTimestamp(pcommon.NewTimestampFromTime(s.Start))
	span.SetEndTimestamp(pcommon.NewTimestampFromTime(s.Start.Add(s.Took)))
	if s.Failed || s.Message != "" {
		span.Status().SetCode(ptrace.StatusCodeError)
		span.Status().SetMessage(s.Message)
	}
	err := span.Attributes().FromRaw(s.Attrs)
	if s.Event != nil {
		err = cmp.Or(err, span.Events().AppendEmpty().Attributes().FromRaw(s.Event))
	}
	if err != nil {
		panic(err) // A literal holds a type that OTLP lacks.
	}
}

// ToolCall returns a successful span that follows the conventions.
func ToolCall(trace, id uint64, tool string, start time.Time) Span {
	return Span{
		Name: "tools/call " + tool, Kind: Server, Trace: trace, ID: id, Start: start, Took: 100 * time.Millisecond,
		Attrs: Attrs{"mcp.method.name": "tools/call", "gen_ai.tool.name": tool},
	}
}
