package settle

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/mcp-faultline/faultline/sink"
)

// A roller rolls up hours beside the settling of buckets, since a large hour takes longer than an alert can wait.
type roller struct {
	settler *Settler
	pace    pace
	// running is nil unless a rollup has begun, and gives its length, or zero if it failed.
	running chan time.Duration
}

// isIdle must be asked before the marks are read, or a rollup that has just ended may have cleared some.
func (r *roller) isIdle() bool {
	select {
	case r.pace.took = <-r.running:
		r.pace.ended, r.running = time.Now(), nil
	default:
	}
	return r.running == nil
}

func (r *roller) start(ctx context.Context, hours []sink.Mark) {
	running := make(chan time.Duration, 1)
	r.running = running
	go func() {
		start := time.Now()
		done, err := r.settler.settleAround(ctx, hours)
		r.settler.backOff(ctx, err)
		if len(done.periods) > 0 {
			running <- time.Since(start)
		}
		close(running)
	}()
}

func (r *roller) wait() {
	if r.running != nil {
		<-r.running
	}
}

// A pace says when to roll up an hour. That reads the whole hour, so doing it after
// every round of a backlog would cost the square of the backlog's size.
type pace struct {
	// The latest rollup.
	ended time.Time
	took  time.Duration
	// changed is when each hour last had a bucket to settle.
	changed map[bucket]time.Time
}

// rollUpSpacing is how many times its own length a rollup stands, while its hour goes on changing.
const rollUpSpacing = 20

// ripe returns the marks of the hours that have been quiet for as long as a rollup takes, or else have waited enough.
func (p *pace) ripe(marks []sink.Mark, now time.Time) []sink.Mark {
	if p.changed == nil {
		p.changed = map[bucket]time.Time{}
	}
	maps.DeleteFunc(p.changed, func(_ bucket, at time.Time) bool { return now.Sub(at) > p.took })
	for _, m := range marks {
		if !isHour(m) {
			p.changed[m.Bucket.Hour()] = now
		}
	}
	overdue := now.Sub(p.ended) >= rollUpSpacing*p.took
	return slices.DeleteFunc(slices.Clone(marks), func(m sink.Mark) bool {
		_, changing := p.changed[m.Bucket]
		return !isHour(m) || changing && !overdue
	})
}

func isHour(m sink.Mark) bool { return m.Grain == sink.GrainHour }
