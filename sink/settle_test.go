package sink_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/internal/observation"
	"github.com/mcp-faultline/faultline/internal/pause"
	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
	"github.com/mcp-faultline/faultline/sink"
	"github.com/mcp-faultline/faultline/sink/settle"
)

var noon = time.Date(2026, 3, 10, 12, 0, 0, 0, time.UTC)

const (
	buckets = "calls(since = '2020-01-01', until = '2030-01-01', step = 5)"
	hours   = "calls(since = '2020-01-01', until = '2030-01-01', step = 0)"
	details = "failures(since = '2020-01-01', until = '2030-01-01')"
)

// A bench is a store that the test settles by hand.
type bench struct {
	*testing.T
	store *sink.Store
	next  uint64
}

func newBench(t *testing.T) *bench {
	t.Parallel()
	store, _ := stacktest.Store(t)
	return &bench{T: t, store: store}
}

func (b *bench) calls(n int, at time.Time, server, failure string) []observation.Observation {
	labels := &observation.Labels{Source: "gateway", Signal: observation.Span, Weight: 1, Names: observation.Names{Method: "tools/call", Server: server}}
	batch := make([]observation.Observation, n)
	for i := range batch {
		b.next++
		batch[i] = observation.Observation{Trace: b.next, Span: b.next, Start: at.UnixMicro(), Duration: 20_000, Labels: labels}
		if failure != "" {
			batch[i].Failure = string((&observation.Failure{Evidence: classify.Evidence{Error: failure}}).Append(nil))
		}
	}
	return batch
}

func (b *bench) write(batches ...[]observation.Observation) {
	b.Helper()
	stacktest.Must(b, b.store.Write(b.Context(), slices.Concat(batches...)))
}

func (b *bench) settler(rules ...classify.Rule) *settle.Settler {
	classifier, err := classify.New(classify.Config{Rules: rules})
	stacktest.Must(b, err)
	return settle.New(b.store, classifier)
}

func (b *bench) settle() {
	b.Helper()
	stacktest.Must(b, b.settler().Settle(b.Context()))
}

func (b *bench) want(query, want string) {
	b.Helper()
	if got := stacktest.Rows(b, b.store, query); got != want {
		b.Errorf("%s\ngot  %s\nwant %s", query, got, want)
	}
}

func (b *bench) exec(statement string) {
	b.Helper()
	stacktest.Must(b, b.store.Conn.Exec(b.Context(), statement))
}

func TestRacingAndInterruptedSettlersCountOnce(t *testing.T) {
	b := newBench(t)
	ctx, stop := context.WithCancel(t.Context())
	var settlers sync.WaitGroup
	for i := range 3 {
		settler := b.settler()
		settlers.Go(func() {
			// Each is cut off at ever later points of a round.
			for limit := time.Duration(i+1) * time.Millisecond; ctx.Err() == nil; limit += limit / 4 {
				attempt, cancel := context.WithTimeout(ctx, limit)
				_ = settler.Settle(attempt)
				cancel()
			}
		})
	}
	for i := range 20 {
		at := noon.Add(time.Duration(i%3) * 5 * time.Second)
		batch := slices.Concat(b.calls(45, at, "crm", ""), b.calls(5, at, "crm", "HTTP 429"))
		b.write(batch)
		b.write(batch[20:]) // Redelivered, in another grouping.
	}
	stop()
	settlers.Wait()
	b.settle()
	for _, view := range []string{buckets, hours} {
		b.want("SELECT sum(calls), sumIf(calls, category = 'rate_limited') FROM "+view, "1000 100")
	}
	b.want("SELECT count() FROM "+details, "100")
}

func TestOnlyCommittedVersionsShowAndReplacedOnesAreSwept(t *testing.T) {
	b := newBench(t)
	b.write(b.calls(3, noon, "crm", "HTTP 429"))
	b.settle()
	b.write(b.calls(2, noon, "crm", "HTTP 429"))
	b.settle()
	b.want("SELECT sum(calls) FROM call_versions", "16")
	// What a settler leaves when it is killed before its commit.
	b.exec("INSERT INTO call_versions (grain, bucket, version, calls) SELECT 5, max(bucket), max(version) + 1, 1000 FROM commits")
	b.want("SELECT sum(calls) FROM "+buckets, "5")

	sweeper := sink.Sweeper{Store: b.store}
	stacktest.Must(t, sweeper.Sweep(t.Context(), 0))
	b.want("SELECT sum(calls) FROM call_versions WHERE calls < 1000", "10")
	b.want("SELECT count() FROM failure_versions", "5")
	b.want("SELECT count() FROM commits", "2")
	b.want("SELECT sum(calls) FROM "+hours, "5")

	// The next sweep goes by when a version was committed, however old its bucket.
	b.write(b.calls(1, noon, "crm", "HTTP 402"))
	b.settle()
	stacktest.Must(t, sweeper.Sweep(t.Context(), 0))
	b.want("SELECT (SELECT count() FROM failure_versions), count() FROM commits WHERE grain = 5", "6 1")
}

func TestSpentMarksAreSwept(t *testing.T) {
	b := newBench(t)
	// Each was cleared by two settlers.
	b.exec("INSERT INTO marks (grain, bucket, name, pending) SELECT 5, 86400, number, -1 FROM numbers(6000)")
	b.write(b.calls(1, noon, "crm", ""))
	stacktest.Must(t, b.store.SweepMarks(t.Context()))
	b.want("SELECT count(), sum(pending) FROM marks", "1 1")
}

// keepSettling runs a settler until the test ends, or stop is called.
func (b *bench) keepSettling(settler *settle.Settler, share sink.Share) (stop func()) {
	ctx, cancel := context.WithCancel(b.Context())
	var running sync.WaitGroup
	running.Go(func() { settler.Run(ctx, nil, func() sink.Share { return share }) })
	stop = func() { cancel(); running.Wait() }
	b.Cleanup(stop)
	return stop
}

func (b *bench) await(query, want string) {
	b.Helper()
	for deadline := time.Now().Add(time.Minute); stacktest.Rows(b, b.store, query) != want && time.Now().Before(deadline); {
		time.Sleep(100 * time.Millisecond)
	}
	b.want(query, want)
}

func TestEachSettlerTakesOnlyItsShare(t *testing.T) {
	b := newBench(t)
	for at := noon; at.Before(noon.Add(3 * time.Minute)); at = at.Add(5 * time.Second) {
		b.write(b.calls(1, at, "crm", ""))
	}
	for place, want := range []string{"12 24", "24 12", "36 0"} {
		stop := b.keepSettling(b.settler(), sink.Share{Place: place, Of: 3})
		b.await("SELECT sum(calls), (SELECT toUInt8(sum(pending)) FROM marks WHERE grain = 5) FROM "+buckets, want)
		stop()
	}
}

func TestAPanicSetsAsideOnlyItsBucket(t *testing.T) {
	b := newBench(t)
	for i := range 8 {
		b.write(b.calls(1, noon.Add(time.Duration(i)*5*time.Second), "crm", ""))
	}
	b.write(b.calls(10, noon.Add(15*time.Second), "crm", "HTTP 429"))
	stop := b.keepSettling(settle.New(b.store, nil), sink.Share{}) // Without a classifier, it panics at a failure.
	b.await("SELECT kind, formatDateTime(since, '%T'), until - since, startsWith(cause, 'settling observations: panic') FROM gaps", "set_aside 12:00:15 5 1")
	b.want("SELECT sum(calls) FROM "+buckets, "7")
	stop()

	b.settle()
	b.want("SELECT sum(calls), (SELECT count() FROM gaps) FROM "+hours, "18 0")
}

func TestAnHourThatFailsHoldsUpNoBucket(t *testing.T) {
	b := newBench(t)
	b.exec("ALTER TABLE call_versions ADD CONSTRAINT no_hours CHECK grain = 5")
	b.write(b.calls(1, noon, "crm", ""))
	defer b.keepSettling(b.settler(), sink.Share{})()
	b.await("SELECT kind, until - since FROM gaps", "set_aside 3600")
	b.write(b.calls(2, noon, "crm", ""))
	b.await("SELECT sum(calls) FROM "+buckets, "3")

	b.exec("ALTER TABLE call_versions DROP CONSTRAINT no_hours")
	b.await("SELECT sum(calls), (SELECT count() FROM gaps) FROM call_versions WHERE grain = 3600", "3 0")
}

func TestRangesUseHoursInsideAndBucketsAtTheEdges(t *testing.T) {
	b := newBench(t)
	for minutes := 0; minutes < 180; minutes += 20 {
		b.write(b.calls(1, noon.Add(time.Duration(minutes)*time.Minute), "crm", ""))
	}
	b.settle()
	b.want(fmt.Sprintf("SELECT formatDateTime(time, '%%R'), calls FROM calls(since = %d, until = %d, step = 0) ORDER BY time",
		noon.Add(30*time.Minute).Unix(), noon.Add(140*time.Minute).Unix()), "12:40 1\n13:00 3\n14:00 1")
	b.want("SELECT round(latency_ms[1]), latency_calls FROM "+hours+" LIMIT 1", "21 [3]")
}

func TestRetentionDropsDetailAndKeepsHours(t *testing.T) {
	const day = 24 * time.Hour
	b := newBench(t)
	keep := sink.Retention{Detail: 30 * day, Rollups: 400 * day}
	ancient, old := noon.Add(-500*day), noon.Add(-40*day)
	b.write(b.calls(1, ancient, "crm", ""), b.calls(10, old, "crm", "HTTP 429"), b.calls(100, noon, "crm", "HTTP 429"))
	stacktest.Must(t, b.store.Expire(t.Context(), noon, keep))
	b.want("SELECT count() FROM observations", "111") // Nothing goes before it is counted.

	b.settle()
	stacktest.Must(t, b.store.Expire(t.Context(), noon, keep))
	b.want("SELECT count() FROM observations", "100")
	b.want("SELECT count() FROM "+details, "100")
	b.want("SELECT sum(calls) FROM "+buckets, "110")

	// The seal only advances, and a straggler behind it cannot overwrite its hour.
	stacktest.Must(t, b.store.Expire(t.Context(), noon, sink.Retention{Detail: 90 * day, Rollups: 400 * day}))
	b.write(b.calls(1, old, "crm", ""))
	b.settle()
	b.want("SELECT sum(calls) FROM "+hours, "110")
}

func TestJunkNamesNeverPushOutARealServer(t *testing.T) {
	b := newBench(t)
	b.write(b.calls(1, noon.Add(-2*time.Hour), "down", ""))
	b.settle()
	batches := [][]observation.Observation{b.calls(1, noon, "quiet", ""), b.calls(1, noon, "down", "HTTP 503")}
	for i := range 1400 {
		batches = append(batches, b.calls(2, noon.Add(time.Duration(i%2)*time.Minute), fmt.Sprint("junk", i), "HTTP 404"))
	}
	b.write(batches...)
	b.settle()
	for _, view := range []string{buckets, hours} {
		b.want("SELECT max(names) <= 501, sum(n) FROM (SELECT uniqExact(server) AS names, sum(calls) AS n FROM "+view+" GROUP BY time)", "1 2803")
		b.want("SELECT server, sum(calls) FROM "+view+" WHERE server IN ('quiet', 'down') GROUP BY server ORDER BY server", "down 2\nquiet 1")
	}
	b.want("SELECT uniqExact(server) FROM "+details, "1401")
}

func TestReclassifyAppliesNewRulesToDetailAndRollups(t *testing.T) {
	b := newBench(t)
	b.write(b.calls(2, noon.Add(-3*time.Hour), "crm", "the flange is agog"), b.calls(3, noon, "crm", "the flange is agog"), b.calls(4, noon, "crm", ""))
	b.settle()
	rule := classify.Rule{Name: "flange", Text: []string{"flange"}, Category: classify.Busy}
	stacktest.Must(t, b.settler(rule).Reclassify(t.Context(), noon.Add(-time.Hour), func(int, time.Time) {}))
	for _, view := range []string{buckets, hours} {
		b.want("SELECT category, sum(calls) FROM "+view+" GROUP BY category ORDER BY category", "busy 3\nok 4\nunknown 2")
	}
	b.want("SELECT countIf(category = 'busy') FROM "+details, "3")
}

func TestMigrationResumesAndRefusesANewerSchema(t *testing.T) {
	b := newBench(t)
	b.write(b.calls(3, noon, "crm", ""))
	// As if a start had been killed halfway through the first migration.
	for _, statement := range []string{"TRUNCATE TABLE schema_versions", "DROP TABLE seals", "DROP VIEW calls"} {
		b.exec(statement)
	}
	stacktest.Must(t, b.store.Migrate(t.Context()))
	b.settle()
	b.want("SELECT sum(calls) FROM "+hours, "3")

	b.exec("INSERT INTO schema_versions SELECT 999")
	if err := b.store.Migrate(t.Context()); !errors.As(err, &sink.NewerSchemaError{}) {
		t.Errorf("got %v, want a NewerSchemaError", err)
	}
}

func TestEachFannedOutCallHasItsOwnSendersNames(t *testing.T) {
	b := newBench(t)
	labels := func(role observation.Role, traits observation.Traits, names observation.Names) *observation.Labels {
		names.Method = "initialize"
		return &observation.Labels{Source: "gateway", Signal: observation.Span, Weight: 1, Role: role, Traits: traits, Names: names}
	}
	backends := []*observation.Labels{
		labels(observation.Gateway, observation.Outbound|observation.Forwards, observation.Names{Server: "crm"}),
		labels(observation.Gateway, observation.Outbound|observation.Forwards, observation.Names{Server: "files"}),
	}
	for trace, client := range []string{"editor", "robot"} {
		hops := []observation.Observation{{Trace: uint64(trace + 1), Span: 1, Start: noon.UnixMicro(), Duration: 90, Labels: labels(observation.Gateway, 0, observation.Names{Client: client})}}
		for i, backend := range backends {
			hops = append(hops, observation.Observation{Trace: uint64(trace + 1), Span: uint64(i + 2), Parent: 1, Start: noon.UnixMicro() + 10, Duration: 50, Labels: backend})
		}
		b.write(hops)
	}
	b.settle()
	b.want("SELECT server, client, sum(calls) FROM "+buckets+" GROUP BY ALL ORDER BY ALL", "crm editor 1\ncrm robot 1\nfiles editor 1\nfiles robot 1")
}

func TestFewTracesAmongManyCrossBuckets(t *testing.T) {
	b := newBench(t)
	random := rand.New(rand.NewPCG(1, 2))
	var early, late []observation.Observation
	for i := range 4 {
		for n, o := range b.calls(10_000, noon.Add(time.Duration(i+1)*5*time.Second-time.Millisecond), "crm", "") {
			o.Trace = random.Uint64()
			if early = append(early, o); n%100 == 0 {
				inner := o
				inner.Span, inner.Parent, inner.Start, inner.Duration = o.Span+1<<32, o.Span, o.Start+2000, 10_000
				inner.Labels = new(*o.Labels)
				inner.Labels.Source, inner.Labels.Role = "crm", observation.Server
				inner.Failure = b.calls(1, noon, "", "HTTP 429")[0].Failure
				late = append(late, inner)
			}
		}
	}
	b.write(early, late[:300])
	b.settle()
	b.write(late[300:]) // Their parents' bucket is now only a neighbour.
	b.settle()
	b.want("SELECT sum(calls), sumIf(calls, category = 'rate_limited') FROM "+buckets, "40000 400")
}

func TestABacklogsBucketWaitsUntilItIsFilled(t *testing.T) {
	b := newBench(t)
	ctx, stop := context.WithCancel(t.Context())
	var running sync.WaitGroup
	defer running.Wait()
	defer stop()
	settler := b.settler()
	var filling atomic.Uint32
	fill := func(at time.Time) {
		filling.Store(uint32(observation.BucketAt(at)))
		settler.Filling([]observation.Bucket{observation.BucketAt(at)})
	}
	fill(noon)
	b.write(b.calls(1, noon, "crm", ""), b.calls(10, noon.Add(time.Minute), "crm", ""))
	running.Go(func() {
		for pause.For(ctx, 10*time.Millisecond) {
			settler.Filling([]observation.Bucket{observation.Bucket(filling.Load())})
		}
	})
	running.Go(func() { settler.Run(ctx, nil, func() sink.Share { return sink.Share{} }) })
	after := func(before string) (sum string) {
		for sum = before; sum == before && pause.For(ctx, 20*time.Millisecond); {
			sum = stacktest.Rows(b, b.store, "SELECT sum(calls) FROM "+buckets)
		}
		return sum
	}
	if got := after("0"); got != "10" {
		t.Fatalf("%s calls show while one bucket is being filled", got)
	}
	fill(time.Time{})
	if got := after("10"); got != "11" {
		t.Errorf("%s calls show once it is whole", got)
	}
}

func TestALogOfFailuresDoesNotDoubleThoseOfItsSpans(t *testing.T) {
	b := newBench(t)
	lines := b.calls(3, noon.Add(30*time.Millisecond), "crm", "HTTP 429")
	for i := range lines {
		lines[i].Span, lines[i].Labels = 0, new(*lines[i].Labels)
		lines[i].Labels.Signal = observation.Event
	}
	lines[2].Start += 3e6 // No span tells of this one.
	b.write(b.calls(7, noon, "crm", ""), b.calls(2, noon, "crm", "failed"), b.calls(1, noon.Add(-3*time.Second), "crm", "HTTP 402"), lines)
	b.settle()
	b.want("SELECT category, sum(calls), sum(rated) FROM "+buckets+" GROUP BY ALL ORDER BY ALL", "ok 7 7\npayment_required 1 1\nrate_limited 3 2")
	b.want("SELECT count() FROM "+details, "4")
}
