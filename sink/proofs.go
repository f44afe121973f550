package sink

import (
	"context"
	"maps"
	"slices"

	"github.com/mcp-faultline/faultline/internal/observation"
	"github.com/mcp-faultline/faultline/sink/columnar"
)

type proof struct {
	claim, subject string
	day            bucket
}

// proofIn returns what an observation shows that its reporter can tell: that a call succeeded, or that a tool returned an error.
func proofIn(o *observation.Observation) (proof, bool) {
	l := o.Labels
	if l.MayOmitSuccesses() && !o.Failed() && l.Role != observation.Detail {
		return proof{"successes", l.Source, o.Bucket() / 86400 * 86400}, true
	}
	if l.Traits.Has(observation.ToolError) {
		return proof{"tool errors", l.Voice(), 0}, true
	}
	return proof{}, false
}

func (s *Store) insertProofs(ctx context.Context, found map[proof]bool) error {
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
