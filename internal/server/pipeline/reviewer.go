package pipeline

import (
	"context"
	"errors"
	"time"

	"github.com/mcp-faultline/faultline/internal/metrics"
	"github.com/mcp-faultline/faultline/internal/query"
	"github.com/mcp-faultline/faultline/internal/review"
)

func (p *Pipeline) checkReviewer(context.Context) error {
	if p.options.Reviewer.URL != "" && p.options.NoText {
		return errors.New("a reviewer reads the text of errors, which --no-text does not keep; leave out one of them")
	}
	return p.options.Reviewer.Check()
}

func (p *Pipeline) startReviewer(context.Context) error {
	model := review.NewModel(p.options.Reviewer)
	if model == nil || !p.options.Roles.Worker {
		return nil
	}
	store, err := p.OwnStore()
	if err != nil {
		return err
	}
	lease := p.Queue.Lease("reviewer")
	p.Go(lease.Keep)
	p.Go(func(ctx context.Context) { review.NewReviewer(model, store, p.Book).Run(ctx, lease.Held) })
	return p.Metrics.Observe([]metrics.Gauge{
		{Name: "reviewer_failing", Help: "1 if the reviewer's latest request failed, or its answer could not be used."},
		{Name: "reviewer_requests_today", Help: "The reviewer's requests in the last 24 hours, which its daily limit applies to."},
		{Name: "reviewer_answers", Help: "Problems that the reviewer has answered for."},
	}, func(ctx context.Context) ([]float64, error) {
		ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
		defer cancel()
		var figures []float64
		err := p.Store.Conn.QueryRow(ctx, "SELECT [max(trouble != ''), max(requests), max(answers)]::Array(Float64) FROM "+query.ReviewerStatus("now()")).Scan(&figures)
		return figures, err
	})
}

// ReviewOnce has a model review what is stored, and waits until the views show its answers.
// It returns why the review was cut short, if it was.
func (p *Pipeline) ReviewOnce(ctx context.Context, model *review.Model) error {
	_, err := review.NewReviewer(model, p.Store, p.Book).Review(ctx, func() bool { return true })
	return errors.Join(err, p.Drain(ctx))
}
