package queue

import (
	"context"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// A Claim says that a message was acknowledged. JetStream passes over the messages of a damaged
// file in silence, so claims go in a stream of their own, to be checked against the workers' receipts.
type Claim struct {
	// ID is when the message was published, in Unix nanoseconds, with the last digits random.
	ID uint64 `json:"id"`
	Contents
	// Dropped is why the data is known to be gone, in a claim that stands for no message.
	Dropped string `json:"dropped,omitempty"`
}

// Contents say what would be missed if a message were lost.
type Contents struct {
	Records int `json:"records"`
	// First and Last bound the records' times, in Unix seconds.
	First int64 `json:"first"`
	Last  int64 `json:"last"`
}

// Include adds a record of the given time.
func (c *Contents) Include(unixSeconds int64) { c.add(Contents{1, unixSeconds, unixSeconds}) }

func (c *Contents) add(other Contents) {
	if c.Records == 0 {
		*c = other
	} else if other.Records > 0 {
		*c = Contents{c.Records + other.Records, min(c.First, other.First), max(c.Last, other.Last)}
	}
}

// ClaimLife is how long a claim waits to be checked. Receipts must be kept for longer.
const ClaimLife = 7 * 24 * time.Hour

const claimHeader = "Faultline-Claim"

func newClaimID() uint64 { return uint64(time.Now().UnixMilli())*1e6 + rand.Uint64N(1e6) }

// ClaimOf returns the id of a message's claim, or zero if it has none.
func ClaimOf(m jetstream.Msg) uint64 {
	id, _ := strconv.ParseUint(m.Headers().Get(claimHeader), 10, 64)
	return id
}

// claims are this process's. It keeps them until they have been checked, in case NATS comes back empty.
type claims struct {
	mu      sync.Mutex
	unfiled []Claim
	// Only Keep and Close use the rest.
	filed         []filing
	streamCreated time.Time
}

type filing struct {
	sequence uint64
	claims   []Claim
}

const (
	claimsPerFiling = 4000
	maxHeldFilings  = 3600
)

func (c *claims) add(claims ...Claim) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.unfiled = append(c.unfiled, claims...)
}

func (c *claims) take() (taken []Claim) {
	c.mu.Lock()
	defer c.mu.Unlock()
	taken, c.unfiled = c.unfiled, nil
	return taken
}

func (q *Queue) fileClaims(ctx context.Context) error {
	c := &q.claims
	unfiled := c.take()
	defer func() { c.add(unfiled...) }()
	if len(unfiled)+len(c.filed) == 0 {
		return nil
	}
	stream, err := q.js.Stream(ctx, claimsStream)
	if err != nil {
		return err
	}
	info := stream.CachedInfo()
	c.filed = slices.DeleteFunc(c.filed[max(0, len(c.filed)-maxHeldFilings):], func(f filing) bool {
		lost := !info.Created.Equal(c.streamCreated) || f.sequence > info.State.LastSeq
		if lost {
			unfiled = append(unfiled, f.claims...)
		}
		return lost || f.sequence < info.State.FirstSeq
	})
	for c.streamCreated = info.Created; len(unfiled) > 0; {
		next := slices.Clip(unfiled[:min(len(unfiled), claimsPerFiling)])
		data, _ := json.Marshal(next) // They hold only numbers and text.
		ack, err := q.js.Publish(ctx, claimsSubject, data)
		if err != nil {
			return err
		}
		c.filed, unfiled = append(c.filed, filing{ack.Sequence, next}), unfiled[len(next):]
	}
	return nil
}

// CheckClaims passes to check the claims whose messages are no longer queued, and then discards them.
func (q *Queue) CheckClaims(ctx context.Context, check func([]Claim) error) error {
	stream, err := q.js.Stream(ctx, claimsStream)
	if err != nil || stream.CachedInfo().State.Msgs == 0 {
		return err
	}
	// After the claims, so that each one's message has been and gone, or shows here.
	observations, err := q.js.Stream(ctx, ObservationsStream)
	if err != nil {
		return err
	}
	filed, queued := stream.CachedInfo().State, observations.CachedInfo()
	if queued.Cluster != nil && queued.Cluster.Leader == "" {
		return errors.New("the queue has no leader")
	}
	const clockSkew = 5 * time.Second // Between the servers of a NATS cluster.
	var due []Claim
	next := filed.FirstSeq
	for next <= filed.LastSeq && len(due) < 5*claimsPerFiling {
		m, err := stream.GetMsg(ctx, next, jetstream.WithGetMsgSubject(claimsSubject))
		if err != nil {
			return err
		}
		if m.Sequence > filed.LastSeq || queued.State.Msgs > 0 && queued.State.FirstTime.Before(m.Time.Add(clockSkew)) {
			break
		}
		var claims []Claim
		if json.Unmarshal(m.Data, &claims) == nil {
			due = append(due, claims...)
		}
		next = m.Sequence + 1
	}
	if next == filed.FirstSeq {
		return nil
	}
	if err := check(due); err != nil {
		return err
	}
	return stream.Purge(ctx, jetstream.WithPurgeSequence(next))
}
