// Package outcomes finds out what became of each failure: whether it was retried, and whether that worked.
//
// It is a second derived stage, built like settling. The settler marks each bucket that it
// commits. The judge takes those marks, writes absolute results for the buckets that they bear
// on under a new version, commits that, and only then clears the marks that it saw. Where
// a chain of retries leads out of those buckets, it leaves a mark for the next round.
package outcomes

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/mcp-faultline/faultline/internal/observation"
	"github.com/mcp-faultline/faultline/internal/pause"
	"github.com/mcp-faultline/faultline/internal/query"
	"github.com/mcp-faultline/faultline/sink"
)

type bucket = observation.Bucket

func micros(b bucket) int64 { return int64(b) * 1e6 }

func bucketAt(micros int64) bucket { return observation.BucketAt(time.UnixMicro(micros)) }

// A Judge gives failures their outcomes. Any number may run at once.
type Judge struct {
	Store  *sink.Store
	Recent *Recent
	Replay Replay
	// Horizon returns the time up to which calls can be taken to have arrived.
	Horizon func(context.Context) (time.Time, error)
	// Room is how many failures may be in memory at once. Zero means the default.
	Room int

	mu sync.Mutex
}

const defaultRoom = 200_000

// Run judges until ctx ends, and only while leading. It gives way for a while to a settler that is busy:
// counts are wanted sooner than outcomes, which the rest of a burst would change anyway.
func (j *Judge) Run(ctx context.Context, leading, busy func() bool) {
	for worked := time.Now(); pause.For(ctx, min(max(time.Since(worked)/5, tick), idleTick)); {
		if !leading() {
			worked = time.Now()
			continue
		}
		for start := time.Now(); busy() && time.Since(start) < longestYield && pause.For(ctx, tick); {
		}
		done, err := j.pass(ctx)
		if done.marks > 0 || err != nil {
			worked = time.Now()
		}
		if err == nil {
			err = j.rest(ctx, min(time.Duration(done.failures)*restPerFailure, longestRest))
		}
		if err != nil && ctx.Err() == nil {
			slog.Warn("judging retries failed, and will be tried again", "error", err)
		}
	}
}

// Live traffic has the same failures judged again and again, so the rest grows with them, which caps the share of the CPU.
const (
	tick           = 2 * time.Second
	idleTick       = 15 * time.Second
	restPerFailure = time.Millisecond
	longestYield   = 2 * time.Minute
	longestRest    = 10 * time.Minute
	// lull is longer than exporters hold a batch back.
	lull = 12 * time.Second
)

// rest ends early if there is work and the traffic has stopped, since waiting would then save nothing.
func (j *Judge) rest(ctx context.Context, length time.Duration) error {
	var marks, before int64
	start := time.Now()
	const look = lull / 2
	for grew := start; time.Since(start)+look < length && pause.For(ctx, look); before = marks {
		err := j.Store.Conn.QueryRow(j.Store.Pinned(ctx), fmt.Sprintf("SELECT sum(pending) FROM marks WHERE grain = %d", sink.GrainChanged)).Scan(&marks)
		if marks != before {
			grew = time.Now()
		}
		if err != nil || marks > 0 && time.Since(grew) >= lull {
			return err
		}
	}
	return nil
}

// CatchUp judges all that is marked, and returns when the views show it.
func (j *Judge) CatchUp(ctx context.Context) error {
	for {
		done, err := j.pass(ctx)
		if err != nil {
			return err
		}
		if done.marks == 0 {
			pause.For(ctx, query.ReadDelay)
			return ctx.Err()
		}
	}
}

// progress counts the marks that were cleared, and the failures that were read.
type progress struct{ marks, failures int }

// pass goes through the marks once, from the oldest to the newest.
func (j *Judge) pass(ctx context.Context) (done progress, err error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for from, more := bucket(0), true; more; {
		r := &round{Judge: j, due: map[bucket]uint32{}}
		ready, err := r.readMarks(ctx, from)
		if err != nil || len(ready) == 0 {
			return done, err
		}
		taken, err := r.run(ctx, ready)
		if err != nil {
			return done, err
		}
		done = progress{done.marks + taken, done.failures + r.failuresIn(r.read)}
		from, more = ready[taken-1].Bucket, taken < len(ready) || len(ready)+len(r.timers) == sink.MaxMarks
	}
	return done, nil
}

// A round is one reading of the store, written under one version.
type round struct {
	*Judge
	version uint64
	horizon int64
	plan
	// sampledIn lists, for each route, the buckets in which its successes were sampled.
	sampledIn map[uint64]set
	// timers are the marks that are not ready yet.
	timers []sink.Mark
	// due says when a bucket must be judged again, in Unix seconds. Zero is at once.
	due map[bucket]uint32
}

// readMarks returns the marks that are ready, from a bucket on. It takes the horizon
// first: what had left the queue by then is among the marks, or has been settled.
func (r *round) readMarks(ctx context.Context, from bucket) (ready []sink.Mark, err error) {
	horizon, err := r.Horizon(ctx)
	if err != nil {
		return nil, err
	}
	r.horizon = horizon.UnixMicro()
	marks, err := r.Store.Marks(ctx, fmt.Sprintf("grain IN (%d, %d) AND bucket >= %d", sink.GrainChanged, sink.GrainDue, from), "bucket")
	for _, m := range marks {
		if int64(m.Reach) > horizon.Unix() {
			r.timers = append(r.timers, m)
		} else {
			ready = append(ready, m)
		}
	}
	return ready, err
}

// run returns how many of the marks it had room for.
func (r *round) run(ctx context.Context, ready []sink.Mark) (int, error) {
	var sealed bucket
	if err := r.Store.Conn.QueryRow(r.Store.Pinned(ctx), "SELECT "+sink.NextVersion+", "+sink.Seal).Scan(&r.version, (*uint32)(&sealed)); err != nil {
		return 0, err
	}
	if err := r.loadSurroundings(ctx, ready, sealed); err != nil {
		return 0, err
	}
	taken := r.choose(ready, r.room())
	if err := r.judge(ctx); err != nil {
		return 0, err
	}
	return len(taken), r.moveMarks(ctx, taken)
}

// judge writes and commits the round. A chain stays within one key, so more
// failures than there is room for are taken a share of the keys at a time.
func (r *round) judge(ctx context.Context) error {
	if len(r.written) == 0 {
		return nil
	}
	if err := r.loadSampling(ctx); err != nil {
		return err
	}
	for part, parts := 0, r.failuresIn(r.read)/r.room()+1; part < parts; part++ {
		all, err := r.loadFailures(ctx, part, parts)
		if err != nil {
			return fmt.Errorf("reading failures: %w", err)
		}
		ours := slices.DeleteFunc(slices.Clone(all), func(f *failure) bool { return !r.written.has(f.bucket) })
		if err := r.findSuccesses(ctx, ours); err != nil {
			return fmt.Errorf("reading successes: %w", err)
		}
		linkFailures(all)
		r.followChains(all)
		if err := r.insertOutcomes(ctx, ours); err != nil {
			return err
		}
	}
	return r.Store.Commit(ctx, sink.GrainChanged, r.version, r.written, func(b bucket) sink.Extent { return sink.Extent{Reach: r.entries[b].reach} })
}

func (j *Judge) room() int {
	return cmp.Or(j.Room, defaultRoom)
}

// findSuccesses searches only where a failure has not been looked for yet: all of its window
// if it is new or its success may be gone, and otherwise the buckets that have changed.
func (r *round) findSuccesses(ctx context.Context, failures []*failure) error {
	var everywhere, whereChanged []stretch
	for _, f := range failures {
		window := stretch{bucketAt(f.end), bucketAt(f.deadline)}
		at := bucketAt(f.success.start)
		switch {
		case f.state == "":
			everywhere = append(everywhere, window)
		case f.success.start == 0:
			whereChanged = append(whereChanged, window)
		default:
			whereChanged = append(whereChanged, stretch{window.first, at})
			if r.changed.has(at) {
				f.success, everywhere = found{}, append(everywhere, stretch{at, window.last})
			}
		}
	}
	m := newMatcher(failures)
	var missing []bucket
	replay := func() error {
		buckets := missing
		if missing = nil; len(buckets) == 0 {
			return nil
		}
		return r.Replay(ctx, buckets, m.showSuccesses)
	}
	for _, b := range union(r.all.within(everywhere), r.changed.within(whereChanged)) {
		successes, ok := r.Recent.get(b, r.entries[b].settled)
		if !ok {
			missing = append(missing, b)
			continue
		}
		if err := replay(); err != nil {
			return err
		}
		m.showSuccesses(b, successes)
	}
	return replay()
}

// followChains works out the failures of the written buckets. The others keep what
// is stored, and their buckets become due if that no longer agrees with ours.
func (r *round) followChains(failures []*failure) {
	standings := map[*failure]standing{}
	for _, f := range failures {
		if r.written.has(f.bucket) {
			f.standing = standings[f]
		} else if r.reached.has(f.bucket) && (f.state == "" || f.standing != standings[f]) {
			r.due[f.bucket] = 0
		}
		if f.next != nil {
			s := standings[f.next]
			s.follow(f, f.next)
			standings[f.next] = s
		}
	}
	for _, f := range slices.Backward(failures) {
		if !f.hidden() && r.sampledIn[f.route].overlaps(stretch{f.bucket, bucketAt(f.deadline)}) {
			f.doubt = sampled
		}
		if r.written.has(f.bucket) {
			open := f.deadline >= r.horizon || r.unsettled.overlaps(stretch{bucketAt(f.end), bucketAt(f.deadline)})
			if f.ending = f.conclude(open); f.state == waiting && f.next == nil {
				r.dueBy(f.bucket, uint32(max(f.deadline, r.horizon)/1e6)+sink.GrainBucket)
			}
		} else if f.next != nil && r.written.has(f.next.bucket) && f.ending != f.conclude(false) {
			r.due[f.bucket] = 0
		}
	}
}

func (r *round) dueBy(b bucket, second uint32) {
	if earlier, ok := r.due[b]; !ok || second < earlier {
		r.due[b] = second
	}
}

// moveMarks leaves the new marks before it clears any, since a cluster inserts shard by shard.
func (r *round) moveMarks(ctx context.Context, taken []sink.Mark) error {
	var marks []sink.Mark
	for _, m := range r.timers {
		if r.written.has(m.Bucket) {
			taken = append(taken, m)
		}
	}
	for b, second := range r.due {
		marks = append(marks, sink.NewMark(sink.GrainDue, b, sink.Extent{Reach: second}))
	}
	if r.Store.Sharded() {
		if err := r.Store.InsertMarks(ctx, marks); err != nil {
			return err
		}
		marks = nil
	}
	for _, m := range taken {
		marks = append(marks, m.Cleared())
	}
	return r.Store.InsertMarks(ctx, marks)
}
