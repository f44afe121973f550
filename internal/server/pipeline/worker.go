package pipeline

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/mcp-faultline/faultline/internal/metrics"
	"github.com/mcp-faultline/faultline/internal/observation"
	"github.com/mcp-faultline/faultline/sink"
	"github.com/mcp-faultline/faultline/sink/settle"
)

// startWorker stores what is queued and settles its share. One worker at a time also does the upkeep.
func (p *Pipeline) startWorker(context.Context) error {
	if !p.options.Roles.Worker {
		return nil
	}
	wake := make(chan struct{}, 1)
	var wrote atomic.Pointer[time.Time]
	wrote.Store(new(time.Now()))
	worker := &sink.Worker{Store: p.writer, Queue: p.Queue, Metrics: p.Metrics, Wrote: func(filling []observation.Bucket) {
		p.settler.Filling(filling)
		wrote.Store(new(time.Now()))
		select {
		case wake <- struct{}{}:
		default:
		}
	}}
	p.settler = settle.New(p.writer, p.Classifier)
	lease, roster := p.Queue.Lease("upkeep"), p.Queue.Roster("settlers")
	p.settler.Recent = p.startJudge(lease.Held)
	p.Go(worker.Run)
	p.Go(lease.Keep)
	p.Go(func(ctx context.Context) { roster.Keep(ctx, func() bool { return p.settler.Stalled() == nil }) })
	p.Go(func(ctx context.Context) {
		p.settler.Run(ctx, wake, func() (share sink.Share) {
			share.Place, share.Of = roster.Place()
			return share
		})
	})
	p.startUpkeep(lease.Held)
	p.startWatch(lease.Held, func() bool { return time.Since(*wrote.Load()) > time.Minute })
	return p.Metrics.Observe([]metrics.Gauge{{Name: "settling", Help: "The share of the buckets that this worker settles: 1 if it is alone."}},
		func(context.Context) ([]float64, error) {
			_, of := roster.Place()
			return []float64{1 / float64(of)}, nil
		})
}

// startWatch looks out for what either store has lost, and for orders to erase.
func (p *Pipeline) startWatch(leading, idle func() bool) {
	repairer := &sink.Repairer{Store: p.writer}
	var checked time.Time
	p.every(5*time.Second, "checking for lost data", func(ctx context.Context) error {
		if idle() && time.Since(checked) < 30*time.Second && p.writer.Conn.Ping(ctx) == nil {
			return nil
		}
		checked = time.Now()
		if err := p.restoreSchema(ctx); err != nil || !leading() {
			return err
		}
		// Damage comes first, since it may be why a receipt is missing.
		return errors.Join(repairer.Repair(ctx), p.writer.Audit(ctx, p.Queue), p.copySettings(ctx))
	})
	p.every(time.Second, "erasing", func(ctx context.Context) error {
		if !leading() {
			return nil
		}
		return p.erase(ctx)
	})
}

func (p *Pipeline) restoreSchema(ctx context.Context) error {
	if err := p.writer.Check(ctx); !sink.LacksSchema(err) {
		return err
	}
	slog.Warn("ClickHouse has come back without the tables, so they are made again")
	if err := p.prepareStore(ctx); err != nil {
		return err
	}
	return p.offerRules(ctx)
}

func (p *Pipeline) startUpkeep(leading func() bool) {
	var expired, sweepAt time.Time
	sweeper := &sink.Sweeper{Store: p.writer}
	p.every(30*time.Second, "upkeep", func(ctx context.Context) error {
		if !leading() {
			return nil
		}
		if p.options.Retention.Detail > 0 && time.Since(expired) > 10*time.Minute {
			if err := p.expire(ctx); err != nil {
				return err
			}
			expired = time.Now()
		}
		start := time.Now()
		if err := p.writer.SweepMarks(ctx); err != nil || start.Before(sweepAt) {
			return err
		}
		// A deletion renames every part of its table, so a large store is swept less often.
		defer func() { sweepAt = start.Add(min(50*time.Since(start), 5*time.Minute)) }()
		return sweeper.Sweep(ctx, 10*time.Second)
	})
}

func (p *Pipeline) expire(ctx context.Context) error {
	// Whatever is still queued was acknowledged, so retention waits for it.
	backlog, err := p.Queue.Backlog(ctx)
	if err != nil {
		return err
	}
	if err := p.writer.Expire(ctx, cmp.Or(backlog.Oldest, time.Now()), p.options.Retention); err != nil {
		return err
	}
	sealed, err := p.writer.SealedBefore(ctx)
	if err != nil {
		return err
	}
	return p.Queue.ShareSeal(ctx, sealed)
}
