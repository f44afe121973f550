package outcomes_test

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/internal/observation"
	"github.com/mcp-faultline/faultline/internal/redact"
	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
	"github.com/mcp-faultline/faultline/sink"
	"github.com/mcp-faultline/faultline/sink/outcomes"
	"github.com/mcp-faultline/faultline/sink/settle"
)

func TestMain(m *testing.M) { stacktest.Main(m) }

var must = stacktest.Must

// A rig settles and judges only when told to, and by a clock of its own.
type rig struct {
	t       testing.TB
	store   *sink.Store
	settler *settle.Settler
	judge   *outcomes.Judge
	now     time.Time
	// replayed counts the buckets that were read a second time.
	replayed int
}

func newRig(t testing.TB, recent *outcomes.Recent, room int) *rig {
	classifier := classify.BuiltIn()
	r := &rig{t: t, now: time.Now()}
	r.store, _ = stacktest.Store(t)
	r.settler = settle.New(r.store, classifier)
	r.settler.Recent = recent
	r.judge = &outcomes.Judge{
		Store: r.store, Recent: recent, Room: room, Horizon: func(context.Context) (time.Time, error) { return r.now, nil },
		Replay: func(ctx context.Context, buckets []observation.Bucket, each func(observation.Bucket, outcomes.Successes)) error {
			r.replayed += len(buckets)
			return r.settler.Replay(ctx, buckets, each)
		},
	}
	return r
}

func (r *rig) deliver(batch ...observation.Observation) {
	r.t.Helper()
	must(r.t, r.store.Write(r.t.Context(), batch))
	must(r.t, r.settler.Settle(r.t.Context()))
	must(r.t, r.judge.CatchUp(r.t.Context()))
}

const allOutcomes = "outcomes(since = 86400, until = now() + 86400)"

func (r *rig) want(columns, want string) {
	r.t.Helper()
	sameLines(r.t, stacktest.Rows(r.t, r.store, "SELECT "+columns+" FROM "+allOutcomes+" ORDER BY time"), want)
}

func sameLines(t testing.TB, got, want string) {
	t.Helper()
	gotLines, wantLines := strings.Split(got, "\n"), strings.Split(want, "\n")
	for i := range min(len(gotLines), len(wantLines)) {
		if gotLines[i] != wantLines[i] {
			t.Fatalf("line %d is %q, want %q", i+1, gotLines[i], wantLines[i])
		}
	}
	if len(gotLines) != len(wantLines) {
		t.Fatalf("got %d lines, want %d", len(gotLines), len(wantLines))
	}
}

var midnight = time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)

// A call is all that the definition of a retry speaks of.
type call struct {
	id         uint64
	caller     string
	start, end time.Duration
	arguments  uint32
	category   classify.Category
	wait       time.Duration
}

// observations are a gateway's span, which sees no failure, and the server's, which does.
func (c call) observations() []observation.Observation {
	names := observation.Names{Server: "crm", Method: "tools/call", Tool: "search"}
	outer := observation.Observation{
		Trace: c.id, Span: 1, Start: midnight.Add(c.start).UnixMicro(), Duration: (c.end - c.start).Microseconds(), Arguments: c.arguments, Caller: c.caller,
		Labels: &observation.Labels{Source: "gateway", Signal: observation.Span, Role: observation.Gateway, Weight: 1, Names: names},
	}
	if c.category == "" {
		return []observation.Observation{outer}
	}
	verdict := classify.Verdict{Category: c.category, Disposition: c.category.Disposition(), Owner: c.category.Owner(), RetryAfterSeconds: new(c.wait.Seconds())}
	inner := outer
	inner.Span, inner.Parent, inner.Failure = 2, 1, string((&observation.Failure{Verdict: &verdict}).Append(nil))
	inner.Labels = &observation.Labels{Source: "crm", Signal: observation.Span, Role: observation.Server, Weight: 1, Names: names}
	return []observation.Observation{outer, inner}
}

// byDefinition follows the definition to the letter, with no thought of speed. The calls are in order.
func byDefinition(calls []call) string {
	retryOf := func(c call) int {
		return slices.IndexFunc(calls, func(next call) bool {
			return c.category != "" && next.caller == c.caller && next.start >= c.end && next.start <= c.end+min(c.wait+10*time.Minute, time.Hour) &&
				(c.category.Owner() == classify.OwnerCaller || !redact.ArgumentsDiffer(c.arguments, next.arguments))
		})
	}
	var lines []string
	isRetry := map[int]bool{}
	for i, c := range calls {
		benign := c.category != "" && c.category.Disposition() == classify.Benign
		if next := retryOf(c); next >= 0 && (!benign || isRetry[i]) {
			isRetry[next] = true
		}
		if c.category == "" || benign {
			continue
		}
		last, retries := c, 0
		for next := retryOf(last); next >= 0; next = retryOf(last) {
			last, retries = calls[next], retries+1
		}
		outcome, recovery := "not_retried", time.Duration(0)
		if last.category == "" {
			outcome, recovery = "recovered", last.start-c.end
		} else if retries > 0 || isRetry[i] {
			outcome = "gave_up"
		}
		lines = append(lines, fmt.Sprint(outcome, " ", retries, " ", recovery.Milliseconds(), " ", isRetry[i]))
	}
	return strings.Join(lines, "\n")
}

func randomCalls(random *rand.Rand) (calls []call) {
	categories := []classify.Category{"", "", classify.Unavailable, classify.Unavailable, classify.RateLimited, classify.NotFound, classify.PaymentRequired, classify.Cancelled}
	for i, second := range random.Perm(8 * 3600)[:500] {
		c := call{
			id: uint64(i + 1), caller: fmt.Sprint("user", random.IntN(1+random.IntN(8))), start: time.Duration(second-4*3600) * time.Second,
			arguments: []uint32{0, 1, 1, 2, 2, 3, 1<<31 | 1, 1<<31 | 2}[random.IntN(8)], category: categories[random.IntN(len(categories))],
		}
		if c.end = c.start + time.Duration(1+random.IntN(1+random.IntN(200)))*time.Second; c.category == classify.RateLimited {
			c.wait = time.Duration(random.IntN(1+random.IntN(90))) * time.Minute
		}
		calls = append(calls, c)
	}
	slices.SortFunc(calls, func(a, b call) int { return cmp.Compare(a.start, b.start) })
	return calls
}

func TestRandomCallsGetTheOutcomesOfTheDefinition(t *testing.T) {
	t.Parallel()
	for seed, way := range []struct {
		name   string
		recent *outcomes.Recent
		room   int
	}{{"as usual", &outcomes.Recent{}, 0}, {"after a restart, with little room", nil, 150}} {
		t.Run(way.name, func(t *testing.T) {
			t.Parallel()
			r, random := newRig(t, way.recent, way.room), rand.New(rand.NewPCG(uint64(seed), 0))
			calls := randomCalls(random)
			var all []observation.Observation
			for _, c := range calls {
				all = append(all, c.observations()...)
			}
			random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
			// The last few come alone, so that most of what they change is outside their rounds.
			for _, size := range []int{len(all) / 2, len(all) - len(all)/2 - 24, 12, 6, 3, 3} {
				r.deliver(all[:size]...)
				all = all[size:]
			}
			r.want("outcome, retries, round(ifNull(recovery_seconds, 0) * 1000), is_retry", byDefinition(calls))
			if (r.replayed > 0) != (way.recent == nil) {
				t.Errorf("%d buckets were read again", r.replayed)
			}
		})
	}
}
