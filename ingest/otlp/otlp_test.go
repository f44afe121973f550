package otlp_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/mcp-faultline/faultline/ingest/otlp"
	"github.com/mcp-faultline/faultline/ingest/record"
	"github.com/mcp-faultline/faultline/internal/testing/workload"
)

// plain is pdata's reading of a value, less what JSON cannot hold.
func plain(v pcommon.Value) any {
	switch v.Type() {
	case pcommon.ValueTypeBytes:
		return nil
	case pcommon.ValueTypeDouble:
		if math.IsNaN(v.Double()) || math.IsInf(v.Double(), 0) {
			return nil
		}
	case pcommon.ValueTypeSlice:
		items := []any{}
		for _, item := range v.Slice().All() {
			items = append(items, plain(item))
		}
		return items
	case pcommon.ValueTypeMap:
		object := map[string]any{}
		for key, item := range v.Map().All() {
			object[key] = plain(item)
		}
		return object
	}
	return v.AsRaw()
}

func text(v pcommon.Value) string {
	if value := plain(v); value != nil && v.Type() != pcommon.ValueTypeStr {
		encoded, _ := json.Marshal(value)
		return string(encoded)
	}
	return v.Str()
}

func attributes(maps ...pcommon.Map) (all record.Fields) {
	for i, m := range maps {
		for key, value := range m.All() {
			if i == 0 || otlp.DescribesSpan(key) {
				all.Add(key, text(value))
			}
		}
	}
	return all
}

func id(raw []byte) string {
	if otlp.IsZero(raw) {
		return ""
	}
	return fmt.Sprintf("%x", raw)
}

func describe(r *otlp.Record) string {
	return fmt.Sprintf("%q %q %d %d %q %q %v %v %s %s %s %d %d", r.Name, r.Scope, r.Kind, r.Status, r.Message, r.TraceState,
		r.Fields, *r.Resource, id(r.TraceID), id(r.SpanID), id(r.ParentID), r.Start, r.End)
}

func compare(t *testing.T, read func([]byte, func(*otlp.Record)) error, request []byte, want []string) {
	var got []string
	if err := read(request, func(r *otlp.Record) { got = append(got, describe(r)) }); err != nil {
		if !strings.Contains(err.Error(), "nested deeper") {
			t.Fatalf("pdata reads this, and we say: %v", err)
		}
	} else if !reflect.DeepEqual(got, want) {
		t.Fatalf("got  %q\nwant %q", got, want)
	}
}

var seedSpans = workload.Protobuf(workload.ToolCall(1, 2, "find", time.Unix(1e9, 0)), workload.Span{
	Service: "other", Scope: "scope", Name: "é", Kind: workload.Client, Trace: 3, ID: 4, Parent: 5, TraceState: "ot=th:8", Message: "failed", Start: time.Unix(2e9, 0),
	Attrs: workload.Attrs{"int": -7, "big": 1 << 40, "bool": true, "double": 0.5, "bytes": []byte{1}, "nested": workload.Attrs{"list": []any{1, "a", nil}}},
	Event: workload.Attrs{"exception.message": "boom", "ignored": 1},
})

// Any bytes must be safe to read. What pdata makes of them must read the same here;
// it is encoded afresh first, since decoders may differ on a field that repeats.
func FuzzSpansAgainstPdata(f *testing.F) {
	f.Add(seedSpans)
	f.Fuzz(func(t *testing.T, request []byte) {
		_ = otlp.Spans(request, func(*otlp.Record) {})
		traces, err := new(ptrace.ProtoUnmarshaler).UnmarshalTraces(request)
		if err != nil {
			return
		}
		var want []string
		for _, resource := range traces.ResourceSpans().All() {
			for _, scope := range resource.ScopeSpans().All() {
				for _, s := range scope.Spans().All() {
					maps := []pcommon.Map{s.Attributes()}
					for i := s.Events().Len() - 1; i >= 0; i-- {
						maps = append(maps, s.Events().At(i).Attributes())
					}
					traceID, spanID, parentID := s.TraceID(), s.SpanID(), s.ParentSpanID()
					want = append(want, describe(&otlp.Record{
						Record: record.Record{
							Name: s.Name(), Scope: scope.Scope().Name(), Kind: record.Kind(max(0, s.Kind())), Fields: attributes(maps...),
							Status: record.Status(max(0, s.Status().Code())), Message: s.Status().Message(), Resource: new(attributes(resource.Resource().Attributes())),
						},
						TraceID: traceID[:], SpanID: spanID[:], ParentID: parentID[:], TraceState: s.TraceState().AsRaw(),
						Start: uint64(s.StartTimestamp()), End: uint64(s.EndTimestamp()),
					}))
				}
			}
		}
		request, _ = new(ptrace.ProtoMarshaler).MarshalTraces(traces)
		compare(t, otlp.Spans, request, want)
	})
}

func seedLogs() []byte {
	logs := plog.NewLogs()
	record := logs.ResourceLogs().AppendEmpty().ScopeLogs().AppendEmpty().LogRecords().AppendEmpty()
	record.SetObservedTimestamp(7)
	record.SetSeverityNumber(plog.SeverityNumberError)
	record.SetTraceID(workload.TraceID(1))
	record.SetSpanID(workload.SpanID(2))
	record.Body().SetEmptyMap().PutStr("error", "boom")
	record.Attributes().PutInt("http.status", 429)
	request, _ := new(plog.ProtoMarshaler).MarshalLogs(logs)
	return request
}

func FuzzLogsAgainstPdata(f *testing.F) {
	f.Add(seedLogs())
	f.Fuzz(func(t *testing.T, request []byte) {
		_ = otlp.Logs(request, func(*otlp.Record) {})
		logs, err := new(plog.ProtoUnmarshaler).UnmarshalLogs(request)
		if err != nil {
			return
		}
		var want []string
		for _, resource := range logs.ResourceLogs().All() {
			for _, scope := range resource.ScopeLogs().All() {
				for _, l := range scope.LogRecords().All() {
					traceID, spanID := l.TraceID(), l.SpanID()
					want = append(want, describe(&otlp.Record{
						Record: record.Record{
							Name: l.EventName(), Scope: scope.Scope().Name(), Kind: record.Line, Status: otlp.StatusOf(int32(l.SeverityNumber())), Message: text(l.Body()),
							Fields: attributes(l.Attributes()), Resource: new(attributes(resource.Resource().Attributes())),
						},
						TraceID: traceID[:], SpanID: spanID[:], End: uint64(cmp.Or(l.Timestamp(), l.ObservedTimestamp())),
					}))
				}
			}
		}
		request, _ = new(plog.ProtoMarshaler).MarshalLogs(logs)
		compare(t, otlp.Logs, request, want)
	})
}

func TestIsLogs(t *testing.T) {
	if otlp.IsLogs(seedSpans) || !otlp.IsLogs(seedLogs()) {
		t.Error("logs and traces are not told apart")
	}
}
