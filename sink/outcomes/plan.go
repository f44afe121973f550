package outcomes

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/mcp-faultline/faultline/sink"
)

// A plan says which buckets a round reads and writes.
type plan struct {
	// entries describes all the settled buckets near the marks.
	entries map[bucket]*entry
	all     set
	// changed buckets have calls that some stored result may not have seen. unsettled ones have more to come.
	changed, unsettled set
	// written are judged anew, and their windows cover reached. read holds both, and every
	// failure that can have its retry in either, with the whole of its window.
	written, reached, read set
}

type entry struct {
	// settled and judged are the latest versions. judged is zero if there is none.
	settled, judged uint64
	failures        int
	// reach is when the last window ends of the failures that it has or had, in Unix seconds.
	reach uint32
}

// leastSpan is how much of a backlog a round takes, however dense. With less, it would mostly read around what it writes.
const leastSpan = bucket(3 * patience / time.Second)

// choose plans for the oldest of the marks, as far as there is room, and returns those.
func (p *plan) choose(ready []sink.Mark, room int) []sink.Mark {
	taken, failures := 0, 0
	var marked, changed set
	for ; taken < len(ready); taken++ {
		m := ready[taken]
		if e := p.entries[m.Bucket]; e != nil && !marked.has(m.Bucket) {
			if failures += e.failures; failures > room/2 && len(marked) > 0 && m.Bucket > marked[0]+leastSpan {
				break
			}
			marked = append(marked, m.Bucket)
		}
		if m.Grain == sink.GrainChanged {
			changed = append(changed, m.Bucket)
		}
	}
	p.written = slices.DeleteFunc(union(marked, p.reaching(changed)), func(b bucket) bool { return p.entries[b].reach == 0 })
	p.reached = p.reachedBy(p.written)
	p.read = p.reachedBy(p.reaching(p.reached))
	return slices.Clip(ready[:taken])
}

// reaching returns the buckets with failures whose windows may cover one of the targets.
func (p *plan) reaching(targets set) set {
	return slices.DeleteFunc(slices.Clone(p.all), func(b bucket) bool { return !targets.overlaps(stretch{b, bucket(p.entries[b].reach)}) })
}

// reachedBy returns the buckets and all that their failures' windows cover.
func (p *plan) reachedBy(buckets set) set {
	windows := make([]stretch, len(buckets))
	for i, b := range buckets {
		windows[i] = stretch{b, max(b, bucket(p.entries[b].reach))}
	}
	return p.all.within(windows)
}

func (p *plan) failuresIn(buckets set) (n int) {
	for _, b := range buckets {
		n += p.entries[b].failures
	}
	return n
}

// loadSurroundings reads the marks again, since all that were left before the round took its version must be
// heeded: a lower version may clear them. It reads them before the commits, as work moves from those to these.
func (r *round) loadSurroundings(ctx context.Context, marks []sink.Mark, sealed bucket) error {
	// A plan goes at most two windows back from a mark, and two on.
	const margin = 2 * bucket((longestCall+longestWindow)/time.Second)
	hours := map[bucket]bool{}
	for _, m := range marks {
		for hour := (max(m.Bucket, margin) - margin).Hour(); hour <= m.Bucket+margin; hour += sink.GrainHour {
			hours[hour] = true
		}
	}
	near := fmt.Sprintf("bucket >= %d AND toStartOfHour(bucket) IN %s", sealed, sink.List(slices.Collect(maps.Keys(hours))))

	var b bucket
	var grain uint16
	err := r.Store.Each(ctx, fmt.Sprintf(`
		SELECT DISTINCT grain, toUInt32(bucket) AS start FROM marks WHERE grain IN (%d, %d) AND %s
		GROUP BY grain, bucket, name HAVING sum(pending) > 0 ORDER BY start`, sink.GrainChanged, sink.GrainBucket, near),
		[]any{&grain, (*uint32)(&b)}, func() error {
			if grain == sink.GrainChanged {
				r.changed = append(r.changed, b)
			} else {
				r.unsettled = append(r.unsettled, b)
			}
			return nil
		})
	if err != nil {
		return err
	}

	r.entries = map[bucket]*entry{}
	var e entry
	err = r.Store.Each(ctx, fmt.Sprintf(`
		SELECT toUInt32(bucket) AS start, maxIf(version, grain = %[1]d) AS settled, maxIf(version, grain = %[2]d), toUInt32(maxIf(reach, grain = %[2]d))
		FROM commits WHERE grain IN (%[1]d, %[2]d) AND %[3]s GROUP BY bucket HAVING settled > 0 ORDER BY start`, sink.GrainBucket, sink.GrainChanged, near),
		[]any{(*uint32)(&b), &e.settled, &e.judged, &e.reach}, func() error {
			r.entries[b], r.all = new(e), append(r.all, b)
			return nil
		})
	if err != nil {
		return err
	}
	r.changed = slices.DeleteFunc(r.changed, func(b bucket) bool { return r.entries[b] == nil })
	var version, failures uint64
	var deadline int64
	return r.Store.Each(ctx, "SELECT toUInt32(bucket), version, count(), max("+deadlineSQL+") FROM failure_versions WHERE retry_key != 0 AND "+near+" GROUP BY bucket, version",
		[]any{(*uint32)(&b), &version, &failures, &deadline}, func() error {
			if e := r.entries[b]; e != nil && e.settled == version {
				e.failures, e.reach = int(failures), max(e.reach, uint32(deadline/1e6))
			}
			return nil
		})
}

// A set is buckets in order.
type set []bucket

// A stretch includes both of its ends.
type stretch struct{ first, last bucket }

func union(a, b set) set { return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b)))) }

func (s set) has(b bucket) bool { return s.overlaps(stretch{b, b}) }

func (s set) overlaps(t stretch) bool {
	i, _ := slices.BinarySearch(s, t.first)
	return i < len(s) && s[i] <= t.last
}

// within returns the buckets that lie in any of the stretches, which it sorts.
func (s set) within(stretches []stretch) (inside set) {
	slices.SortFunc(stretches, func(a, b stretch) int { return cmp.Compare(a.first, b.first) })
	var covered bucket
	for _, b := range s {
		for ; len(stretches) > 0 && stretches[0].first <= b; stretches = stretches[1:] {
			covered = max(covered, stretches[0].last)
		}
		if b <= covered {
			inside = append(inside, b)
		}
	}
	return inside
}
