package tap_test

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/internal/observation"
	"github.com/mcp-faultline/faultline/internal/tap"
)

func TestTrafficPassesUnchanged(t *testing.T) {
	spans := collect(t)
	upstream := serve(t, func(w http.ResponseWriter, r *http.Request) {
		dump, _ := httputil.DumpRequest(r, true)
		w.Header()["Date"], w.Header()["Content-Type"] = nil, nil
		w.Header()["Set-Cookie"], w.Header()["Location"] = []string{"a=1", "b=2"}, []string{"/elsewhere"}
		w.WriteHeader(http.StatusTemporaryRedirect)
		_, _ = w.Write(dump)
	})
	address, stop := startProxy(t, tap.Options{}, upstream+"/mcp")
	for _, request := range [][3]string{
		{"POST", "/mcp?a=%zz;b", aCall}, {"POST", "/mcp/", strings.Repeat("\xff", 1<<20)}, {"DELETE", "/mcp", ""}, {"OPTIONS", "/mcp", ""},
		{"GET", "/.well-known/oauth-protected-resource/a%2Fb", ""}, {"GET", "//other.example/../x", ""},
	} {
		headers := []string{"Authorization: Bearer abc", "X-Forwarded-For: 192.0.2.1", "Origin: https://app.example", "Mcp-Param-A: 1", "Mcp-Param-A: 2", "User-Agent: "}
		direct, through := send(t, request[0], upstream+request[1], request[2], headers...), send(t, request[0], address+request[1], request[2], headers...)
		equal(t, request[1], fmt.Sprint(through), fmt.Sprint(direct))
	}
	stop()
	spans.done() // A redirected call comes again.
}

func compressed(encoding, text string) http.HandlerFunc {
	var out bytes.Buffer
	z, _ := zstd.NewWriter(&out)
	w := map[string]io.WriteCloser{"gzip": gzip.NewWriter(&out), "deflate": zlib.NewWriter(&out), "br": brotli.NewWriter(&out), "zstd": z}[encoding]
	_, _ = io.WriteString(w, text)
	w.Close()
	return inJSON(out.String(), "Content-Encoding: "+encoding)
}

func TestEveryEndingHasItsCause(t *testing.T) {
	spans := collect(t)
	var handler atomic.Value
	upstream := serve(t, func(w http.ResponseWriter, r *http.Request) { handler.Load().(http.HandlerFunc)(w, r) })
	address, stop := startProxy(t, tap.Options{}, upstream+"/mcp")
	request := aCall
	f := func(h http.HandlerFunc, cause classify.Category, headers ...string) seen {
		t.Helper()
		handler.Store(h)
		direct, through := post(t, upstream+"/mcp", request, headers...), post(t, address+"/mcp", request, headers...)
		direct.header, through.header = nil, nil
		equal(t, "reply", fmt.Sprint(through), fmt.Sprint(direct))
		return spans.want(cause)
	}
	equal(t, "name", f(inJSON(aSuccess), classify.OK).Name(), "tools/call search")
	f(inJSON(`{"jsonrpc":"2.0","id":1,"result":{"content":[{"type":"text","text":"{\"code\":402,\"error\":\"Payment Required\"}"}]}}`), classify.PaymentRequired)
	f(inJSON(`{"jsonrpc":"2.0","id":1,"result":{"resultType":"input_required","requestState":"private state"}}`), classify.Handshake)
	f(inJSON(`{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"Parse error"}}`), classify.ProtocolError)
	f(inJSON(`{"jsonrpc":"2.0","id":1,"error":{"code":0,"message":"permission denied `+"\xff"+`"}}`), classify.PermissionDenied)
	f(inJSON(strings.Replace(aSuccess, `"id":1`, `"id":"1"`, 1)), classify.InvalidResponse)
	f(inJSON(aSuccess[:len(aSuccess)-4]), classify.InvalidResponse)
	f(answer(200, "text/html", "<!doctype html><html><title>Welcome</title></html>"), classify.Misconfigured)
	f(inEvents(`data: {"jsonrpc":"2.0","id":1,"method":"roots/list"}`+"\n\ndata: "+aFailure+"\n\n"), classify.RateLimited)
	f(inEvents(": working\n\n"), classify.ConnectionLost)
	f(func(w http.ResponseWriter, r *http.Request) {
		inEvents("data: "+aSuccess[:75])(w, r)
		panic(http.ErrAbortHandler)
	}, classify.ConnectionLost)
	for _, encoding := range []string{"gzip", "deflate", "br", "zstd"} {
		f(compressed(encoding, aFailure), classify.RateLimited)
	}
	equal(t, "blind", f(inJSON("?", "Content-Encoding: compress"), classify.OK).Traits, observation.Blind)

	limited := f(answer(429, "text/plain", "Slow down", "Retry-After: 31", "X-RateLimit-Limit: 30"), classify.RateLimited)
	equal(t, "headers", fmt.Sprint(limited.Evidence.Headers["retry-after"], limited.Evidence.Headers["x-ratelimit-limit"]), "3130")
	challenge := answer(401, "text/plain", "", `WWW-Authenticate: Bearer realm="mcp"`)
	f(challenge, classify.Handshake, "Mcp-Param-Key: a")
	f(challenge, classify.Unauthenticated, "Authorization: Bearer abc")
	f(challenge, classify.Unauthenticated, "X-Goog-Api-Key: abc")
	f(answer(404, "text/plain", ""), classify.SessionExpired, "Mcp-Session-Id: s1")
	equal(t, "action", f(answer(504, "text/plain", ""), classify.Timeout, "Idempotency-Key: k").Action, "backoff")

	request = `{"jsonrpc":"2.0","method":"notifications/initialized"}`
	equal(t, "method", f(answer(503, "text/plain", ""), classify.Unavailable).Method, "notifications/initialized")
	request = `{"jsonrpc":"2.0","method":"tools/call","params":{"name":"search","argu`
	equal(t, "tool", f(answer(400, "application/json", `{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"Parse error"}}`), classify.ProtocolError).Tool, "search")

	handler.Store(inJSON("[" + strings.Replace(aFailure, `"id":1`, `"id":2`, 1) + "," + aSuccess + "]"))
	post(t, address, "["+aCall+","+strings.Replace(aCall, `"id":1`, `"id":2`, 1)+"]")
	equal(t, "id", spans.want(classify.RateLimited, classify.OK).attribute("jsonrpc.request.id"), "1")

	// None of these is a call.
	handler.Store(answer(405, "text/plain", ""))
	send(t, "GET", address+"/mcp", "")
	post(t, address+"/token", "grant_type=refresh_token")
	post(t, address+"/mcp", aSuccess)
	stop()
	spans.done()
	spans.lacks("private")
}

func TestCallsWithoutAnAnswer(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes seconds")
	}
	spans := collect(t)
	gone := httptest.NewServer(nil)
	address, _ := startProxy(t, tap.Options{}, gone.URL)
	gone.Close()
	equal(t, "status", post(t, address, aCall).status, http.StatusBadGateway)
	equal(t, "server", spans.want(classify.Unavailable).Server, strings.TrimPrefix(gone.URL, "http://"))

	address, _ = startProxy(t, tap.Options{}, serve(t, func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		panic(http.ErrAbortHandler)
	}))
	post(t, address, aCall)
	spans.want(classify.ConnectionLost)

	untrusted := httptest.NewTLSServer(nil)
	defer untrusted.Close()
	address, _ = startProxy(t, tap.Options{}, untrusted.URL)
	post(t, address, aCall)
	spans.want(classify.Misconfigured)

	hungUp := make(chan struct{}, 8)
	hangs := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if inEvents(": working\n")(w, r); r.Header.Get("Notification") == "" {
			<-r.Context().Done()
			hungUp <- struct{}{}
		}
	})
	// start returns once the first line has come through, while the server still holds the rest.
	start := func(address, request string, headers ...string) (hangUp func()) {
		response, err := open(t.Context(), "POST", address, request, headers...)
		must(t, err)
		t.Cleanup(func() { response.Body.Close() })
		_, err = bufio.NewReader(response.Body).ReadString('\n')
		must(t, err)
		return func() { response.Body.Close(); <-hungUp }
	}
	address, stop := startProxy(t, tap.Options{}, hangs)
	start(address, `{"jsonrpc":"2.0","id":1,"method":"subscriptions/listen"}`)()
	start(address, aCall, "Mcp-Protocol-Version: 2026-07-28")()
	spans.want(classify.ConnectionLost)
	for reason, cause := range map[string]classify.Category{"Request timed out": classify.Timeout, "private reason": classify.Cancelled} {
		mine, anothers := start(address, aCall, "Mcp-Session-Id: a"), start(address, aCall, "Mcp-Session-Id: b")
		post(t, address, `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1,"reason":"`+reason+`"}}`, "Mcp-Session-Id: a", "Notification: 1")
		mine()
		anothers()
		spans.want(cause, classify.ConnectionLost)
	}
	// Without a session, a cancellation counts if only one call can be meant.
	timedOut := func(key string) {
		post(t, address, `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1,"reason":"Request timed out"}}`, key, "Notification: 1")
	}
	mine, twins := start(address, aCall, "X-Api-Key: a"), []func(){start(address, aCall, "X-Api-Key: b"), start(address, aCall, "X-Api-Key: b")}
	timedOut("X-Api-Key: a")
	timedOut("X-Api-Key: b")
	spans.want(classify.Timeout)
	for _, hangUp := range append(twins, mine) {
		hangUp()
	}
	spans.want(classify.ConnectionLost, classify.ConnectionLost)

	hangUp := start(address, aCall)
	stop()
	hangUp()
	spans.want(classify.ConnectionLost)

	address, stop = startProxy(t, tap.Options{Patience: time.Millisecond}, hangs)
	hangUp = start(address, aCall)
	spans.want(classify.Timeout)
	hangUp()
	stop()
	spans.done()
	spans.lacks("private")
}

func TestAResumedStreamIsTheSameCall(t *testing.T) {
	spans := collect(t)
	address, stop := startProxy(t, tap.Options{}, serve(t, func(w http.ResponseWriter, r *http.Request) {
		inEvents(map[string]string{"": "id: e1\ndata:\n\n", "e1": "id: e2\ndata:\n\n", "e2": "id: e3\ndata: " + aFailure + "\n\n"}[r.Header.Get("Last-Event-ID")])(w, r)
	}))
	for _, session := range []string{"Mcp-Session-Id: a", "No-Session: 1"} {
		post(t, address, aCall, session)
		for _, last := range []string{"e1", "e2", "e2"} {
			send(t, "GET", address, "", session, "Last-Event-ID: "+last)
		}
		spans.want(classify.RateLimited)
	}
	post(t, address, aCall)
	stop()
	equal(t, "never resumed", spans.want(classify.ConnectionLost).Evidence.Error, "the server's stream ended without an answer")
	spans.done()
}

func TestTheSDKsCancellationReachesTheTool(t *testing.T) {
	spans := collect(t)
	for _, revision := range []string{"2025-11-25", "2026-07-28"} {
		ctx, cancel := context.WithCancel(t.Context())
		server, stopped := vendor("slow"), make(chan struct{})
		mcp.AddTool(server, &mcp.Tool{Name: "wait"}, func(ctx context.Context, _ *mcp.CallToolRequest, _ struct{}) (*mcp.CallToolResult, any, error) {
			cancel()
			<-ctx.Done()
			close(stopped)
			return nil, nil, ctx.Err()
		})
		address, stop := startProxy(t, tap.Options{}, overHTTP(t, server, mcp.StreamableHTTPOptions{Stateless: revision > "2026", PropagateRequestCancellation: true}))
		session := connect(t, "agent", revision, &mcp.StreamableClientTransport{Endpoint: address})
		_, _ = session.CallTool(ctx, &mcp.CallToolParams{Name: "wait"})
		<-stopped
		session.Close()
		stop()
		spans.want(classify.OK)
		// Without a session the client may close before it has said why it hung up.
		if got := spans.next().Category; got != classify.Cancelled && (revision < "2026" || got != classify.ConnectionLost) {
			t.Errorf("%s: got %s", revision, got)
		}
		spans.done()
	}
}

func TestNoSecretIsExported(t *testing.T) {
	spans := collect(t)
	var got string
	upstream := serve(t, func(w http.ResponseWriter, r *http.Request) {
		user, password, _ := r.BasicAuth()
		got = fmt.Sprint(r.URL, " ", user, " ", password)
		w.Header().Set("Set-Cookie", "sid=plumtreecookie")
		http.Error(w, fmt.Sprintf("Unauthorized. %s is wrong, as are %s, %s and %s at %s. Ask ann@example.com",
			r.Header.Get("X-Api-Key"), password, r.Header.Get("Mcp-Session-Id"), r.FormValue("k"), r.URL.Path), http.StatusUnauthorized)
	})
	address, stop := startProxy(t, tap.Options{}, strings.Replace(upstream, "//", "//me:plumtreepass@", 1)+"/s/plumtreeinthepath/mcp?k=plumtreeinthequery")
	post(t, address+"/?x=1", aCall, "X-Api-Key: plumtreekey", "Mcp-Session-Id: plumtreesession")
	equal(t, "upstream request", got, "/s/plumtreeinthepath/mcp?k=plumtreeinthequery&x=1 me plumtreepass")
	if s := spans.want(classify.Unauthenticated); s.Session == "" || !strings.Contains(s.Evidence.Response, "is wrong") {
		t.Errorf("too much is gone: %+v", s.Report)
	}
	send(t, "GET", address+"/admin", "")
	equal(t, "another path", got, "/admin  ")
	stop()
	spans.lacks("plumtree", "ann@", "private")
}

func TestAPageGainsNothing(t *testing.T) {
	collect(t)
	upstream := serve(t, inJSON(aSuccess))
	plain, _ := startProxy(t, tap.Options{}, upstream+"/mcp", "tap.internal")
	keyed, _ := startProxy(t, tap.Options{}, upstream+"/mcp?key=1", "app.example")
	f := func(url, header string, want int) {
		t.Helper()
		equal(t, header, post(t, url, aCall, header).status, want)
	}
	f(plain+"/mcp", "Host: rebound.example:4390", 403)
	f(plain+"/mcp", "Host: localhost:4390", 200)
	f(plain+"/mcp", "Host: tap.internal:4390", 200)
	f(plain+"/", "Origin: https://page.example", 403)
	f(keyed+"/mcp", "Origin: https://page.example", 403)
	f(keyed+"/mcp", "Origin: null", 403)
	f(keyed+"/mcp", "Origin: https://app.example", 200)
}

func TestHugeMessagesStreamThrough(t *testing.T) {
	spans := collect(t)
	const blocks = 64
	block := []byte(`,{"type":"image","mimeType":"image/png","data":"` + strings.Repeat("A", 1<<20) + `"}`)
	address, _ := startProxy(t, tap.Options{}, serve(t, func(w http.ResponseWriter, r *http.Request) {
		inJSON(`{"result":{"content":[{"type":"text","text":"Insufficient credits"}`)(w, r)
		for range blocks {
			_, _ = w.Write(block)
		}
		_, _ = io.WriteString(w, `],"isError":true},"jsonrpc":"2.0","id":1}`)
	}))
	request := `{"method":"tools/call","params":{"arguments":{"a":"` + strings.Repeat("B", 16<<20) + `"},"name":"upload"},"jsonrpc":"2.0","id":1}`
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	response, err := open(t.Context(), "POST", address, request)
	must(t, err)
	defer response.Body.Close()
	size, err := io.Copy(io.Discard, response.Body)
	must(t, err)
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; size < blocks<<20 || allocated > 12<<20 {
		t.Errorf("%d bytes came through, and %d were allocated", size, allocated)
	}
	equal(t, "tool", spans.want(classify.PaymentRequired).Tool, "upload")
}

func TestCallsGoOnWhileFaultlineHangs(t *testing.T) {
	recovered, delivered := make(chan struct{}), atomic.Int64{}
	t.Setenv("OTEL_EXPORTER_OTLP_ENDPOINT", serve(t, func(_ http.ResponseWriter, r *http.Request) {
		<-recovered
		body, _ := io.ReadAll(r.Body)
		delivered.Add(int64(bytes.Count(body, []byte("tools/call search"))))
	}))
	t.Setenv("OTEL_BSP_MAX_QUEUE_SIZE", "10")
	t.Setenv("OTEL_BSP_MAX_EXPORT_BATCH_SIZE", "10")
	var log strings.Builder
	address, stop := startProxy(t, tap.Options{Log: slog.New(slog.NewTextHandler(&log, nil))}, serve(t, inJSON(aFailure)))
	for range 100 {
		equal(t, "answer", post(t, address, aCall).body, aFailure)
	}
	close(recovered)
	stop()
	if n := delivered.Load(); n > 20 || !strings.Contains(log.String(), fmt.Sprintf("lost=%d of=100", 100-n)) || !strings.Contains(log.String(), "OTEL_BSP_MAX_QUEUE_SIZE") {
		t.Errorf("%d spans were kept, and the log says:\n%s", n, &log)
	}
}

func TestASampledTapStatesItsThreshold(t *testing.T) {
	spans := collect(t)
	t.Setenv("OTEL_TRACES_SAMPLER", "parentbased_traceidratio")
	t.Setenv("OTEL_TRACES_SAMPLER_ARG", "0.25")
	address, stop := startProxy(t, tap.Options{}, serve(t, inJSON(aSuccess)))
	post(t, address, aCall, "traceparent: "+traceparent(0xbfffffffffffff, 1, "01"), "tracestate: ot=th:0")
	post(t, address, aCall, "traceparent: "+traceparent(0xc0000000000000, 1, "00"))
	post(t, address, aCall, "traceparent: "+traceparent(1, 1, "01"), "tracestate: vendor=x,ot=th:f;rv:ffffffffffffff")
	stop()
	equal(t, "by the trace id", spans.next().TraceState().AsRaw(), "ot=th:c")
	equal(t, "by stated randomness", spans.next().TraceState().AsRaw(), "ot=th:c;rv:ffffffffffffff")
	spans.done()
}
