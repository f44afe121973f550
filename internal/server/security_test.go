package server_test

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	natsserver "github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"go.opentelemetry.io/collector/pdata/ptrace/ptraceotlp"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"github.com/mcp-faultline/faultline/ingest"
	"github.com/mcp-faultline/faultline/internal/query"
	"github.com/mcp-faultline/faultline/internal/queue"
	"github.com/mcp-faultline/faultline/internal/server"
	"github.com/mcp-faultline/faultline/internal/server/pipeline"
	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
	"github.com/mcp-faultline/faultline/internal/testing/workload"
)

func TestMain(m *testing.M) { stacktest.Main(m) }

// certificates returns both ends of TLS for 127.0.0.1.
func certificates() (serving, trusting *tls.Config) {
	donor := httptest.NewTLSServer(nil)
	defer donor.Close()
	roots := x509.NewCertPool()
	roots.AddCert(donor.Certificate())
	return &tls.Config{Certificates: donor.TLS.Certificates}, &tls.Config{RootCAs: roots}
}

func wantStatus(t *testing.T, client *http.Client, want int, method, url string, headers ...string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(`{"http_status":429,"gateway":"edge"}`))
	stacktest.Must(t, err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	answer, err := client.Do(request)
	stacktest.Must(t, err)
	defer answer.Body.Close()
	if answer.StatusCode != want || answer.Header.Get("Access-Control-Allow-Origin") != "" {
		t.Errorf("%s %s %v: got %s, want %d", method, url, headers, answer.Status, want)
	}
}

func TestTokensAndTLSOnEveryListener(t *testing.T) {
	t.Parallel()
	serving, trusting := certificates()
	s := stacktest.Start(t, func(o *server.Options) {
		o.IngestTokens, o.ReadToken = map[string]string{"east": "east-secret", "west": "west-secret"}, "read-secret"
		o.TLS, o.NATSServer.Addr = serving, "127.0.0.1:0"
	})
	client := &http.Client{Transport: &http.Transport{TLSClientConfig: trusting.Clone()}}
	for token, want := range map[string][2]int{"": {401, 401}, "wrong": {401, 401}, "east-secret": {200, 401}, "read-secret": {401, 200}} {
		wantStatus(t, client, want[0], "POST", s.IngestURL+"/v1/events", "Authorization", "Bearer "+token)
		wantStatus(t, client, want[0], "POST", s.IngestURL+"/v1/dead-letters/replay", "Authorization", "Bearer "+token)
		for _, path := range []string{"/", "/api/v1/summary", "/api/v1/alerts", "/api/v1/report", "/api/v1/dead-letters", "/metrics"} {
			wantStatus(t, client, want[1], "GET", s.UIURL+path, "Authorization", "Bearer "+token)
		}
	}
	wantStatus(t, client, 200, "GET", strings.Replace(s.UIURL, "//", "//anyone:read-secret@", 1)+"/api/v1/summary")
	wantStatus(t, client, 200, "GET", s.UIURL+"/readyz")
	wantStatus(t, client, 400, "GET", strings.Replace(s.UIURL, "https", "http", 1)+"/healthz")

	conn, err := grpc.NewClient(s.GRPCAddr, grpc.WithTransportCredentials(credentials.NewTLS(trusting)))
	stacktest.Must(t, err)
	defer conn.Close()
	span := workload.ToolCall(1, 1, "find", time.Now())
	span.Service = "east"
	for token, want := range map[string]codes.Code{"read-secret": codes.Unauthenticated, "west-secret": codes.OK} {
		ctx := metadata.AppendToOutgoingContext(t.Context(), "authorization", "Bearer "+token)
		if _, err := ptraceotlp.NewGRPCClient(conn).Export(ctx, ptraceotlp.NewExportRequestFromTraces(workload.Traces(span))); status.Code(err) != want {
			t.Errorf("gRPC with %s: %v", token, err)
		}
	}

	if _, err := nats.Connect(s.NATSServer.Addr().String(), nats.Secure(trusting)); !errors.Is(err, nats.ErrAuthorization) {
		t.Errorf("NATS without a token: %v", err)
	}
	refusals := make(chan error, 1)
	gateway, err := nats.Connect(s.NATSServer.Addr().String(), nats.Secure(trusting), nats.UserInfo("east", "east-secret"),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { refusals <- err }))
	stacktest.Must(t, err)
	defer gateway.Close()
	_, err = gateway.Request(queue.EventsSubject, []byte(`{"http_status":402,"gateway":"bus"}`), 30*time.Second)
	stacktest.Must(t, errors.Join(err, gateway.Publish("$JS.API.STREAM.PURGE."+queue.ObservationsStream, nil)))
	if err := <-refusals; !errors.Is(err, nats.ErrPermissionViolation) {
		t.Errorf("a gateway used the JetStream API: %v", err)
	}

	s.Settle()
	got := stacktest.Rows(t, s.Store, "SELECT source FROM calls(since = now() - 600, until = now() + 60, step = 5) ORDER BY source")
	if got != "bus\neast/edge\nwest/east" {
		t.Errorf("sources: %q", got)
	}
}

func TestAWebPageCanNeitherPostNorRead(t *testing.T) {
	t.Parallel()
	s, client := stacktest.Start(t), http.DefaultClient
	events := s.IngestURL + "/v1/events"
	wantStatus(t, client, 403, "POST", events, "Origin", "https://page.test", "Content-Type", "text/plain")
	wantStatus(t, client, 403, "POST", events, "Origin", "null")
	wantStatus(t, client, 403, "POST", events, "Sec-Fetch-Site", "same-site", "Origin", "http://127.0.0.1:3000")
	wantStatus(t, client, 405, "OPTIONS", events, "Origin", "https://page.test", "Access-Control-Request-Method", "POST")
	// After DNS rebinding, the page is same-origin.
	wantStatus(t, client, 403, "POST", events, "Host", "page.test:4318", "Origin", "http://page.test:4318")
	wantStatus(t, client, 403, "GET", s.UIURL+"/api/v1/summary", "Host", "127.0.0.1.page.test")
	wantStatus(t, client, 200, "GET", s.UIURL+"/api/v1/summary", "Host", "localhost:4380")
	wantStatus(t, client, 400, "GET", s.UIURL+"/api/v1/summary?since=soon")
	s.Want(query.Scope{}, 0, nil)

	// A container listens on every address, though it is published on loopback alone.
	open := stacktest.Start(t, func(o *server.Options) { o.AllowAnonymous = true })
	for host, want := range map[string]int{"faultline:4380": 200, "faultline.tools.svc": 200, "page.test:4380": 403} {
		wantStatus(t, client, want, "GET", open.UIURL+"/api/v1/summary", "Host", host)
	}
}

func TestAnOpenDoorIsRefused(t *testing.T) {
	for want, o := range map[string]server.Options{
		"FAULTLINE_INGEST_TOKENS": {HTTPAddr: ":0", ReadToken: "r"},
		"FAULTLINE_READ_TOKEN":    {UIAddr: "0.0.0.0:0", IngestTokens: map[string]string{"a": "b"}},
		"--allow-anonymous":       {Options: pipeline.Options{NATSServer: queue.EmbeddedOptions{Addr: "[::]:0"}}},
		"NAME=TOKEN":              {IngestTokens: map[string]string{"bare-secret": ""}},
		"the same token":          {IngestTokens: map[string]string{"a": "bare-secret"}, ReadToken: "bare-secret"},
	} {
		o.Roles.Ingest = true
		if _, err := server.Start(t.Context(), o); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "bare-secret") {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestTLSAndCredentialsToNATSAndClickHouse(t *testing.T) {
	t.Parallel()
	serving, trusting := certificates()
	broker, err := natsserver.NewServer(&natsserver.Options{
		Host: "127.0.0.1", Port: natsserver.RANDOM_PORT, JetStream: true, StoreDir: t.TempDir(), NoSigs: true,
		TLSConfig: serving, TLSTimeout: 30, Username: "faultline", Password: "nats-secret",
	})
	stacktest.Must(t, err)
	broker.Start()
	t.Cleanup(broker.Shutdown)
	if !broker.ReadyForConnections(time.Minute) {
		t.Fatal("NATS did not start")
	}
	// The embedded engine has no TLS, so it is terminated in front of it.
	terminator, err := tls.Listen("tcp", "127.0.0.1:0", serving)
	stacktest.Must(t, err)
	t.Cleanup(func() { terminator.Close() })

	var options server.Options
	s := stacktest.Start(t, func(o *server.Options) {
		engine, err := url.Parse(o.ClickHouse.URL)
		stacktest.Must(t, err)
		go terminate(terminator, engine.Host)
		engine.Host = terminator.Addr().String()
		o.ClickHouse.URL, o.ClickHouse.TLS = engine.String(), trusting
		o.NATS.URL, o.NATS.TLS = "nats://faultline:nats-secret@"+broker.Addr().String(), trusting
		options = *o
	})
	s.Send(ingest.Events, `{"http_status":429}`)
	s.Want(query.Scope{}, 1, stacktest.Causes{"rate_limited": 1})

	for _, spoil := range []func(*server.Options){
		func(o *server.Options) { o.NATS.URL = strings.Replace(o.NATS.URL, "nats-secret", "wrong-secret", 1) },
		func(o *server.Options) { o.NATS.URL = "nats://faultline:wrong-secret@127.0.0.1:port" },
		func(o *server.Options) {
			o.ClickHouse.URL = "clickhouse://faultline:wrong-secret@" + terminator.Addr().String()
		},
		func(o *server.Options) { o.ClickHouse.URL = "clickhouse://faultline:wrong-secret@127.0.0.1:port" },
		func(o *server.Options) { o.ClickHouse.TLS = &tls.Config{} },
	} {
		o := options
		spoil(&o)
		if _, err := server.Start(t.Context(), o); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("want a refusal that quotes no password, got %v", err)
		}
	}
}

func terminate(listener net.Listener, target string) {
	for {
		client, err := listener.Accept()
		if err != nil {
			return
		}
		go func() {
			defer client.Close()
			if engine, err := net.Dial("tcp", target); err == nil {
				defer engine.Close()
				go func() { _, _ = io.Copy(client, engine) }()
				_, _ = io.Copy(engine, client)
			}
		}()
	}
}
