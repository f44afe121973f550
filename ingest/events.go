package ingest

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"log/slog"
	"strconv"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/mcp-faultline/faultline/ingest/emitter"
	"github.com/mcp-faultline/faultline/ingest/event"
	"github.com/mcp-faultline/faultline/ingest/jsonstream"
	"github.com/mcp-faultline/faultline/ingest/record"
	"github.com/mcp-faultline/faultline/internal/observation"
	"github.com/mcp-faultline/faultline/internal/queue"
)

// readEvents adds a body's events. Those without an id get one from bodyID and
// their place. rejected, if set, is also told of each bad item.
func (b *batch) readEvents(body []byte, bodyID string, rejected func(jsonstream.Item, error)) error {
	b.signal = observation.Event
	for items := record.NewStream(bytes.NewReader(body)); ; {
		item, err := items.Next()
		if errors.Is(err, io.EOF) || item.Number > MaxItems+1 {
			return nil
		}
		if err != nil {
			return err
		}
		var e event.Event
		if err = item.Err; err == nil {
			e, err = event.Parse(item.JSON, b.reader)
			b.witness(&e.Report, err)
		}
		if err == nil {
			id := bodyID + " " + strconv.Itoa(item.Number)
			if e.SpanID != [8]byte{} {
				id = string(item.JSON) // The same words about the same span are a resend.
			}
			err = b.addEvent(&e, id)
		}
		if errors.Is(err, event.ErrNotMCP) {
			b.result.Ignored++
		} else if err != nil {
			b.reject(item.Line, err)
			if rejected != nil {
				rejected(item, err)
			}
		}
	}
}

func (b *batch) addEvent(e *event.Event, fallbackID string) error {
	o := observation.Observation{Start: cmp.Or(e.Time, b.now).UnixMicro(), Duration: observation.NoDuration}
	if e.Duration >= 0 {
		o.Duration = e.Duration.Microseconds()
	}
	traced := e.TraceID != [16]byte{}
	if traced {
		o.Span, o.Parent = binary.BigEndian.Uint64(e.SpanID[:]), binary.BigEndian.Uint64(e.ParentID[:])
	}
	if e.Time.IsZero() && (e.ID != "" || e.SpanID != [8]byte{}) {
		e.Traits |= observation.Untimed
	}
	if e.Signal == observation.Log && e.Role == observation.Gateway && e.Emitter != emitter.General {
		e.Gateway = cmp.Or(e.Gateway, e.Emitter)
	}
	o.Labels = b.labelsFor(&e.Report, e.Signal, "")
	o.Origin = origin(o.Labels, cmp.Or(e.ID, fallbackID))
	if o.Trace = o.Origin; traced {
		o.Trace = xxhash.Sum64(e.TraceID[:])
	}
	if e.Zoneless {
		b.result.Zoneless++
	}
	return b.add(&o, &e.Report, e.TraceID[:])
}

// ConsumeEvents takes in what gateways publish on the events subject, until ctx ends.
// There is no sender to tell, so a bad event becomes a dead letter.
func (r *Receiver) ConsumeEvents(ctx context.Context) {
	r.Queue.Events.Consume(ctx, queue.Batching{Bytes: 2 << 20, Linger: 100 * time.Millisecond}, r.acceptMessages)
}

func (r *Receiver) acceptMessages(ctx context.Context, messages []jetstream.Msg) error {
	b := r.newBatch("", time.Now())
	defer r.batches.Put(b)
	for _, m := range messages {
		// A redelivery must give the same ids and times.
		id, published, err := queue.Identify(m)
		if err != nil {
			return err
		}
		b.arriveAt(published)
		var bad bytes.Buffer
		var reason error
		var count int
		err = b.readEvents(m.Data(), id, func(item jsonstream.Item, err error) {
			reason, count = cmp.Or(reason, item.Blame(err)), count+1
			bad.Write(b.Redactor.BadEvent(item.JSON))
		})
		if reason = cmp.Or(reason, err); reason == nil {
			continue
		}
		reason = errors.New(printable(reason))
		var kept []byte
		if b.Classifier == nil {
			kept = bad.Bytes()
		} else {
			reason = errors.New("an event is not valid; with --no-text, neither it nor the cause is kept")
		}
		if err := r.Queue.Bury(ctx, id, m.Subject(), kept, reason); err != nil {
			return err
		}
		slog.Warn("an event published on NATS became a dead letter", "reason", reason)
		r.Metrics.DeadLetters.Add("invalid_event", max(count, 1))
	}
	return r.publish(ctx, b.pack())
}
