package tap_test

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/ingest/emitter"
	"github.com/mcp-faultline/faultline/ingest/otlp"
	"github.com/mcp-faultline/faultline/internal/tap"
	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
	"github.com/mcp-faultline/faultline/sink/engine"
)

var (
	must   = stacktest.Must
	binary string
)

func TestMain(m *testing.M) {
	engine.RunIfChild()
	if len(os.Args) == 3 && os.Args[1] == "vendor" {
		_ = vendor(os.Args[2]).Run(context.Background(), &mcp.StdioTransport{})
		return
	}
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "OTEL_") {
			os.Unsetenv(name)
		}
	}
	// Beside the test's own executable, go test clears it away.
	binary = os.Args[0] + ".faultline"
	if out, err := exec.Command("go", "build", "-o", binary, "../../cmd/faultline").CombinedOutput(); err != nil {
		fmt.Fprintf(os.Stderr, "%v: %s", err, out)
		os.Exit(1)
	}
	stacktest.Main(m)
}

// A seen is an exported span, and what Faultline makes of it.
type seen struct {
	ptrace.Span
	emitter.Report
	classify.Verdict
}

func (s seen) attribute(key string) string {
	if value, ok := s.Attributes().Get(key); ok {
		return value.AsString()
	}
	return ""
}

// A collector shows what leaves the taps of a test, before any redaction but their own.
type collector struct {
	t     testing.TB
	spans chan seen
	mu    sync.Mutex
	bytes strings.Builder
}

func collect(t testing.TB) *collector {
	classifier := classify.BuiltIn()
	c := &collector{t: t, spans: make(chan seen, 4096)}
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		c.mu.Lock()
		defer c.mu.Unlock()
		c.bytes.Write(body)
		traces, err := new(ptrace.ProtoUnmarshaler).UnmarshalTraces(body)
		if err != nil {
			t.Error(err)
			return
		}
		spans, next := traces.ResourceSpans().At(0).ScopeSpans().At(0).Spans(), 0
		_ = otlp.Spans(body, func(record *otlp.Record) {
			s := seen{Span: spans.At(next)}
			next++
			emitter.NewReader(&emitter.Config{}).Read(&record.Record, &s.Report)
			e := s.Evidence
			e.Server, e.Tool, e.Method = s.Server, s.Tool, s.Method
			s.Verdict = classifier.Classify(e)
			c.spans <- s
		})
	}))
	t.Cleanup(server.Close)
	t.Setenv("OTEL_EXPORTER_OTLP_ENDPOINT", server.URL)
	t.Setenv("OTEL_BSP_SCHEDULE_DELAY", "10")
	return c
}

func (c *collector) next() seen {
	c.t.Helper()
	select {
	case s := <-c.spans:
		return s
	case <-time.After(45 * time.Second):
		c.t.Fatal("no span came")
		panic("unreachable")
	}
}

// want takes the next spans, which must have these causes.
func (c *collector) want(causes ...classify.Category) (last seen) {
	c.t.Helper()
	for _, cause := range causes {
		if last = c.next(); last.Category != cause {
			c.t.Errorf("%s: got %s, want %s, from %+v", last.Name(), last.Category, cause, last.Evidence)
		}
	}
	return last
}

// done is for when the taps have stopped.
func (c *collector) done() {
	c.t.Helper()
	for len(c.spans) > 0 {
		s := c.next()
		c.t.Errorf("one span too many: %s, %s", s.Name(), s.Category)
	}
}

func (c *collector) lacks(texts ...string) {
	c.t.Helper()
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, text := range texts {
		if strings.Contains(c.bytes.String(), text) {
			c.t.Errorf("%q was exported", text)
		}
	}
}

func serve(t testing.TB, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(func() { server.CloseClientConnections(); server.Close() })
	return server.URL
}

// startProxy returns the tap's URL, and a function that stops and flushes it.
func startProxy(t testing.TB, o tap.Options, upstream string, allowedHosts ...string) (url string, stop func()) {
	t.Helper()
	if o.Log == nil {
		o.Log = slog.New(slog.NewTextHandler(t.Output(), nil))
	}
	proxy, err := tap.NewProxy(t.Context(), o, upstream, allowedHosts)
	must(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	ctx, cancel := context.WithCancel(context.Background())
	served := make(chan error, 1)
	go func() { served <- proxy.Serve(ctx, listener) }()
	stop = sync.OnceFunc(func() {
		client.CloseIdleConnections()
		cancel()
		must(t, <-served)
		flushing, cancel := context.WithTimeout(context.Background(), time.Minute)
		defer cancel()
		proxy.Close(flushing)
	})
	t.Cleanup(stop)
	return "http://" + listener.Addr().String(), stop
}

var client = &http.Client{
	Transport:     &http.Transport{DisableCompression: true},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// open sends a request. Each header is written "Name: value".
func open(ctx context.Context, method, url, body string, headers ...string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, url, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	for _, header := range headers {
		if name, value, _ := strings.Cut(header, ": "); name == "Host" {
			request.Host = value
		} else {
			request.Header.Add(name, value)
		}
	}
	return client.Do(request)
}

type reply struct {
	status int
	header http.Header
	body   string
	broken bool
}

func send(t testing.TB, method, url, body string, headers ...string) reply {
	t.Helper()
	response, err := open(t.Context(), method, url, body, headers...)
	must(t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	return reply{response.StatusCode, response.Header, string(text), err != nil}
}

func post(t testing.TB, url, body string, headers ...string) reply {
	t.Helper()
	return send(t, http.MethodPost, url, body, headers...)
}

const (
	aCall    = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"search","arguments":{"q":"private question"}}}`
	aSuccess = `{"jsonrpc":"2.0","id":1,"result":{"content":[{"type":"text","text":"private answer"}]}}`
	aFailure = `{"jsonrpc":"2.0","id":1,"result":{"content":[{"type":"text","text":"Rate limit exceeded. Retry after 9 seconds."}],"isError":true}}`
)

func answer(status int, contentType, body string, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		w.Header().Set("Content-Type", contentType)
		for _, header := range headers {
			name, value, _ := strings.Cut(header, ": ")
			w.Header().Add(name, value)
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func inJSON(body string, headers ...string) http.HandlerFunc {
	return answer(http.StatusOK, "application/json", body, headers...)
}

func inEvents(stream string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		answer(http.StatusOK, "text/event-stream", stream)(w, r)
		w.(http.Flusher).Flush()
	}
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %.300v, want %.300v", what, fmt.Sprint(got), fmt.Sprint(want))
	}
}
