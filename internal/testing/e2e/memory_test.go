//go:build linux

package e2e

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"go.opentelemetry.io/collector/pdata/ptrace/ptraceotlp"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	grpcgzip "google.golang.org/grpc/encoding/gzip"

	"github.com/mcp-faultline/faultline/ingest"
	"github.com/mcp-faultline/faultline/ingest/jsonstream"
	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
	"github.com/mcp-faultline/faultline/internal/testing/workload"
)

func (s *serve) upWithin1GiB() *serve {
	s.args = append([]string{"/bin/sh", "-c", `ulimit -d 1048576 && exec "$@"`, "sh"}, s.args...)
	return s.up()
}

func TestManyLongErrorsUnderAMemoryCap(t *testing.T) {
	parallel(t)
	store := startClickHouse(t)
	s := newServe(t, t.TempDir(), "--clickhouse-url", store.url).upWithin1GiB()
	failed := workload.ToolCall(1, 1, "find", time.Now())
	// The quick run spares the classifier the reading: its 16 KiB are a field of the evidence that nothing looks at.
	failed.Message = "HTTP 429 Too Many Requests" + pick("", strings.Repeat(". The widget went to the shop again", 460))
	padding := pick("char(0x7a, 0x80, 0x80, 1) || repeat('x', 16384)", "''")
	s.post(workload.Protobuf(failed))
	s.wantCounts(workload.Truth{Calls: 1, Categories: stacktest.Causes{"rate_limited": 1}})

	// Copies made in the store, all in one bucket, spare the test from sending and redacting them.
	copies, before := pick(30_000, 100_000), s.peakMiB()
	s.sql(fmt.Sprintf(`INSERT INTO observations SELECT o.* REPLACE (number AS trace, failure || %s AS failure) FROM numbers(%d) AS n, observations AS o
		SETTINGS max_block_size = 1000, min_insert_block_size_bytes = 30000000`, padding, copies))
	s.sql("INSERT INTO marks (grain, bucket, name, pending) SELECT 5, max(bucket), 1, 1 FROM observations")
	s.wantCounts(workload.Truth{Calls: int64(copies + 1), Categories: stacktest.Causes{"rate_limited": int64(copies + 1)}})
	size := s.sql("SELECT intDiv(sum(length(failure)), 1048576) FROM observations")
	if t.Logf("the peak went from %d to %d MiB, for %s MiB of errors", before, s.peakMiB(), size); s.peakMiB() > before+250 {
		t.Error("the settler held the errors in memory")
	}
}

func TestHostileRequestsUnderAMemoryCap(t *testing.T) {
	parallel(t)
	_, url := startNATS(t, 1)
	s := newServe(t, t.TempDir(), "--roles", "ingest", "--nats-url", url)
	s.upWithin1GiB()

	zip := func(parts ...string) []byte {
		var out bytes.Buffer
		w, _ := gzip.NewWriterLevel(&out, gzip.BestSpeed)
		_, _ = w.Write([]byte(strings.Join(parts, "")))
		_ = w.Close()
		return out.Bytes()
	}
	filling := func(item string) string { return strings.Repeat(item, (ingest.MaxBodyBytes-200)/len(item)) }
	const spans, end = `{"resourceSpans":[{"scopeSpans":[{"spans":[`, `{}]}]}]}`
	bomb := bytes.Repeat(zip(filling("\x00")), 30)
	requests := []struct {
		path, mediaType string
		body            []byte
	}{
		{"/v1/traces", ingest.ProtobufType, bomb},
		{"/v1/traces", ingest.ProtobufType, zip(filling("\n\x04\x12\x02\x12\x00"))},
		{"/v1/traces", ingest.JSONType, zip(spans, filling("{},"), end)},
		{"/v1/traces", ingest.JSONType, zip(spans, `{"attributes":[`, filling("{},"), `{}]},`, end)},
		{"/v1/traces", ingest.JSONType, zip(spans, strings.Repeat("{},", jsonstream.MaxValues/2-10), end)},
		{"/v1/events", ingest.JSONType, zip(filling(`{"a":`))},
		{"/v1/events", ingest.JSONType, zip(filling("{}"))},
		{"/v1/events", ingest.JSONType, zip(`{"http_status":500,"headers":{"a":[`, filling("0,"), `0]}}`)},
	}
	conn, err := grpc.NewClient(s.args[slices.Index(s.args, "--otlp-grpc-addr")+1], grpc.WithTransportCredentials(insecure.NewCredentials()))
	must(t, err)
	defer conn.Close()
	huge := ptraceotlp.NewExportRequestFromTraces(workload.Traces(workload.Span{Name: filling("xx")}))

	var senders sync.WaitGroup
	for _, r := range requests {
		// First alone, so that it is not merely turned away as one too many.
		for _, copies := range []int{1, 16} {
			for range copies {
				senders.Go(func() {
					request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, s.ingest+r.path, bytes.NewReader(r.body))
					request.Header = http.Header{"Content-Type": {r.mediaType}, "Content-Encoding": {"gzip"}}
					answer, err := http.DefaultClient.Do(request)
					if err != nil {
						return // It hung up without reading the rest.
					}
					if answer.Body.Close(); !slices.Contains([]int{400, 413, 503}, answer.StatusCode) {
						t.Errorf("%s: %s", r.path, answer.Status)
					}
				})
			}
			senders.Wait()
		}
	}
	for range 8 {
		senders.Go(func() {
			_, _ = ptraceotlp.NewGRPCClient(conn).Export(t.Context(), huge, grpc.UseCompressor(grpcgzip.Name))
		})
	}
	senders.Wait()
	s.wantReady(http.StatusOK)
	must(t, workload.Post(t.Context(), s.ingest+"/v1/traces", workload.Protobuf(workload.ToolCall(1, 1, "find", time.Now()))))
	t.Logf("peak: %d MiB", s.peakMiB())
}

// wantFlat measures memory at a size and at ten times that.
func wantFlat(t *testing.T, size int, peakMiB func(size int) int) {
	small, large := peakMiB(size), peakMiB(10*size)
	if t.Logf("%d MiB at %d, %d MiB at %d", small, size, large, 10*size); large > 2*small {
		t.Error("memory grew with the input")
	}
}

func TestMemoryWithTenTimesTheBacklog(t *testing.T) {
	parallel(t)
	store := startClickHouse(t)
	wantFlat(t, pick(60_000, 500_000), func(calls int) int {
		_, url := startNATS(t, 1)
		flags := []string{"--nats-url", url, "--clickhouse-url", fmt.Sprint(store.url, "/backlog_", calls)}
		in := startServe(t, append(flags, "--roles", "ingest")...)
		truth := workload.Shape{Calls: calls, Failing: 0.05, End: time.Now(), Window: time.Duration(calls) * 100 * time.Microsecond, Batch: 1000, Tools: 100}.
			Generate(func(body []byte) { must(t, workload.Post(t.Context(), in.ingest+"/v1/traces", body)) })
		worker := startServe(t, append(flags, "--roles", "worker,ui")...)
		defer worker.kill()
		worker.wantCounts(truth)
		return worker.peakMiB()
	})
}

func TestMemoryWithTenTimesTheFile(t *testing.T) {
	parallel(t)
	_, url := startNATS(t, 1)
	wantFlat(t, pick(15_000, 100_000), func(events int) int {
		s := startServe(t, "--roles", "ingest", "--nats-url", url)
		file, err := os.Create(filepath.Join(t.TempDir(), "events.json"))
		must(t, err)
		array := bufio.NewWriter(file)
		for i := range events {
			fmt.Fprintf(array, `%c{"http_status":200,"user":"u%d","response":%q}`, "[,"[min(i, 1)], i, strings.Repeat("x", 300))
		}
		fmt.Fprint(array, "]")
		must(t, errors.Join(array.Flush(), file.Close()))
		// Standard input keeps it alive after the file, so that its peak can be read.
		send := newProcess(t, binary, "send", "--url", s.ingest, file.Name(), "-")
		stdin, hold, err := os.Pipe()
		must(t, err)
		defer stdin.Close()
		send.stdin = stdin
		send.start()
		eventually(t, func() string {
			received := s.gauge(`faultline_received_total{signal="event"}`)
			return unless(received >= float64(events), "received", received)
		})
		defer hold.Close()
		return send.peakMiB()
	})
}
