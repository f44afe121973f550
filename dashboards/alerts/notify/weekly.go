package notify

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/mcp-faultline/faultline/dashboards/alerts"
	"github.com/mcp-faultline/faultline/internal/pause"
	"github.com/mcp-faultline/faultline/internal/queue"
)

// staleAfter is how late a weekly report is still worth sending.
const staleAfter = 24 * time.Hour

// A Weekly sends one receiver each week's report, once however many processes run it.
type Weekly struct {
	Receiver *Receiver
	Schedule alerts.Schedule
	// Sent holds the end of the last week that some process has taken on.
	Sent queue.Value
	// Write words the week that ended at a time.
	Write func(ctx context.Context, until time.Time) (alerts.Alert, error)
}

// Run sends until ctx ends.
func (w Weekly) Run(ctx context.Context) {
	for pause.For(ctx, 20*time.Second) {
		_ = pause.Backoff{First: time.Minute, Longest: time.Hour}.Retry(ctx, func() (bool, error) {
			err := w.Send(ctx, time.Now())
			if err != nil && ctx.Err() == nil {
				slog.Warn("the weekly report was not sent, and will be tried again", "error", err)
			}
			return err != nil, err
		})
	}
}

// Send sends the report that is due at now, unless some process has.
func (w Weekly) Send(ctx context.Context, now time.Time) error {
	due, err := w.Schedule.Latest(now)
	if err != nil || now.Sub(due) > staleAfter {
		return err
	}
	week := due.UTC().Format(time.RFC3339)
	last, revision, err := w.Sent.Load(ctx)
	if err != nil || string(last) >= week {
		return err
	}
	// The week is claimed only once its report is written, so that little can come between the claim and the sending.
	report, err := w.Write(ctx, due)
	if err != nil {
		return err
	}
	if revision, err = w.Sent.Store(ctx, []byte(week), revision); errors.Is(err, queue.ErrReplaced) {
		return nil
	} else if err != nil {
		return err
	}
	if err = w.Receiver.Send(ctx, report, time.Time{}); err != nil {
		release, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
		defer cancel()
		_, unreleased := w.Sent.Store(release, last, revision)
		err = errors.Join(err, unreleased)
	}
	return err
}
