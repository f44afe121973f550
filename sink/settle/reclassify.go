package settle

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/mcp-faultline/faultline/internal/observation"
	"github.com/mcp-faultline/faultline/internal/pause"
	"github.com/mcp-faultline/faultline/internal/query"
	"github.com/mcp-faultline/faultline/sink"
)

// Reclassify settles again every bucket since the given time that holds a failure.
// It does the work itself and leaves no marks, so that it can tell when it is done.
func (s *Settler) Reclassify(ctx context.Context, since time.Time, progress func(failures int, through time.Time)) error {
	var buckets []bucket
	var b bucket
	err := s.store.Each(ctx, fmt.Sprintf(`
		SELECT DISTINCT toUInt32(bucket) AS start FROM failure_versions
		WHERE bucket >= greatest(%d, (SELECT toUInt32(max(sealed_before)) FROM seals)) ORDER BY start`, observation.BucketAt(since)),
		[]any{(*uint32)(&b)}, func() error { buckets = append(buckets, b); return nil })
	if err != nil {
		return err
	}
	var hours []sink.Mark
	for len(buckets) > 0 {
		r := &round{Settler: s, tallies: map[bucket]*tally{}}
		if err := r.begin(ctx); err != nil {
			return err
		}
		next := buckets[:min(len(buckets), roundBuckets)]
		if err := r.loadExtents(ctx, next); err != nil {
			return err
		}
		next = r.fitting(next)
		buckets = buckets[len(next):]
		if _, err := r.tallyBuckets(ctx, next); err != nil {
			return err
		}
		if err := r.commit(ctx); err != nil {
			return err
		}
		marks := r.hourMarks()
		if err := s.store.InsertMarks(ctx, append(r.judgeMarks(), marks...)); err != nil {
			return err
		}
		hours = append(hours, marks...)
		progress(int(r.failures.Load()), next[len(next)-1].Time())
	}
	// The marks are there in case this is interrupted; a settler clears them later.
	for hours = slices.DeleteFunc(hours, func(m sink.Mark) bool { return time.Since(m.Bucket.Time()) < time.Hour }); len(hours) > 0; {
		r := &round{Settler: s}
		if err := r.begin(ctx); err != nil {
			return err
		}
		done, err := r.rollUp(ctx, slices.Clone(hours))
		if err != nil {
			return err
		}
		hours = hours[:len(hours)-len(done)]
	}
	pause.For(ctx, query.ReadDelay)
	return ctx.Err()
}
