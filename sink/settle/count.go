package settle

import (
	"context"
	"slices"

	"github.com/mcp-faultline/faultline/internal/erasure"
	"github.com/mcp-faultline/faultline/internal/observation"
	"github.com/mcp-faultline/faultline/sink/calls"
)

func (p *pass) tallyTrace(trace []observation.Observation) error {
	crosses := slices.ContainsFunc(trace, func(o observation.Observation) bool { return o.Bucket() != trace[0].Bucket() })
	var ours []stretch
	for i := range trace {
		o := &trace[i]
		t := p.own[o.Bucket()]
		if t == nil {
			continue
		}
		if t.Include(o); crosses {
			ours = extend(ours, o)
		}
	}
	found := p.assembler.Assemble(p.strays.Rehome(trace))
	for i := range found {
		c := &found[i]
		if crosses {
			p.noteTies(c, ours)
		}
		if !p.holdIfLogged(c) {
			if err := p.count(c); err != nil {
				return err
			}
		}
	}
	return nil
}

// count adds a call to its bucket, if that is one of ours.
func (p *pass) count(c *calls.Call) error {
	t := p.own[c.Root.Bucket()]
	if t == nil || slices.ContainsFunc(c.Members, erasure.IsStub) || slices.ContainsFunc(c.Hops, erasure.IsStub) {
		return nil
	}
	if t.attempts.Add(c); p.replaying {
		return nil
	}
	if c.Cause == nil || !c.Counted {
		t.add(c)
		return nil
	}
	// A correction comes after the choice among witnesses, which it must not change: that would change the problem.
	p.corrected = *c.Cause // Another call may share it.
	c.Cause = &p.corrected
	correctedBy := p.book.Apply(c.Server, &c.Cause.Verdict)
	t.add(c)
	return p.failed.add(c, correctedBy)
}

// followCorrections reads the rules and corrections after the round has its version, so a higher version has seen no fewer.
func (r *round) followCorrections(ctx context.Context) error {
	book, err := r.book.Refreshed(r.store.Pinned(ctx), r.store.Conn)
	if book != r.book {
		r.book = book
		clear(r.honoured) // A neighbour may have been settled by the old ones.
	}
	return err
}
