package queue

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/mcp-faultline/faultline/internal/pause"
)

const (
	leaseTime    = 4 * time.Second
	leasesBucket = "FAULTLINE_LEASES"
)

// A Lease picks one process for a job. It saves work but cannot fence: a holder that
// stalls may go on beside its successor, so the job must be safe to do twice.
type Lease struct {
	queue *Queue
	name  string
	until atomic.Int64
}

// Lease returns a lease for Keep to take.
func (q *Queue) Lease(name string) *Lease { return &Lease{queue: q, name: name} }

// Held reports whether this process has the job.
func (l *Lease) Held() bool { return l.queue.alone() || time.Now().UnixNano() < l.until.Load() }

// alone is true with the embedded NATS, where others can only publish. There is then nobody to agree with.
func (q *Queue) alone() bool { return q.embedded != nil }

// Keep takes the lease whenever it is free and renews it, until ctx ends.
func (l *Lease) Keep(ctx context.Context) {
	var leases jetstream.KeyValue
	var revision uint64
	for running := !l.queue.alone(); running; running = pause.Beat(ctx, leaseTime/4) {
		attempt, cancel := context.WithTimeout(context.WithoutCancel(ctx), leaseTime/2)
		asked := time.Now()
		var err error
		if leases == nil {
			// In memory, so that a restart of NATS frees every lease and an idle one writes nothing.
			leases, err = l.queue.js.CreateOrUpdateKeyValue(attempt, jetstream.KeyValueConfig{
				Bucket: leasesBucket, TTL: leaseTime, Storage: jetstream.MemoryStorage, Replicas: l.queue.replicas,
			})
		}
		switch {
		case err != nil:
			leases = nil
		case revision == 0:
			revision, err = leases.Create(attempt, l.name, nil)
		default:
			revision, err = leases.Update(attempt, l.name, nil, revision)
		}
		cancel()
		if err == nil {
			l.until.Store(asked.Add(leaseTime).UnixNano())
		} else if !errors.Is(err, jetstream.ErrKeyExists) {
			leases = nil
		}
	}
	if leases != nil && revision != 0 {
		release, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		_ = leases.Delete(release, l.name, jetstream.LastRevision(revision))
	}
}
