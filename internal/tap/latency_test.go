package tap_test

import (
	"io"
	"net/http"
	"os"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// BenchmarkLatency makes each call twice, directly and through a faultline tap
// process that exports, so that both ways meet the same load.
func BenchmarkLatency(b *testing.B) {
	b.Setenv("OTEL_EXPORTER_OTLP_ENDPOINT", serve(b, func(_ http.ResponseWriter, r *http.Request) { _, _ = io.Copy(io.Discard, r.Body) }))
	upstream := overHTTP(b, vendor("filmo"), mcp.StreamableHTTPOptions{})
	_, _, greeting := launch(b, binary, "tap", "--listen", "127.0.0.1:0", "--upstream", upstream)
	address := regexp.MustCompile(`http://[\d.:]+`).FindString(greeting)
	server := []string{os.Args[0], "vendor", "filmo"}
	for _, way := range []struct {
		name            string
		direct, through mcp.Transport
	}{
		{"stdio", command(server...), command(tapped(server...)...)},
		{"http", &mcp.StreamableClientTransport{Endpoint: upstream}, &mcp.StreamableClientTransport{Endpoint: address}},
	} {
		sessions := [...]*mcp.ClientSession{connect(b, "bench", "2025-11-25", way.direct), connect(b, "bench", "2025-11-25", way.through)}
		for _, outcome := range [][2]string{{"success", "works"}, {"failure", "render"}} {
			b.Run(way.name+"/"+outcome[0], func(b *testing.B) {
				var took [2][]time.Duration
				for b.Loop() {
					for i, session := range sessions {
						start := time.Now()
						_, err := session.CallTool(b.Context(), &mcp.CallToolParams{Name: outcome[1]})
						took[i] = append(took[i], time.Since(start))
						must(b, err)
					}
				}
				for i, name := range [...]string{"direct", "tap"} {
					slices.Sort(took[i])
					b.ReportMetric(float64(took[i][len(took[i])/2].Microseconds()), name+"-p50-µs")
					b.ReportMetric(float64(took[i][len(took[i])*99/100].Microseconds()), name+"-p99-µs")
				}
				b.ReportMetric(0, "ns/op")
			})
		}
		for _, session := range sessions {
			session.Close()
		}
	}
}
