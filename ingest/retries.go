package ingest

import (
	"crypto/rand"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"
)

// An arrival gives the events of one body the ids and the time that they lack.
type arrival struct {
	id string
	at time.Time
}

// retries remembers the arrivals of bodies that were refused after part of them may
// have been stored. The retry then gets the same ids, and that part counts once.
type retries struct {
	sync.Mutex
	refused map[uint64][]arrival
}

const (
	maxRetries  = 10_000
	retryWindow = time.Hour
)

func bodyKey(request Request) uint64 {
	return xxhash.Sum64(request.Body) ^ xxhash.Sum64String(request.Sender)
}

// arrive returns the arrival of a refused copy of the request, or else a new one.
func (r *retries) arrive(request Request, now time.Time) arrival {
	key := bodyKey(request)
	r.Lock()
	defer r.Unlock()
	copies := r.refused[key]
	if len(copies) == 0 {
		return arrival{rand.Text(), now}
	}
	if r.refused[key] = copies[1:]; len(copies) == 1 {
		delete(r.refused, key)
	}
	if now.Sub(copies[0].at) > retryWindow {
		return arrival{rand.Text(), now}
	}
	return copies[0]
}

func (r *retries) expect(request Request, a arrival) {
	key := bodyKey(request)
	r.Lock()
	defer r.Unlock()
	if r.refused == nil || len(r.refused) >= maxRetries {
		r.refused = map[uint64][]arrival{}
	}
	r.refused[key] = append(r.refused[key], a)
}
