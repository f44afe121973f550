//go:build linux

package e2e

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/mcp-faultline/faultline/internal/query"
	"github.com/mcp-faultline/faultline/internal/testing/workload"
)

type serve struct {
	*process
	dataDir, ingest, ui string
}

// newServe prepares faultline serve on addresses and a directory of its own.
func newServe(t *testing.T, dataDir string, flags ...string) *serve {
	ingest, ui := freeAddr(), freeAddr()
	args := append([]string{binary, "serve", "--data-dir", dataDir, "--otlp-grpc-addr", freeAddr(), "--otlp-http-addr", ingest, "--ui-addr", ui}, flags...)
	s := &serve{newProcess(t, args...), dataDir, "http://" + ingest, "http://" + ui}
	t.Cleanup(func() {
		if s.cmd != nil {
			s.killAll()
		}
	})
	return s
}

func startServe(t *testing.T, flags ...string) *serve { return newServe(t, t.TempDir(), flags...).up() }

func (s *serve) up() *serve {
	s.t.Helper()
	s.start()
	s.wantReady(http.StatusOK)
	return s
}

func (s *serve) wantReady(want int) {
	s.t.Helper()
	eventually(s.t, func() string {
		select {
		case <-s.exited:
			s.t.Fatal("serve has exited")
		default:
		}
		status, body := get(s.ui + "/readyz")
		return unless(status == want, "/readyz:", status, body)
	})
}

// killAll kills the process alone, and checks that its children follow.
func (p *process) killAll() {
	children := p.children()
	p.kill()
	for _, child := range children {
		eventually(p.t, func() string { return unless(!alive(child), "process", child, "was left behind") })
	}
}

func (s *serve) metric(line string) bool {
	_, metrics := get(s.ui + "/metrics")
	return strings.Contains(metrics, "\n"+line)
}

// gauge is NaN while the metric is left out.
func (s *serve) gauge(name string) float64 {
	_, metrics := get(s.ui + "/metrics")
	value := math.NaN()
	_, line, _ := strings.Cut(metrics, "\n"+name+" ")
	_, _ = fmt.Sscan(line, &value)
	return value
}

// await waits for a page to hold the given texts.
func (s *serve) await(path string, texts ...string) {
	s.t.Helper()
	eventually(s.t, func() string {
		_, body := get(s.ui + path)
		return unless(!slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(body, text) }), path, "lacks one of", texts, body[max(0, len(body)-1500):])
	})
}

func (s *serve) summary(filters string) (got query.Summary) {
	_, body := get(s.ui + "/api/v1/summary?since=7d" + filters)
	_ = json.Unmarshal([]byte(body), &got)
	return got
}

// send returns once some traffic has been acknowledged.
func (s *serve) send(shape workload.Shape) workload.Truth {
	s.t.Helper()
	shape.End, shape.Window, shape.Batch, shape.Tools = cmp.Or(shape.End, time.Now()), cmp.Or(shape.Window, time.Second), cmp.Or(shape.Batch, 100), 5
	return shape.Generate(s.post)
}

func (s *serve) post(body []byte) {
	s.t.Helper()
	patience, cancel := context.WithTimeout(s.t.Context(), 2*time.Minute)
	defer cancel()
	must(s.t, workload.Post(patience, s.ingest+"/v1/traces", body))
}

// sql runs a statement on the server's own store.
func (s *serve) sql(statement string) string {
	s.t.Helper()
	store := []string{"--data-dir", s.dataDir}
	if i := slices.Index(s.args, "--clickhouse-url"); i >= 0 {
		store = s.args[i : i+2]
	}
	output, err := run(s.t, nil, "sql", store[0], store[1], statement)
	if err != nil {
		s.t.Fatal(statement, ": ", output)
	}
	return strings.TrimSpace(output)
}

// wantCounts waits for every count to be true and for nothing to be left that could change one.
func (s *serve) wantCounts(truth workload.Truth) {
	s.t.Helper()
	eventually(s.t, func() string {
		idle := s.metric("faultline_backlog_messages 0\n") && s.metric("faultline_unsettled_buckets 0\n")
		time.Sleep(200 * time.Millisecond)
		got := s.summary("")
		return unless(idle && got.Calls == truth.Calls && maps.Equal(got.Categories, truth.Categories), "idle:", idle, "got", got.Calls, got.Categories, "want", truth)
	})
}

// traffic sends calls to each server until stop, retrying as an exporter does. stop
// returns once all that was begun is acknowledged.
func traffic(t *testing.T, servers ...*serve) (stop func() workload.Truth) {
	return trafficOf(t, 1000, 100*time.Millisecond, servers...)
}

func trafficOf(t *testing.T, calls int, rest time.Duration, servers ...*serve) (stop func() workload.Truth) {
	var truth workload.Truth
	var sending sync.WaitGroup
	running, finish := context.WithCancel(t.Context())
	sending.Go(func() {
		for round := uint64(0); running.Err() == nil; round++ {
			// Some rounds are hours old, so that rollups are rebuilt under the faults too.
			end := time.Now().Add(-time.Duration(round%3) * 90 * time.Minute)
			bodies, sent := workload.Shape{
				Calls: calls, Hops: true, Failing: 0.1, Resend: 0.1, End: end, Window: 12 * time.Second, Batch: 400, Tools: 20, Seed: *seed<<32 + round,
			}.Bodies()
			patience, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
			err := workload.PostAll(patience, servers[int(round)%len(servers)].ingest+"/v1/traces", bodies, 3)
			if cancel(); err != nil {
				t.Error(err)
				return
			}
			truth.Add(sent)
			time.Sleep(rest)
		}
	})
	stop = func() workload.Truth {
		finish()
		sending.Wait()
		return truth
	}
	t.Cleanup(func() { stop() })
	return stop
}

type clickhouse struct {
	*process
	dataDir, addr, url string
}

func newClickHouse(t *testing.T, dataDir, addr string, env ...string) *clickhouse {
	c := &clickhouse{process: newProcess(t, binary, "clickhouse", "--data-dir", dataDir, "--addr", addr), dataDir: dataDir, addr: addr}
	t.Cleanup(c.killAll)
	c.env = env
	c.start()
	eventually(t, func() string {
		c.url, _, _ = strings.Cut(c.printed(), "\n")
		return unless(strings.HasPrefix(c.url, "clickhouse://"), "no URL:", c.url)
	})
	return c
}

func startClickHouse(t *testing.T) *clickhouse { return newClickHouse(t, t.TempDir(), freeAddr()) }

// startNATS starts a server, or a cluster.
func startNATS(t *testing.T, nodes int) (servers map[string]*process, url string) {
	var urls, routes []string
	for range nodes {
		urls, routes = append(urls, "nats://"+freeAddr()), append(routes, "nats://"+freeAddr())
	}
	self, err := os.Executable()
	must(t, err)
	servers = map[string]*process{}
	for i := range nodes {
		name, dir := fmt.Sprint("n", i), t.TempDir()
		config := fmt.Sprintf("server_name: %s\nlisten: %q\njetstream { store_dir: %q, sync_interval: always }\n", name, urls[i][len("nats://"):], dir)
		if nodes > 1 {
			config += fmt.Sprintf(`cluster { name: test, listen: %q, routes: ["%s"] }`, routes[i][len("nats://"):], strings.Join(routes, `","`))
		}
		must(t, os.WriteFile(filepath.Join(dir, "nats.conf"), []byte(config), 0o600))
		servers[name] = newProcess(t, self, "nats", filepath.Join(dir, "nats.conf")).start()
	}
	return servers, strings.Join(urls, ",")
}

func connect(t *testing.T, url string) jetstream.JetStream {
	conn, err := nats.Connect(url, nats.MaxReconnects(-1))
	must(t, err)
	t.Cleanup(conn.Close)
	js, err := jetstream.New(conn)
	must(t, err)
	return js
}
