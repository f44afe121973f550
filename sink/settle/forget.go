package settle

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/mcp-faultline/faultline/internal/erasure"
	"github.com/mcp-faultline/faultline/internal/observation"
	"github.com/mcp-faultline/faultline/sink"
	"github.com/mcp-faultline/faultline/sink/calls"
)

// stubBatch bounds memory, and the size of an insert.
const stubBatch = 50_000

// Forget writes a stub over each observation of the subjects' calls, and of earlier stubs' calls, whose other
// hops may have come since. That marks their buckets. It returns the buckets that it wrote to. With
// again, it also writes the calls that are stubs already: an interrupted run may not have marked those.
func Forget(ctx context.Context, store *sink.Store, orders []erasure.Order, again bool) (_ []observation.Bucket, err error) {
	defer recovering(&err) // An order outlasts the process, so a panic would end every start.
	forgotten := erasure.NewList(orders...)
	wanted := func(o *observation.Observation) bool { return forgotten.Covers(o) || erasure.IsStub(o) }
	condition, err := store.ObservationsOf(ctx, orders, true)
	if err != nil {
		return nil, err
	}
	var hours []bucket
	var hour bucket
	err = store.Each(ctx, "SELECT DISTINCT toUInt32(toStartOfHour(bucket)) FROM observations WHERE "+condition, []any{(*uint32)(&hour)},
		func() error { hours = append(hours, hour); return nil })
	if err != nil {
		return nil, err
	}
	var batch []observation.Observation
	written := map[bucket]bool{}
	write := func() error {
		defer func() { batch = batch[:0] }()
		return store.Write(ctx, batch)
	}
	for _, hour := range hours {
		stubs, p := erasure.Stubs{}, (&round{Settler: New(store, nil)}).newPass()
		// Which observations make a call does not depend on its cause.
		p.assembler.Judge = func(*observation.Observation, *observation.Names) calls.Cause { return calls.Cause{} }
		var around []bucket
		for b := max(hour, longest+margin) - longest - margin; b < hour+sink.GrainHour+longest+margin; b += sink.GrainBucket {
			around = append(around, b)
		}
		if err := p.readLabels(ctx, around, around); err != nil {
			return nil, err
		}
		err := p.eachTrace(ctx, fmt.Sprintf("WHERE bucket IN %s AND trace %s (SELECT trace FROM observations WHERE toStartOfHour(bucket) = %d AND %s) ORDER BY trace",
			sink.List(around), store.In(), hour, condition), func(trace []observation.Observation) error {
			doomed := map[identity]bool{}
			for _, c := range p.assembler.Assemble(trace) {
				if slices.ContainsFunc(c.Members, wanted) {
					for _, o := range c.Members {
						doomed[identityOf(o)] = true
					}
				}
			}
			for i := range trace {
				if o := &trace[i]; (wanted(o) || doomed[identityOf(o)]) && (again || !erasure.IsStub(o)) {
					batch, written[o.Bucket()] = append(batch, stubs.Of(o)), true
				}
			}
			if len(batch) < stubBatch {
				return nil
			}
			return write()
		})
		if err != nil {
			return nil, err
		}
	}
	return slices.Collect(maps.Keys(written)), write()
}

// An identity, within a trace, is the same for all the copies of an observation.
type identity struct{ span, origin uint64 }

func identityOf(o *observation.Observation) identity { return identity{o.Span, o.Origin} }
