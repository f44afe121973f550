package sink

import (
	"cmp"
	"context"

	"github.com/mcp-faultline/faultline/internal/observation"
	"github.com/mcp-faultline/faultline/sink/calls"
	"github.com/mcp-faultline/faultline/sink/columnar"
)

// A Writer stores observations and marks their buckets for settling. When Close returns
// nil they will be counted; writing them again changes nothing.
type Writer struct {
	store   *Store
	insert  *columnar.Insert
	labels  observation.Texts
	extents map[bucket]*Extent
	// named holds the labels that each bucket has been seen to have.
	named    map[named]bool
	untimed  []observation.Observation
	proofs   map[proof]bool
	failures []storedFailure
	// latest are the last two buckets that were written to, and run counts the observations since they took turns.
	latest [2]bucket
	run    int
}

type storedFailure struct {
	head uint64
	rest string
}

type named struct {
	labels *observation.Labels
	bucket bucket
	failed bool
}

// BeginWrite returns a writer, which must be closed.
func (s *Store) BeginWrite(ctx context.Context) *Writer {
	settings := s.settings()
	// Settling ignores copies, so it does not pay to look for them in each insert.
	settings["optimize_on_insert"] = 0
	return &Writer{
		store: s, insert: s.columns.Insert(ctx, "observations", settings), labels: observation.Texts{},
		extents: map[bucket]*Extent{}, named: map[named]bool{}, proofs: map[proof]bool{},
	}
}

// Write is a Writer for one batch.
func (s *Store) Write(ctx context.Context, batch []observation.Observation) error {
	w := s.BeginWrite(ctx)
	return cmp.Or(w.Add(batch), w.Close(ctx))
}

// Add keeps nothing of the batch but its labels.
func (w *Writer) Add(batch []observation.Observation) error {
	type row = observation.Observation
	w.failures = w.failures[:0]
	for i := range batch {
		w.note(&batch[i])
		head, rest := batch[i].SplitFailure()
		w.failures = append(w.failures, storedFailure{head, rest})
	}
	defer clear(w.failures)
	return w.insert.Add(len(batch),
		columnar.Of("bucket", batch, func(o *row) int64 { return int64(o.Bucket()) }),
		columnar.Of("trace", batch, func(o *row) uint64 { return o.Trace }),
		columnar.Of("span", batch, func(o *row) uint64 { return o.Span }),
		columnar.Of("origin", batch, func(o *row) uint64 { return o.Origin }),
		columnar.Of("parent", batch, func(o *row) uint64 { return o.Parent }),
		columnar.Of("offset", batch, OffsetOf),
		columnar.Of("duration", batch, DurationOf),
		columnar.Coded("labels", batch, func(o *row) *observation.Labels { return o.Labels }, w.labels.Text),
		columnar.Of("arguments", batch, func(o *row) uint32 { return o.Arguments }),
		columnar.Of("tenant", batch, func(o *row) string { return o.Tenant }),
		columnar.Of("caller", batch, func(o *row) string { return o.Caller }),
		columnar.Of("trace_id_head", w.failures, func(f *storedFailure) uint64 { return f.head }),
		columnar.Of("failure", w.failures, func(f *storedFailure) string { return f.rest }))
}

// Close returns once all is on disk.
func (w *Writer) Close(ctx context.Context) error {
	if err := w.insert.Close(); err != nil {
		return err
	}
	if err := w.store.indexUntimed(ctx, w.untimed); err != nil {
		return err
	}
	if err := w.store.insertProofs(ctx, w.proofs); err != nil {
		return err
	}
	var marks []Mark
	for b, e := range w.extents {
		marks = append(marks, NewMark(GrainBucket, b, *e))
	}
	return w.store.InsertMarks(ctx, marks)
}

// filling returns the bucket that the writing ended in. If that had only just begun, it adds the one before: requests overtake each other.
func (w *Writer) filling() []bucket {
	const inFlight = 8192
	if w.run < inFlight {
		return w.latest[:]
	}
	return w.latest[1:]
}

// OffsetOf is the column offset: the microseconds from the bucket's start to o's.
func OffsetOf(o *observation.Observation) uint32 { return uint32(o.Start - int64(o.Bucket())*1e6) }

// DurationOf is the column duration: microseconds plus one, or zero for none.
func DurationOf(o *observation.Observation) uint64 {
	return uint64(o.Duration - observation.NoDuration)
}

func (w *Writer) extentOf(b bucket) *Extent {
	e := w.extents[b]
	if e == nil {
		e = &Extent{}
		w.extents[b] = e
	}
	return e
}

func (w *Writer) note(o *observation.Observation) {
	if w.run++; o.Bucket() != w.latest[1] {
		w.latest, w.run = [2]bucket{w.latest[1], o.Bucket()}, 0
	}
	e := w.extentOf(o.Bucket())
	e.Include(o)
	if key := (named{o.Labels, o.Bucket(), o.Failed()}); !w.named[key] {
		w.named[key], e.Cost = true, e.Cost+SeriesCost
		if p, ok := proofIn(o); ok {
			w.proofs[p] = true
		}
	}
	// No trace leads from a line to the span that it replaces, next door.
	if calls.IsLine(o) {
		for _, b := range BucketsAround(o.Start, o.Start) {
			w.extentOf(b)
		}
	}
	if o.Labels.Traits.Has(observation.Untimed) {
		w.untimed = append(w.untimed, observation.Observation{Trace: o.Trace, Span: o.Span, Start: o.Start, Labels: o.Labels})
	}
}

// BucketsAround returns the buckets in which the spans of lines that started from first to last may be.
func BucketsAround(first, last int64) [2]bucket {
	before, after := observation.Observation{Start: max(0, first-calls.LineSkew)}, observation.Observation{Start: last + calls.LineSkew}
	return [2]bucket{before.Bucket(), after.Bucket()}
}

func (s *Store) indexUntimed(ctx context.Context, untimed []observation.Observation) error {
	type row = observation.Observation
	return s.Insert(ctx, "untimed", len(untimed),
		columnar.Of("trace", untimed, func(o *row) uint64 { return o.Trace }),
		columnar.Of("bucket", untimed, func(o *row) int64 { return int64(o.Bucket()) }),
		columnar.Of("names_span", untimed, func(o *row) bool { return o.Span != 0 && !o.Labels.Traits.Has(observation.OfTask) }))
}
