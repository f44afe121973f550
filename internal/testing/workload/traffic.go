package workload

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/mcp-faultline/faultline/classify"
)

// A Failure is an error's text, with a %d for whatever varies, and its true cause.
type Failure struct {
	Category classify.Category
	Text     string
}

// Failures are in several dialects.
var Failures = []Failure{
	{classify.RateLimited, `{"type":"https://api.test/problems/rate_limited","title":"Too many requests","status":429,"code":"rate_limited","detail":"Slow down: try again in 9 seconds","requestId":"r-%d","retryAfter":9}`},
	{classify.RateLimited, `upstream answered HTTP 429 Too Many Requests to attempt %d`},
	{classify.PaymentRequired, `{"code":402,"error":"Payment Required","details":"Account acct_%d has no credits left"}`},
	{classify.NotFound, `{"code":404,"error":"Not Found","details":"Invoice inv_%d does not exist"}`},
	{classify.InvalidArguments, `Input validation error: page_size must be at most 50, got %d`},
	{classify.Unauthenticated, `{"success":false,"data":null,"error":"API key no. %d has been revoked"}`},
	{classify.Unavailable, `dial tcp: connect to shard-%d: connection refused`},
	{classify.InternalError, `TypeError: Cannot read properties of undefined (reading 'row%d')`},
}

// A Shape describes seeded gateway traffic.
type Shape struct {
	Calls int
	// Hops reports each call from an agent, a gateway and a server, and not from the gateway alone.
	Hops bool
	// Failing is the share of calls that fail, and Resend the share of spans that are sent twice.
	Failing, Resend float64
	// Distinct gives each error a word of its own, and not only a number.
	Distinct bool
	// The calls start evenly over Window, up to End.
	End    time.Time
	Window time.Duration
	// Batch is the number of spans in a request.
	Batch int
	// Tools and Tenants say how many different names there are. No tenants is allowed.
	Tools, Tenants int
	Seed           uint64
}

// Truth is what some traffic must be counted as.
type Truth struct {
	Calls      int64                       `json:"calls"`
	Spans      int64                       `json:"spans"`
	Categories map[classify.Category]int64 `json:"categories"`
}

// Add includes other traffic.
func (t *Truth) Add(other Truth) {
	t.Calls, t.Spans = t.Calls+other.Calls, t.Spans+other.Spans
	if t.Categories == nil {
		t.Categories = map[classify.Category]int64{}
	}
	for category, n := range other.Categories {
		t.Categories[category] += n
	}
}

// Generate calls emit with the body of each request.
func (s Shape) Generate(emit func(body []byte)) Truth {
	random := rand.New(rand.NewPCG(s.Seed, 7))
	truth := Truth{Calls: int64(s.Calls), Categories: map[classify.Category]int64{}}
	pending := map[string][]Span{}
	add := func(queue string, span Span) {
		truth.Spans++
		if pending[queue] = append(pending[queue], span); len(pending[queue]) >= s.Batch {
			emit(Protobuf(pending[queue]...))
			pending[queue] = pending[queue][:0]
		}
	}
	for i := range s.Calls {
		start := s.End.Add(-time.Duration(float64(s.Window) * float64(s.Calls-i) / float64(s.Calls)))
		for _, span := range s.call(random, start, &truth) {
			add(span.Service, span)
			if random.Float64() < s.Resend {
				add("resent", span)
			}
		}
	}
	for _, queue := range slices.Sorted(maps.Keys(pending)) {
		if len(pending[queue]) > 0 {
			emit(Protobuf(pending[queue]...))
		}
	}
	return truth
}

func (s Shape) call(random *rand.Rand, start time.Time, truth *Truth) []Span {
	// A few names take most of the traffic.
	skewed := func(n int) int { return int(random.ExpFloat64()*float64(n)/6) % n }
	tool, user := skewed(s.Tools), skewed(3000)
	span := ToolCall(random.Uint64()|1, random.Uint64()|1, "tool_"+strconv.Itoa(tool), start)
	span.Service, span.Took = "gateway", min(8*time.Millisecond+time.Duration(random.ExpFloat64()*120e6), 2*time.Second)
	maps.Copy(span.Attrs, Attrs{
		"gen_ai.operation.name": "execute_tool", "mcp.protocol.version": "2025-11-25", "network.transport": "tcp", "network.protocol.name": "http",
		"mcp.session.id": TraceID(uint64(user) + 1).String(), "jsonrpc.request.id": strconv.Itoa(random.IntN(1e5)), "user.id": "u" + strconv.Itoa(user),
		"server.address": "backend-" + strconv.Itoa(tool%40) + ".test", "server.port": 8443, "http.response.status_code": 200,
	})
	if s.Tenants > 0 {
		span.Attrs["tenant.id"] = "tenant-" + strconv.Itoa(user%s.Tenants)
	}
	if random.Float64() < s.Failing {
		failure := Failures[random.IntN(len(Failures))]
		truth.Categories[failure.Category]++
		span.Message, span.Attrs["error.type"] = fmt.Sprintf(failure.Text, 1000+random.IntN(1e6)), "tool_error"
		if s.Distinct {
			span.Message = fmt.Sprintf("job-%x: %s", random.Uint64(), span.Message)
		}
	}
	if !s.Hops {
		return []Span{span}
	}
	agent, server := span, span
	agent.Service, agent.Kind, agent.ID, agent.Failed, agent.Message = "agent", Client, random.Uint64()|1, span.Message != "", ""
	agent.Start, agent.Took, span.Parent = start.Add(-time.Millisecond), span.Took+2*time.Millisecond, agent.ID
	server.Service, server.ID, server.Parent = "tools", random.Uint64()|1, span.ID
	server.Start, server.Took = start.Add(time.Millisecond), span.Took-2*time.Millisecond
	return []Span{server, span, agent}
}

// Bodies returns all the requests at once.
func (s Shape) Bodies() (bodies [][]byte, truth Truth) {
	truth = s.Generate(func(body []byte) { bodies = append(bodies, body) })
	return bodies, truth
}

var client = &http.Client{Timeout: 30 * time.Second, Transport: &http.Transport{MaxIdleConnsPerHost: 128}}

// Post sends one request to a traces endpoint. Like an exporter, it retries a lost
// connection and a 503 until ctx ends, and gives up on anything else.
func Post(ctx context.Context, url string, body []byte) error {
	for ; ; time.Sleep(50 * time.Millisecond) {
		request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(body))
		if err != nil {
			return err
		}
		request.Header.Set("Content-Type", "application/x-protobuf")
		answer, err := client.Do(request)
		if err == nil {
			text, _ := io.ReadAll(answer.Body)
			answer.Body.Close()
			if answer.StatusCode == http.StatusOK {
				return nil
			}
			if err = fmt.Errorf("%s: %q", answer.Status, text); answer.StatusCode != http.StatusServiceUnavailable {
				return err
			}
		}
		if ctx.Err() != nil {
			return err
		}
	}
}

// PostAll sends the requests, several at a time.
func PostAll(ctx context.Context, url string, bodies [][]byte, senders int) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(senders)
	for _, body := range bodies {
		group.Go(func() error { return Post(ctx, url, body) })
	}
	return group.Wait()
}
