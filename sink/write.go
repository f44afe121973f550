package sink

import (
	"context"
	"maps"
	"slices"

	"github.com/mcp-faultline/faultline/internal/observation"
	"github.com/mcp-faultline/faultline/sink/calls"
	"github.com/mcp-faultline/faultline/sink/columnar"
)

// Write stores observations and marks their buckets for settling. When it returns
// nil they will be counted; writing them again changes nothing.
func (s *Store) Write(ctx context.Context, batch []observation.Observation) error {
	type row = observation.Observation
	labels := observation.Texts{}
	err := s.Insert(ctx, "observations", len(batch),
		columnar.Of("bucket", batch, func(o *row) int64 { return int64(o.Bucket()) }),
		columnar.Of("trace", batch, func(o *row) uint64 { return o.Trace }),
		columnar.Of("span", batch, func(o *row) uint64 { return o.Span }),
		columnar.Of("origin", batch, func(o *row) uint64 { return o.Origin }),
		columnar.Of("parent", batch, func(o *row) uint64 { return o.Parent }),
		columnar.Of("offset", batch, OffsetOf),
		columnar.Of("duration", batch, DurationOf),
		columnar.Coded("labels", batch, func(o *row) *observation.Labels { return o.Labels }, labels.Text),
		columnar.Of("arguments", batch, func(o *row) uint32 { return o.Arguments }),
		columnar.Of("tenant", batch, func(o *row) string { return o.Tenant }),
		columnar.Of("caller", batch, func(o *row) string { return o.Caller }),
		columnar.Of("failure", batch, func(o *row) string { return o.Failure }))
	if err != nil {
		return err
	}
	if err := s.indexUntimed(ctx, batch); err != nil {
		return err
	}
	if err := s.noteProofs(ctx, batch); err != nil {
		return err
	}
	return s.InsertMarks(ctx, marksFor(batch))
}

// OffsetOf is the column offset: the microseconds from the bucket's start to o's.
func OffsetOf(o *observation.Observation) uint32 { return uint32(o.Start - int64(o.Bucket())*1e6) }

// DurationOf is the column duration: microseconds plus one, or zero for none.
func DurationOf(o *observation.Observation) uint64 {
	return uint64(o.Duration - observation.NoDuration)
}

func marksFor(batch []observation.Observation) []Mark {
	extents := map[bucket]*Extent{}
	extentOf := func(b bucket) *Extent {
		if extents[b] == nil {
			extents[b] = &Extent{}
		}
		return extents[b]
	}
	type named struct {
		labels *observation.Labels
		bucket bucket
	}
	seen := map[named]bool{}
	for i := range batch {
		o := &batch[i]
		e := extentOf(o.Bucket())
		e.Include(o)
		if key := (named{o.Labels, o.Bucket()}); !seen[key] {
			seen[key], e.Cost = true, e.Cost+SeriesCost
		}
		// No trace leads from a line to the span that it replaces, next door.
		if calls.IsLine(o) {
			for _, b := range BucketsAround(o.Start, o.Start) {
				extentOf(b)
			}
		}
	}
	var marks []Mark
	for b, e := range extents {
		marks = append(marks, NewMark(GrainBucket, b, *e))
	}
	return marks
}

// BucketsAround returns the buckets in which the spans of lines that started from first to last may be.
func BucketsAround(first, last int64) [2]bucket {
	before, after := observation.Observation{Start: max(0, first-calls.LineSkew)}, observation.Observation{Start: last + calls.LineSkew}
	return [2]bucket{before.Bucket(), after.Bucket()}
}

func (s *Store) indexUntimed(ctx context.Context, batch []observation.Observation) error {
	type row = observation.Observation
	var untimed []row
	for i := range batch {
		if batch[i].Labels.Traits.Has(observation.Untimed) {
			untimed = append(untimed, batch[i])
		}
	}
	return s.Insert(ctx, "untimed", len(untimed),
		columnar.Of("trace", untimed, func(o *row) uint64 { return o.Trace }),
		columnar.Of("bucket", untimed, func(o *row) int64 { return int64(o.Bucket()) }),
		columnar.Of("names_span", untimed, func(o *row) bool { return o.Span != 0 && !o.Labels.Traits.Has(observation.OfTask) }))
}

type proof struct {
	claim, subject string
	day            bucket
}

// noteProofs records what reporters have shown that they can tell: that a call succeeded, or that a tool returned an error.
func (s *Store) noteProofs(ctx context.Context, batch []observation.Observation) error {
	type showing struct {
		labels *observation.Labels
		day    bucket
	}
	seen, found := map[showing]bool{}, map[proof]bool{}
	for i := range batch {
		o := &batch[i]
		l, day := o.Labels, o.Bucket()/86400*86400
		succeeded := l.MayOmitSuccesses() && !o.Failed() && l.Role != observation.Detail
		if !succeeded && !l.Traits.Has(observation.ToolError) || seen[showing{l, day}] {
			continue
		}
		if seen[showing{l, day}] = true; succeeded {
			found[proof{"successes", l.Source, day}] = true
		} else {
			found[proof{"tool errors", l.Voice(), 0}] = true
		}
	}
	// Most batches prove nothing new.
	proofs := slices.DeleteFunc(slices.Collect(maps.Keys(found)), s.proven.Contains)
	err := s.Insert(ctx, "proofs", len(proofs),
		columnar.Of("claim", proofs, func(p *proof) string { return p.claim }),
		columnar.Of("subject", proofs, func(p *proof) string { return p.subject }),
		columnar.Of("day", proofs, func(p *proof) int64 { return int64(p.day) }))
	if err == nil {
		for _, p := range proofs {
			s.proven.Add(p, struct{}{})
		}
	}
	return err
}
