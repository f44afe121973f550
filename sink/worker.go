package sink

import (
	"bytes"
	"cmp"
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
	// Wrote is called after each insert. While more is queued, filling has the buckets that it ended in.
	Wrote func(filling []observation.Bucket)

	// The text of batch points into chunks.
	batch        []observation.Observation
	chunks       []byte
	sealedBefore time.Time
	sealChecked  time.Time
	settingsRead time.Time
}

// SettingsAge is how old a worker's knowledge of who is forgotten may be, when it begins an insert.
const SettingsAge = time.Second

// Large inserts are cheap for ClickHouse, and small ones keep the delay low. The messages wait compressed.
var workerBatching = queue.Batching{Bytes: 24 << 20, Linger: 600 * time.Millisecond, SizeOf: observation.ExpandedSize}

// expandedBytes of them are decoded at a time.
const expandedBytes = 512 << 10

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
	writer := w.Store.BeginWrite(ctx)
	stored, err := w.write(ctx, writer, messages)
	if err = cmp.Or(err, writer.Close(ctx)); err != nil {
		return err
	}
	w.Metrics.Stored.Add("observations", stored)
	var filling []bucket
	if queued, err := w.Queue.Observations.Length(ctx); err == nil && queued > uint64(len(messages)) {
		filling = writer.filling()
	}
	w.Wrote(filling)
	return w.Store.insertReceipts(ctx, messages)
}

// write returns how many observations it has added.
func (w *Worker) write(ctx context.Context, writer *Writer, messages []jetstream.Msg) (added int, err error) {
	labels := observation.Dictionary{}
	w.batch, w.chunks = w.batch[:0], w.chunks[:0]
	for i, m := range messages {
		if err := w.decode(ctx, labels, m); err != nil {
			return 0, err
		}
		if len(w.batch) == 0 || len(w.chunks) < expandedBytes && i < len(messages)-1 {
			continue
		}
		w.Metrics.Dropped.Add("forgotten", w.Queue.Settings().Forgotten.Apply(w.batch))
		if err := writer.Add(w.batch); err != nil {
			return 0, err
		}
		added += len(w.batch)
		w.batch, w.chunks = w.batch[:0], w.chunks[:0]
	}
	return added, nil
}

// decode adds a message to the batch, and buries what of it can never be stored.
func (w *Worker) decode(ctx context.Context, labels observation.Dictionary, m jetstream.Msg) (err error) {
	from, start := len(w.batch), len(w.chunks)
	if w.chunks, err = observation.AppendChunks(w.chunks, m.Data()); err == nil {
		w.batch, err = labels.Decode(w.batch, w.chunks[start:])
	}
	if err != nil {
		return w.bury(ctx, m, "undecodable", m.Data(), err)
	}
	kept, err := w.burySealed(ctx, m, w.batch[from:])
	w.batch = w.batch[:from+kept]
	return err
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
