package settle

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/ClickHouse/ch-go/proto"
	"github.com/cespare/xxhash/v2"

	"github.com/mcp-faultline/faultline/internal/correction"
	"github.com/mcp-faultline/faultline/internal/observation"
	"github.com/mcp-faultline/faultline/sink"
	"github.com/mcp-faultline/faultline/sink/calls"
	"github.com/mcp-faultline/faultline/sink/columnar"
	"github.com/mcp-faultline/faultline/sink/outcomes"
)

// A failureWriter sends a pass's failures as one insert, a block at a time. Rows are invisible until the commit.
type failureWriter struct {
	insert  *columnar.Insert
	version uint64
	held    []failure
	// bytes is the size of the evidence that they point into.
	bytes   int
	rows    []failureRow
	written int
}

// A failureRow is small, so that it is quick to sort.
type failureRow struct {
	bucket bucket
	// likeness puts one problem's rows together, and within them one tool's. Most columns then compress to almost nothing.
	likeness uint64
	*failure
}

type failure struct {
	start    bucket
	offset   uint32
	duration uint64
	reporter *observation.Labels
	observation.Names
	caller string
	weight float64
	span   uint64
	calls.Cause
	correctedBy correction.Author
	attempt     outcomes.Attempt
}

// heldFailures is enough for rows that are alike to compress well, and few enough to stay in the CPU's cache.
const heldFailures = 2048

var failureWriters = sync.Pool{New: func() any { return &failureWriter{held: make([]failure, 0, heldFailures)} }}

func (r *round) newFailureWriter(ctx context.Context) *failureWriter {
	w := failureWriters.Get().(*failureWriter)
	w.insert, w.version, w.bytes, w.written = r.store.BeginInsert(ctx, "failure_versions"), r.version, 0, 0
	return w
}

// close returns once all that was flushed is on disk.
func (w *failureWriter) close() (written int, err error) {
	defer failureWriters.Put(w)
	clear(w.held)
	w.held = w.held[:0]
	return w.written, w.insert.Close()
}

func (w *failureWriter) add(c *calls.Call, correctedBy correction.Author) error {
	w.held = append(w.held, failure{
		c.Root.Bucket(), sink.OffsetOf(c.Root), sink.DurationOf(c.Root), c.Reporter.Labels, c.Names, c.Caller, c.Weight,
		c.Cause.Witness.Span, *c.Cause, correctedBy, outcomes.AttemptOf(c),
	})
	w.held[len(w.held)-1].Witness = nil // It points into the trace.
	for _, o := range c.Members {
		w.bytes += len(o.Failure)
	}
	if len(w.held) < heldFailures && w.bytes < unwrittenBytes {
		return nil
	}
	return w.flush()
}

func (f *failure) likeness() (likeness uint64) {
	const bits = 21
	for _, name := range [...]string{f.Fingerprint, f.Server, f.Tool} {
		likeness = likeness<<bits | xxhash.Sum64String(name)>>(64-bits)
	}
	return likeness
}

func (w *failureWriter) flush() error {
	w.rows = w.rows[:0]
	for i := range w.held {
		f := &w.held[i]
		w.rows = append(w.rows, failureRow{f.start, f.likeness(), f})
	}
	slices.SortFunc(w.rows, func(a, b failureRow) int {
		if a.bucket != b.bucket {
			return cmp.Compare(a.bucket, b.bucket)
		}
		return cmp.Compare(a.likeness, b.likeness)
	})
	err := w.insert.Add(len(w.rows), w.columns()...)
	clear(w.held)
	w.held, w.bytes, w.written = w.held[:0], 0, w.written+len(w.rows)
	return err
}

func nullable[Stored int64 | float64, Given int | float64](value *Given) proto.Nullable[Stored] {
	if value == nil {
		return proto.Null[Stored]()
	}
	return proto.NewNullable(Stored(*value))
}

func (w *failureWriter) columns() []columnar.Column {
	type row = failureRow
	type problem struct{ server, fingerprint string }
	rows := w.rows
	return append(
		nameColumns(rows, func(f *row) *observation.Names { return &f.Names }, func(f *row) string { return f.Tenant }),
		columnar.Constant("version", w.version),
		columnar.Of("bucket", rows, func(f *row) int64 { return int64(f.bucket) }),
		columnar.Of("offset", rows, func(f *row) uint32 { return f.offset }),
		columnar.Of("duration", rows, func(f *row) uint64 { return f.duration }),
		columnar.Of("source", rows, func(f *row) string { return f.reporter.Source }),
		columnar.Of("emitter", rows, func(f *row) string { return f.reporter.Emitter }),
		columnar.Of("caller", rows, func(f *row) string { return f.caller }),
		columnar.Of("weight", rows, func(f *row) float64 { return f.weight }),
		columnar.Of("category", rows, func(f *row) string { return string(f.Category) }),
		columnar.Of("disposition", rows, func(f *row) string { return string(f.Disposition) }),
		columnar.Of("action", rows, func(f *row) string { return string(f.Action) }),
		columnar.Of("owner", rows, func(f *row) string { return string(f.Owner) }),
		columnar.Of("basis", rows, func(f *row) string { return string(f.Basis) }),
		columnar.Of("guessed", rows, func(f *row) bool { return f.Guessed }),
		columnar.Of("dialect", rows, func(f *row) string { return f.Dialect }),
		columnar.Of("status", rows, func(f *row) uint16 { return uint16(f.Status) }),
		columnar.Of("rpc_code", rows, func(f *row) proto.Nullable[int64] { return nullable[int64](f.RPCCode) }),
		columnar.Of("retry_after_seconds", rows, func(f *row) proto.Nullable[float64] { return nullable[float64](f.RetryAfterSeconds) }),
		columnar.Of("message", rows, func(f *row) string { return f.Message }),
		columnar.Of("template", rows, func(f *row) string { return f.Template }),
		columnar.Of("fingerprint", rows, func(f *row) string { return f.Fingerprint }),
		columnar.Coded("problem", rows, func(f *row) problem { return problem{f.Server, f.Fingerprint} },
			func(p problem) string { return observation.ProblemID(p.server, p.fingerprint) }),
		columnar.Of("confidence", rows, func(f *row) proto.Nullable[float32] {
			return proto.Nullable[float32]{Set: f.Confidence != 0, Value: float32(f.Confidence)}
		}),
		columnar.Of("corrected_by", rows, func(f *row) string { return string(f.correctedBy) }),
		columnar.Of("runner_up", rows, func(f *row) string { return string(f.RunnerUp) }),
		columnar.Of("hint", rows, func(f *row) string { return f.Hint }),
		columnar.Of("request_id", rows, func(f *row) string { return f.Details.RequestID }),
		columnar.Of("required_scope", rows, func(f *row) string { return f.Details.RequiredScope }),
		columnar.Of("required_addon", rows, func(f *row) string { return f.Details.RequiredAddon }),
		columnar.Of("fields", rows, func(f *row) string { return strings.Join(f.Details.Fields, ", ") }),
		columnar.Of("idempotent_replay", rows, func(f *row) bool { return f.Details.IdempotentReplay }),
		columnar.Of("retry_key", rows, func(f *row) uint64 { return f.attempt.Key }),
		columnar.Of("arguments", rows, func(f *row) uint32 { return f.attempt.Arguments }),
		columnar.Of("doubt", rows, func(f *row) string { return f.attempt.Doubt }),
		columnar.Of("event_source", rows, func(f *row) string { return f.attempt.EventSource }),
		columnar.Of("awaits", rows, func(f *row) string { return f.attempt.Awaits }),
		columnar.Of("trace_id", rows, func(f *row) [16]byte { return f.TraceID }),
		columnar.Of("span", rows, func(f *row) uint64 { return f.span }))
}
