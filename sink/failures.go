package sink

import (
	"context"
	"strings"

	"github.com/mcp-faultline/faultline/internal/observation"
	"github.com/mcp-faultline/faultline/sink/calls"
)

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

func (p *pass) flushFailures(ctx context.Context) error {
	type row = failureRow
	rows := p.failed
	p.failed = p.failed[:0]
	p.failures.Add(int64(len(rows)))
	return p.store.insert(ctx, "failure_versions", len(rows), append(
		nameColumns(rows, func(f *row) *observation.Names { return &f.Names }),
		constant("version", p.version),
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
		columnOf("guessed", rows, func(f *row) bool { return f.Guessed }),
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
