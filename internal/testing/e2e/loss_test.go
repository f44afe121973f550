//go:build linux

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/mcp-faultline/faultline/internal/queue"
	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
	"github.com/mcp-faultline/faultline/internal/testing/workload"
)

// spoil changes the content of every file that matches, of which there must be one.
func spoil(t *testing.T, pattern string, change func([]byte) []byte) {
	t.Helper()
	files, _ := filepath.Glob(pattern)
	if len(files) == 0 {
		t.Fatal("no file matches", pattern)
	}
	for _, file := range files {
		if content, err := os.ReadFile(file); err == nil {
			must(t, os.WriteFile(file, change(content), 0o600))
		}
	}
}

func cutInHalf(content []byte) []byte { return content[:len(content)/2] }

func garble(content []byte) []byte {
	for i := range content {
		content[i] ^= 0x55
	}
	return content
}

// wantTold waits for a loss to show in the log and in the report of its time.
func (s *serve) wantTold(cause string) {
	s.t.Helper()
	s.await("/api/v1/report?since=1h", cause)
	wantText(s.t, s.printed(), "data was lost", cause)
}

func TestWhatDamagedFilesHeldIsRebuiltOrToldAsLost(t *testing.T) {
	parallel(t)
	store := startClickHouse(t)
	s := startServe(t, "--clickhouse-url", store.url)
	truth := s.send(workload.Shape{Calls: 500, Failing: 0.2, Seed: 1})
	s.wantCounts(truth)
	filesOf := func(table string) string {
		return s.sql("SELECT data_paths[1] FROM system.tables WHERE database = 'faultline' AND name = '"+table+"'") + "*/data.bin"
	}
	counts, commits, failures, observations := filesOf("call_versions"), filesOf("commits"), filesOf("failure_versions"), filesOf("observations")

	// ClickHouse notices the first two when it starts, and the third only when a query fails.
	store.killAll()
	spoil(t, counts, cutInHalf)
	spoil(t, commits, cutInHalf)
	spoil(t, failures, garble)
	store.start()
	s.wantCounts(truth)
	s.await("/api/v1/report?since=1h", fmt.Sprintf(`"problem_failures": %d,`, s.summary("").Failures))
	if !s.metric("faultline_data_losses 0\n") {
		t.Error("what was rebuilt is told as lost")
	}

	store.killAll()
	const queued = 3000
	s.send(workload.Shape{Calls: queued, Seed: 2})
	s.signal(syscall.SIGTERM)
	spoil(t, filepath.Join(s.dataDir, "nats/jetstream/*/streams", queue.ObservationsStream, "msgs/*.blk"), cutInHalf)
	store.start()
	s.up().send(workload.Shape{Calls: 100, Seed: 3}) // These take the lost messages' places in the stream.
	eventually(t, func() string {
		counted, lost := s.summary("").Calls-truth.Calls-100, s.gauge("faultline_lost_records")
		return unless(counted > 0 && lost > 0 && float64(counted)+lost == queued, "counted", counted, "and lost", lost, "of", queued)
	})
	s.wantTold("neither in the queue nor in the store")
	s.await("/api/v1/alerts", "DataLost")
	if _, earlier := get(s.ui + "/api/v1/report?since=3h&until=2h"); strings.Contains(earlier, "neither in the queue") {
		t.Error("the loss is told in the report of another time")
	}

	store.killAll()
	spoil(t, observations, cutInHalf)
	store.start()
	s.wantTold("a file of the table observations was damaged")
}

func TestEitherStoreComesBackEmpty(t *testing.T) {
	parallel(t)
	servers, url := startNATS(t, 1)
	store := startClickHouse(t)
	flags := []string{"--nats-url", url, "--clickhouse-url", store.url}
	first := startServe(t, append(flags, "--roles", "ingest", "--no-text")...)
	s := startServe(t, append(flags, "--roles", "worker,ui")...)
	js := connect(t, url)
	wantEventsInMemory := func() {
		t.Helper()
		eventually(t, func() string {
			events, err := js.Stream(t.Context(), queue.EventsStream)
			return unless(err == nil && events.CachedInfo().Config.Storage == jetstream.MemoryStorage, "events are not in memory:", err)
		})
	}
	wantEventsInMemory()
	var calls int64
	fail := func(at *serve) {
		calls++
		span := workload.ToolCall(uint64(calls), 1, "find", time.Now())
		span.Message, span.Attrs["user.id"] = "HTTP 429 Too Many Requests", "ada@example.com"
		at.post(workload.Protobuf(span))
	}
	wantCalls := func(n int64) {
		t.Helper()
		s.wantCounts(workload.Truth{Calls: n, Categories: stacktest.Causes{"rate_limited": n}})
	}
	fail(first)
	wantCalls(1)

	// One call is still queued. A newcomer gets to the empty NATS before those who know the key.
	s.pause()
	time.Sleep(4 * time.Second) // The worker's last request for messages runs out.
	fail(first)
	first.pause()
	servers["n0"].kill()
	must(t, os.RemoveAll(filepath.Join(filepath.Dir(servers["n0"].args[2]), "jetstream")))
	servers["n0"].start()
	second := startServe(t, append(flags, "--roles", "ingest")...)
	first.resume()
	s.resume()
	wantEventsInMemory()
	s.wantTold("neither in the queue nor in the store")
	fail(first)
	fail(second)
	wantCalls(3)
	if got := s.sql("SELECT uniqExact(caller), max(message) = '' FROM failures(since = now() - 3600, until = now() + 60)"); got != "1\t1" {
		t.Errorf("want one pseudonym and no text, got %q", got)
	}

	eventually(t, func() string {
		state, err := js.KeyValue(t.Context(), "FAULTLINE_STATE")
		if err == nil {
			_, err = state.Get(t.Context(), "latest-receipt")
		}
		return unless(err == nil, "the queue does not yet know what the store has:", err)
	})
	store.killAll()
	must(t, os.RemoveAll(filepath.Join(store.dataDir, "clickhouse", "store")))
	store.start()
	fail(second)
	wantCalls(1)
	s.wantTold("ClickHouse came back empty")
}
