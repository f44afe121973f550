package settle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/ClickHouse/ch-go"
	"github.com/ClickHouse/ch-go/proto"
	"golang.org/x/sync/errgroup"

	"github.com/mcp-faultline/faultline/internal/observation"
	"github.com/mcp-faultline/faultline/sink"
	"github.com/mcp-faultline/faultline/sink/calls"
	"github.com/mcp-faultline/faultline/sink/columnar"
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
	failed     *failureWriter
	corrected  calls.Cause
	ties       map[tie]uint64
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

const (
	// passCost is the least work that is worth a core of its own.
	passCost = 400_000
	// Buckets cannot be shared out evenly, so even two cores finish sooner with this many passes.
	maxPasses = 4
)

// tallyBuckets adds the buckets, which are in order, to the round. It returns their ties.
func (r *round) tallyBuckets(ctx context.Context, buckets []bucket) (map[tie]uint64, error) {
	var total, cost uint64
	for _, b := range buckets {
		r.tallies[b] = newTally()
		total += r.extents[b].Cost
	}
	r.burst.note(total >= passCost, time.Now())
	crossed, err := r.findCrossings(ctx, buckets)
	if err != nil {
		return nil, fmt.Errorf("following traces: %w", err)
	}
	group, ctx := errgroup.WithContext(ctx)
	var passes []*pass
	share, from := max(passCost, total/maxPasses), 0
	for i, b := range buckets {
		if cost += r.extents[b].Cost; cost >= share || i == len(buckets)-1 {
			p, own := r.newPass(), buckets[from:i+1]
			group.Go(func() (err error) {
				defer recovering(&err)
				return p.run(ctx, own, crossed)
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
func (p *pass) run(ctx context.Context, buckets []bucket, crossed crossings) (err error) {
	p.failed = p.newFailureWriter(ctx)
	defer func() {
		written, closing := p.failed.close()
		p.failures.Add(int64(written))
		err = cmp.Or(err, closing)
	}()
	for _, b := range buckets {
		p.own[b] = p.tallies[b]
	}
	crossing, reached := crossed.through(p.own)
	around := withNeighbours(slices.Concat(buckets, reached))
	if err := p.readLabels(ctx, around, buckets); err != nil {
		return err
	}
	if err := errors.Join(p.findStrays(ctx, around), p.findAccessLogs(ctx, buckets)); err != nil {
		return err
	}
	if len(crossing) > 0 {
		listed := proto.ColUInt64(slices.Collect(maps.Keys(crossing)))
		err := p.eachTrace(ctx, "WHERE bucket IN "+sink.List(reached)+" AND trace "+p.store.In()+" crossing ORDER BY trace", p.tallyTrace,
			ch.ExternalTable{Name: "crossing", Data: proto.Input{{Name: "trace", Data: listed}}})
		if err != nil {
			return err
		}
	}
	// A trace that has begun to cross only now has a mark to come.
	err = p.eachTrace(ctx, "WHERE bucket IN "+sink.List(buckets)+" ORDER BY bucket, trace", func(trace []observation.Observation) error {
		if crossing[trace[0].Trace] {
			return nil
		}
		return p.tallyTrace(trace)
	})
	if err != nil {
		return err
	}
	if err := p.countLogged(); err != nil {
		return err
	}
	return p.failed.flush()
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

// eachTrace passes on each run of observations with one trace.
func (p *pass) eachTrace(ctx context.Context, clauses string, each func([]observation.Observation) error, tables ...ch.ExternalTable) error {
	var (
		buckets, offsets, arguments                            proto.ColUInt32
		traces, spans, origins, parents, durations, ids, heads proto.ColUInt64
		tenants, callers, failures                             proto.ColStr
		trace                                                  []observation.Observation
		bytes                                                  int
	)
	err := p.store.EachBlock(ctx,
		"SELECT toUInt32(bucket), trace, span, origin, parent, offset, duration, arguments, "+labelsID+", tenant, caller, trace_id_head, failure FROM observations "+clauses+
			fmt.Sprint(" SETTINGS query_plan_execute_functions_after_sorting = 0, max_block_size = ", min(blockBytes/(p.longest+1)+1, columnar.BlockRows)),
		[]proto.ColResult{&buckets, &traces, &spans, &origins, &parents, &offsets, &durations, &arguments, &ids, &tenants, &callers, &heads, &failures},
		func() (err error) {
			defer recovering(&err)
			// Names are cut from one copy of the block. Evidence is large and may be held for long, so each has its own.
			tenant, caller := textsOf(tenants), textsOf(callers)
			for i, id := range traces {
				if len(trace) > 0 && trace[0].Trace != id {
					if err := each(trace); err != nil {
						return err
					}
					clear(trace)
					trace, bytes = trace[:0], 0
				}
				// Unknown labels came after the round began, and so will a mark.
				labels := p.labelsByID[ids[i]]
				if labels == nil {
					continue
				}
				trace = append(trace, observation.Observation{
					Trace: id, Span: spans[i], Parent: parents[i], Origin: origins[i],
					Start: int64(buckets[i])*1e6 + int64(offsets[i]), Duration: int64(durations[i]) + observation.NoDuration,
					Arguments: arguments[i], Labels: labels, Tenant: tenant(i), Caller: caller(i),
					Failure: observation.JoinFailure(id, heads[i], failures.RowBytes(i)),
				})
				if bytes += len(failures.RowBytes(i)); bytes > traceBytes {
					return fmt.Errorf("the errors of one trace are larger than the limit of %d MiB", traceBytes>>20)
				}
			}
			return nil
		}, tables...)
	if err != nil || len(trace) == 0 {
		return err
	}
	return each(trace)
}

func textsOf(column proto.ColStr) func(row int) string {
	all := string(column.Buf)
	return func(row int) string { return all[column.Pos[row].Start:column.Pos[row].End] }
}
