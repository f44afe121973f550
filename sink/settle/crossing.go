package settle

import (
	"cmp"
	"context"
	"maps"
	"math/bits"
	"slices"

	"github.com/ClickHouse/ch-go/proto"

	"github.com/mcp-faultline/faultline/sink"
)

// A sighting is a trace in a bucket.
type sighting struct {
	trace  uint64
	bucket bucket
}

// crossings are sightings in the order of their traces. They include all of each trace that is in more than one bucket.
type crossings []sighting

// findCrossings covers the traces of the given buckets.
// Few are, so sieves pick out the sightings that are worth comparing. Grouping all by trace costs five times as much.
func (r *round) findCrossings(ctx context.Context, buckets []bucket) (crossings, error) {
	relatives, err := r.relatives(ctx, buckets)
	if err != nil || len(buckets)+len(relatives) == 1 {
		return nil, err
	}
	ours, total := map[bucket][][]uint64{}, 0
	err = r.eachRun(ctx, buckets, func(b bucket, traces []uint64) {
		ours[b], total = append(ours[b], slices.Clone(traces)), total+len(traces)
	})
	if err != nil {
		return nil, err
	}
	var suspects []sighting
	among := func(s sieve) func(bucket, []uint64) {
		return func(b bucket, traces []uint64) {
			for i, trace := range traces {
				if s.mayHave(trace) && (i == 0 || trace != traces[i-1]) {
					suspects = append(suspects, sighting{trace, b})
				}
			}
		}
	}
	// First the later sightings of each trace, and then the first.
	earlier := newSieve(total)
	for b, runs := range ours {
		for _, traces := range runs {
			among(earlier)(b, traces)
		}
		for _, traces := range runs {
			earlier.add(traces...)
		}
	}
	if err := r.eachRun(ctx, relatives, among(earlier)); err != nil {
		return nil, err
	}
	later := newSieve(4 * len(suspects))
	for _, s := range suspects {
		later.add(s.trace)
	}
	for b, runs := range ours {
		for _, traces := range runs {
			among(later)(b, traces)
		}
	}
	slices.SortFunc(suspects, func(a, b sighting) int { return cmp.Compare(a.trace, b.trace) })
	return suspects, nil
}

// through returns the traces that are in one of our buckets and in another bucket, and the buckets that those are in.
func (c crossings) through(ours map[bucket]*tally) (traces map[uint64]bool, buckets []bucket) {
	traces = map[uint64]bool{}
	shared := map[bucket]bool{}
	for len(c) > 0 {
		n, crosses, isOurs := 0, false, false
		for ; n < len(c) && c[n].trace == c[0].trace; n++ {
			crosses, isOurs = crosses || c[n].bucket != c[0].bucket, isOurs || ours[c[n].bucket] != nil
		}
		if crosses && isOurs {
			for _, s := range c[:n] {
				traces[s.trace], shared[s.bucket] = true, true
			}
		}
		c = c[n:]
	}
	return traces, slices.Collect(maps.Keys(shared))
}

// eachRun passes on the trace of each observation in the buckets, many at a time.
func (r *round) eachRun(ctx context.Context, buckets []bucket, each func(b bucket, traces []uint64)) error {
	if len(buckets) == 0 {
		return nil
	}
	var traces proto.ColUInt64
	var starts proto.ColUInt32
	query := "SELECT trace, toUInt32(bucket) FROM observations WHERE bucket IN " + sink.List(buckets) + " SETTINGS max_block_size = 32768"
	return r.store.EachBlock(ctx, query, []proto.ColResult{&traces, &starts}, func() error {
		for from, to := 0, 0; from < len(starts); from = to {
			for to < len(starts) && starts[to] == starts[from] {
				to++
			}
			each(bucket(starts[from]), traces[from:to])
		}
		return nil
	})
}

// A sieve is a Bloom filter that goes by a trace's highest bits, so that traces which come in order find theirs in the cache.
type sieve []uint64

func newSieve(traces int) sieve { return make(sieve, traces/4+1) }

func (s sieve) place(trace uint64) (word *uint64, mask uint64) {
	at, _ := bits.Mul64(trace, uint64(len(s)))
	return &s[at], 1<<(trace%64) | 1<<(trace>>6%64) | 1<<(trace>>12%64)
}

func (s sieve) add(traces ...uint64) {
	for _, trace := range traces {
		word, mask := s.place(trace)
		*word |= mask
	}
}

func (s sieve) mayHave(trace uint64) bool {
	word, mask := s.place(trace)
	return *word&mask == mask
}
