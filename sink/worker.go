package sink

import (
	"bytes"
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/mcp-faultline/faultline/internal/metrics"
	"github.com/mcp-faultline/faultline/internal/observation"
	"github.com/mcp-faultline/faultline/internal/queue"
)

// A Worker moves observations from the queue into ClickHouse.
type Worker struct {
	Store   *Store
	Queue   *queue.Queue
	Metrics *metrics.Metrics
	// Wrote is called after each insert. While more is queued, filling is the bucket that it ended in, and otherwise zero.
	Wrote func(filling observation.Bucket)

	batch        []observation.Observation
	sealedBefore time.Time
	sealChecked  time.Time
	settingsRead time.Time
}

// SettingsAge is how old a worker's knowledge of who is forgotten may be, when it begins an insert.
const SettingsAge = time.Second

// Large inserts are cheap for ClickHouse; small ones keep memory and delay low.
var workerBatching = queue.Batching{Bytes: 5 << 20, Linger: 400 * time.Millisecond}

// Run works until ctx ends. What it has not stored by then stays in the queue.
func (w *Worker) Run(ctx context.Context) { w.Queue.Observations.Consume(ctx, workerBatching, w.store) }

func (w *Worker) store(ctx context.Context, messages []jetstream.Msg) error {
	if time.Since(w.sealChecked) > time.Minute {
		sealed, err := w.Store.SealedBefore(ctx)
		if err != nil {
			return err
		}
		w.sealedBefore, w.sealChecked = sealed, time.Now()
	}
	if now := time.Now(); now.Sub(w.settingsRead) > SettingsAge {
		if _, err := w.Queue.Share(ctx); err != nil {
			return err
		}
		w.settingsRead = now
	}
	batch := w.batch[:0]
	defer func() { w.batch = batch; clear(batch) }()
	labels := observation.Dictionary{}
	bytes := 0
	for _, m := range messages {
		from := len(batch)
		bytes += len(m.Data())
		var err error
		if batch, err = labels.Decode(batch, m.Data()); err != nil {
			err = w.bury(ctx, m, "undecodable", m.Data(), err)
		} else {
			var kept int
			kept, err = w.burySealed(ctx, m, batch[from:])
			batch = batch[:from+kept]
		}
		if err != nil {
			return err
		}
	}
	w.Metrics.Dropped.Add("forgotten", w.Queue.Settings().Forgotten.Apply(batch))
	if err := w.Store.Write(ctx, batch); err != nil {
		return err
	}
	w.Metrics.Stored.Add("observations", len(batch))
	var filling observation.Bucket
	if bytes >= workerBatching.Bytes && len(batch) > 0 {
		filling = batch[len(batch)-1].Bucket()
	}
	w.Wrote(filling)
	return w.Store.insertReceipts(ctx, messages)
}

// burySealed takes out what waited in the queue until retention had passed it,
// and moves the rest to the front.
func (w *Worker) burySealed(ctx context.Context, m jetstream.Msg, observations []observation.Observation) (kept int, err error) {
	var late observation.Encoder
	sealed := w.sealedBefore.UnixMicro()
	for i := range observations {
		if o := &observations[i]; o.Start < sealed {
			late.Add(o)
		} else if kept++; kept <= i {
			observations[kept-1] = *o
		}
	}
	if kept == len(observations) {
		return kept, nil
	}
	reason := fmt.Errorf("%d observations are from before %s, where counts are final", len(observations)-kept, w.sealedBefore.Format(time.RFC3339))
	return kept, w.bury(ctx, m, "too_old", bytes.Join(late.Chunks(), nil), reason)
}

func (w *Worker) bury(ctx context.Context, m jetstream.Msg, kind string, data []byte, reason error) error {
	id, _, err := queue.Identify(m)
	if err == nil {
		err = w.Queue.Bury(ctx, id, m.Subject(), data, reason)
	}
	if err == nil {
		slog.Warn("a queued message became a dead letter", "reason", reason)
		w.Metrics.DeadLetters.Add(kind, 1)
	}
	return err
}
