package tap_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcp-faultline/faultline/internal/server"
	"github.com/mcp-faultline/faultline/internal/tap"
	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
)

// An order makes the tool fail with Error the first Times times that it is sent.
type order struct {
	Name  string `json:"name"`
	Error string `json:"error"`
	Times int    `json:"times"`
	Limit any    `json:"limit"`
}

func flakyServer() *mcp.Server {
	var mu sync.Mutex
	tries := map[string]int{}
	schema := map[string]any{"type": "object", "properties": map[string]any{"limit": map[string]any{"type": "integer"}}}
	s := mcp.NewServer(&mcp.Implementation{Name: "flaky", Version: "1"}, nil)
	mcp.AddTool(s, &mcp.Tool{Name: "work", InputSchema: schema}, func(_ context.Context, _ *mcp.CallToolRequest, o order) (*mcp.CallToolResult, any, error) {
		mu.Lock()
		defer mu.Unlock()
		if tries[o.Name]++; tries[o.Name] <= o.Times {
			return &mcp.CallToolResult{IsError: true, Content: []mcp.Content{&mcp.TextContent{Text: o.Error}}}, nil, nil
		}
		return &mcp.CallToolResult{}, nil, nil
	})
	return s
}

// pursue is an agent's loop. It returns what it logs: a line for each failure, with the outcome and the attempts that followed.
func pursue(ctx context.Context, session *mcp.ClientSession, o order, attempts int) (log []string) {
	outcome, made := map[bool]string{true: "not_retried", false: "gave_up"}[attempts == 1], 0
	var failures []int
	for made < attempts && outcome != "recovered" {
		result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: "work", Arguments: o})
		if made++; err == nil && !result.IsError {
			outcome = "recovered"
		} else {
			failures, o.Limit = append(failures, made), 10
			time.Sleep(time.Duration(made) * 20 * time.Millisecond)
		}
	}
	for _, n := range failures {
		log = append(log, fmt.Sprint(outcome, " ", made-n))
	}
	return log
}

func TestAnAgentsOwnLogAgreesWithItsOutcomes(t *testing.T) {
	stack := stacktest.Start(t, func(o *server.Options) { o.Recording = true })
	t.Setenv("OTEL_EXPORTER_OTLP_ENDPOINT", stack.IngestURL)
	address, stop := startProxy(t, tap.Options{}, overHTTP(t, flakyServer(), mcp.StreamableHTTPOptions{}))
	session := connect(t, "agent", "2025-11-25", &mcp.StreamableClientTransport{Endpoint: address + "/mcp"})

	// It mends its arguments. The rest run at once, in one session, so only their arguments tell them apart.
	logs := [][]string{pursue(t.Context(), session, order{Name: "mend", Limit: "ten"}, 3), 6: nil}
	var running sync.WaitGroup
	for i, task := range []struct {
		error           string
		times, attempts int
	}{
		{"503 Service Unavailable", 1, 3}, {"503 Service Unavailable", 3, 5}, {"503 Service Unavailable", 9, 3},
		{"503 Service Unavailable", 1, 1}, {"402 Payment Required", 9, 4}, {"", 0, 1},
	} {
		running.Go(func() {
			logs[i+1] = pursue(t.Context(), session, order{fmt.Sprint(i), task.error, task.times, 10}, task.attempts)
		})
	}
	running.Wait()
	must(t, session.Close())
	stop()
	stack.Settle()

	want := slices.Sorted(slices.Values(slices.Concat(logs...)))
	equal(t, "failures", len(want), 13)
	equal(t, "outcomes", stacktest.Rows(t, stack.Store, "SELECT outcome, retries FROM outcomes(since = now() - 3600, until = now() + 60) ORDER BY ALL"), strings.Join(want, "\n"))
}
