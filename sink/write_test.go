package sink

import (
	"slices"
	"testing"

	"github.com/mcp-faultline/faultline/internal/observation"
)

func TestTheBucketBeforeIsFillingUntilTheNextIsWellUnderWay(t *testing.T) {
	w := &Writer{extents: map[bucket]*Extent{}, named: map[named]bool{}, proofs: map[proof]bool{}}
	labels := &observation.Labels{}
	f := func(b bucket, n int, want ...bucket) {
		t.Helper()
		for range n {
			w.note(&observation.Observation{Start: b.Time().UnixMicro(), Labels: labels})
		}
		if got := w.filling(); !slices.Equal(got, want) {
			t.Errorf("after %d of %d: got %v, want %v", n, b, got, want)
		}
	}
	f(100, 10_000, 100)
	f(105, 1000, 100, 105)
	f(100, 1000, 105, 100)
	f(105, 10_000, 105)
}
