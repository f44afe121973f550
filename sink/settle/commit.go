package settle

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/mcp-faultline/faultline/internal/observation"
	"github.com/mcp-faultline/faultline/sink"
	"github.com/mcp-faultline/faultline/sink/columnar"
)

// commit writes the round's tallies, and then makes them visible.
func (r *round) commit(ctx context.Context) error {
	buckets := slices.Sorted(maps.Keys(r.tallies))
	var sourceRows []sourceRow
	for _, b := range buckets {
		t := r.tallies[b]
		r.Recent.Keep(b, r.version, t.attempts)
		if err := r.capNames(ctx, b, t); err != nil {
			return err
		}
		t.capSources()
		for key, n := range t.sources {
			sourceRows = append(sourceRows, sourceRow{b, key, n})
		}
	}
	if err := errors.Join(r.insertCalls(ctx, buckets), r.insertSources(ctx, sourceRows)); err != nil {
		return err
	}
	return r.store.Commit(ctx, sink.GrainBucket, r.version, buckets, func(b bucket) sink.Extent { return r.tallies[b].Extent })
}

// inTableOrder spares ClickHouse the sorting of every column.
func inTableOrder(a, b *group) int {
	return cmp.Or(cmp.Compare(a.category, b.category), cmp.Compare(a.Server, b.Server), cmp.Compare(a.Tool, b.Tool))
}

// nameColumns takes the tenant apart, since rows that differ in it share their other names.
func nameColumns[Row any](rows []Row, names func(*Row) *observation.Names, tenant func(*Row) string) []columnar.Column {
	var columns []columnar.Column
	for _, d := range observation.Dimensions {
		if d.Name == tenants {
			columns = append(columns, columnar.Of(d.Column, rows, tenant))
		} else {
			columns = append(columns, columnar.Of(d.Column, rows, func(r *Row) string { return *d.Of(names(r)) }))
		}
	}
	return columns
}

type callRow struct {
	bucket bucket
	tenant string
	*series
	*counts
}

func (r *round) insertCalls(ctx context.Context, buckets []bucket) (err error) {
	insert := r.store.BeginInsert(ctx, "call_versions")
	defer func() { err = cmp.Or(err, insert.Close()) }()
	var rows []callRow
	for _, b := range buckets {
		all := &r.tallies[b].calls
		for _, g := range slices.SortedFunc(maps.Values(all.groups), inTableOrder) {
			for i := range g.counts {
				rows = append(rows, callRow{b, all.tenants[g.counts[i].tenant], &g.series, &g.counts[i]})
			}
			if len(rows) >= columnar.BlockRows {
				if err := insert.Add(len(rows), r.callColumns(rows)...); err != nil {
					return err
				}
				rows = rows[:0]
			}
		}
	}
	return insert.Add(len(rows), r.callColumns(rows)...)
}

func (r *round) callColumns(rows []callRow) []columnar.Column {
	type row = callRow
	return append(
		nameColumns(rows, func(c *row) *observation.Names { return &c.Names }, func(c *row) string { return c.tenant }),
		columnar.Constant("grain", uint16(sink.GrainBucket)), columnar.Constant("version", r.version),
		columnar.Of("bucket", rows, func(c *row) int64 { return int64(c.bucket) }),
		columnar.Of("source", rows, func(c *row) string { return c.source }),
		columnar.Of("emitter", rows, func(c *row) string { return c.emitter }),
		columnar.Of("event_source", rows, func(c *row) string { return c.eventSource }),
		columnar.Of("awaits", rows, func(c *row) string { return c.awaits }),
		columnar.Of("category", rows, func(c *row) string { return string(c.category) }),
		columnar.Of("disposition", rows, func(c *row) string { return string(c.disposition) }),
		columnar.Of("owner", rows, func(c *row) string { return string(c.owner) }),
		columnar.Of("basis", rows, func(c *row) string { return string(c.basis) }),
		columnar.Of("status", rows, func(c *row) uint16 { return c.status }),
		columnar.Of("sure", rows, func(c *row) bool { return c.sure }),
		columnar.Of("blind", rows, func(c *row) bool { return c.blind }),
		columnar.Of("calls", rows, func(c *row) float64 { return c.calls }),
		columnar.Of("seen", rows, func(c *row) uint64 { return uint64(c.seen) }),
		columnar.Of("rated", rows, func(c *row) float64 { return c.rated }),
		columnar.Of("latency_bins", rows, latencies(func(l latency) uint8 { return l.bin })),
		columnar.Of("latency_calls", rows, latencies(func(l latency) float32 { return l.calls })))
}

func latencies[Part any](part func(latency) Part) func(*callRow) []Part {
	var parts []Part
	return func(c *callRow) []Part {
		parts = parts[:0]
		for _, l := range c.latencies {
			parts = append(parts, part(l))
		}
		return parts
	}
}

type sourceRow struct {
	bucket bucket
	sourceKey
	*sourceCounts
}

func (r *round) insertSources(ctx context.Context, rows []sourceRow) error {
	type row = sourceRow
	return r.store.Insert(ctx, "source_versions", len(rows),
		columnar.Constant("grain", uint16(sink.GrainBucket)), columnar.Constant("version", r.version),
		columnar.Of("bucket", rows, func(s *row) int64 { return int64(s.bucket) }),
		columnar.Of("source", rows, func(s *row) string { return s.source }),
		columnar.Of("emitter", rows, func(s *row) string { return s.emitter }),
		columnar.Of("signal", rows, func(s *row) string { return string(s.signal) }),
		columnar.Of("environment", rows, func(s *row) string { return s.environment }),
		columnar.Of("rating", rows, func(s *row) string { return s.rating }),
		columnar.Of("awaits", rows, func(s *row) string { return s.awaits }),
		columnar.Of("unread", rows, func(s *row) uint64 { return s.unread }),
		columnar.Of("unread_keys", rows, func(s *row) string { return s.keys }),
		columnar.Of("unread_profile", rows, func(s *row) string { return s.profile }),
		columnar.Of("last_seen", rows, func(s *row) int64 { return s.lastSeen }),
		columnar.Of("seen", rows, func(s *row) uint64 { return s.seen }),
		columnar.Of("weight", rows, func(s *row) float64 { return s.weight }),
		columnar.Of("uncounted", rows, func(s *row) uint64 { return s.uncounted }),
		columnar.Of("failures", rows, func(s *row) uint64 { return s.failures }),
		columnar.Of("no_evidence", rows, func(s *row) uint64 { return s.noEvidence }),
		columnar.Of("unmatched", rows, func(s *row) uint64 { return s.unmatched }),
		columnar.Of("blind", rows, func(s *row) uint64 { return s.blind }),
		columnar.Of("no_server", rows, func(s *row) uint64 { return s.noServer }),
		columnar.Of("no_tool", rows, func(s *row) uint64 { return s.noTool }),
		columnar.Of("no_tenant", rows, func(s *row) uint64 { return s.noTenant }),
		columnar.Of("no_client", rows, func(s *row) uint64 { return s.noClient }),
		columnar.Of("no_caller", rows, func(s *row) uint64 { return s.noCaller }))
}
