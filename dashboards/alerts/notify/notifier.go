// Package notify tells receivers of alerts. Each receiver goes at its own pace, and when in doubt it is told twice.
package notify

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	"github.com/mcp-faultline/faultline/dashboards/alerts"
	"github.com/mcp-faultline/faultline/internal/pause"
)

// handover is how long a process that does not lead remembers an alert that has ended,
// in case the leader died before telling of that.
const handover = 30 * time.Second

var retries = pause.Backoff{First: 2 * time.Second, Longest: 10 * time.Second}

// A Notifier keeps one receiver up to date: it tells of an alert at once, repeats it while it
// fires, tells of its end, and tries again until each of those has been taken.
type Notifier struct {
	receiver *Receiver
	failing  atomic.Bool

	known map[string]*notice
	// The receiver has asked to be left alone until quietUntil.
	quietUntil time.Time
}

// A notice is an alert as a receiver hears of it.
type notice struct {
	alerts.Alert
	// ended is zero while it fires. told is when this process last delivered it.
	ended, told time.Time
	// heard is true if the receiver may know of it, and so is owed its end.
	heard bool
}

// NewNotifier returns a notifier that has told the receiver nothing.
func NewNotifier(r *Receiver) *Notifier { return &Notifier{receiver: r, known: map[string]*notice{}} }

// Failing reports whether the latest delivery failed.
func (n *Notifier) Failing() bool { return n.failing.Load() }

// Run notifies until ctx ends, but only while leading.
func (n *Notifier) Run(ctx context.Context, firing func() []alerts.Alert, leading func() bool) {
	for ; ctx.Err() == nil; pause.Beat(ctx, 2*time.Second) {
		_ = retries.Retry(ctx, func() (bool, error) {
			err := n.Notify(ctx, firing(), leading(), time.Now())
			return err != nil, err
		})
	}
}

// Notify delivers what is due at now. A process that is not leading only keeps track.
// It is not safe for concurrent use.
func (n *Notifier) Notify(ctx context.Context, firing []alerts.Alert, leading bool, now time.Time) error {
	due := n.update(firing, leading, now)
	if len(due) == 0 || now.Before(n.quietUntil) {
		return nil
	}
	var failure error
	for batch := range slices.Chunk(due, n.receiver.format.batch) {
		err := n.receiver.send(ctx, batch, now)
		for _, sent := range batch {
			// A request that failed may have been taken all the same.
			if sent.heard = true; err == nil {
				sent.told = now
				if !sent.ended.IsZero() {
					delete(n.known, sent.Fingerprint())
				}
			}
		}
		if err != nil {
			failure = err
		}
		// An alert that the receiver will not take must not hold up the others.
		if refused, ok := errors.AsType[*refusal](err); !ok && err != nil || ok && refused.busy() || err == nil && n.receiver.format.paced {
			break
		}
	}
	if refused, ok := errors.AsType[*refusal](failure); ok {
		n.quietUntil = now.Add(refused.wait)
	}
	if was := n.failing.Swap(failure != nil); failure != nil && !was && ctx.Err() == nil {
		slog.Error("notifying failed, and will be tried until it works", "error", failure)
	} else if failure == nil && was {
		slog.Info("notifying works again", "receiver", n.receiver.Name)
	}
	return failure
}

// update returns the notices that are due.
func (n *Notifier) update(firing []alerts.Alert, leading bool, now time.Time) (due []*notice) {
	active := map[string]bool{}
	for _, alert := range firing {
		id := alert.Fingerprint()
		if n.known[id] == nil {
			n.known[id] = &notice{}
		}
		active[id], n.known[id].Alert = true, alert
	}
	for _, id := range slices.Sorted(maps.Keys(n.known)) {
		known := n.known[id]
		switch {
		case active[id] && !known.ended.IsZero():
			known.ended, known.told = time.Time{}, time.Time{}
		case !active[id] && known.ended.IsZero():
			known.ended = now
		}
		known.heard = known.heard || !leading || known.Recalled
		switch {
		case !active[id] && (!known.heard || !leading && now.Sub(known.ended) > handover || now.Sub(known.ended) > 24*time.Hour):
			delete(n.known, id)
		case active[id] && known.Recalled && !n.receiver.forgets:
			// It may have ended while no process ran, and is not worth a page until it is found again.
		case leading && (!active[id] || now.Sub(known.told) >= n.receiver.repeat):
			due = append(due, known)
		}
	}
	return due
}
