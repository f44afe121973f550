// Package stacktest gives tests a real ClickHouse and a real pipeline.
package stacktest

import (
	"context"
	"crypto/rand"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/ingest"
	"github.com/mcp-faultline/faultline/internal/client"
	"github.com/mcp-faultline/faultline/internal/query"
	"github.com/mcp-faultline/faultline/internal/report"
	"github.com/mcp-faultline/faultline/internal/server"
	"github.com/mcp-faultline/faultline/internal/server/pipeline"
	"github.com/mcp-faultline/faultline/internal/testing/workload"
	"github.com/mcp-faultline/faultline/sink"
	"github.com/mcp-faultline/faultline/sink/engine"
)

// The tests of one package share an engine, and each has a database of its own.
var (
	sharedDir string
	shared    *engine.Engine
	start     = sync.OnceValue(func() (err error) {
		if sharedDir, err = os.MkdirTemp("", "faultline-test-"); err == nil {
			shared, err = engine.Start(context.Background(), sharedDir, "")
		}
		return err
	})
)

// Main must be a package's TestMain.
func Main(m *testing.M) {
	engine.RunIfChild()
	code := m.Run()
	if shared != nil {
		shared.Stop()
	}
	_ = os.RemoveAll(sharedDir)
	os.Exit(code)
}

// Database returns the URLs of a database that does not exist yet: Faultline's, and the read-only user's.
// With -short it skips the test.
func Database(t testing.TB) (url, readerURL string) {
	t.Helper()
	if testing.Short() {
		t.Skip("it needs ClickHouse")
	}
	Must(t, start())
	name := "/faultline_" + strings.ToLower(rand.Text())
	return shared.URL + name, shared.ReaderURL + name
}

// Store returns an empty, migrated store, and the read-only user's URL for it.
func Store(t testing.TB) (store *sink.Store, readerURL string) {
	t.Helper()
	url, readerURL := Database(t)
	store, err := sink.Open(sink.Options{URL: url})
	Must(t, err)
	t.Cleanup(func() { store.Close() })
	Must(t, store.Migrate(t.Context()))
	return store, readerURL
}

// A Stack is a running server, on free loopback ports, that takes data of any age.
type Stack struct {
	*server.Server
	ReaderURL string
	t         testing.TB
}

// Start runs a stack until the test ends. Each change may adjust its options first.
func Start(t testing.TB, changes ...func(*server.Options)) *Stack {
	t.Helper()
	const free = "127.0.0.1:0"
	o := server.Options{GRPCAddr: free, HTTPAddr: free, UIAddr: free}
	o.Roles, o.DataDir, o.NATS.MaxBytes = pipeline.Roles{Ingest: true, Worker: true, UI: true}, t.TempDir(), 256<<20
	s := &Stack{t: t}
	o.ClickHouse.URL, s.ReaderURL = Database(t)
	for _, change := range changes {
		change(&o)
	}
	var err error
	s.Server, err = server.Start(t.Context(), o)
	Must(t, err)
	t.Cleanup(s.Stop)
	return s
}

// Send passes a body in, and fails the test if any of it is rejected.
func (s *Stack) Send(format ingest.Format, body string) {
	s.t.Helper()
	result, err := s.Receiver.Accept(s.t.Context(), ingest.Request{Format: format, Body: []byte(body)})
	if err == nil && result.Rejected > 0 {
		err = fmt.Errorf("rejected: %s", result.Message())
	}
	Must(s.t, err)
}

// Settle waits until the views show all that was sent.
func (s *Stack) Settle() {
	s.t.Helper()
	ctx, cancel := context.WithTimeout(s.t.Context(), 3*time.Minute)
	defer cancel()
	Must(s.t, s.Drain(ctx))
}

// Summary settles, and sums the calls in the scope. The zero scope is all time.
func (s *Stack) Summary(scope query.Scope) query.Summary {
	s.t.Helper()
	s.Settle()
	result, err := query.Summarize(s.t.Context(), s.Store.Conn, scope)
	Must(s.t, err)
	return result
}

// Client calls the stack's API.
func (s *Stack) Client() *client.Client {
	return &client.Client{HTTP: http.DefaultClient, URL: s.UIURL}
}

// Report asks the API for a report. It does not settle first.
func (s *Stack) Report(params url.Values) *report.Report {
	s.t.Helper()
	var r report.Report
	Must(s.t, s.Client().JSON(s.t.Context(), client.Request{Path: report.Path, Params: params}, &r))
	return &r
}

// Must ends the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// SendSpans sends spans as one request.
func (s *Stack) SendSpans(spans ...workload.Span) {
	s.t.Helper()
	s.Send(ingest.TracesProtobuf, string(workload.Protobuf(spans...)))
}

// Causes counts failures by category.
type Causes = map[classify.Category]int64

// Want settles, and checks the number of calls in the scope and their causes.
func (s *Stack) Want(scope query.Scope, calls int64, causes Causes) query.Summary {
	s.t.Helper()
	got := s.Summary(scope)
	if got.Calls != calls || !maps.Equal(got.Categories, causes) {
		s.t.Errorf("%v: got %d calls %v, want %d %v", scope.Names, got.Calls, got.Categories, calls, causes)
	}
	return got
}

// Rows returns a query's result as faultline sql prints it, with spaces for tabs.
func Rows(t testing.TB, store *sink.Store, sql string) string {
	t.Helper()
	rows, err := store.Conn.Query(t.Context(), sql)
	Must(t, err)
	defer rows.Close()
	var text strings.Builder
	Must(t, query.Print(&text, rows, false))
	return strings.ReplaceAll(strings.TrimSpace(text.String()), "\t", " ")
}
