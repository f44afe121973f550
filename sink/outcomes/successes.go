package outcomes

import (
	"context"
	"sync"

	"github.com/mcp-faultline/faultline/sink"
	"github.com/mcp-faultline/faultline/sink/calls"
)

// Successes are the slim rows of one bucket's successful calls. They are never stored: that would
// add half to the disk, and few are anybody's retry. They can be had again from the observations.
type Successes struct{ seen, blind chunks }

// chunks grow without being copied.
type chunks [][]success

const longestChunk = 4096

func (c *chunks) add(s success) {
	if n := len(*c); n == 0 || len((*c)[n-1]) == cap((*c)[n-1]) {
		*c = append(*c, make([]success, 0, min(max(8, c.size()), longestChunk)))
	}
	last := &(*c)[len(*c)-1]
	*last = append(*last, s)
}

func (c chunks) size() (n int) {
	for _, chunk := range c {
		n += cap(chunk)
	}
	return n
}

type success struct {
	key               uint64
	offset, arguments uint32
}

// Add takes a call of the bucket, if it is a counted success.
func (s *Successes) Add(c *calls.Call) {
	if c.Cause != nil || !c.Counted {
		return
	}
	list := &s.seen
	if isBlind(c) {
		list = &s.blind
	}
	list.add(success{keyOf(c), sink.OffsetOf(c.Root), argumentsOf(c)})
}

// size counts an empty bucket too, for its place in a map.
func (s Successes) size() int { return s.seen.size() + s.blind.size() + 8 }

// A Replay finds the successes of some buckets again, and passes them to each in the buckets' order.
type Replay func(ctx context.Context, buckets []bucket, each func(bucket, Successes)) error

// Recent holds the successes of the buckets that this process settled last, which spares
// the judge a replay. The zero value is ready, and nil holds nothing.
type Recent struct {
	mu      sync.Mutex
	buckets map[bucket]recentBucket
	// order lists the buckets as they first came.
	order []bucket
	size  int
}

type recentBucket struct {
	version uint64
	Successes
}

// recentSize is in successes, of 16 bytes each.
const recentSize = 2_000_000

// Keep remembers a bucket's successes as they were settled under version.
func (r *Recent) Keep(b bucket, version uint64, s Successes) {
	if r == nil {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.buckets == nil {
		r.buckets = map[bucket]recentBucket{}
	}
	if old, ok := r.buckets[b]; ok {
		r.size -= old.size()
	} else {
		r.order = append(r.order, b)
	}
	r.buckets[b], r.size = recentBucket{version, s}, r.size+s.size()
	for ; r.size > recentSize; r.order = r.order[1:] {
		r.size -= r.buckets[r.order[0]].size()
		delete(r.buckets, r.order[0])
	}
}

func (r *Recent) get(b bucket, version uint64) (Successes, bool) {
	if r == nil {
		return Successes{}, false
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	kept, ok := r.buckets[b]
	return kept.Successes, ok && kept.version == version
}
