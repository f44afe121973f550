package tap_test

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/internal/query"
	"github.com/mcp-faultline/faultline/internal/tap"
	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
	"github.com/mcp-faultline/faultline/internal/testing/workload"
)

// A toolError is a tool of a vendor's server that always fails with this text.
type toolError struct {
	tool, text string
	cause      classify.Category
	wait       string
}

var dialects = map[string][]toolError{
	"platica": {
		{"send_campaign", `{"code":402,"error":"Payment Required","details":"El workspace alcanzó su límite de créditos"}`, classify.PaymentRequired, ""},
		{"list_chats", `{"code":429,"error":"Too Many Requests - Rate limit exceeded","details":"Has excedido el límite de 30 peticiones por segundo"}`, classify.RateLimited, ""},
		{"get_client", `{"code":404,"error":"Client not found"}`, classify.NotFound, ""},
	},
	"filmo": {
		{"render", `{"type":"https://docs.filmo.io/errors/rate_limited","title":"Rate limit exceeded","status":429,"code":"rate_limited","detail":"Too many renders","requestId":"req_1","retryAfter":17}`, classify.RateLimited, "17"},
		{"publish", `{"title":"Forbidden","status":403,"code":"insufficient_scope","requiredScope":"videos:write"}`, classify.InsufficientScope, ""},
	},
	"devspeak": {
		{"translate_text", "Rate limit exceeded. Retry after 42 seconds.", classify.RateLimited, "42"},
		{"refine_translation", "DevSpeak API request to https://devspeak.example/api/v1/refine timed out after 60s.", classify.Timeout, ""},
		{"optimize_text", "Input must be at least 10 characters", classify.InvalidArguments, ""},
	},
}

func vendor(name string) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: name, Version: "1"}, nil)
	add := func(tool, text string, failed bool) {
		server.AddTool(&mcp.Tool{Name: tool, InputSchema: map[string]any{"type": "object"}}, func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}, IsError: failed}, nil
		})
	}
	add("works", "private answer", false)
	for _, e := range dialects[name] {
		add(e.tool, e.text, true)
	}
	return server
}

func connect(t testing.TB, name, revision string, transport mcp.Transport) *mcp.ClientSession {
	t.Helper()
	session, err := mcp.NewClient(&mcp.Implementation{Name: name, Version: "1"}, nil).Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: revision})
	must(t, err)
	t.Cleanup(func() { session.Close() })
	equal(t, "revision", session.InitializeResult().ProtocolVersion, revision)
	return session
}

func overHTTP(t testing.TB, server *mcp.Server, options mcp.StreamableHTTPOptions) string {
	return serve(t, mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &options).ServeHTTP) + "/mcp"
}

func command(args ...string) *mcp.CommandTransport {
	c := exec.Command(args[0], args[1:]...)
	c.Env = append(os.Environ(), "GORACE=atexit_sleep_ms=0")
	return &mcp.CommandTransport{Command: c, TerminateDuration: time.Minute}
}

func tapped(args ...string) []string { return append([]string{binary, "tap", "--"}, args...) }

func TestReportNamesEveryCauseAndWait(t *testing.T) {
	stack := stacktest.Start(t)
	t.Setenv("OTEL_EXPORTER_OTLP_ENDPOINT", stack.IngestURL)
	var want []string
	var calls int64
	causes := stacktest.Causes{}
	for name, failures := range dialects {
		for _, way := range []string{"stdio 2025-06-18", "stdio 2026-07-28", "sse 2025-03-26", "json 2025-11-25", "sse 2026-07-28", "json 2026-07-28"} {
			framing, revision, _ := strings.Cut(way, " ")
			var transport mcp.Transport = command(tapped(os.Args[0], "vendor", name)...)
			stop := func() {}
			if framing != "stdio" {
				var address string
				address, stop = startProxy(t, tap.Options{}, overHTTP(t, vendor(name), mcp.StreamableHTTPOptions{JSONResponse: framing == "json", Stateless: revision > "2026"}))
				transport = &mcp.StreamableClientTransport{Endpoint: address + "/mcp"}
			}
			session := connect(t, way, revision, transport)
			for _, e := range append(failures, toolError{tool: "works", text: "private answer"}, toolError{tool: "missing", cause: classify.UnknownTool}) {
				result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: e.tool})
				if calls++; e.tool != "missing" {
					must(t, err)
					equal(t, "text", result.Content[0].(*mcp.TextContent).Text, e.text)
				}
				if e.cause != "" {
					causes[e.cause]++
					want = append(want, fmt.Sprintf("%s %s %s %s wait=%s", name, way, e.tool, e.cause, e.wait))
				}
			}
			must(t, session.Close())
			stop()
		}
	}
	stack.Want(query.Scope{}, calls, causes)
	got := strings.Split(stacktest.Rows(t, stack.Store, `SELECT server, client, tool, category, 'wait=' || ifNull(toString(retry_after_seconds), '')
		FROM failures(since = now() - 3600, until = now() + 60) WHERE disposition != 'benign'`), "\n")
	slices.Sort(got)
	if slices.Sort(want); !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}

	r := stack.Report(url.Values{"top": {"20"}})
	var text strings.Builder
	must(t, r.Write(&text, "text"))
	t.Log(text.String())
	equal(t, "causes in the report", fmt.Sprint(r.Categories), fmt.Sprint(causes))
	for _, words := range []string{"platica", "filmo", "devspeak", "Wait 17", "42 seconds"} {
		if !strings.Contains(text.String(), words) {
			t.Errorf("the report lacks %q", words)
		}
	}
}

func traceparent(trace, span uint64, flags string) string {
	return fmt.Sprintf("00-%s-%s-%s", workload.TraceID(trace), workload.SpanID(span), flags)
}

func TestOneCallCountsOnce(t *testing.T) {
	stack := stacktest.Start(t)
	t.Setenv("OTEL_EXPORTER_OTLP_PROTOCOL", "grpc")
	t.Setenv("OTEL_EXPORTER_OTLP_ENDPOINT", "http://"+stack.GRPCAddr)
	inner, stopInner := startProxy(t, tap.Options{}, serve(t, inJSON(aFailure)))
	outer, stopOuter := startProxy(t, tap.Options{}, inner)

	// through makes a call as a gateway that sees no tool errors would, and sends its span unless id is 0.
	trace := uint64(0)
	through := func(tool, address string, id uint64, state string, inMeta bool, parent uint64) {
		trace++
		flags := map[bool]string{true: "01", false: "00"}[id != 0]
		body, headers := strings.Replace(aCall, "search", tool, 1), []string{"traceparent: " + traceparent(trace, parent, flags), "tracestate: " + state}
		if inMeta {
			body, headers = strings.Replace(body, `"arguments"`, fmt.Sprintf(`"_meta":{"traceparent":%q},"arguments"`, traceparent(trace, parent, flags)), 1), nil
		}
		start := time.Now()
		post(t, address, body, headers...)
		if id != 0 {
			span := workload.ToolCall(trace, id, tool, start)
			span.Service, span.TraceState, span.Took, span.Attrs["mcp.target"] = "edge", state, time.Since(start), "billing"
			stack.SendSpans(span)
		}
	}
	through("header", inner, 1, "", false, 1)
	through("meta", inner, 1, "", true, 1)
	through("parent_not_exported", inner, 1, "", false, 2)
	through("two_taps", outer, 1, "", false, 1)
	through("two_taps_alone", outer, 0, "", true, 1)
	// The gateway keeps one call in 16, and the tap sees the other 15 too.
	through("sampled", inner, 1, "ot=th:f", false, 1)
	for range 15 {
		through("sampled", inner, 0, "ot=th:f", false, 1)
	}
	stopOuter()
	stopInner()
	for tool, calls := range map[string]int64{"header": 1, "meta": 1, "parent_not_exported": 1, "two_taps": 1, "two_taps_alone": 1, "sampled": 16} {
		stack.Want(query.Scope{Names: map[string][]string{"tool": {tool}}}, calls, stacktest.Causes{classify.RateLimited: calls})
	}
	equal(t, "names", stacktest.Rows(t, stack.Store, `SELECT gateway, server, blind FROM calls(since = now() - 3600, until = now() + 60, step = 0) WHERE tool = 'header'`), "edge billing false")
}
