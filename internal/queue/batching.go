package queue

import (
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// Batching says how much to gather after a first message has come. Both limits double in a flood,
// when what each batch costs matters more than the delay.
type Batching struct {
	Bytes  int
	Linger time.Duration
	// SizeOf, if set, says what a message counts for in place of its length.
	SizeOf func(data []byte) int
}

func (b Batching) sizeOf(messages ...jetstream.Msg) (size int) {
	for _, m := range messages {
		if b.SizeOf == nil {
			size += len(m.Data())
		} else {
			size += b.SizeOf(m.Data())
		}
	}
	return size
}

// A flood is this many batches in a row that are over half full.
const floodBatches = 4

// A flow follows the sizes of one consumer's batches.
type flow struct {
	usual Batching
	large int
}

func (f *flow) batching() Batching {
	b := f.usual
	if f.large >= floodBatches {
		b.Bytes, b.Linger = 2*b.Bytes, 2*b.Linger
	}
	return b
}

func (f *flow) note(size int) {
	if size > f.batching().Bytes/2 {
		f.large++
	} else {
		f.large = 0
	}
}
