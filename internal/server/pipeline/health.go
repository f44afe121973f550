package pipeline

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/mcp-faultline/faultline/internal/metrics"
	"github.com/mcp-faultline/faultline/internal/query"
)

// stalledAfter is how long a message may wait before the process no longer counts as ready.
const stalledAfter = 5 * time.Minute

// Ready returns what keeps this process from doing its jobs, if anything does.
func (p *Pipeline) Ready(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	var problems []error
	if p.Store != nil {
		if err := p.writer.Check(ctx); err != nil {
			problems = append(problems, fmt.Errorf("ClickHouse: %w", err))
		}
	}
	if p.settler != nil {
		problems = append(problems, p.settler.Stalled())
	}
	roles := p.options.Roles
	if roles.Ingest || roles.Worker {
		switch backlog, err := p.Queue.Backlog(ctx); {
		case err != nil:
			problems = append(problems, err)
		case roles.Ingest && (backlog.Fill > 0.95 || p.Queue.Refusing()):
			problems = append(problems, errors.New("the queue, or its disk, is full"))
		case roles.Worker && backlog.Messages > 0 && time.Since(backlog.Oldest) > stalledAfter:
			problems = append(problems, fmt.Errorf("queued data has waited since %s", backlog.Oldest.UTC().Format(time.RFC3339)))
		}
	}
	return errors.Join(problems...)
}

// Drain waits until all that has been acknowledged shows in the views.
func (p *Pipeline) Drain(ctx context.Context) error {
	for {
		backlog, err := p.Queue.Backlog(ctx)
		if err != nil {
			return err
		}
		if backlog.Messages == 0 {
			return p.waitDerived(ctx)
		}
		time.Sleep(25 * time.Millisecond)
	}
}

func (p *Pipeline) observe(context.Context) error {
	age := func(t time.Time) float64 {
		if t.IsZero() {
			return 0
		}
		return time.Since(t).Seconds()
	}
	err := p.Metrics.Observe([]metrics.Gauge{
		{Name: "backlog_messages", Help: "Messages waiting in NATS."},
		{Name: "backlog_bytes", Help: "Bytes waiting in NATS."},
		{Name: "backlog_age_seconds", Help: "How long the oldest waiting message has waited."},
		{Name: "dead_letters_waiting", Help: "Dead letters that nobody has replayed or dropped."},
	}, func(ctx context.Context) ([]float64, error) {
		ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
		defer cancel()
		b, err := p.Queue.Backlog(ctx)
		return []float64{float64(b.Messages), float64(b.Bytes), age(b.Oldest), float64(b.DeadLetters)}, err
	})
	if err != nil || p.Store == nil {
		return err
	}
	return errors.Join(p.observeGaps(), p.Metrics.Observe([]metrics.Gauge{
		{Name: "unsettled_buckets", Help: "Five-second buckets with observations that are not yet in the counts."},
		{Name: "freshness_seconds", Help: "The age of the newest bucket in the counts; 0 while there is none."},
	}, func(ctx context.Context) ([]float64, error) {
		ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
		defer cancel()
		unsettled, err := query.Unsettled(ctx, p.writer.Conn)
		newest, err2 := query.Newest(ctx, p.writer.Conn)
		return []float64{float64(unsettled), max(0, age(newest))}, errors.Join(err, err2)
	}))
}

func (p *Pipeline) observeGaps() error {
	return p.Metrics.Observe([]metrics.Gauge{
		{Name: "data_losses", Help: "Stretches of data that were ever found to be lost."},
		{Name: "lost_records", Help: "Spans, events and log records in them, as far as that is known."},
		{Name: "buckets_set_aside", Help: "Buckets and hours that keep failing to settle, and are missing from the counts."},
	}, func(ctx context.Context) ([]float64, error) {
		ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
		defer cancel()
		gaps, err := query.Gaps(ctx, p.writer.Conn, "true")
		stretches, records := map[string]float64{}, 0.0
		for _, gap := range gaps {
			stretches[gap.Kind], records = stretches[gap.Kind]+float64(gap.Stretches), records+float64(gap.Records)
		}
		return []float64{stretches[query.Lost], records, stretches[query.SetAside]}, err
	})
}
