package sink

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/mcp-faultline/faultline/internal/observation"
)

// commit writes the round's tallies, and then makes them visible.
func (r *round) commit(ctx context.Context) error {
	buckets := slices.Sorted(maps.Keys(r.tallies))
	var callRows []callRow
	var sourceRows []sourceRow
	for _, b := range buckets {
		t := r.tallies[b]
		if err := r.capNames(ctx, b, t); err != nil {
			return err
		}
		for key, n := range t.calls {
			callRows = append(callRows, callRow{b, key, n})
		}
		for key, n := range t.sources {
			sourceRows = append(sourceRows, sourceRow{b, key, n})
		}
	}
	if err := errors.Join(r.insertCalls(ctx, callRows), r.insertSources(ctx, sourceRows)); err != nil {
		return err
	}
	return r.insertCommits(ctx, grainBucket, buckets, func(b bucket) extent { return r.tallies[b].extent })
}

func (r *round) insertCommits(ctx context.Context, grain uint16, periods []bucket, extentOf func(bucket) extent) error {
	// Partitions are dropped after the seal has moved. So if it has not, nothing
	// that this round read was half gone.
	sealed, err := r.store.SealedBefore(ctx)
	if err != nil {
		return err
	}
	if observation.BucketAt(sealed) > periods[0] {
		return errors.New("retention overtook this round")
	}
	return r.store.insert(ctx, "commits", len(periods),
		constant("grain", grain), constant("version", r.version),
		columnOf("bucket", periods, func(b *bucket) int64 { return int64(*b) }),
		columnOf("cost", periods, func(b *bucket) uint64 { return extentOf(*b).cost }),
		columnOf("reach", periods, func(b *bucket) int64 { return int64(max(extentOf(*b).reach, uint32(*b))) }),
		columnOf("has_lines", periods, func(b *bucket) bool { return extentOf(*b).hasLines }))
}

func constant[Value any](name string, value Value) column {
	return column{name, func(from, to int) any { return slices.Repeat([]Value{value}, to-from) }}
}

func nameColumns[Row any](rows []Row, names func(*Row) *observation.Names) []column {
	return []column{
		columnOf("environment", rows, func(r *Row) string { return names(r).Environment }),
		columnOf("gateway", rows, func(r *Row) string { return names(r).Gateway }),
		columnOf("server", rows, func(r *Row) string { return names(r).Server }),
		columnOf("method", rows, func(r *Row) string { return names(r).Method }),
		columnOf("tool", rows, func(r *Row) string { return names(r).Tool }),
		columnOf("tenant", rows, func(r *Row) string { return names(r).Tenant }),
		columnOf("client", rows, func(r *Row) string { return names(r).Client }),
		columnOf("credential", rows, func(r *Row) string { return names(r).Credential }),
	}
}

type callRow struct {
	bucket bucket
	series
	*counts
}

func (r *round) insertCalls(ctx context.Context, rows []callRow) error {
	type row = callRow
	return r.store.insert(ctx, "call_versions", len(rows), append(
		nameColumns(rows, func(c *row) *observation.Names { return &c.Names }),
		constant("grain", uint16(grainBucket)), constant("version", r.version),
		columnOf("bucket", rows, func(c *row) int64 { return int64(c.bucket) }),
		columnOf("source", rows, func(c *row) string { return c.source }),
		columnOf("emitter", rows, func(c *row) string { return c.emitter }),
		columnOf("event_source", rows, func(c *row) string { return c.eventSource }),
		columnOf("category", rows, func(c *row) string { return string(c.category) }),
		columnOf("disposition", rows, func(c *row) string { return string(c.disposition) }),
		columnOf("owner", rows, func(c *row) string { return string(c.owner) }),
		columnOf("basis", rows, func(c *row) string { return string(c.basis) }),
		columnOf("status", rows, func(c *row) uint16 { return c.status }),
		columnOf("blind", rows, func(c *row) bool { return c.blind }),
		columnOf("calls", rows, func(c *row) float64 { return c.calls }),
		columnOf("seen", rows, func(c *row) uint64 { return c.seen }),
		columnOf("rated", rows, func(c *row) float64 { return c.rated }),
		columnOf("latency_bins", rows, func(c *row) []uint8 { return c.latencyBins }),
		columnOf("latency_calls", rows, func(c *row) []float32 { return c.latencyCalls }))...)
}

type sourceRow struct {
	bucket bucket
	sourceKey
	*sourceCounts
}

func (r *round) insertSources(ctx context.Context, rows []sourceRow) error {
	type row = sourceRow
	return r.store.insert(ctx, "source_versions", len(rows),
		constant("grain", uint16(grainBucket)), constant("version", r.version),
		columnOf("bucket", rows, func(s *row) int64 { return int64(s.bucket) }),
		columnOf("source", rows, func(s *row) string { return s.source }),
		columnOf("emitter", rows, func(s *row) string { return s.emitter }),
		columnOf("signal", rows, func(s *row) string { return string(s.signal) }),
		columnOf("environment", rows, func(s *row) string { return s.environment }),
		columnOf("rating", rows, func(s *row) string { return s.rating }),
		columnOf("last_seen", rows, func(s *row) int64 { return s.lastSeen }),
		columnOf("seen", rows, func(s *row) uint64 { return s.seen }),
		columnOf("weight", rows, func(s *row) float64 { return s.weight }),
		columnOf("uncounted", rows, func(s *row) uint64 { return s.uncounted }),
		columnOf("failures", rows, func(s *row) uint64 { return s.failures }),
		columnOf("no_evidence", rows, func(s *row) uint64 { return s.noEvidence }),
		columnOf("unmatched", rows, func(s *row) uint64 { return s.unmatched }),
		columnOf("blind", rows, func(s *row) uint64 { return s.blind }),
		columnOf("no_server", rows, func(s *row) uint64 { return s.noServer }),
		columnOf("no_tool", rows, func(s *row) uint64 { return s.noTool }),
		columnOf("no_tenant", rows, func(s *row) uint64 { return s.noTenant }),
		columnOf("no_client", rows, func(s *row) uint64 { return s.noClient }),
		columnOf("no_caller", rows, func(s *row) uint64 { return s.noCaller }))
}
