// Package demo makes up the traffic of a few gateways: a day of history, and then live calls
// with a 429 and a 402 incident.
package demo

import (
	"context"
	"log/slog"
	"slices"
	"time"

	"github.com/mcp-faultline/faultline/internal/client"
	"github.com/mcp-faultline/faultline/internal/pause"
)

// History is how far back the demo's traffic goes.
const History = 24 * time.Hour

// Run sends traffic until ctx ends or the target fails. The history goes newest first,
// between the live calls, so that the dashboards fill from the present backwards.
func Run(ctx context.Context, target client.Target, history time.Duration) error {
	const chunk = 30 * time.Minute
	start := time.Now().Truncate(time.Second)
	r := newReporter(target)
	liveUntil, loadedFrom, oldest := start, start, start.Add(-history)
	var running []call
	for {
		now := time.Now()
		for ; liveUntil.Before(now); liveUntil = liveUntil.Add(time.Second) {
			running = append(running, callsIn(liveUntil, start)...)
		}
		rest := 2 * time.Second
		if loadedFrom.After(oldest) {
			for n := chunk; n > 0 && loadedFrom.After(oldest); n -= time.Second {
				loadedFrom = loadedFrom.Add(-time.Second)
				running = append(running, callsIn(loadedFrom, start)...)
			}
			rest = 0
		}
		var ended []call
		running = slices.DeleteFunc(running, func(c call) bool {
			if c.end().Before(now) {
				ended = append(ended, c)
			}
			return c.end().Before(now)
		})
		if err := r.report(ctx, ended); err != nil {
			return err
		}
		if rest == 0 && !loadedFrom.After(oldest) {
			slog.Info("the history is sent; live traffic goes on")
		}
		if !pause.For(ctx, rest) {
			return ctx.Err()
		}
	}
}
