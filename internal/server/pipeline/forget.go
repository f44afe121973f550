package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/mcp-faultline/faultline/internal/erasure"
	"github.com/mcp-faultline/faultline/internal/pause"
	"github.com/mcp-faultline/faultline/internal/queue"
	"github.com/mcp-faultline/faultline/sink"
	"github.com/mcp-faultline/faultline/sink/settle"
)

// MaxErasures is as many as one message of NATS holds with room to spare.
const MaxErasures = 6000

// ErrTooManyErasures refuses an order past that limit.
var ErrTooManyErasures = fmt.Errorf("this installation has forgotten %d tenants and users, which is the limit", MaxErasures)

// Erasure returns the latest order on a name, as its senders spell it or as it is shown. Its State is empty if there is none.
func (p *Pipeline) Erasure(ctx context.Context, column, name string) (erasure.Order, error) {
	stored, err := p.StoredName(ctx, name)
	if err != nil {
		return erasure.Order{}, err
	}
	subject := erasure.Named(column, stored)
	order := p.Queue.Settings().Order(subject)
	order.Subject = subject
	return order, nil
}

// Advance gives orders a new state, in place and for the whole installation. A worker carries out those that are Asked.
func (p *Pipeline) Advance(ctx context.Context, state erasure.State, orders ...erasure.Order) error {
	for i := range orders {
		o := &orders[i]
		if o.State == "" && len(p.Queue.Settings().Erasures) >= MaxErasures {
			return ErrTooManyErasures
		}
		// A worker's progress comes just after the word that it acted on, and so never overrules a later one.
		if o.State = state; state == erasure.Asked || state == erasure.Lifted {
			o.Changed = queue.After(o.Changed)
		} else {
			o.Changed = o.Changed.Add(time.Microsecond)
		}
	}
	_, err := p.Queue.Share(ctx, queue.Settings{Erasures: orders})
	return err
}

// Holdings says how much of a subject's there is in each table, and among the dead letters.
func (p *Pipeline) Holdings(ctx context.Context, subject erasure.Subject) (map[string]uint64, error) {
	order := erasure.Order{Subject: subject}
	counts, err := p.Store.CountRows(ctx, order)
	if err != nil {
		return nil, err
	}
	forgotten := erasure.NewList(order)
	return counts, p.Queue.DeadLetters(ctx, func(letter queue.DeadLetter) error {
		if letter.Names(forgotten) {
			counts["dead letters"]++
		}
		return nil
	})
}

// erase carries out the orders that are open. Each step can be repeated, so whoever leads after a kill starts over.
func (p *Pipeline) erase(ctx context.Context) error {
	orders := slices.DeleteFunc(slices.Clone(p.Queue.Settings().Erasures), func(o erasure.Order) bool {
		return o.State != erasure.Asked && o.State != erasure.Erasing
	})
	if len(orders) == 0 {
		return nil
	}
	resumed := slices.ContainsFunc(orders, func(o erasure.Order) bool { return o.State == erasure.Erasing })
	slog.Info("erasing", "tenants_and_users", len(orders), "resumed", resumed)
	if err := p.Advance(ctx, erasure.Erasing, orders...); err != nil {
		return err
	}
	// Once every process has read the orders, only what is queued by then can bring the names into the store.
	pause.For(ctx, sink.SettingsAge+time.Second)
	if err := p.Queue.Turnover(ctx); err != nil {
		return err
	}
	if err := p.Queue.ScrubDeadLetters(ctx); err != nil {
		return err
	}
	if err := p.eraseStored(ctx, orders, resumed); err != nil {
		return err
	}
	left, err := p.writer.CountRows(ctx, orders...)
	if err != nil || len(left) > 0 {
		return cmp.Or(err, fmt.Errorf("rows were written meanwhile: %v", left))
	}
	slog.Info("erased", "tenants_and_users", len(orders))
	return p.Advance(ctx, erasure.Erased, orders...)
}

func (p *Pipeline) eraseStored(ctx context.Context, orders []erasure.Order, resumed bool) error {
	buckets, err := settle.Forget(ctx, p.writer, orders, resumed)
	if err != nil {
		return err
	}
	if err := p.writer.MergeStubs(ctx, buckets); err != nil {
		return err
	}
	// First the buckets, and then the hours that those have marked.
	for range 2 {
		if err := p.writer.WaitForMarks(ctx); err != nil {
			return err
		}
	}
	if err := p.judge.CatchUp(ctx); err != nil {
		return err
	}
	const queryStart = time.Second
	pause.For(ctx, queryStart)
	if err := p.writer.Sweep(ctx, queryStart); err != nil {
		return err
	}
	return p.writer.EraseRows(ctx, orders)
}
