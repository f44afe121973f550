package settle

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/mcp-faultline/faultline/internal/correction"
	"github.com/mcp-faultline/faultline/internal/observation"
	"github.com/mcp-faultline/faultline/sink"
	"github.com/mcp-faultline/faultline/sink/calls"
	"github.com/mcp-faultline/faultline/sink/outcomes"
)

// failureBatch bounds memory in an outage. Rows are invisible until the commit.
const failureBatch = 16384

// A failureRow is small, so that it is quick to sort.
type failureRow struct {
	bucket bucket
	// likeness puts one problem's rows together, and within them one tool's. Most columns then compress to almost nothing.
	likeness uint64
	*failure
}

type failure struct {
	root     observation.Observation
	reporter *observation.Labels
	observation.Names
	caller string
	weight float64
	span   uint64
	*calls.Cause
	correctedBy correction.Author
	attempt     outcomes.Attempt
}

func newFailureRow(c *calls.Call, correctedBy correction.Author) failureRow {
	const bits = 21
	var likeness uint64
	for _, name := range [...]string{c.Cause.Fingerprint, c.Server, c.Tool} {
		likeness = likeness<<bits | xxhash.Sum64String(name)>>(64-bits)
	}
	return failureRow{c.Root.Bucket(), likeness, &failure{
		*c.Root, c.Reporter.Labels, c.Names, c.Caller, c.Weight, c.Cause.Witness.Span, c.Cause, correctedBy, outcomes.AttemptOf(c),
	}}
}

func (p *pass) flushFailures(ctx context.Context) error {
	type row = failureRow
	rows := p.failed
	p.failed = p.failed[:0]
	defer clear(rows)
	slices.SortFunc(rows, func(a, b row) int {
		return cmp.Or(cmp.Compare(a.bucket, b.bucket), cmp.Compare(a.likeness, b.likeness))
	})
	p.failures.Add(int64(len(rows)))
	return p.store.Insert(ctx, "failure_versions", len(rows), append(
		nameColumns(rows, func(f *row) *observation.Names { return &f.Names }),
		sink.Constant("version", p.version),
		sink.ColumnOf("bucket", rows, func(f *row) int64 { return int64(f.bucket) }),
		sink.ColumnOf("offset", rows, func(f *row) uint32 { return sink.OffsetOf(&f.root) }),
		sink.ColumnOf("duration", rows, func(f *row) uint64 { return sink.DurationOf(&f.root) }),
		sink.ColumnOf("source", rows, func(f *row) string { return f.reporter.Source }),
		sink.ColumnOf("emitter", rows, func(f *row) string { return f.reporter.Emitter }),
		sink.ColumnOf("caller", rows, func(f *row) string { return f.caller }),
		sink.ColumnOf("weight", rows, func(f *row) float64 { return f.weight }),
		sink.ColumnOf("category", rows, func(f *row) string { return string(f.Category) }),
		sink.ColumnOf("disposition", rows, func(f *row) string { return string(f.Disposition) }),
		sink.ColumnOf("action", rows, func(f *row) string { return string(f.Action) }),
		sink.ColumnOf("owner", rows, func(f *row) string { return string(f.Owner) }),
		sink.ColumnOf("basis", rows, func(f *row) string { return string(f.Basis) }),
		sink.ColumnOf("guessed", rows, func(f *row) bool { return f.Guessed }),
		sink.ColumnOf("dialect", rows, func(f *row) string { return f.Dialect }),
		sink.ColumnOf("status", rows, func(f *row) uint16 { return uint16(f.Status) }),
		sink.ColumnOf("rpc_code", rows, func(f *row) *int64 {
			if f.RPCCode == nil {
				return nil
			}
			return new(int64(*f.RPCCode))
		}),
		sink.ColumnOf("retry_after_seconds", rows, func(f *row) *float64 { return f.RetryAfterSeconds }),
		sink.ColumnOf("message", rows, func(f *row) string { return f.Message }),
		sink.ColumnOf("template", rows, func(f *row) string { return f.Template }),
		sink.ColumnOf("fingerprint", rows, func(f *row) string { return f.Fingerprint }),
		sink.ColumnOf("problem", rows, func(f *row) string { return observation.ProblemID(f.Server, f.Fingerprint) }),
		sink.ColumnOf("confidence", rows, func(f *row) *float32 {
			if f.Confidence == 0 {
				return nil
			}
			return new(float32(f.Confidence))
		}),
		sink.ColumnOf("corrected_by", rows, func(f *row) string { return string(f.correctedBy) }),
		sink.ColumnOf("runner_up", rows, func(f *row) string { return string(f.RunnerUp) }),
		sink.ColumnOf("hint", rows, func(f *row) string { return f.Hint }),
		sink.ColumnOf("request_id", rows, func(f *row) string { return f.Details.RequestID }),
		sink.ColumnOf("required_scope", rows, func(f *row) string { return f.Details.RequiredScope }),
		sink.ColumnOf("required_addon", rows, func(f *row) string { return f.Details.RequiredAddon }),
		sink.ColumnOf("fields", rows, func(f *row) string { return strings.Join(f.Details.Fields, ", ") }),
		sink.ColumnOf("idempotent_replay", rows, func(f *row) bool { return f.Details.IdempotentReplay }),
		sink.ColumnOf("retry_key", rows, func(f *row) uint64 { return f.attempt.Key }),
		sink.ColumnOf("arguments", rows, func(f *row) uint32 { return f.attempt.Arguments }),
		sink.ColumnOf("doubt", rows, func(f *row) string { return f.attempt.Doubt }),
		sink.ColumnOf("event_source", rows, func(f *row) string { return f.attempt.EventSource }),
		sink.ColumnOf("awaits", rows, func(f *row) string { return f.attempt.Awaits }),
		sink.ColumnOf("trace_id", rows, func(f *row) []byte { return f.TraceID[:] }),
		sink.ColumnOf("span", rows, func(f *row) uint64 { return f.span }))...)
}
