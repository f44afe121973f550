package ingest

import (
	"fmt"
	"testing"
	"time"

	"github.com/mcp-faultline/faultline/internal/redact"
	"github.com/mcp-faultline/faultline/internal/testing/workload"
)

// BenchmarkSpans measures the way from a request's bytes to its encoded observations.
func BenchmarkSpans(b *testing.B) {
	const spans = 512
	run := func(name string, change func(i int, s *workload.Span)) {
		var all []workload.Span
		for i := range spans {
			s := workload.ToolCall(uint64(i+1), 1, fmt.Sprint("tool_", i%60), time.Now())
			s.Service, s.Scope, s.Version = "mcp-server", "mcp", "1.4.2"
			change(i, &s)
			all = append(all, s)
		}
		request := Request{Format: TracesProtobuf, Body: workload.Protobuf(all...)}
		r := NewReceiver(Options{Redactor: redact.New([]byte("key"))})
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				batch := r.newBatch("", time.Now())
				if err := batch.read(request, ""); err != nil {
					b.Fatal(err)
				}
				r.batches.Put(batch)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*spans), "ns/span")
		})
	}
	run("conventions", func(i int, s *workload.Span) {
		s.Attrs = workload.Attrs{
			"mcp.method.name": "tools/call", "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": s.Attrs["gen_ai.tool.name"],
			"mcp.protocol.version": "2025-11-25", "mcp.session.id": fmt.Sprintf("%032x", i), "jsonrpc.request.id": fmt.Sprint(i),
			"network.transport": "tcp", "network.protocol.name": "http", "server.address": fmt.Sprintf("server-%d.internal", i%6), "server.port": 443,
			"user.id": fmt.Sprint("user-", i), "tenant.id": fmt.Sprint("t", i%5), "http.response.status_code": 200,
		}
	})
	run("web", func(i int, s *workload.Span) {
		s.Name, s.Attrs = "GET /orders/{id}", workload.Attrs{
			"http.request.method": "GET", "http.route": "/orders/{id}", "url.path": fmt.Sprint("/orders/", i), "url.scheme": "https",
			"server.address": "shop.example.com", "server.port": 443, "client.address": "10.0.0.9", "http.response.status_code": 200,
		}
	})
}
