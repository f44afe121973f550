package outcomes_test

import (
	"fmt"
	"runtime"
	"runtime/metrics"
	"strconv"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/internal/observation"
	"github.com/mcp-faultline/faultline/internal/server"
	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
	"github.com/mcp-faultline/faultline/internal/testing/workload"
	"github.com/mcp-faultline/faultline/sink"
	"github.com/mcp-faultline/faultline/sink/calls"
	"github.com/mcp-faultline/faultline/sink/outcomes"
)

func number(b *testing.B, store *sink.Store, sql string) float64 {
	n, err := strconv.ParseFloat(stacktest.Rows(b, store, sql), 64)
	must(b, err)
	return n
}

// cpuOf returns the CPU seconds that work takes, in this process and in ClickHouse.
func cpuOf(b *testing.B, store *sink.Store, work func()) float64 {
	spent := func() float64 {
		var usage syscall.Rusage
		must(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
		return float64(usage.Utime.Nano()+usage.Stime.Nano())/1e9 +
			number(b, store, "SELECT sum(value) / 1e6 FROM system.events WHERE event IN ('UserTimeMicroseconds', 'SystemTimeMicroseconds')")
	}
	before := spent()
	work()
	return spent() - before
}

// The stack takes its data for a recording, so that the judge runs only when asked and can be timed apart.
func BenchmarkTheUsualTraffic(b *testing.B) {
	const spans = 1_000_000
	for b.Loop() {
		stack := stacktest.Start(b, func(o *server.Options) { o.Recording = true })
		bodies, _ := workload.Shape{Calls: spans, Failing: 0.05, End: time.Now(), Window: time.Minute, Batch: 1000, Tools: 400, Seed: 1}.Bodies()
		counting := cpuOf(b, stack.Store, func() {
			must(b, workload.PostAll(b.Context(), stack.IngestURL+"/v1/traces", bodies, 4))
			for waiting := true; waiting; time.Sleep(100 * time.Millisecond) {
				backlog, err := stack.Queue.Backlog(b.Context())
				must(b, err)
				waiting = backlog.Messages > 0
			}
			must(b, stack.Store.WaitSettled(b.Context()))
		})
		judging := cpuOf(b, stack.Store, stack.Settle)
		// The settler notes a bucket's successes each time that it settles it.
		settled := number(b, stack.Store, "SELECT sum(seen) FROM call_versions WHERE grain = 5")
		noting := cpuOf(b, stack.Store, func() { noteSuccesses(int(settled)) })
		b.ReportMetric(counting+judging, "cpu-s")
		b.ReportMetric(100*(judging+noting)/(counting+judging), "%cpu")
		// A failure's row gains a key of 8 bytes that do not compress. Its other new columns are empty here.
		b.ReportMetric(100*number(b, stack.Store, `
			SELECT (sumIf(bytes_on_disk, table = 'outcome_versions') + 8 * sumIf(rows, table = 'failure_versions')) / sum(bytes_on_disk)
			FROM system.parts WHERE active AND database = currentDatabase()`), "%disk")

		// Under live traffic, this is paid after each rest.
		last := observation.Bucket(number(b, stack.Store, "SELECT toUInt32(max(bucket)) FROM commits WHERE grain = 5"))
		must(b, stack.Store.InsertMarks(b.Context(), []sink.Mark{sink.NewMark(sink.GrainChanged, last, sink.Extent{})}))
		b.ReportMetric(1e6*cpuOf(b, stack.Store, stack.Settle)/number(b, stack.Store, "SELECT count() FROM "+allOutcomes), "µs/failure-again")
	}
}

func noteSuccesses(n int) {
	o := call{caller: "user-1234"}.observations()
	c := calls.Call{Root: &o[0], Hops: []*observation.Observation{&o[0]}, Names: o[0].Labels.Names, Caller: o[0].Caller, Counted: true}
	var bucket outcomes.Successes
	for i := range n {
		if bucket.Add(&c); i%80_000 == 0 {
			bucket = outcomes.Successes{}
		}
	}
}

// Each caller fails and then succeeds, all within a minute.
func BenchmarkAMillionCallers(b *testing.B) {
	const callers, batch = 1_000_000, 50_000
	for b.Loop() {
		r := newRig(b, &outcomes.Recent{}, 0)
		for from := 0; from < callers; from += batch {
			var all []observation.Observation
			for i := from; i < from+batch; i++ {
				start := time.Duration(i) * time.Minute / callers
				c := call{id: uint64(2*i + 1), caller: fmt.Sprint("user", i), start: start, end: start + time.Second, category: classify.Unavailable}
				all = append(all, c.observations()[1])
				c.id, c.start, c.end, c.category = c.id+1, c.start+2*time.Second, c.end+2*time.Second, ""
				all = append(all, c.observations()...)
			}
			must(b, r.store.Write(b.Context(), all))
		}
		must(b, r.settler.Settle(b.Context()))
		var peak uint64
		b.ReportMetric(cpuOf(b, r.store, func() { peak = peakHeapOf(func() { must(b, r.judge.CatchUp(b.Context())) }) }), "cpu-s")
		b.ReportMetric(float64(peak)/1e6, "live-MB")
		if recovered := number(b, r.store, "SELECT countIf(outcome = 'recovered') FROM "+allOutcomes); recovered != callers {
			b.Errorf("%v recovered", recovered)
		}
	}
}

func peakHeapOf(work func()) (peak uint64) {
	runtime.GC()
	done, live := make(chan struct{}), []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	var watching sync.WaitGroup
	watching.Go(func() {
		for ticks := time.Tick(20 * time.Millisecond); ; {
			select {
			case <-ticks:
				metrics.Read(live)
				peak = max(peak, live[0].Value.Uint64())
			case <-done:
				return
			}
		}
	})
	work()
	close(done)
	watching.Wait()
	return peak
}
