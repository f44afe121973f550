package sink

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/mcp-faultline/faultline/internal/observation"
	"github.com/mcp-faultline/faultline/sink/calls"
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
	if err := errors.Join(r.insertCalls(ctx, callRows), r.insertSources(ctx, sourceRows), r.flushFailures(ctx)); err != nil {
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

// failureBatch bounds memory in an outage. Rows are invisible until the commit.
const failureBatch = 16384

type failureRow struct {
	root     observation.Observation
	reporter *observation.Labels
	observation.Names
	caller string
	weight float64
	span   uint64
	*calls.Cause
}

func newFailureRow(c *calls.Call) failureRow {
	return failureRow{*c.Root, c.Reporter.Labels, c.Names, c.Caller, c.Weight, c.Cause.Witness.Span, c.Cause}
}

func (r *round) flushFailures(ctx context.Context) error {
	type row = failureRow
	rows := r.failed
	r.failed = r.failed[:0]
	return r.store.insert(ctx, "failure_versions", len(rows), append(
		nameColumns(rows, func(f *row) *observation.Names { return &f.Names }),
		constant("version", r.version),
		columnOf("bucket", rows, func(f *row) int64 { return int64(f.root.Bucket()) }),
		columnOf("offset", rows, func(f *row) uint32 { return offsetOf(&f.root) }),
		columnOf("duration", rows, func(f *row) uint64 { return durationOf(&f.root) }),
		columnOf("source", rows, func(f *row) string { return f.reporter.Source }),
		columnOf("emitter", rows, func(f *row) string { return f.reporter.Emitter }),
		columnOf("caller", rows, func(f *row) string { return f.caller }),
		columnOf("weight", rows, func(f *row) float64 { return f.weight }),
		columnOf("category", rows, func(f *row) string { return string(f.Category) }),
		columnOf("disposition", rows, func(f *row) string { return string(f.Disposition) }),
		columnOf("action", rows, func(f *row) string { return string(f.Action) }),
		columnOf("owner", rows, func(f *row) string { return string(f.Owner) }),
		columnOf("basis", rows, func(f *row) string { return string(f.Basis) }),
		columnOf("dialect", rows, func(f *row) string { return f.Dialect }),
		columnOf("status", rows, func(f *row) uint16 { return uint16(f.Status) }),
		columnOf("rpc_code", rows, func(f *row) *int64 {
			if f.RPCCode == nil {
				return nil
			}
			return new(int64(*f.RPCCode))
		}),
		columnOf("retry_after_seconds", rows, func(f *row) *float64 { return f.RetryAfterSeconds }),
		columnOf("message", rows, func(f *row) string { return f.Message }),
		columnOf("template", rows, func(f *row) string { return f.Template }),
		columnOf("fingerprint", rows, func(f *row) string { return f.Fingerprint }),
		columnOf("hint", rows, func(f *row) string { return f.Hint }),
		columnOf("request_id", rows, func(f *row) string { return f.Details.RequestID }),
		columnOf("required_scope", rows, func(f *row) string { return f.Details.RequiredScope }),
		columnOf("required_addon", rows, func(f *row) string { return f.Details.RequiredAddon }),
		columnOf("fields", rows, func(f *row) string { return strings.Join(f.Details.Fields, ", ") }),
		columnOf("idempotent_replay", rows, func(f *row) bool { return f.Details.IdempotentReplay }),
		columnOf("trace_id", rows, func(f *row) []byte { return f.TraceID[:] }),
		columnOf("span", rows, func(f *row) uint64 { return f.span }))...)
}
