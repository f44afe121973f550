package queue

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/mcp-faultline/faultline/internal/pause"
)

// An Inbox is a stream whose messages are each handled by one of any number of processes.
type Inbox struct {
	stream   jetstream.Stream
	consumer jetstream.Consumer
	// stranded is the first message of the stream when it last seemed that none would be delivered.
	stranded uint64
}

var consumerConfig = jetstream.ConsumerConfig{
	Durable: "faultline", AckPolicy: jetstream.AckExplicitPolicy, AckWait: ackWait, MaxDeliver: -1, MaxAckPending: 100_000,
}

func (q *Queue) createInbox(ctx context.Context, config jetstream.StreamConfig) (*Inbox, error) {
	stream, err := q.js.CreateOrUpdateStream(ctx, config)
	if err != nil {
		return nil, err
	}
	consumer, err := stream.CreateOrUpdateConsumer(ctx, consumerConfig)
	return &Inbox{stream: stream, consumer: consumer}, err
}

// recoverStranded starts the consumer afresh if the stream holds messages that it
// thinks it is done with, as when a full disk kept JetStream from removing them.
// They are then delivered again, which is harmless.
func (in *Inbox) recoverStranded(ctx context.Context) error {
	before := in.stranded
	in.stranded = 0
	stream, err := in.stream.Info(ctx)
	if err != nil || stream.State.Msgs == 0 {
		return err
	}
	consumer, err := in.consumer.Info(ctx)
	switch {
	case errors.Is(err, jetstream.ErrConsumerNotFound): // Another process got only halfway through this.
	case err != nil || consumer.NumPending > 0 || consumer.NumAckPending > 0:
		return err
	case stream.State.FirstSeq != before: // It may be on its way out: look once more.
		in.stranded = stream.State.FirstSeq
		return nil
	default:
		if err := in.stream.DeleteConsumer(ctx, consumerConfig.Durable); err != nil {
			return err
		}
	}
	_, err = in.stream.CreateOrUpdateConsumer(ctx, consumerConfig)
	return err
}

// Length counts the messages that have not been acknowledged.
func (in *Inbox) Length(ctx context.Context) (uint64, error) {
	stream, err := in.stream.Info(ctx)
	if err != nil {
		return 0, err
	}
	return stream.State.Msgs, nil
}

// Consume hands batches to handle until ctx ends. A batch is acknowledged once
// handle returns nil, and handed over again until then; so handle must be safe to repeat.
func (in *Inbox) Consume(ctx context.Context, batching Batching, handle func(context.Context, []jetstream.Msg) error) {
	f := flow{usual: batching}
	for ctx.Err() == nil {
		messages, err := in.fetch(ctx, f.batching())
		f.note(batching.sizeOf(messages...))
		if len(messages) > 0 {
			process(ctx, messages, handle)
		} else if err = cmp.Or(err, in.recoverStranded(ctx)); err != nil && ctx.Err() == nil {
			slog.Warn("reading from NATS failed, and will be tried again", "error", err)
			pause.For(ctx, time.Second)
		}
	}
}

func (in *Inbox) fetch(ctx context.Context, batching Batching) ([]jetstream.Msg, error) {
	// A pull that the server lost, with its leader, is noticed when this runs out.
	wait, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	first, err := in.consumer.Next(jetstream.FetchContext(wait))
	if errors.Is(err, nats.ErrTimeout) || errors.Is(err, context.DeadlineExceeded) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	messages, size := []jetstream.Msg{first}, batching.sizeOf(first)
	// By count, a few at a time: FetchBytes makes a channel of a million places for each call.
	for deadline := time.Now().Add(batching.Linger); size < batching.Bytes && len(messages) < maxBatchMessages; {
		left := time.Until(deadline)
		if left < time.Millisecond {
			break
		}
		count := min(32, 1+(batching.Bytes-size)/(size/len(messages)+1))
		more, err := in.consumer.Fetch(count, jetstream.FetchMaxWait(left))
		if err != nil {
			return messages, err
		}
		for m := range more.Messages() {
			messages, size = append(messages, m), size+batching.sizeOf(m)
		}
	}
	return messages, nil
}

const maxBatchMessages = 10_000

func process(ctx context.Context, messages []jetstream.Msg, handle func(context.Context, []jetstream.Msg) error) {
	held, release := context.WithCancel(ctx)
	defer release()
	go func() {
		for pause.For(held, ackWait/3) {
			for _, m := range messages {
				_ = m.InProgress()
			}
		}
	}()
	err := pause.Backoff{First: 250 * time.Millisecond, Longest: 3 * time.Second}.Retry(ctx, func() (bool, error) {
		err := handle(ctx, messages)
		if err != nil && ctx.Err() == nil {
			slog.Warn("queued data cannot be passed on yet, and is kept", "subject", messages[0].Subject(), "error", err)
		}
		return true, err
	})
	// A lost answer of any kind only leads to a redelivery, which is harmless.
	for _, m := range messages {
		if err == nil {
			_ = m.Ack()
		} else {
			_ = m.Nak()
		}
	}
}
