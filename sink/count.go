package sink

import (
	"context"
	"slices"

	"github.com/mcp-faultline/faultline/internal/observation"
	"github.com/mcp-faultline/faultline/sink/calls"
)

func (p *pass) tallyTrace(ctx context.Context, trace []observation.Observation) error {
	first, last, straddles := int64(1<<62), int64(0), false
	for i := range trace {
		o := &trace[i]
		if t := p.own[o.Bucket()]; t != nil {
			t.include(o)
			first, last = min(first, o.Start), max(last, calls.Reach(o))
		} else {
			straddles = true
		}
	}
	found := p.assembler.Assemble(trace)
	for i := range found {
		c := &found[i]
		if straddles {
			p.noteShared(c, first-calls.PairingSkew, last+calls.PairingSkew)
		}
		if !p.holdIfLogged(c) {
			if err := p.count(ctx, c); err != nil {
				return err
			}
		}
	}
	return nil
}

// noteShared finds the other buckets of a call that overlaps ours in time. Even a
// call with no member here may have changed, by losing one that was paired with it.
func (p *pass) noteShared(c *calls.Call, from, to int64) {
	if !slices.ContainsFunc(c.Members, func(o *observation.Observation) bool { return o.Start <= to && calls.Reach(o) >= from }) {
		return
	}
	digest := uint64(1)
	for _, o := range c.Members {
		// Odd multipliers spread the bits, so that different members rarely sum alike.
		digest += (o.Trace ^ o.Span*0x9e3779b97f4a7c15 ^ o.Origin*0xc2b2ae3d27d4eb4f ^ uint64(o.Start)) * (uint64(len(c.Members))*2 + 1)
	}
	for _, o := range c.Members {
		if p.own[o.Bucket()] == nil {
			p.shared[o.Bucket()] += digest
		}
	}
}

// count adds a call to its bucket, if that is one of ours.
func (p *pass) count(ctx context.Context, c *calls.Call) error {
	t := p.own[c.Root.Bucket()]
	if t == nil {
		return nil
	}
	t.add(c)
	if c.Cause == nil || !c.Counted {
		return nil
	}
	p.failed = append(p.failed, newFailureRow(c))
	if len(p.failed) < failureBatch {
		return nil
	}
	return p.flushFailures(ctx)
}

// judge classifies a failure in the light of its whole call: a rule may be scoped
// to a server that only another hop could name.
func (r *round) judge(o *observation.Observation, call *observation.Names) calls.Cause {
	// The worker stores only what parses, and what could be read of any other still counts as a failure.
	failure, _ := observation.ParseFailure(o.Failure)
	if failure.Verdict != nil {
		return calls.Cause{Verdict: *failure.Verdict, TraceID: failure.TraceID}
	}
	return calls.Cause{Verdict: r.classifier.Classify(o.Situate(failure.Evidence, call)), TraceID: failure.TraceID}
}
