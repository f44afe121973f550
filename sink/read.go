package sink

import (
	"context"
	"fmt"
	"slices"

	"github.com/mcp-faultline/faultline/internal/observation"
	"github.com/mcp-faultline/faultline/sink/calls"
)

// A pass reads some buckets trace by trace and tallies the calls that start in them.
type pass struct {
	*round
	own       map[bucket]*tally
	labels    observation.Dictionary
	assembler calls.Assembler
	log       accessLog
	// shared holds a digest of what each other bucket has in common with these.
	shared map[bucket]uint64
}

// tallyBuckets adds the buckets to the round. It returns the other buckets whose
// calls the buckets' observations may have changed.
func (r *round) tallyBuckets(ctx context.Context, buckets []bucket) (map[bucket]uint64, error) {
	p := &pass{round: r, own: map[bucket]*tally{}, labels: observation.Dictionary{}, shared: map[bucket]uint64{}}
	p.assembler.Judge = r.judge
	for _, b := range buckets {
		p.own[b] = newTally()
		r.tallies[b] = p.own[b]
	}
	relatives, err := r.relatives(ctx, buckets)
	if err != nil {
		return nil, err
	}
	if err := p.findAccessLogs(ctx, buckets); err != nil {
		return nil, err
	}
	labels, err := p.readLabels(ctx, slices.Concat(buckets, relatives))
	if err != nil {
		return nil, err
	}
	const columns = `
		SELECT toUInt32(bucket) AS start, trace, span, origin, parent, offset, duration, ` + labelsID + `, caller, failure FROM observations`
	query := columns + " WHERE bucket IN " + list(buckets)
	if len(relatives) > 0 {
		query += fmt.Sprintf(" UNION ALL %s WHERE bucket IN %s AND trace GLOBAL IN (SELECT trace FROM observations WHERE bucket IN %s)",
			columns, list(relatives), list(buckets))
	}
	var (
		trace         []observation.Observation
		o             observation.Observation
		start, offset uint32
		duration, id  uint64
	)
	err = r.store.each(ctx, "SELECT * FROM ("+query+") ORDER BY trace",
		[]any{&start, &o.Trace, &o.Span, &o.Origin, &o.Parent, &offset, &duration, &id, &o.Caller, &o.Failure},
		func() error {
			if len(trace) > 0 && trace[0].Trace != o.Trace {
				if err := p.tallyTrace(ctx, trace); err != nil {
					return err
				}
				trace = trace[:0]
			}
			o.Start, o.Duration = int64(start)*1e6+int64(offset), int64(duration)+observation.NoDuration
			// Unknown labels came after the round began, and so will a mark.
			if o.Labels = labels[id]; o.Labels != nil {
				trace = append(trace, o)
			}
			return nil
		})
	if err != nil {
		return nil, fmt.Errorf("reading observations: %w", err)
	}
	if err := p.tallyTrace(ctx, trace); err != nil {
		return nil, err
	}
	return p.shared, p.countLogged(ctx)
}

// labelsID stands for an observation's labels while it is sorted and sent, which
// halves the cost of both.
const labelsID = "CAST(cityHash64(labels), 'UInt64')"

func (p *pass) readLabels(ctx context.Context, buckets []bucket) (map[uint64]*observation.Labels, error) {
	labels := map[uint64]*observation.Labels{}
	var id uint64
	var encoded string
	err := p.store.each(ctx, "SELECT "+labelsID+", toString(labels) FROM observations WHERE bucket IN "+list(buckets)+" GROUP BY labels",
		[]any{&id, &encoded}, func() (err error) {
			labels[id], err = p.labels.Labels(encoded)
			return err
		})
	return labels, err
}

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
	p.failed, p.failures = append(p.failed, newFailureRow(c)), p.failures+1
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
