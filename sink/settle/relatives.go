package settle

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/mcp-faultline/faultline/sink"
	"github.com/mcp-faultline/faultline/sink/calls"
)

// The limits of package calls, in seconds.
const (
	margin  = calls.Margin/1e6 + sink.GrainBucket
	longest = calls.Longest / 1e6
)

// lookBack is how many observations are searched for the span that an event without a time names.
const lookBack = 10_000_000

// loadExtents learns what is in and around the buckets, settled or not. It reads the
// marks again because whatever was marked before the round took its version must
// be seen, and before the commits because work moves from those to these.
func (r *round) loadExtents(ctx context.Context, buckets []bucket) error {
	var hours []bucket
	for _, b := range buckets {
		hours = append(hours, max(b, longest+margin)-longest-margin, b+longest+margin)
	}
	around := "grain = 5 AND toStartOfHour(bucket) IN " + sink.List(distinct(hours, bucket.Hour))
	r.extents = map[bucket]sink.Extent{}
	for _, query := range []string{
		"SELECT toUInt32(bucket), cost, toUInt32(reach), has_lines FROM marks WHERE " + around + " GROUP BY bucket, name, cost, reach, has_lines HAVING sum(pending) > 0",
		"SELECT toUInt32(bucket), argMax(cost, version), toUInt32(max(reach)), max(has_lines) FROM commits WHERE " + around + " GROUP BY bucket",
	} {
		var b bucket
		var e sink.Extent
		err := r.store.Each(ctx, query, []any{(*uint32)(&b), &e.Cost, &e.Reach, &e.HasLines}, func() error {
			e.Add(r.extents[b])
			r.extents[b] = e
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// relatives returns the other buckets that may hold part of the given buckets' calls.
func (r *round) relatives(ctx context.Context, buckets []bucket) ([]bucket, error) {
	related := map[bucket]bool{}
	known := slices.Sorted(maps.Keys(r.extents))
	for _, b := range buckets {
		from, _ := slices.BinarySearch(known, max(b, longest+margin)-longest-margin)
		for _, other := range known[from:] {
			if uint32(other) > max(r.extents[b].Reach, uint32(b))+margin {
				break
			}
			if r.extents[other].Reach+margin >= uint32(b) {
				related[other] = true
			}
		}
	}
	if r.hasUntimed {
		// An untimed event's copies, and the span that it names, can be anywhere.
		queries := []string{
			`SELECT DISTINCT toUInt32(bucket) FROM untimed WHERE trace GLOBAL IN (SELECT trace FROM observations WHERE bucket IN ` + sink.List(buckets) + `)`,
		}
		var naming uint64
		namers := "FROM untimed WHERE names_span AND bucket IN " + sink.List(buckets)
		if err := r.store.Conn.QueryRow(r.store.Pinned(ctx), "SELECT count() "+namers).Scan(&naming); err != nil {
			return nil, err
		}
		if naming > 0 {
			queries = append(queries, fmt.Sprintf(`
				SELECT DISTINCT toUInt32(bucket)
				FROM (SELECT bucket, trace FROM observations WHERE bucket <= %d ORDER BY bucket DESC LIMIT %d)
				WHERE trace GLOBAL IN (SELECT trace %s)`, slices.Max(buckets)+sink.GrainHour, lookBack, namers))
		}
		for _, query := range queries {
			var b bucket
			if err := r.store.Each(ctx, query, []any{(*uint32)(&b)}, func() error { related[b] = true; return nil }); err != nil {
				return nil, err
			}
		}
	}
	for _, b := range buckets {
		delete(related, b)
	}
	return slices.Collect(maps.Keys(related)), nil
}
