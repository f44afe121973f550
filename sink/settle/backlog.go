package settle

import (
	"slices"
	"sync/atomic"
	"time"

	"github.com/mcp-faultline/faultline/internal/observation"
	"github.com/mcp-faultline/faultline/sink"
)

// Busy reports whether a backlog is being settled. It may be called at any time.
func (s *Settler) Busy() bool { return s.burst.lasts(time.Now()) }

// A burst is a run of large rounds.
type burst struct {
	large atomic.Bool
	// ended is when a large round was last followed by a small one, or by none.
	ended atomic.Pointer[time.Time]
}

// burstGap is how long the settler may wait for the worker in the middle of a burst.
const burstGap = 3 * time.Second

func (b *burst) note(large bool, now time.Time) {
	if !large && b.large.Load() {
		b.ended.Store(&now)
	}
	b.large.Store(large)
}

func (b *burst) lasts(now time.Time) bool {
	if b.large.Load() {
		return true
	}
	ended := b.ended.Load()
	return ended != nil && now.Sub(*ended) < burstGap
}

type filling struct {
	buckets []bucket
	at      time.Time
}

// Filling says which buckets a worker is halfway through. It may be called at any time.
func (s *Settler) Filling(buckets []bucket) {
	s.filling.Store(&filling{slices.Clone(buckets), time.Now()})
}

// defers spares a backlog's buckets being settled twice. A live one cannot wait until it is whole.
func (f *filling) defers(m sink.Mark) bool {
	const bucketLength = observation.BucketSeconds * time.Second
	return f != nil && slices.Contains(f.buckets, m.Bucket) && time.Since(f.at) < burstGap && f.at.Sub(m.Bucket.Time()) > 2*bucketLength
}
