package settle

import (
	"context"

	"github.com/mcp-faultline/faultline/sink"
	"github.com/mcp-faultline/faultline/sink/outcomes"
)

// judgeMarks tell the judge of outcomes which buckets the round has committed.
func (r *round) judgeMarks() (marks []sink.Mark) {
	for b := range r.tallies {
		marks = append(marks, sink.NewMark(sink.GrainChanged, b, sink.Extent{}))
	}
	return marks
}

// Replay is an outcomes.Replay. It finds the buckets' calls as a round would, and writes nothing.
func (s *Settler) Replay(ctx context.Context, buckets []bucket, each func(bucket, outcomes.Successes)) (err error) {
	defer recovering(&err)
	for len(buckets) > 0 {
		r := &round{Settler: s, tallies: map[bucket]*tally{}, replaying: true}
		if err := r.begin(ctx); err != nil {
			return err
		}
		next := buckets[:min(len(buckets), roundBuckets)]
		if err := r.loadExtents(ctx, next); err != nil {
			return err
		}
		next = r.fitting(next)
		if _, err := r.tallyBuckets(ctx, next); err != nil {
			return err
		}
		for _, b := range next {
			each(b, r.tallies[b].attempts)
		}
		buckets = buckets[len(next):]
	}
	return nil
}
