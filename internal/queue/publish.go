package queue

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/mcp-faultline/faultline/internal/observation"
)

// A publisher sends one message at a time. Chunks that arrive meanwhile wait and
// share the next, and so its fsync: the busier the senders, the fewer syncs each.
type publisher struct {
	mu      sync.Mutex
	waiting []*message
	running bool
	// sending is held while messages go out.
	sending sync.Mutex
	// joined and compressed are the message that is going out. NATS copies it.
	joined, compressed []byte
	// refusedAt is when the latest publish failed, in Unix nanoseconds, or 0 if it did not.
	refusedAt atomic.Int64
}

type message struct {
	chunks [][]byte
	size   int
	Contents
	err  error
	done chan struct{}
}

const (
	messageBytes   = 512 << 10
	publishTimeout = 5 * time.Second
)

// Publish returns nil once JetStream has stored all the chunks, which it takes over.
// After an error some of them may have been stored.
func (q *Queue) Publish(ctx context.Context, chunks [][]byte, contents Contents) error {
	if q.embedded.lowOnDisk() {
		return errors.New("the data directory's disk is nearly full")
	}
	p := &q.publisher
	var messages []*message
	bytesLeft := 0
	for _, chunk := range chunks {
		bytesLeft += len(chunk)
	}
	p.mu.Lock()
	for _, chunk := range chunks {
		if last := len(p.waiting) - 1; last < 0 || p.waiting[last].size+len(chunk) > messageBytes {
			p.waiting = append(p.waiting, &message{done: make(chan struct{})})
		}
		m, share := p.waiting[len(p.waiting)-1], contents
		m.chunks, m.size = append(m.chunks, chunk), m.size+len(chunk)
		share.Records = contents.Records * len(chunk) / max(bytesLeft, 1)
		contents.Records, bytesLeft = contents.Records-share.Records, bytesLeft-len(chunk)
		m.add(share)
		messages = append(messages, m)
	}
	if !p.running && len(p.waiting) > 0 {
		p.running = true
		go q.publishWaiting()
	}
	p.mu.Unlock()
	for _, m := range messages {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-m.done:
		}
		if m.err != nil {
			return fmt.Errorf("the queue is full or away: %w", m.err)
		}
	}
	return nil
}

func (q *Queue) publishWaiting() {
	p := &q.publisher
	for {
		p.mu.Lock()
		messages := p.waiting
		p.waiting, p.running = nil, len(messages) > 0
		p.mu.Unlock()
		if len(messages) == 0 {
			return
		}
		var err error
		p.sending.Lock()
		for _, m := range messages {
			// After one timeout the rest fail at once, or their senders would give up first.
			if !errors.Is(err, context.DeadlineExceeded) {
				err = q.send(m)
			}
			if p.refusedAt.Store(0); err != nil {
				p.refusedAt.Store(time.Now().UnixNano())
			}
			m.err = err
			close(m.done)
		}
		p.sending.Unlock()
	}
}

func (q *Queue) send(m *message) error {
	ctx, cancel := context.WithTimeout(context.Background(), publishTimeout)
	defer cancel()
	claim := Claim{ID: newClaimID(), Contents: m.Contents}
	p := &q.publisher
	p.joined = p.joined[:0]
	for _, chunk := range m.chunks {
		p.joined = append(p.joined, chunk...)
		observation.Recycle(chunk)
	}
	p.compressed = observation.AppendCompressed(p.compressed[:0], p.joined)
	_, err := q.js.PublishMsg(ctx, &nats.Msg{Subject: ObservationsSubject, Data: p.compressed, Header: nats.Header{claimHeader: {strconv.FormatUint(claim.ID, 10)}}})
	if err == nil && claim.Records > 0 {
		q.claims.add(claim)
	}
	return err
}

// Refusing reports whether the disk is nearly full or the latest publish failed, and lately. That clears by
// itself, since a process that is taken out of service gets nothing more to try.
func (q *Queue) Refusing() bool {
	return q.embedded.lowOnDisk() || time.Since(time.Unix(0, q.publisher.refusedAt.Load())) < 10*time.Second
}
