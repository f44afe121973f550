package settle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/ext"
	"golang.org/x/sync/errgroup"

	"github.com/mcp-faultline/faultline/internal/observation"
	"github.com/mcp-faultline/faultline/sink"
	"github.com/mcp-faultline/faultline/sink/calls"
)

// A pass reads some buckets trace by trace and tallies the calls that start in them.
type pass struct {
	*round
	own        map[bucket]*tally
	labels     observation.Dictionary
	labelsByID map[uint64]*observation.Labels
	assembler  calls.Assembler
	strays     calls.Strays
	log        accessLog
	// failed holds the failure rows that are not yet written.
	failed []failureRow
	ties   map[tie]uint64
	// longest is the size of the largest evidence among the buckets.
	longest uint64
}

// Limits on the evidence that a pass holds, in bytes, since a row may be anything from fifty bytes to 128 KiB.
const (
	blockBytes     = 4 << 20
	unwrittenBytes = 8 << 20
	// A trace is held whole. Its bucket is set aside rather than let it end the process.
	traceBytes = 192 << 20
)

// passCost is the least work that is worth a core of its own.
const passCost = 400_000

// tallyBuckets adds the buckets, which are in order, to the round. It returns their ties.
func (r *round) tallyBuckets(ctx context.Context, buckets []bucket) (map[tie]uint64, error) {
	var total, cost uint64
	for _, b := range buckets {
		r.tallies[b] = newTally()
		total += r.extents[b].Cost
	}
	group, ctx := errgroup.WithContext(ctx)
	var passes []*pass
	share, from := max(passCost, total/uint64(min(runtime.GOMAXPROCS(0), 4))), 0
	for i, b := range buckets {
		if cost += r.extents[b].Cost; cost >= share || i == len(buckets)-1 {
			p, own := r.newPass(), buckets[from:i+1]
			group.Go(func() (err error) {
				defer recovering(&err)
				return p.run(ctx, own)
			})
			passes, from, cost = append(passes, p), i+1, 0
		}
	}
	if err := group.Wait(); err != nil {
		return nil, fmt.Errorf("settling observations: %w", err)
	}
	ties := map[tie]uint64{}
	for _, p := range passes {
		maps.Copy(ties, p.ties)
	}
	return ties, nil
}

func (r *round) newPass() *pass {
	return &pass{
		round: r, own: map[bucket]*tally{}, labels: observation.Dictionary{}, labelsByID: map[uint64]*observation.Labels{},
		assembler: calls.Assembler{Judge: calls.JudgeWith(r.book.Classifier)}, ties: map[tie]uint64{},
	}
}

// run reads the table in its own order, by bucket and then trace. Sorting it by trace
// costs six times as much, so that is done only for the traces that cross buckets.
func (p *pass) run(ctx context.Context, buckets []bucket) error {
	for _, b := range buckets {
		p.own[b] = p.tallies[b]
	}
	crossing, reached, err := p.crossingTraces(ctx, buckets)
	if err != nil {
		return err
	}
	around := withNeighbours(slices.Concat(buckets, reached))
	if err := p.readLabels(ctx, around, buckets); err != nil {
		return err
	}
	if err := errors.Join(p.findStrays(ctx, around), p.findAccessLogs(ctx, buckets)); err != nil {
		return err
	}
	if len(crossing) > 0 {
		table, err := ext.NewTable("crossing", ext.Column("trace", "UInt64"))
		for trace := range crossing {
			err = cmp.Or(err, table.Append(trace))
		}
		if err == nil {
			err = p.readTraces(clickhouse.Context(ctx, clickhouse.WithExternalTable(table)),
				"WHERE bucket IN "+sink.List(reached)+" AND trace "+p.store.In()+" crossing ORDER BY trace", nil)
		}
		if err != nil {
			return err
		}
	}
	// A trace that has begun to cross only now has a mark to come.
	if err := p.readTraces(ctx, "WHERE bucket IN "+sink.List(buckets)+" ORDER BY bucket, trace", crossing); err != nil {
		return err
	}
	if err := p.countLogged(ctx); err != nil {
		return err
	}
	return p.flushFailures(ctx)
}

// labelsID stands for an observation's labels while it is sorted and sent, which
// halves the cost of both.
const labelsID = "CAST(cityHash64(labels), 'UInt64')"

// readLabels fails only for labels of our own buckets, so that a bad bucket does not hold up its neighbours.
func (p *pass) readLabels(ctx context.Context, buckets, own []bucket) error {
	var id, longest uint64
	var encoded string
	var ours bool
	return p.store.Each(ctx, "SELECT "+labelsID+", toString(labels), max(length(failure)), toBool(max(bucket IN "+sink.List(own)+")) FROM observations WHERE bucket IN "+sink.List(buckets)+" GROUP BY labels",
		[]any{&id, &encoded, &longest, &ours}, func() error {
			p.longest = max(p.longest, longest)
			labels, err := p.labels.Labels(encoded)
			if err == nil {
				p.labelsByID[id] = labels
			} else if ours {
				return err
			}
			return nil
		})
}

// readTraces tallies every run of observations with one trace, except those of skip.
func (p *pass) readTraces(ctx context.Context, clauses string, skip map[uint64]bool) error {
	unwritten := 0
	return p.eachTrace(ctx, clauses, skip, func(trace []observation.Observation, bytes int) error {
		err := p.tallyTrace(ctx, trace)
		if unwritten += bytes; err != nil || unwritten < unwrittenBytes {
			return err
		}
		unwritten = 0
		return p.flushFailures(ctx)
	})
}

// eachTrace passes on each run of observations with one trace, and the size of its evidence.
func (p *pass) eachTrace(ctx context.Context, clauses string, skip map[uint64]bool, each func(trace []observation.Observation, bytes int) error) error {
	var (
		bytes         int
		trace         []observation.Observation
		o             observation.Observation
		start, offset uint32
		duration, id  uint64
	)
	err := p.store.Each(ctx,
		"SELECT toUInt32(bucket), trace, span, origin, parent, offset, duration, arguments, "+labelsID+", tenant, caller, failure FROM observations "+clauses+
			fmt.Sprint(" SETTINGS query_plan_execute_functions_after_sorting = 0, max_block_size = ", min(blockBytes/(p.longest+1)+1, 8192)),
		[]any{&start, &o.Trace, &o.Span, &o.Origin, &o.Parent, &offset, &duration, &o.Arguments, &id, &o.Tenant, &o.Caller, &o.Failure},
		func() error {
			if len(trace) > 0 && trace[0].Trace != o.Trace {
				if err := each(trace, bytes); err != nil {
					return err
				}
				clear(trace)
				trace, bytes = trace[:0], 0
			}
			o.Start, o.Duration = int64(start)*1e6+int64(offset), int64(duration)+observation.NoDuration
			// Unknown labels came after the round began, and so will a mark.
			if o.Labels = p.labelsByID[id]; o.Labels != nil && !skip[o.Trace] {
				trace, bytes = append(trace, o), bytes+len(o.Failure)
			}
			if bytes > traceBytes {
				return fmt.Errorf("the errors of one trace are larger than the limit of %d MiB", traceBytes>>20)
			}
			return nil
		})
	if err != nil || len(trace) == 0 {
		return err
	}
	return each(trace, bytes)
}
