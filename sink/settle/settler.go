// Package settle turns stored observations into counted calls.
//
// It reads the marked buckets, writes their absolute counts under a new version,
// commits that, and only then clears the marks that it saw.
package settle

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/internal/correction"
	"github.com/mcp-faultline/faultline/internal/observation"
	"github.com/mcp-faultline/faultline/internal/pause"
	"github.com/mcp-faultline/faultline/internal/query"
	"github.com/mcp-faultline/faultline/sink"
	"github.com/mcp-faultline/faultline/sink/outcomes"
)

type bucket = observation.Bucket

// A Settler turns marked buckets into counted calls. Any number may run at once
// and give the same counts; dealing the buckets among them merely saves work. It is
// not safe for concurrent use.
type Settler struct {
	// Recent, if set, is given the successes of each bucket that is committed.
	Recent *outcomes.Recent

	store *sink.Store
	book  *correction.Book
	// waiting counts the rounds for which a marked bucket has been passed over.
	waiting map[bucket]int
	// honoured holds the ties whose far bucket has been settled since. While a tie's
	// digest is unchanged, once was enough.
	honoured map[tie]uint64
	suspects map[period]suspect
	failing  atomic.Pointer[streak]
	filling  atomic.Pointer[filling]
	burst    burst
}

// New returns a settler that goes by the store's rules and corrections, and by classifier where it has no rules.
func New(store *sink.Store, classifier *classify.Classifier) *Settler {
	return &Settler{
		store: store, book: correction.NewBook(classifier),
		waiting: map[bucket]int{}, honoured: map[tie]uint64{}, suspects: map[period]suspect{},
	}
}

// Limits on one round, which keep its time and memory bounded under any backlog.
const (
	roundCost    = 1_500_000
	roundBuckets = 2_000
)

// Run settles its share until ctx ends: when woken, and otherwise every second, or less often once it has long been idle.
func (s *Settler) Run(ctx context.Context, wake <-chan struct{}, share func() sink.Share) {
	hours := roller{settler: New(s.store, s.book.Classifier)}
	defer hours.wait()
	for worked := time.Now(); ctx.Err() == nil; {
		start, ours, canRoll := time.Now(), share(), hours.isIdle()
		var done progress
		marks, err := s.store.PendingMarks(ctx, ours)
		if err == nil {
			if ripe := hours.pace.ripe(marks, start); canRoll && len(ripe) > 0 {
				hours.start(ctx, ripe)
			}
			if slices.ContainsFunc(marks, isHour) {
				worked = start
			}
			done, err = s.settleAround(ctx, slices.DeleteFunc(slices.DeleteFunc(marks, isHour), s.filling.Load().defers))
		}
		s.backOff(ctx, err)
		if len(done.periods) == 0 {
			s.burst.note(false, time.Now())
			select {
			case <-ctx.Done():
			case <-wake:
			case <-time.After(pause.UntilBeat(lookEvery(time.Since(worked), ours))):
			}
			continue
		}
		worked = start
		pause.For(ctx, s.restAfter(done, time.Since(start)))
	}
}

// lookEvery says how often an idle settler looks for marks. One that is alone is woken by every call, and looks only for corrections and hours.
func lookEvery(idle time.Duration, ours sink.Share) time.Duration {
	switch {
	case idle < 15*time.Second:
		return time.Second
	case idle < time.Minute || ours.Of > 1:
		return 2 * time.Second
	}
	return 5 * time.Second
}

func (s *Settler) backOff(ctx context.Context, err error) {
	if err != nil && ctx.Err() == nil {
		s.noteFailure(err)
		slog.Warn("settling failed, and will be tried again", "error", err)
		pause.For(ctx, time.Second)
	}
}

// restAfter is about as long as was spent rereading, which lets more of the same bucket arrive first. A backlog is nearly all new, and gets no rest.
func (s *Settler) restAfter(done progress, took time.Duration) (rest time.Duration) {
	rereads := done.reread > 0.2
	if rereads {
		rest = min(time.Duration(float64(took)*done.reread), 750*time.Millisecond)
	}
	if done.more || s.burst.large.Load() && !rereads {
		return rest
	}
	// However little there is to settle, a round takes some fifteen queries.
	return max(rest, time.Second-took)
}

// Settle settles all that is marked, and returns when the views show it.
func (s *Settler) Settle(ctx context.Context) error {
	for {
		marks, err := s.store.PendingMarks(ctx, sink.Share{})
		if err != nil {
			return err
		}
		if len(marks) == 0 {
			pause.For(ctx, query.ReadDelay)
			return ctx.Err()
		}
		if _, err := s.attempt(ctx, marks); err != nil {
			return err
		}
	}
}

type progress struct {
	// periods are those whose marks were cleared.
	periods []period
	// reread is the share of the round's work that had been done before.
	reread float64
	// more is true if it is known that work is left.
	more bool
}

// A round is one reading of the store, written under one version.
type round struct {
	*Settler
	version      uint64
	sealedBefore bucket
	hasUntimed   bool
	// extents covers the marked buckets and all that may hold their relatives.
	extents map[bucket]sink.Extent
	tallies map[bucket]*tally
	// failures counts the failure rows written.
	failures atomic.Int64
	// replaying is true of a round that only wants the successes.
	replaying bool
}

// attempt settles as many of the marks as fit in a round.
func (s *Settler) attempt(ctx context.Context, marks []sink.Mark) (done progress, err error) {
	defer recovering(&err)
	ctx, cancel := context.WithTimeout(ctx, attemptLimit)
	defer cancel()
	// The version is taken after the marks and before the observations. So a
	// higher version has seen all that a lower one may clear the marks for.
	r := &round{Settler: s, tallies: map[bucket]*tally{}}
	if err := r.takeVersion(ctx); err != nil {
		return progress{}, err
	}
	var hours, buckets, writes []sink.Mark
	for _, m := range marks {
		switch {
		case m.Bucket < r.sealedBefore:
			writes = append(writes, m.Cleared())
		case m.Grain == sink.GrainHour:
			hours = append(hours, m)
		default:
			buckets = append(buckets, m)
		}
	}
	done.periods = periodsOf(writes)
	if len(hours) > 0 {
		if hours, err = r.rollUp(ctx, hours); err != nil {
			return done, fmt.Errorf("rolling up hours: %w", err)
		}
	}
	if len(buckets) > 0 {
		if buckets, err = r.settle(ctx, buckets, &done); err != nil {
			return done, err
		}
	}
	// What follows is marked before any bucket's mark is cleared, since a cluster inserts shard by shard.
	following := append(r.hourMarks(), r.judgeMarks()...)
	if !s.store.Sharded() {
		writes = append(writes, following...)
	} else if err := s.store.InsertMarks(ctx, following); err != nil {
		return done, err
	}
	settled := slices.Concat(hours, buckets)
	for _, m := range settled {
		writes = append(writes, m.Cleared())
	}
	done.periods = append(done.periods, periodsOf(settled)...)
	return done, s.store.InsertMarks(ctx, writes)
}

func (r *round) hourMarks() []sink.Mark {
	var marks []sink.Mark
	for _, hour := range distinct(slices.Collect(maps.Keys(r.tallies)), bucket.Hour) {
		marks = append(marks, sink.NewMark(sink.GrainHour, hour, sink.Extent{}))
	}
	return marks
}

func distinct[T any](items []T, key func(T) bucket) []bucket {
	keys := make([]bucket, len(items))
	for i, item := range items {
		keys[i] = key(item)
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

func (r *round) takeVersion(ctx context.Context) error {
	return r.store.Conn.QueryRow(r.store.Pinned(ctx), "SELECT "+sink.NextVersion+", "+sink.Seal+", toBool(assumeNotNull((SELECT count() FROM untimed)) > 0)").
		Scan(&r.version, (*uint32)(&r.sealedBefore), &r.hasUntimed)
}

// begin readies a round that classifies.
func (r *round) begin(ctx context.Context) error {
	if err := r.takeVersion(ctx); err != nil {
		return err
	}
	return r.followCorrections(ctx)
}

// settle commits as many of the marked buckets as fit in a round, and returns their marks.
func (r *round) settle(ctx context.Context, marks []sink.Mark, done *progress) ([]sink.Mark, error) {
	if err := r.followCorrections(ctx); err != nil {
		return nil, err
	}
	fresh := map[bucket]uint64{}
	for _, m := range marks {
		fresh[m.Bucket] += m.Cost
	}
	if err := r.loadExtents(ctx, slices.Collect(maps.Keys(fresh))); err != nil {
		return nil, err
	}
	chosen := r.choose(fresh)
	ties, err := r.tallyBuckets(ctx, chosen)
	if err != nil {
		return nil, err
	}
	// New observations can take a call from a neighbouring bucket, or change one there.
	changed := slices.DeleteFunc(slices.Collect(maps.Keys(ties)), func(t tie) bool {
		return r.tallies[t.to] != nil || r.honoured[t] == ties[t] || t.to < r.sealedBefore
	})
	if neighbours := distinct(changed, func(t tie) bucket { return t.to }); len(neighbours) > 0 {
		if err := r.loadExtents(ctx, neighbours); err != nil {
			return nil, err
		}
		if _, err := r.tallyBuckets(ctx, neighbours); err != nil {
			return nil, err
		}
	}
	if err := r.commit(ctx); err != nil {
		return nil, err
	}
	if len(r.honoured) > sink.MaxMarks {
		clear(r.honoured)
	}
	maps.Copy(r.honoured, ties)

	var newCost, allCost uint64
	for b, t := range r.tallies {
		newCost, allCost = newCost+fresh[b], allCost+t.Cost
	}
	done.reread = max(0, 1-float64(newCost)/float64(max(allCost, 1)))
	done.more = len(chosen) < len(fresh)
	// A neighbour's own marks stay: its neighbours were not looked at.
	return slices.DeleteFunc(marks, func(m sink.Mark) bool {
		_, ok := slices.BinarySearch(chosen, m.Bucket)
		return !ok
	}), nil
}

// choose prefers buckets that are mostly new, so that one late span in each of many
// large buckets cannot hold up live traffic. Waiting raises a bucket's claim.
func (r *round) choose(fresh map[bucket]uint64) []bucket {
	claim := func(b bucket) float64 {
		return float64(fresh[b]+1)/float64(r.extents[b].Cost+1) + float64(r.waiting[b])/10
	}
	order := slices.SortedFunc(maps.Keys(fresh), func(a, b bucket) int { return cmp.Or(cmp.Compare(claim(b), claim(a)), cmp.Compare(b, a)) })
	taken := len(r.fitting(order))
	waiting := map[bucket]int{}
	for _, b := range order[taken:] {
		// What has never been settled is only queued, and must not outrank what is newer.
		if fresh[b] < r.extents[b].Cost {
			waiting[b] = r.waiting[b] + 1
		}
	}
	r.waiting = waiting
	return slices.Sorted(slices.Values(order[:taken]))
}

// fitting returns the first of the buckets that together make a round. However large they are, that is two, since one keeps only one core busy.
func (r *round) fitting(buckets []bucket) []bucket {
	taken := 0
	for cost := uint64(0); taken < min(len(buckets), roundBuckets) && (cost < roundCost || taken < 2); taken++ {
		cost += r.extents[buckets[taken]].Cost
	}
	return buckets[:taken]
}
