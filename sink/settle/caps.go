package settle

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/internal/observation"
	"github.com/mcp-faultline/faultline/sink"
)

// Other stands, in the counts, for the names that a period has no room for.
const Other = "(other)"

type dimension = observation.Dimension

// tenants names the dimension that is held apart from a series.
const tenants = "tenant"

// dimensions are all that have a cap.
var dimensions = append([]dimension{observation.Source}, observation.Dimensions...)

func (s *series) name(d dimension) *string {
	if d.Name == observation.Source.Name {
		return &s.source
	}
	return d.Of(&s.Names)
}

// reserved names are never folded: the default scope depends on them.
var reserved = map[string]bool{"": true, "tools/call": true}

// isCrowded reports whether a dimension has more names than its limit.
func (t *tally) isCrowded(d dimension) bool {
	if d.Name == tenants {
		return len(t.calls.tenants) > d.Cap
	}
	if len(t.calls.groups) <= d.Cap {
		return false
	}
	names := map[string]bool{}
	for _, g := range t.calls.groups {
		names[*g.name(d)] = true
	}
	return len(names) > d.Cap
}

// capNames folds the names beyond each limit into Other. Junk never succeeds, so
// names with a success, here or in the day before, rank first; then the busiest.
func (r *round) capNames(ctx context.Context, b bucket, t *tally) error {
	for _, d := range dimensions {
		if !t.isCrowded(d) {
			continue
		}
		const succeeded = 1 << 62
		rank := map[string]uint64{}
		for key, n := range t.calls.all {
			name := *key.name(d)
			if rank[name] += uint64(n.seen); key.category == classify.OK {
				rank[name] |= succeeded
			}
		}
		var name string
		err := r.store.Each(ctx, provenNames(d, b, b), []any{&name}, func() error {
			if rank[name] > 0 {
				rank[name] |= succeeded
			}
			return nil
		})
		if err != nil {
			return err
		}
		for name := range reserved {
			rank[name] = 1<<64 - 1
		}
		best := slices.SortedFunc(maps.Keys(rank), func(a, b string) int { return cmp.Or(cmp.Compare(rank[b], rank[a]), cmp.Compare(a, b)) })
		for _, name := range best[d.Cap:] {
			delete(rank, name)
		}
		t.fold(d, rank)
	}
	return nil
}

// provenNames selects the names that had a success from a day before first until last.
func provenNames(d dimension, first, last bucket) string {
	return fmt.Sprintf("SELECT DISTINCT %s FROM calls(since = %d, until = %d, step = 0) WHERE category = 'ok'",
		d.Name, max(first.Hour(), 86400)-86400, last+sink.GrainHour)
}

func (t *tally) fold(d dimension, kept map[string]uint64) {
	var folded callCounts
	for key, n := range t.calls.all {
		if name := key.name(d); kept[*name] == 0 {
			*name = Other
			if d.Name == observation.Source.Name {
				key.foldSource()
			}
		}
		tenant := key.Tenant
		key.Tenant = ""
		folded.of(folded.groupOf(*key), tenant).merge(n)
	}
	t.calls = folded
}

// foldSource takes the source's name out of the other columns that hold it. The calls then stay unproven.
func (s *series) foldSource() {
	for _, name := range []*string{&s.eventSource, &s.awaits} {
		if *name != "" {
			*name = Other
		}
	}
}

// maxSourceRows leaves each source room for a few emitters, environments and sets of unread keys.
var maxSourceRows = 4 * observation.Source.Cap

// capSources folds all but the busiest sources into Other, and likewise the rows of those that are left.
func (t *tally) capSources() {
	if len(t.sources) <= observation.Source.Cap {
		return
	}
	// Junk never succeeds.
	rank := func(s *sourceCounts) uint64 { return min(s.seen-s.failures, 1)<<62 + s.seen + s.unread }
	rows := slices.SortedFunc(maps.Keys(t.sources), func(a, b sourceKey) int {
		return cmp.Or(cmp.Compare(rank(t.sources[b]), rank(t.sources[a])), cmp.Compare(a.source, b.source), cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)))
	})
	all, kept := t.sources, map[string]bool{}
	t.sources = map[sourceKey]*sourceCounts{}
	for _, key := range rows {
		n := all[key]
		if len(t.sources) < maxSourceRows && (kept[key.source] || len(kept) < observation.Source.Cap) {
			kept[key.source] = true
		} else {
			key = sourceKey{source: Other, emitter: key.emitter, signal: key.signal, rating: key.rating}
		}
		t.source(key).merge(n)
	}
}
