package queue

import (
	"context"
	"crypto/rand"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/mcp-faultline/faultline/internal/pause"
)

// A Roster numbers the processes that share a job. Like a lease it only saves work: they
// can disagree about it for a second or two, so the job must be safe to do twice.
type Roster struct {
	queue    *Queue
	job, key string
	stream   jetstream.Stream
	seat     atomic.Pointer[seat]
}

type seat struct{ place, of int }

// Roster returns a roster that this process is not on until Keep runs.
func (q *Queue) Roster(job string) *Roster {
	return &Roster{queue: q, job: job, key: job + "." + rand.Text()}
}

// Place returns this process's number, from zero, and how many there are. One that cannot tell takes itself to be alone.
func (r *Roster) Place() (place, of int) {
	if s := r.seat.Load(); s != nil {
		return s.place, s.of
	}
	return 0, 1
}

// Keep stays on the roster whenever the process is fit for the job, until ctx ends. One that dies drops off as a lease does.
func (r *Roster) Keep(ctx context.Context, fit func() bool) {
	for running := !r.queue.alone(); running; running = pause.Beat(ctx, leaseTime/4) {
		if fit() {
			r.seat.Store(r.sign(ctx))
		} else {
			r.seat.Store(nil)
		}
	}
}

func (r *Roster) sign(ctx context.Context) *seat {
	ctx, cancel := context.WithTimeout(ctx, leaseTime/2)
	defer cancel()
	const prefix = "$KV." + leasesBucket + "."
	if _, err := r.queue.js.Publish(ctx, prefix+r.key, nil); err != nil {
		return nil
	}
	var err error
	if r.stream == nil {
		if r.stream, err = r.queue.js.Stream(ctx, "KV_"+leasesBucket); err != nil {
			return nil
		}
	}
	info, err := r.stream.Info(ctx, jetstream.WithSubjectFilter(prefix+r.job+".*"))
	if err != nil {
		return nil
	}
	members := slices.Sorted(maps.Keys(info.State.Subjects))
	if place := slices.Index(members, prefix+r.key); place >= 0 {
		return &seat{place, len(members)}
	}
	return nil
}
