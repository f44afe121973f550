package settle

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/ClickHouse/ch-go/proto"
	"github.com/cespare/xxhash/v2"

	"github.com/mcp-faultline/faultline/classify"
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
	bytes        int
	rows, sorted []failureRow
	// order is room for sort.
	order   []uint64
	written int
	// kinds has the latest of each fingerprint.
	kinds map[string]*kind
}

// A failureRow is small, so that it is quick to go through for each column.
type failureRow struct {
	bucket   bucket
	likeness uint64
	*kind
	// The tenant is not among the names, which calls of many tenants share.
	names *observation.Names
	*failure
}

// A failure is what differs from row to row.
type failure struct {
	offset, arguments                          uint32
	duration, span, retryKey                   uint64
	traceID                                    [16]byte
	tenant, caller, message, requestID, fields string
}

// A kind is the columns that many failures share.
type kind struct {
	fingerprint, template, hint, dialect, scope, addon string
	source, emitter, doubt, eventSource, awaits        string
	category, runnerUp                                 classify.Category
	disposition                                        classify.Disposition
	action                                             classify.Action
	owner                                              classify.Owner
	basis                                              classify.Basis
	correctedBy                                        correction.Author
	weight                                             float64
	rpcCode                                            proto.Nullable[int64]
	wait                                               proto.Nullable[float64]
	confidence                                         float32
	status                                             uint16
	guessed, replay                                    bool
}

// heldFailures is a whole block, since ClickHouse pays for each of fifty columns in each.
const heldFailures = columnar.BlockRows

var failureWriters = sync.Pool{New: func() any {
	return &failureWriter{held: make([]failure, 0, heldFailures), kinds: map[string]*kind{}}
}}

func (r *round) newFailureWriter(ctx context.Context) *failureWriter {
	w := failureWriters.Get().(*failureWriter)
	w.insert, w.version, w.written = r.store.BeginInsert(ctx, "failure_versions"), r.version, 0
	return w
}

// close returns once all that was flushed is on disk.
func (w *failureWriter) close() (written int, err error) {
	defer failureWriters.Put(w)
	w.empty()
	return w.written, w.insert.Close()
}

func (w *failureWriter) empty() {
	clear(w.held)
	clear(w.rows)
	clear(w.sorted)
	clear(w.kinds)
	w.held, w.rows, w.sorted, w.order, w.bytes = w.held[:0], w.rows[:0], w.sorted[:0], w.order[:0], 0
}

func (w *failureWriter) add(c *calls.Call, correctedBy correction.Author) error {
	v, attempt := c.Cause, outcomes.AttemptOf(c)
	w.held = append(w.held, failure{
		offset: sink.OffsetOf(c.Root), duration: sink.DurationOf(c.Root), span: v.Witness.Span, traceID: v.TraceID, retryKey: attempt.Key, arguments: attempt.Arguments,
		tenant: c.Tenant, caller: c.Caller, message: v.Message, requestID: v.Details.RequestID, fields: strings.Join(v.Details.Fields, ", "),
	})
	own := kind{
		fingerprint: v.Fingerprint, template: v.Template, hint: v.Hint, dialect: v.Dialect, scope: v.Details.RequiredScope, addon: v.Details.RequiredAddon,
		source: c.Reporter.Labels.Source, emitter: c.Reporter.Labels.Emitter, doubt: attempt.Doubt, eventSource: attempt.EventSource, awaits: attempt.Awaits,
		category: v.Category, runnerUp: v.RunnerUp, disposition: v.Disposition, action: v.Action, owner: v.Owner, basis: v.Basis, correctedBy: correctedBy,
		weight: c.Weight, rpcCode: nullable[int64](v.RPCCode), wait: nullable[float64](v.RetryAfterSeconds), confidence: float32(v.Confidence),
		status: uint16(v.Status), guessed: v.Guessed, replay: v.Details.IdempotentReplay,
	}
	shared := w.kinds[own.fingerprint]
	if shared == nil || *shared != own {
		shared = new(own)
		w.kinds[own.fingerprint] = shared
	}
	w.rows = append(w.rows, failureRow{c.Root.Bucket(), likeness(v.Fingerprint, c.Server, c.Tool), shared, namesOf(c), &w.held[len(w.held)-1]})
	for _, o := range c.Members {
		w.bytes += len(o.Failure)
	}
	if len(w.held) < heldFailures && w.bytes < unwrittenBytes {
		return nil
	}
	return w.flush()
}

// namesOf mostly finds them among the reporter's labels, which saves a copy.
func namesOf(c *calls.Call) *observation.Names {
	names, stated := c.Names, &c.Reporter.Labels.Names
	if names.Tenant = stated.Tenant; names == *stated {
		return stated
	}
	return new(names)
}

const (
	nameBits   = 12
	likenesses = 1 << (3 * nameBits)
	// The largest number that sort makes must fit.
	_ uint64 = heldFailures*likenesses*heldFailures - 1
)

// likeness puts one problem's rows together, and within them one tool's. Most columns then compress to almost nothing.
func likeness(names ...string) (likeness uint64) {
	for _, name := range names {
		likeness = likeness<<nameBits | xxhash.Sum64String(name)>>(64-nameBits)
	}
	return likeness
}

// sort goes by bucket and then likeness. Plain numbers sort several times faster than rows, so each row gets one that ends in its place.
func (w *failureWriter) sort() {
	buckets := distinct(w.rows, func(f failureRow) bucket { return f.bucket })
	for i, row := range w.rows {
		rank, _ := slices.BinarySearch(buckets, row.bucket)
		w.order = append(w.order, (row.likeness+uint64(rank)*likenesses)*heldFailures+uint64(i))
	}
	slices.Sort(w.order)
	for _, number := range w.order {
		w.sorted = append(w.sorted, w.rows[number%heldFailures])
	}
}

func (w *failureWriter) flush() error {
	w.sort()
	err := w.insert.Add(len(w.rows), w.columns()...)
	w.written += len(w.rows)
	w.empty()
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
	rows := w.sorted
	return append(
		nameColumns(rows, func(f *row) *observation.Names { return f.names }, func(f *row) string { return f.tenant }),
		columnar.Constant("version", w.version),
		columnar.Of("bucket", rows, func(f *row) int64 { return int64(f.bucket) }),
		columnar.Of("offset", rows, func(f *row) uint32 { return f.offset }),
		columnar.Of("duration", rows, func(f *row) uint64 { return f.duration }),
		columnar.Of("source", rows, func(f *row) string { return f.source }),
		columnar.Of("emitter", rows, func(f *row) string { return f.emitter }),
		columnar.Of("caller", rows, func(f *row) string { return f.caller }),
		columnar.Of("weight", rows, func(f *row) float64 { return f.weight }),
		columnar.Of("category", rows, func(f *row) string { return string(f.category) }),
		columnar.Of("disposition", rows, func(f *row) string { return string(f.disposition) }),
		columnar.Of("action", rows, func(f *row) string { return string(f.action) }),
		columnar.Of("owner", rows, func(f *row) string { return string(f.owner) }),
		columnar.Of("basis", rows, func(f *row) string { return string(f.basis) }),
		columnar.Of("guessed", rows, func(f *row) bool { return f.guessed }),
		columnar.Of("dialect", rows, func(f *row) string { return f.dialect }),
		columnar.Of("status", rows, func(f *row) uint16 { return f.status }),
		columnar.Of("rpc_code", rows, func(f *row) proto.Nullable[int64] { return f.rpcCode }),
		columnar.Of("retry_after_seconds", rows, func(f *row) proto.Nullable[float64] { return f.wait }),
		columnar.Of("message", rows, func(f *row) string { return f.message }),
		columnar.Of("template", rows, func(f *row) string { return f.template }),
		columnar.Of("fingerprint", rows, func(f *row) string { return f.fingerprint }),
		columnar.Coded("problem", rows, func(f *row) problem { return problem{f.names.Server, f.fingerprint} },
			func(p problem) string { return observation.ProblemID(p.server, p.fingerprint) }),
		columnar.Of("confidence", rows, func(f *row) proto.Nullable[float32] {
			return proto.Nullable[float32]{Set: f.confidence != 0, Value: f.confidence}
		}),
		columnar.Of("corrected_by", rows, func(f *row) string { return string(f.correctedBy) }),
		columnar.Of("runner_up", rows, func(f *row) string { return string(f.runnerUp) }),
		columnar.Of("hint", rows, func(f *row) string { return f.hint }),
		columnar.Of("request_id", rows, func(f *row) string { return f.requestID }),
		columnar.Of("required_scope", rows, func(f *row) string { return f.scope }),
		columnar.Of("required_addon", rows, func(f *row) string { return f.addon }),
		columnar.Of("fields", rows, func(f *row) string { return f.fields }),
		columnar.Of("idempotent_replay", rows, func(f *row) bool { return f.replay }),
		columnar.Of("retry_key", rows, func(f *row) uint64 { return f.retryKey }),
		columnar.Of("arguments", rows, func(f *row) uint32 { return f.arguments }),
		columnar.Of("doubt", rows, func(f *row) string { return f.doubt }),
		columnar.Of("event_source", rows, func(f *row) string { return f.eventSource }),
		columnar.Of("awaits", rows, func(f *row) string { return f.awaits }),
		columnar.Of("trace_id", rows, func(f *row) [16]byte { return f.traceID }),
		columnar.Of("span", rows, func(f *row) uint64 { return f.span }))
}
