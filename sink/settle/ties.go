package settle

import (
	"slices"

	"github.com/mcp-faultline/faultline/internal/observation"
	"github.com/mcp-faultline/faultline/sink/calls"
)

// A tie leads from a bucket being settled to another that its observations bear on.
type tie struct{ from, to bucket }

// noteTies ties a call's buckets to those of ours that it overlaps in time. Even a
// call with no member here may have changed, by losing one that was paired with it.
// A tie's value is a digest of the calls that make it.
func (p *pass) noteTies(c *calls.Call, ours []stretch) {
	var digest uint64
	var buckets []bucket
	for _, o := range c.Members {
		// Odd multipliers spread the bits, so that different members rarely sum alike.
		digest += (o.Trace ^ o.Span*0x9e3779b97f4a7c15 ^ o.Origin*0xc2b2ae3d27d4eb4f ^ uint64(o.Start)) * (uint64(len(c.Members))*2 + 1)
		if !slices.Contains(buckets, o.Bucket()) {
			buckets = append(buckets, o.Bucket())
		}
	}
	for _, s := range ours {
		if !slices.ContainsFunc(c.Members, s.overlaps) {
			continue
		}
		for _, b := range buckets {
			if b != s.bucket {
				p.ties[tie{s.bucket, b}] += digest
			}
		}
	}
}

// A stretch is the time that one trace's observations in one bucket cover.
type stretch struct {
	bucket   bucket
	from, to int64
}

func extend(stretches []stretch, o *observation.Observation) []stretch {
	at := slices.IndexFunc(stretches, func(s stretch) bool { return s.bucket == o.Bucket() })
	if at < 0 {
		return append(stretches, stretch{o.Bucket(), o.Start, calls.Reach(o)})
	}
	stretches[at].from, stretches[at].to = min(stretches[at].from, o.Start), max(stretches[at].to, calls.Reach(o))
	return stretches
}

func (s stretch) overlaps(o *observation.Observation) bool {
	return o.Start <= s.to+calls.PairingSkew && calls.Reach(o) >= s.from-calls.PairingSkew
}
