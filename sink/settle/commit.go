package settle

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/mcp-faultline/faultline/internal/observation"
	"github.com/mcp-faultline/faultline/sink"
)

// commit writes the round's tallies, and then makes them visible.
func (r *round) commit(ctx context.Context) error {
	buckets := slices.Sorted(maps.Keys(r.tallies))
	var callRows []callRow
	var sourceRows []sourceRow
	for _, b := range buckets {
		t := r.tallies[b]
		r.Recent.Keep(b, r.version, t.attempts)
		if err := r.capNames(ctx, b, t); err != nil {
			return err
		}
		t.capSources()
		for _, key := range slices.SortedFunc(maps.Keys(t.calls), inTableOrder) {
			for tenant, n := range t.calls[key] {
				callRows = append(callRows, callRow{b, tenant, &key, n})
			}
		}
		for key, n := range t.sources {
			sourceRows = append(sourceRows, sourceRow{b, key, n})
		}
	}
	if err := errors.Join(r.insertCalls(ctx, callRows), r.insertSources(ctx, sourceRows)); err != nil {
		return err
	}
	return r.store.Commit(ctx, sink.GrainBucket, r.version, buckets, func(b bucket) sink.Extent { return r.tallies[b].Extent })
}

// inTableOrder spares ClickHouse the sorting of every column.
func inTableOrder(a, b series) int {
	return cmp.Or(cmp.Compare(a.category, b.category), cmp.Compare(a.Server, b.Server), cmp.Compare(a.Tool, b.Tool))
}

func nameColumns[Row any](rows []Row, names func(*Row) *observation.Names) []sink.Column {
	var columns []sink.Column
	for _, d := range observation.Dimensions {
		columns = append(columns, sink.ColumnOf(d.Column, rows, func(r *Row) string { return *d.Of(names(r)) }))
	}
	return columns
}

type callRow struct {
	bucket bucket
	tenant string
	*series
	*counts
}

func (r *round) insertCalls(ctx context.Context, rows []callRow) error {
	type row = callRow
	var names observation.Names
	return r.store.Insert(ctx, "call_versions", len(rows), append(
		nameColumns(rows, func(c *row) *observation.Names {
			names = c.Names
			names.Tenant = c.tenant
			return &names
		}),
		sink.Constant("grain", uint16(sink.GrainBucket)), sink.Constant("version", r.version),
		sink.ColumnOf("bucket", rows, func(c *row) int64 { return int64(c.bucket) }),
		sink.ColumnOf("source", rows, func(c *row) string { return c.source }),
		sink.ColumnOf("emitter", rows, func(c *row) string { return c.emitter }),
		sink.ColumnOf("event_source", rows, func(c *row) string { return c.eventSource }),
		sink.ColumnOf("awaits", rows, func(c *row) string { return c.awaits }),
		sink.ColumnOf("category", rows, func(c *row) string { return string(c.category) }),
		sink.ColumnOf("disposition", rows, func(c *row) string { return string(c.disposition) }),
		sink.ColumnOf("owner", rows, func(c *row) string { return string(c.owner) }),
		sink.ColumnOf("basis", rows, func(c *row) string { return string(c.basis) }),
		sink.ColumnOf("status", rows, func(c *row) uint16 { return c.status }),
		sink.ColumnOf("sure", rows, func(c *row) bool { return c.sure }),
		sink.ColumnOf("blind", rows, func(c *row) bool { return c.blind }),
		sink.ColumnOf("calls", rows, func(c *row) float64 { return c.calls }),
		sink.ColumnOf("seen", rows, func(c *row) uint64 { return c.seen }),
		sink.ColumnOf("rated", rows, func(c *row) float64 { return c.rated }),
		sink.ColumnOf("latency_bins", rows, func(c *row) []uint8 { return c.latencyBins }),
		sink.ColumnOf("latency_calls", rows, func(c *row) []float32 { return c.latencyCalls }))...)
}

type sourceRow struct {
	bucket bucket
	sourceKey
	*sourceCounts
}

func (r *round) insertSources(ctx context.Context, rows []sourceRow) error {
	type row = sourceRow
	return r.store.Insert(ctx, "source_versions", len(rows),
		sink.Constant("grain", uint16(sink.GrainBucket)), sink.Constant("version", r.version),
		sink.ColumnOf("bucket", rows, func(s *row) int64 { return int64(s.bucket) }),
		sink.ColumnOf("source", rows, func(s *row) string { return s.source }),
		sink.ColumnOf("emitter", rows, func(s *row) string { return s.emitter }),
		sink.ColumnOf("signal", rows, func(s *row) string { return string(s.signal) }),
		sink.ColumnOf("environment", rows, func(s *row) string { return s.environment }),
		sink.ColumnOf("rating", rows, func(s *row) string { return s.rating }),
		sink.ColumnOf("awaits", rows, func(s *row) string { return s.awaits }),
		sink.ColumnOf("unread", rows, func(s *row) uint64 { return s.unread }),
		sink.ColumnOf("unread_keys", rows, func(s *row) string { return s.keys }),
		sink.ColumnOf("unread_profile", rows, func(s *row) string { return s.profile }),
		sink.ColumnOf("last_seen", rows, func(s *row) int64 { return s.lastSeen }),
		sink.ColumnOf("seen", rows, func(s *row) uint64 { return s.seen }),
		sink.ColumnOf("weight", rows, func(s *row) float64 { return s.weight }),
		sink.ColumnOf("uncounted", rows, func(s *row) uint64 { return s.uncounted }),
		sink.ColumnOf("failures", rows, func(s *row) uint64 { return s.failures }),
		sink.ColumnOf("no_evidence", rows, func(s *row) uint64 { return s.noEvidence }),
		sink.ColumnOf("unmatched", rows, func(s *row) uint64 { return s.unmatched }),
		sink.ColumnOf("blind", rows, func(s *row) uint64 { return s.blind }),
		sink.ColumnOf("no_server", rows, func(s *row) uint64 { return s.noServer }),
		sink.ColumnOf("no_tool", rows, func(s *row) uint64 { return s.noTool }),
		sink.ColumnOf("no_tenant", rows, func(s *row) uint64 { return s.noTenant }),
		sink.ColumnOf("no_client", rows, func(s *row) uint64 { return s.noClient }),
		sink.ColumnOf("no_caller", rows, func(s *row) uint64 { return s.noCaller }))
}
