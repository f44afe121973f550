package sink

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/mcp-faultline/faultline/sink/columnar"
)

// A Loss is data that is gone.
type Loss struct {
	// ID is the same whenever the same loss is found, so that it is told once.
	ID uint64
	// Since and Until bound the times of the calls.
	Since, Until time.Time
	// Records is how many spans, events and log records there were, or zero if that is not known.
	Records int
	Cause   string
	// Rebuilt is true if it could be worked out again from what is left.
	Rebuilt bool
}

// RecordLosses logs losses, and stores them for the metrics, the alert and reports.
func (s *Store) RecordLosses(ctx context.Context, losses ...Loss) error {
	for _, l := range losses {
		about := []any{"cause", l.Cause, "since", l.Since.UTC().Format(time.RFC3339), "until", l.Until.UTC().Format(time.RFC3339)}
		switch {
		case l.Rebuilt:
			slog.Warn("damaged data is being worked out again", about...)
		case l.Records > 0:
			slog.Error("data was lost", append(about, "records", l.Records)...)
		default:
			slog.Error("data was lost", about...)
		}
	}
	return s.Insert(ctx, "losses", len(losses),
		columnar.Of("id", losses, func(l *Loss) uint64 { return l.ID }),
		columnar.Of("since", losses, func(l *Loss) int64 { return max(0, l.Since.Unix()) }),
		columnar.Of("until", losses, func(l *Loss) int64 { return l.Until.Unix() + 1 }),
		columnar.Of("records", losses, func(l *Loss) uint64 { return uint64(l.Records) }),
		columnar.Of("cause", losses, func(l *Loss) string { return l.Cause }),
		columnar.Of("rebuilt", losses, func(l *Loss) bool { return l.Rebuilt }))
}

// SetAside records that a period has failed to settle again. It shows as a gap until it has settled.
func (s *Store) SetAside(ctx context.Context, grain uint16, b bucket, cause error) error {
	return s.Insert(ctx, "set_aside", 1, columnar.Constant("grain", grain), columnar.Constant("bucket", int64(b)), columnar.Constant("cause", fmt.Sprintf("%.300s", cause)))
}
