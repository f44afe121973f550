package settle

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/mcp-faultline/faultline/internal/observation"
	"github.com/mcp-faultline/faultline/sink"
	"github.com/mcp-faultline/faultline/sink/calls"
)

// withNeighbours adds the buckets in which a stray's caller, or a caller's stray, may start.
func withNeighbours(buckets []bucket) []bucket {
	var around []bucket
	for _, b := range buckets {
		around = append(around, max(b, sink.GrainBucket)-sink.GrainBucket, b, b+sink.GrainBucket)
	}
	return distinct(around, func(b bucket) bucket { return b })
}

// findStrays makes a call count once where its gateway passed no trace context to the tap.
// The labels of the buckets must have been read. It costs nothing unless both report one tool.
func (p *pass) findStrays(ctx context.Context, buckets []bucket) error {
	taps, callers, echoes := p.labelsOnTappedRoutes()
	if len(callers) == 0 {
		return nil
	}
	among := func(ids []string) string {
		return fmt.Sprintf("WHERE bucket IN %s AND %s IN (%s)", sink.List(buckets), labelsID, strings.Join(ids, ","))
	}
	var strays uint64
	if err := p.store.Conn.QueryRow(p.store.Pinned(ctx), "SELECT count() FROM observations "+among(taps)+" AND parent = 0").Scan(&strays); err != nil || strays == 0 && !echoes {
		return err
	}
	// Whatever starts near the border of two buckets may change which calls pair in either.
	borders := map[tie]uint64{}
	err := p.eachTrace(ctx, among(append(taps, callers...))+" ORDER BY trace", func(trace []observation.Observation) error {
		for i := range trace {
			o := &trace[i]
			for _, start := range [...]int64{max(0, o.Start-calls.StrayLag), o.Start + calls.StrayLag} {
				if other := (&observation.Observation{Start: start}).Bucket(); other != o.Bucket() {
					borders[tie{o.Bucket(), other}] += o.Trace ^ o.Span ^ o.Origin
				}
			}
		}
		p.strays.Add(trace)
		return nil
	})
	for t, ours := range borders {
		if theirs, ok := borders[tie{t.to, t.from}]; ok && p.own[t.from] != nil {
			p.ties[t] += ours + theirs
		}
	}
	p.strays.Match()
	return err
}

// labelsOnTappedRoutes returns the ids of the tap's labels, and of those who may have
// called it, and whether any of those is an Echo.
func (p *pass) labelsOnTappedRoutes() (taps, callers []string, echoes bool) {
	routes := map[calls.Route]bool{}
	for id, l := range p.labelsByID {
		if calls.IsTap(l) {
			taps, routes[calls.RouteOf(l)] = append(taps, strconv.FormatUint(id, 10)), true
		}
	}
	for id, l := range p.labelsByID {
		for route := range routes {
			if route.TakenBy(l) {
				callers, echoes = append(callers, strconv.FormatUint(id, 10)), echoes || l.Traits.Has(observation.Echo)
				break
			}
		}
	}
	return taps, callers, echoes
}
