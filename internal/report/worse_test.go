package report

import (
	"fmt"
	"math/rand/v2"
	"testing"
)

// traffic is one server's seen successes and timeouts, each standing for weight calls.
func traffic(server string, calls, failures int, weight float64) (tallies []tally) {
	add := func(category, disposition string, seen int) {
		if n := float64(seen); n > 0 {
			tallies = append(tallies, tally{
				Name: server, Category: category, Disposition: disposition,
				Calls: n * weight, Whole: n * weight, Rated: n * weight, RatedSquares: n * weight * weight,
			})
		}
	}
	add("ok", "ok", calls-failures)
	add("timeout", "retryable", failures)
	return tallies
}

func TestWorseNeedsSizeAndEvidence(t *testing.T) {
	f := func(why string, before, now []tally, longer float64, want int) {
		t.Helper()
		if got := (comparison{now: now, before: before}).worse("server", longer); len(got) != want {
			t.Errorf("%s: got %+v", why, got)
		}
	}
	f("a jump", traffic("a", 1000, 10, 1), traffic("a", 1000, 100, 1), 1, 1)
	f("an outage of a small server", traffic("a", 40, 0, 1), traffic("a", 10, 10, 1), 1, 1)
	f("a fall", traffic("a", 1000, 100, 1), traffic("a", 1000, 10, 1), 1, 0)
	f("a few calls", traffic("a", 20, 1, 1), traffic("a", 20, 5, 1), 1, 0)
	f("a few calls, heavily weighted", traffic("a", 20, 1, 1000), traffic("a", 20, 5, 1000), 1, 0)
	f("traffic tripled", traffic("a", 1000, 50, 1), traffic("a", 3000, 150, 1), 1, 0)
	f("significant, but slight", traffic("a", 1e7, 1e5, 1), traffic("a", 1e7, 1.1e5, 1), 1, 0)
	f("a new server", traffic("b", 1000, 0, 1), traffic("a", 1000, 100, 1), 1, 0)

	only := func(n float64) []tally {
		return []tally{{Name: "a", Category: "timeout", Disposition: "retryable", Calls: n, Whole: n, Unrated: n, UnratedSquares: n}}
	}
	f("failures only, a jump", only(10), only(100), 1, 1)
	f("failures only, a few", only(2), only(7), 1, 0)
	f("failures only, watched for ten times as long", only(10), only(100), 10, 0)
}

func TestChanceIsSeldomWorse(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var c comparison
	const servers = 5000
	for i := range servers {
		calls, rate, weight := 5<<random.IntN(9), []float64{0.002, 0.03, 0.3}[i%3], []float64{1, 20}[i%2]
		for _, period := range []*[]tally{&c.before, &c.now} {
			failures := 0
			for range calls {
				if random.Float64() < rate {
					failures++
				}
			}
			*period = append(*period, traffic(fmt.Sprint(i), calls, failures, weight)...)
		}
	}
	if got := c.worse("server", 1); len(got) > 1 {
		t.Errorf("%d of %d unchanged servers got worse: %+v", len(got), servers, got)
	}
}
