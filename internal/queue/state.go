package queue

import (
	"context"
	"errors"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// A Value is a little state that processes share and that outlives them.
type Value struct {
	queue *Queue
	key   string
}

// Value returns the value of that name.
func (q *Queue) Value(key string) Value { return Value{q, key} }

// Load returns it with its revision, which is 0 if it has never been stored.
func (v Value) Load(ctx context.Context) (data []byte, revision uint64, err error) {
	// The settings are loaded every second, and finding the bucket costs more than that.
	state := v.queue.state.Load()
	if state == nil {
		found, err := v.queue.js.KeyValue(ctx, stateBucket)
		if err != nil {
			return nil, 0, err
		}
		state = &found
		v.queue.state.Store(state)
	}
	entry, err := (*state).Get(ctx, v.key)
	if errors.Is(err, jetstream.ErrKeyNotFound) {
		return nil, 0, nil
	}
	if err != nil {
		v.queue.state.Store(nil)
		return nil, 0, err
	}
	return entry.Value(), entry.Revision(), nil
}

// Store replaces a revision, and returns the new one. It returns ErrReplaced if another process was first.
func (v Value) Store(ctx context.Context, data []byte, revision uint64) (uint64, error) {
	state, err := v.queue.js.KeyValue(ctx, stateBucket)
	if err != nil {
		return 0, err
	}
	return state.Update(ctx, v.key, data, revision)
}

// Set replaces whichever revision there is.
func (v Value) Set(ctx context.Context, text string) error {
	state, err := v.queue.js.KeyValue(ctx, stateBucket)
	if err == nil {
		_, err = state.PutString(ctx, v.key, text)
	}
	return err
}

// ErrReplaced means that a value has changed since it was loaded.
var ErrReplaced error = jetstream.ErrKeyExists

const stateBucket = "FAULTLINE_STATE"

const sealKey = "sealed-before"

// ShareSeal tells ingest, which has no database, how far retention has come.
func (q *Queue) ShareSeal(ctx context.Context, sealedBefore time.Time) error {
	return q.Value(sealKey).Set(ctx, sealedBefore.Format(time.RFC3339))
}

// SealedBefore returns the time last shared, or zero.
func (q *Queue) SealedBefore(ctx context.Context) (time.Time, error) {
	text, revision, err := q.Value(sealKey).Load(ctx)
	if revision == 0 {
		return time.Time{}, err
	}
	return time.Parse(time.RFC3339, string(text))
}
