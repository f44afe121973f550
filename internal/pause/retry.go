package pause

import (
	"context"
	"time"

	"github.com/cenkalti/backoff/v7"
)

// A Backoff says how to wait between tries: for First, then ever longer up to Longest,
// and for Patience in all. A zero Patience waits for as long as the context lasts.
type Backoff struct{ First, Longest, Patience time.Duration }

// Retry calls try until it succeeds, says not to try again, or runs out of time. It returns try's last error.
func (b Backoff) Retry(ctx context.Context, try func() (again bool, err error)) (last error) {
	waits := &backoff.ExponentialBackOff{InitialInterval: b.First, MaxInterval: b.Longest, Multiplier: 2, RandomizationFactor: 0.2}
	_, _ = backoff.Retry(ctx, func() (again bool, _ error) {
		if again, last = try(); !again {
			return false, nil
		}
		return true, last
	}, backoff.WithBackOff(waits), backoff.WithMaxElapsedTime(b.Patience))
	return last
}
