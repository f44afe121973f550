package sink_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/internal/query"
	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
	"github.com/mcp-faultline/faultline/internal/testing/workload"
)

func TestMain(m *testing.M) { stacktest.Main(m) }

// A forest is random traces, with what they must be counted as.
type forest struct {
	*rand.Rand
	spans []workload.Span
	// truth has a line for each call: its tool, its bucket and its outcome.
	truth []string
	trace uint64
	// skew holds each service's clock error in the current trace.
	skew map[string]time.Duration
}

func (f *forest) millis(from, to int) time.Duration {
	return time.Duration(from+f.IntN(to-from)) * time.Millisecond
}

func (f *forest) span(service string, parent uint64, tool string, start time.Time, took time.Duration, failure string) uint64 {
	s := workload.ToolCall(f.trace, f.Uint64()|1, tool, start.Add(f.skew[service]))
	s.Service, s.Parent, s.Took, s.Message = service, parent, took, failure
	if service == "agent" {
		s.Kind, s.Failed, s.Message = workload.Client, failure != "" && f.IntN(2) == 0, ""
	}
	f.spans = append(f.spans, s)
	return s.ID
}

// outcome picks how a call ends, and notes the truth about it.
func (f *forest) outcome(tool string, rootStart time.Time) (failure string) {
	category := classify.OK
	if f.IntN(3) == 0 {
		picked := workload.Failures[f.IntN(len(workload.Failures))]
		category, failure = picked.Category, fmt.Sprintf(picked.Text, 1000+f.IntN(1000))
	}
	f.truth = append(f.truth, fmt.Sprint(tool, " ", rootStart.Unix()/5*5, " ", category))
	return failure
}

// grow adds one trace: a few calls of one shape, at about the same time.
func (f *forest) grow(start time.Time) {
	f.trace, f.skew = f.Uint64()|1, map[string]time.Duration{}
	shape, turn := f.IntN(6), f.Uint64()|1
	tool := fmt.Sprint("tool", shape, "_", f.IntN(20))
	if linked := shape < 4; linked {
		f.skew["gateway"], f.skew["server"] = f.millis(-9000, 9000), f.millis(-9000, 9000)
	}
	// Parallel calls overlap, but last about as long, so that none lies inside another.
	took := f.millis(400, 12000)
	if f.IntN(10) == 0 {
		took = f.millis(60_000, 200_000)
	}
	for range 1 + f.IntN(3) {
		start = start.Add(f.millis(40, 300))
		inset := func(n time.Duration) (time.Time, time.Duration) {
			return start.Add(n * 5 * time.Millisecond), took - n*10*time.Millisecond
		}
		at1, took1 := inset(1)
		at2, took2 := inset(2)
		switch shape {
		case 0: // Hops, behind a prefix.
			failure := f.outcome(tool, start)
			agent := f.span("agent", turn, "backend__"+tool, start, took, failure)
			f.span("server", f.span("gateway", agent, tool, at1, took1, ""), tool, at2, took2, failure)
		case 1: // The gateway and the server are siblings.
			failure := f.outcome(tool, start)
			agent := f.span("agent", turn, tool, start, took, failure)
			f.skew["gateway"] = f.skew["server"]
			f.span("gateway", agent, tool, at1, took1, "")
			f.span("server", agent, tool, at2, took2, failure)
		case 2: // A gateway's retry.
			failure := f.outcome(tool, start)
			gateway := f.span("gateway", f.span("agent", turn, tool, start, took, failure), tool, at1, took1, "")
			f.span("server", gateway, tool, at2, took/4, "HTTP 502")
			f.span("server", gateway, tool, start.Add(took*3/4), took/8, failure)
		case 3: // A tool calls a tool.
			failure := f.outcome(tool, start)
			outer := f.span("server", f.span("agent", turn, tool, start, took, failure), tool, at1, took1, failure)
			innerStart := start.Add(took / 2)
			f.span("helper", outer, "inner_"+tool, innerStart, took/4, f.outcome("inner_"+tool, innerStart))
		case 4: // Spans that were not exported lie between all three.
			failure := f.outcome(tool, start)
			f.span("agent", turn, tool, start, took, failure)
			f.span("gateway", f.Uint64()|1, tool, at1, took1, "")
			f.span("server", f.Uint64()|1, tool, at2, took2, failure)
		case 5: // Siblings whose parent was not exported.
			f.span("gateway", turn, tool, start, took, "")
			f.span("server", turn, tool, at1, took1, f.outcome(tool, start))
		}
	}
}

func TestRandomCallTreesAreCountedExactly(t *testing.T) {
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			f := &forest{Rand: rand.New(rand.NewPCG(seed, 0))}
			// Just before the edge of a bucket, around midnight, and far enough apart
			// that a late span leaves most buckets unmarked.
			midnight := time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)
			for range 400 {
				f.grow(midnight.Add(time.Duration(f.IntN(1500)-750)*5*time.Second - f.millis(40, 330)))
			}
			spans := slices.Clone(f.spans)
			for range len(spans) / 5 {
				spans = append(spans, f.spans[f.IntN(len(f.spans))])
			}
			f.Shuffle(len(spans), reflect.Swapper(spans))

			s := stacktest.Start(t)
			for len(spans) > 0 {
				// Ever smaller requests: the last ones are a few late spans.
				size := min(len(spans), max(25, len(spans)*2/3))
				s.SendSpans(spans[:size]...)
				s.Settle()
				spans = spans[size:]
			}

			slices.Sort(f.truth)
			got := strings.Split(stacktest.Rows(t, s.Store, `
				SELECT concat(tool, ' ', toUInt32(time), ' ', category) AS line
				FROM calls(since = '2026-01-01', until = '2027-01-01', step = 5) ARRAY JOIN range(seen) ORDER BY line`), "\n")
			if !slices.Equal(got, f.truth) {
				t.Errorf("counted but not true: %v\ntrue but not counted: %v", without(got, f.truth), without(f.truth, got))
			}
			causes := stacktest.Causes{}
			for _, line := range f.truth {
				causes[classify.Category(strings.Fields(line)[2])]++
			}
			delete(causes, classify.OK)
			hourly := s.Want(query.Scope{}, int64(len(f.truth)), causes)
			if rows := stacktest.Rows(t, s.Store, "SELECT count() FROM failures(since = '2026-01-01', until = '2027-01-01')"); rows != fmt.Sprint(hourly.Failures) {
				t.Errorf("%s failure rows for %d failures", rows, hourly.Failures)
			}
		})
	}
}

func without(lines, others []string) []string {
	lines = slices.Clone(lines)
	for _, other := range others {
		if at := slices.Index(lines, other); at >= 0 {
			lines = slices.Delete(lines, at, at+1)
		}
	}
	return lines
}
