package ingest_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"go.opentelemetry.io/collector/pdata/plog/plogotlp"
	"go.opentelemetry.io/collector/pdata/pmetric/pmetricotlp"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"go.opentelemetry.io/collector/pdata/ptrace/ptraceotlp"
	"go.opentelemetry.io/otel/attribute"
	otelcodes "go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracegrpc"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"

	"github.com/mcp-faultline/faultline/ingest"
	"github.com/mcp-faultline/faultline/internal/query"
	"github.com/mcp-faultline/faultline/internal/queue"
	"github.com/mcp-faultline/faultline/internal/server"
	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
	"github.com/mcp-faultline/faultline/internal/testing/workload"
)

func TestMain(m *testing.M) { stacktest.Main(m) }

func withRetention(o *server.Options) {
	o.Retention.Detail, o.Retention.Rollups = 24*time.Hour, 24*time.Hour
}

// post returns the answer's status, type, Retry-After and body on one line.
func post(t *testing.T, url, mediaType string, body []byte, headers ...string) string {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, url, bytes.NewReader(body))
	stacktest.Must(t, err)
	request.Header.Set("Content-Type", mediaType)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	answer, err := http.DefaultClient.Do(request)
	stacktest.Must(t, err)
	defer answer.Body.Close()
	text, err := io.ReadAll(answer.Body)
	stacktest.Must(t, err)
	return fmt.Sprintf("%d %s [%s] %s", answer.StatusCode, answer.Header.Get("Content-Type"), answer.Header.Get("Retry-After"), text)
}

func wantAll(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("%.600q lacks %q", got, part)
		}
	}
}

func zipped(body []byte) []byte {
	var out bytes.Buffer
	w, _ := gzip.NewWriterLevel(&out, gzip.BestSpeed)
	_, _ = w.Write(body)
	_ = w.Close()
	return out.Bytes()
}

func TestTheSDKExportsOverBothProtocols(t *testing.T) {
	t.Parallel()
	s := stacktest.Start(t)
	overGRPC, err := otlptracegrpc.New(t.Context(), otlptracegrpc.WithEndpoint(s.GRPCAddr), otlptracegrpc.WithInsecure(), otlptracegrpc.WithCompressor("gzip"))
	stacktest.Must(t, err)
	overHTTP, err := otlptracehttp.New(t.Context(), otlptracehttp.WithEndpointURL(s.IngestURL+"/v1/traces"), otlptracehttp.WithCompression(otlptracehttp.GzipCompression))
	stacktest.Must(t, err)
	for _, exporter := range []sdktrace.SpanExporter{overGRPC, overHTTP} {
		recorder := tracetest.NewSpanRecorder()
		_, span := sdktrace.NewTracerProvider(sdktrace.WithSpanProcessor(recorder)).Tracer("test").Start(t.Context(), "tools/call find")
		span.SetAttributes(attribute.String("mcp.method.name", "tools/call"))
		span.SetStatus(otelcodes.Error, "Too many requests")
		span.End()
		stacktest.Must(t, exporter.ExportSpans(t.Context(), recorder.Ended()))
		stacktest.Must(t, exporter.Shutdown(t.Context()))
	}
	s.Want(query.Scope{}, 2, stacktest.Causes{"rate_limited": 2})
}

func TestOTLPOverHTTP(t *testing.T) {
	t.Parallel()
	s := stacktest.Start(t, withRetention)
	traces, now := s.IngestURL+"/v1/traces", time.Now()
	const protobuf, text = ingest.ProtobufType, ingest.JSONType

	wantAll(t, post(t, traces, protobuf, nil), "200 "+protobuf)
	wantAll(t, post(t, traces, text+"; charset=utf-8", []byte("{}")), "200 "+text+" [] {}")
	wantAll(t, post(t, s.IngestURL+"/v1/metrics", protobuf, []byte{10, 0}), "200 "+protobuf)
	wantAll(t, post(t, traces, "text/plain", nil), "415 ", "want application/x-protobuf")
	wantAll(t, post(t, traces, protobuf, nil, "Content-Encoding", "br"), "415 ")
	wantAll(t, post(t, traces, protobuf, []byte("\n\xff")), "400 "+protobuf, "not an OTLP protobuf request")
	wantAll(t, post(t, traces, text, []byte(`{"resourceSpans":[`)), "400 "+text, "not valid JSON")
	wantAll(t, post(t, traces, text, []byte(`{"resourceSpans":7}`)), "400 "+text, "not valid OTLP/JSON")
	wantAll(t, post(t, traces, text, []byte(strings.Repeat(`{"a":`, 100_000))), "400 ", "nested deeper")
	wantAll(t, post(t, traces, protobuf, zipped(make([]byte, ingest.MaxBodyBytes+1)), "Content-Encoding", "gzip"), "413 ", "32 MiB")
	// A request that breaks off is refused whole, so that none of it is counted.
	wantAll(t, post(t, traces, protobuf, append(workload.Protobuf(workload.ToolCall(9, 1, "lost", now)), '\n', 0xff)), "400 ")

	mixed := workload.Protobuf(
		workload.ToolCall(1, 1, "good", now), workload.ToolCall(2, 0, "anonymous", now),
		workload.ToolCall(3, 1, "old", now.Add(-48*time.Hour)), workload.ToolCall(4, 1, "early", now.Add(48*time.Hour)))
	wantAll(t, post(t, traces, protobuf, mixed), "200 ", `item 2: span "tools/call anonymous"`, "span id", "item 3", "retention", "item 4", "future")

	body, err := new(ptrace.JSONMarshaler).MarshalTraces(workload.Traces(workload.ToolCall(5, 0xab, "good", now), workload.ToolCall(6, 0xcd, "bad", now)))
	stacktest.Must(t, err)
	spoiled := strings.NewReplacer("00000000000000ab", "00000000000000AB", "00000000000000cd", "not hex", `"name"`, `"novel":{},"droppedLinksCount":null,"name"`).Replace(string(body))
	wantAll(t, post(t, traces, text, []byte(spoiled)), "200 "+text, `"rejectedSpans":"1"`, "item 2")
	s.Want(query.Scope{}, 2, nil)
}

func dial(t *testing.T, s *stacktest.Stack) *grpc.ClientConn {
	conn, err := grpc.NewClient(s.GRPCAddr, grpc.WithTransportCredentials(insecure.NewCredentials()))
	stacktest.Must(t, err)
	t.Cleanup(func() { conn.Close() })
	return conn
}

func export(ctx context.Context, conn *grpc.ClientConn, spans ...workload.Span) (ptraceotlp.ExportResponse, error) {
	return ptraceotlp.NewGRPCClient(conn).Export(ctx, ptraceotlp.NewExportRequestFromTraces(workload.Traces(spans...)))
}

func TestOTLPOverGRPC(t *testing.T) {
	t.Parallel()
	s := stacktest.Start(t)
	conn := dial(t, s)
	_, err := plogotlp.NewGRPCClient(conn).Export(t.Context(), plogotlp.NewExportRequest())
	stacktest.Must(t, err)
	_, err = pmetricotlp.NewGRPCClient(conn).Export(t.Context(), pmetricotlp.NewExportRequest())
	stacktest.Must(t, err)

	answer, err := export(t.Context(), conn, workload.ToolCall(1, 1, "good", time.Now()), workload.ToolCall(0, 1, "bad", time.Now()))
	stacktest.Must(t, err)
	if partial := answer.PartialSuccess(); partial.RejectedSpans() != 1 || !strings.Contains(partial.ErrorMessage(), "trace id") {
		t.Errorf("partial success: %d, %q", partial.RejectedSpans(), partial.ErrorMessage())
	}
	if _, err := export(t.Context(), conn, workload.Span{Name: strings.Repeat("x", ingest.MaxBodyBytes)}); status.Code(err) != codes.ResourceExhausted {
		t.Errorf("too large: got %v", err)
	}
	s.Want(query.Scope{}, 1, nil)
}

func TestAFullQueueAsksForARetry(t *testing.T) {
	t.Parallel()
	s := stacktest.Start(t, func(o *server.Options) { o.Roles.Worker, o.Roles.UI, o.NATS.MaxBytes = false, false, 1024 })
	var spans []workload.Span
	for i := range uint64(100) {
		spans = append(spans, workload.ToolCall(i+1, 1, "find", time.Now()))
	}
	wantAll(t, post(t, s.IngestURL+"/v1/traces", ingest.ProtobufType, workload.Protobuf(spans...)), "503 ", "[1]", "queue is full")
	if _, err := export(t.Context(), dial(t, s), spans...); status.Code(err) != codes.Unavailable || len(status.Convert(err).Details()) != 1 {
		t.Errorf("got %v, want UNAVAILABLE with a retry delay", err)
	}
	if s.Ready(t.Context()) == nil {
		t.Error("ready, though it refuses data")
	}
}

func TestEventsOverHTTP(t *testing.T) {
	t.Parallel()
	s := stacktest.Start(t)
	events := s.IngestURL + "/v1/events"
	wantAll(t, post(t, events, "application/x-www-form-urlencoded", []byte(`{"http_status":429}`)), "200 ", `"accepted":1`)
	wantAll(t, post(t, events, ingest.JSONType, []byte(`[{"http_status":"402"}, 7, {"tool":"x"}]`)),
		"200 ", `"accepted":1`, `"item":2`, "not a JSON object", `"item":3`, "needs one of")
	wantAll(t, post(t, events, ingest.JSONType, []byte("{\"error\":\"cut\n{\"http_status\":404}\n")), "200 ", `"accepted":1`, `"line":1`)
	wantAll(t, post(t, events, ingest.JSONType, []byte(`{"http_status":500,"time":"01/02/2026"}`)), "400 ", "01/02/2026", "RFC 3339")
	wantAll(t, post(t, events, ingest.JSONType, bytes.Repeat([]byte("{}"), ingest.MaxItems+1)), "413 ", "200000 items")
	// Pasted responses all have the id 1, and are still two calls.
	pasted := []byte(`{"jsonrpc":"2.0","id":1,"error":{"code":-32602,"message":"Unknown tool: x"}}`)
	wantAll(t, post(t, events, ingest.JSONType, append(pasted, pasted...)), `"accepted":2`)
	wantAll(t, post(t, events, ingest.JSONType, []byte(`{"http_method":"GET","http_status":405}{"http_method":"GET","http_status":200}{"method":"ping","http_status":500}`)), `"accepted":3`)

	causes := stacktest.Causes{"rate_limited": 1, "payment_required": 1, "not_found": 1, "unknown_tool": 2, "handshake": 1}
	s.Want(query.Scope{}, 6, causes)
	causes["internal_error"] = 1
	s.Want(query.Scope{Method: "all"}, 8, causes)
}

func TestEventsWithoutIDsCountOnceWhenPartOfThemWasQueued(t *testing.T) {
	t.Parallel()
	// The queue has room for only some of the body's messages, so the first try fails halfway.
	s := stacktest.Start(t, func(o *server.Options) { o.NATS.MaxBytes = 64 << 10 })
	request := ingest.Request{Format: ingest.Events, Body: bytes.Repeat([]byte(`{"http_status":429}`), 9000)}
	if _, err := s.Receiver.Accept(t.Context(), request); err == nil {
		t.Fatal("the body fitted")
	}
	s.Settle()
	if s.Summary(query.Scope{}).Calls == 0 {
		t.Fatal("none of the body fitted")
	}
	wider, err := queue.Open(t.Context(), queue.Options{Embedded: s.NATSServer, MaxBytes: 64 << 20})
	stacktest.Must(t, err)
	wider.Close()
	s.Send(request.Format, string(request.Body))
	s.Want(query.Scope{}, 9000, stacktest.Causes{"rate_limited": 9000})
}
