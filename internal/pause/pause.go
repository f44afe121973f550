// Package pause is a sleep that a context can end.
package pause

import (
	"context"
	"time"
)

// For waits for d, and returns false if ctx ends first.
func For(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}

// Beat waits for at most d, until the clock shows a multiple of it. Loops that keep to the clock
// wake together, and waking is most of what an idle process costs.
func Beat(ctx context.Context, d time.Duration) bool {
	return For(ctx, UntilBeat(d))
}

// UntilBeat is how long Beat would wait.
func UntilBeat(d time.Duration) time.Duration { return time.Until(time.Now().Truncate(d).Add(d)) }
