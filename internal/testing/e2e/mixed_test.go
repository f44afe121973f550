//go:build linux

package e2e

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/internal/client"
	"github.com/mcp-faultline/faultline/internal/pause"
	"github.com/mcp-faultline/faultline/internal/query"
	"github.com/mcp-faultline/faultline/internal/testing/workload"
)

var faults = flag.Int("faults", 0, "the number of faults that TestMixedFaults injects")

// A fault does its harm, lets it last for a while, and starts what it has stopped.
type fault struct {
	name   string
	inject func(lasting time.Duration)
}

func faultsOf(kind string, p *process) []fault {
	ending := func(signal syscall.Signal) func(time.Duration) {
		return func(lasting time.Duration) {
			p.signal(signal)
			time.Sleep(lasting / 4)
			p.start()
		}
	}
	return []fault{
		{kind + " killed", ending(syscall.SIGKILL)},
		{kind + " terminated", ending(syscall.SIGTERM)},
		{kind + " frozen", func(lasting time.Duration) { p.pause(); time.Sleep(lasting); p.resume() }},
	}
}

// Two servers of every role share a NATS and a ClickHouse, and up to three of the four are hit at a time.
func TestMixedFaults(t *testing.T) {
	if *faults == 0 {
		t.Skip("it needs -faults N")
	}
	servers, url := startNATS(t, 1)
	store := startClickHouse(t)
	targets := [][]fault{faultsOf("NATS", servers["n0"]), faultsOf("ClickHouse", store.process)}
	var both []*serve
	for range 2 {
		wire := newTripwire(t, store.addr)
		s := startServe(t, "--nats-url", url, "--clickhouse-url", strings.Replace(store.url, store.addr, wire.addr, 1))
		own := faultsOf("serve", s.process)
		for _, table := range []string{"marks", "receipts", "commits", "outcome_versions"} {
			own = append(own, fault{"serve killed at, or waiting for, an insert into " + table, func(time.Duration) {
				wire.text.Store(new("INSERT INTO " + table))
				select {
				case <-wire.tripped:
				case <-time.After(2 * time.Second):
				}
				s.kill()
				if wire.text.Store(nil); len(wire.tripped) > 0 {
					<-wire.tripped
				}
				s.start()
			}})
		}
		both, targets = append(both, s), append(targets, own)
	}
	s := both[0]
	counts := s.sql("SELECT data_paths[1] FROM system.tables WHERE database = 'faultline' AND name = 'call_versions'")
	targets[1] = append(targets[1], fault{"a file of counts cut short", func(time.Duration) {
		store.killAll()
		if files, _ := filepath.Glob(counts + "5-*/data.bin"); len(files) > 0 {
			must(t, os.Truncate(files[len(files)/2], 10))
		}
		store.start()
	}})

	agents := workload.Simulate(*seed, time.Now().Add(-5*time.Hour), 3+*faults/50)
	retries := agents.Batches(*faults)
	stopTraffic, stopCorrecting := trafficOf(t, 100, 400*time.Millisecond, both...), keepCorrecting(t, both)
	random, injected, began := rand.New(rand.NewPCG(*seed, 2)), map[string]int{}, time.Now()
	for done := 0; done < *faults; {
		volley := random.Perm(len(targets))[:min(1+random.IntN(3), *faults-done)]
		var harm sync.WaitGroup
		for _, target := range volley {
			f := targets[target][random.IntN(len(targets[target]))]
			// One in twenty outlasts a lease, and the wait for an acknowledgement.
			after, lasting := time.Duration(random.IntN(1200))*time.Millisecond, time.Duration(random.IntN(1500)+random.IntN(20)/19*6000)*time.Millisecond
			harm.Go(func() { time.Sleep(after); f.inject(lasting) })
			if injected[f.name], done = injected[f.name]+1, done+1; done%50 == 0 {
				t.Logf("%d faults after %s", done, time.Since(began).Round(time.Second))
			}
		}
		harm.Wait()
		for _, s := range both {
			s.keepStarting()
		}
		for _, spans := range retries[done-len(volley) : done] {
			both[random.IntN(2)].post(workload.Protobuf(spans...))
		}
	}
	corrected, truth := stopCorrecting(), stopTraffic()
	t.Logf("%d calls, %d failures with known outcomes, %d corrections and undoings, and these faults: %v", truth.Calls, len(agents.Truth), corrected, injected)

	const all, sent = "(since = now() - 86400, until = now() + 3600", " WHERE server != 'library'"
	// A problem is a conflict exactly if its correction stands.
	_, list := get(s.ui + "/api/v1/corrections")
	standing := "JSONExtract(" + query.Quote(gjson.Get(list, "corrections.#.problem").Raw) + ", 'Array(String)')"
	var causes []string
	for category, n := range truth.Categories {
		causes = append(causes, fmt.Sprint(category, " ", n))
	}
	slices.Sort(causes)
	const uncorrected = "SELECT if(category = 'conflict', 'not_found', category) AS cause, "
	for _, check := range [][2]string{
		{"SELECT sum(seen) FROM calls" + all + ", step = 5)" + sent, fmt.Sprint(truth.Calls)},
		{"SELECT sum(seen) FROM calls" + all + ", step = 0)" + sent, fmt.Sprint(truth.Calls)},
		{uncorrected + "sum(seen) FROM calls" + all + ", step = 0)" + sent + " AND category != 'ok' GROUP BY cause ORDER BY cause", strings.Join(causes, "\n")},
		{uncorrected + "count() FROM failures" + all + ")" + sent + " GROUP BY cause ORDER BY cause", strings.Join(causes, "\n")},
		{"SELECT countIf((category = 'conflict') != has(" + standing + ", problem)) FROM failures" + all + ")", "0"},
		{"SELECT sum(seen) = (SELECT count() FROM failures" + all + ") WHERE category = 'conflict') FROM calls" + all + ", step = 0) WHERE category = 'conflict'", "1"},
		{workload.TruthSQL, agents.Want()},
		{"SELECT count() FROM gaps", "0"},
	} {
		for deadline := time.Now().Add(10 * time.Minute); ; time.Sleep(time.Second) {
			idle := s.metric("faultline_backlog_messages 0\n") && s.metric("faultline_unsettled_buckets 0\n")
			got := strings.ReplaceAll(s.sql(check[0]), "\t", " ")
			if idle && got == check[1] {
				break
			}
			if time.Now().After(deadline) {
				t.Fatalf("%s (idle: %t)\ngot  %s\nwant %s", check[0], idle, got, check[1])
			}
		}
	}
}

// keepStarting does a supervisor's job: a start gives up if its services die under it too often.
func (s *serve) keepStarting() {
	eventually(s.t, func() string {
		select {
		case <-s.exited:
			s.start()
		default:
		}
		status, body := get(s.ui + "/metrics")
		return unless(status == http.StatusOK && strings.Contains(body, "faultline_unsettled_buckets") && strings.Contains(body, "faultline_backlog_messages"), "not up:", status)
	})
}

// keepCorrecting turns the problems of one cause into conflicts and back, until stop, which says how often that was acknowledged.
func keepCorrecting(t *testing.T, servers []*serve) (stop func() int64) {
	running, finish := context.WithCancel(t.Context())
	var correcting sync.WaitGroup
	var acknowledged atomic.Int64
	var refusal atomic.Value
	correcting.Go(func() {
		var problems []string
		// Each has more to settle again than the last, so they come ever further apart.
		for random := rand.New(rand.NewPCG(*seed, 3)); pause.For(running, time.Duration(2+acknowledged.Load()/4)*time.Second); {
			s := servers[random.IntN(len(servers))]
			if len(problems) == 0 {
				_, report := get(s.ui + "/api/v1/report?since=1d&top=100")
				for _, id := range gjson.Get(report, `problems.#(category=="`+string(classify.NotFound)+`")#.id`).Array() {
					problems = append(problems[:min(len(problems), 2)], id.Str)
				}
				continue
			}
			request := client.Request{Method: http.MethodPut, Path: "/api/v1/problems/" + problems[random.IntN(len(problems))] + "/correction", Body: []byte(`{"category":"conflict"}`)}
			if random.IntN(3) == 0 {
				request.Method, request.Body = http.MethodDelete, nil
			}
			if body, err := (&client.Client{HTTP: &http.Client{Timeout: 20 * time.Second}, URL: s.ui}).Do(t.Context(), request); err == nil {
				body.Close()
				acknowledged.Add(1)
			} else {
				refusal.Store(err.Error())
			}
		}
	})
	stop = func() int64 {
		finish()
		correcting.Wait()
		return acknowledged.Load()
	}
	t.Cleanup(func() { stop() })
	eventually(t, func() string { return unless(acknowledged.Load() > 0, "no correction is made:", refusal.Load()) })
	return stop
}
