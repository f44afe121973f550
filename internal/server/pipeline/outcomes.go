package pipeline

import (
	"cmp"
	"context"
	"time"

	"github.com/mcp-faultline/faultline/sink/outcomes"
	"github.com/mcp-faultline/faultline/sink/settle"
)

// startJudge returns where the settler is to leave its successes. A recording is judged once, when it is drained.
func (p *Pipeline) startJudge(leading func() bool) *outcomes.Recent {
	p.judge = &outcomes.Judge{Store: p.writer, Recent: &outcomes.Recent{}, Replay: settle.New(p.writer, p.Classifier).Replay, Horizon: p.horizon}
	if !p.options.Recording {
		p.Go(func(ctx context.Context) { p.judge.Run(ctx, leading, p.settler.Busy) })
	}
	return p.judge.Recent
}

// horizon is the time up to which calls are taken to have arrived. One that comes later still corrects the outcome.
func (p *Pipeline) horizon(ctx context.Context) (time.Time, error) {
	const exportDelay = 30 * time.Second
	if p.options.Recording {
		return time.Unix(1<<32-86400, 0), nil
	}
	now := time.Now()
	backlog, err := p.Queue.Backlog(ctx)
	return cmp.Or(backlog.Oldest, now).Add(-exportDelay), err
}

// waitDerived waits until what is stored has been settled, and judged if this process is a worker.
func (p *Pipeline) waitDerived(ctx context.Context) error {
	if err := p.Store.WaitSettled(ctx); err != nil || p.judge == nil {
		return err
	}
	return p.judge.CatchUp(ctx)
}
