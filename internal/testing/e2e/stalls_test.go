//go:build linux

package e2e

import (
	"bytes"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mcp-faultline/faultline/internal/testing/workload"
)

func TestNeitherReadersNorABadBucketStopTheCounting(t *testing.T) {
	parallel(t)
	store := startClickHouse(t)
	// While the gate is shut, the queries of reports about one tenant hang, each with its connection.
	var gate sync.RWMutex
	proxy, err := net.Listen("tcp", freeAddr())
	must(t, err)
	defer proxy.Close()
	go forward(proxy, func(data []byte) bool {
		if bytes.Contains(data, []byte("slowcoach")) {
			gate.RLock()
			defer gate.RUnlock()
		}
		return true
	}, store.addr)
	s := startServe(t, "--clickhouse-url", strings.Replace(store.url, store.addr, proxy.Addr().String(), 1)+"?max_open_conns=6")
	truth := s.send(workload.Shape{Calls: 100, Failing: 0.2, Seed: 1})
	s.wantCounts(truth)

	gate.Lock()
	var readers sync.WaitGroup
	refusals := make(chan string, 60)
	for range cap(refusals) {
		readers.Go(func() {
			if answer, err := http.Get(s.ui + "/api/v1/report?since=30d&tenant=slowcoach"); err == nil {
				if answer.Body.Close(); answer.StatusCode == http.StatusTooManyRequests {
					refusals <- answer.Header.Get("Retry-After")
				}
			}
		})
	}
	eventually(t, func() string { return unless(len(refusals) > 0, "no reader was refused") })
	if <-refusals == "" {
		t.Error("a 429 has no Retry-After")
	}
	truth.Add(s.send(workload.Shape{Calls: 100, Failing: 0.2, Seed: 2}))
	eventually(t, func() string {
		counted := s.sql("SELECT sum(calls) FROM calls(since = now() - 3600, until = now() + 60, step = 0)")
		return unless(counted == "200", "the counting waits for the readers:", counted)
	})
	s.wantReady(http.StatusOK)
	gate.Unlock()
	readers.Wait()

	const bad = "toStartOfMinute(now()) - 1800"
	s.sql("INSERT INTO observations (bucket, trace, labels) SELECT " + bad + ", 1, 'nonsense'")
	s.sql("INSERT INTO marks (grain, bucket, name, pending) SELECT 5, bucket, 1, 1 FROM observations WHERE trace = 1")
	s.await("/metrics", "faultline_buckets_set_aside 1\n")
	s.await("/api/v1/report?since=1h", `"set_aside"`, "labels have 1 fields")
	wantText(t, s.printed(), "a bucket is set aside")
	truth.Add(s.send(workload.Shape{Calls: 100, Failing: 0.2, End: time.Now().Add(-time.Minute), Seed: 3}))
	eventually(t, func() string { return unless(s.summary("").Calls == truth.Calls, "the other buckets are not counted") })

	s.sql("DELETE FROM observations WHERE trace = 1")
	s.wantCounts(truth)
	s.await("/metrics", "faultline_buckets_set_aside 0\n")
}
