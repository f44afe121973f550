package calls

import (
	"cmp"
	"maps"
	"slices"

	"github.com/mcp-faultline/faultline/internal/observation"
)

// clockJitter is how far a span may stick out of one that it is inside, in
// microseconds: some SDKs round their start times to the millisecond.
const clockJitter = 2e3

// A reporter sees each call at most once. One service's client and server sides are two.
type reporter struct {
	source, emitter string
	outbound        bool
}

func (n *node) reporter() reporter {
	return reporter{n.Labels.Source, n.Labels.Emitter, n.Labels.Traits.Has(observation.Outbound)}
}

// pair joins, by time alone, the parts of calls that no parent link joins. It
// takes one reporter at a time, outermost first, and places as many of that
// reporter's parts as it can, one to one, inside hops of other reporters.
func (a *Assembler) pair() {
	a.roots = a.roots[:0]
	for i := range a.nodes {
		if n := &a.nodes[i]; n.outer == nil && !n.isDetail() {
			a.roots = append(a.roots, n)
		}
	}
	if len(a.roots) < 2 {
		return
	}
	parts := map[reporter][]*node{}
	for _, n := range a.roots {
		parts[n.reporter()] = append(parts[n.reporter()], n)
	}
	if len(parts) == 1 {
		return
	}
	hops := a.hopsByStart()
	for _, group := range slices.SortedFunc(maps.Values(parts), outermostFirst) {
		m := matching{places: map[*node][]*node{}, taken: map[*node]placement{}}
		if len(group) > eachWay/4 {
			group = m.sweep(group, hops)
		}
		// Leeway is only for the parts that nothing truly holds.
		for _, fits := range []func(outer, inner *node) bool{holds, nearlyHolds} {
			for _, part := range group {
				m.places[part] = placesFor(part, hops, fits)
			}
			group = m.placeAll(group)
		}
		for _, p := range m.taken {
			p.part.paired = true
			p.hop.adopt(p.part)
		}
	}
}

func outermostFirst(a, b []*node) int {
	meanDuration := func(parts []*node) (sum int64) {
		for _, part := range parts {
			sum += part.Duration
		}
		return sum / int64(len(parts))
	}
	return cmp.Or(cmp.Compare(a[0].Labels.Role, b[0].Labels.Role), cmp.Compare(meanDuration(b), meanDuration(a)),
		cmp.Compare(a[0].Span, b[0].Span), cmp.Compare(a[0].Origin, b[0].Origin))
}

// placesFor lists the hops that part could be inside, best first.
func placesFor(part *node, hops []*node, fits func(outer, inner *node) bool) []*node {
	var places []*node
	for _, hop := range startingNear(hops, part.Start) {
		if fits(hop, part) && continues(hop, part) && mayAdopt(hop, part) {
			places = append(places, hop)
		}
	}
	slices.SortStableFunc(places, func(a, b *node) int { return cmp.Compare(misfit(a, part), misfit(b, part)) })
	return places
}

func holds(outer, inner *node) bool {
	return overhang(outer, inner) <= clockJitter && inner.Duration <= outer.Duration+clockJitter
}

// nearlyHolds gives leeway to a client or a gateway, which is sure to have someone
// behind it: for clock skew, and for a server that works on after its caller gave up.
func nearlyHolds(outer, inner *node) bool {
	skewed := overhang(outer, inner) <= min(PairingSkew, inner.Duration/2) && inner.Duration <= outer.Duration
	outlived := outer.Failed() && inner.Start >= outer.Start-clockJitter && inner.Start < Reach(outer.Observation)
	return outer.Labels.Role < inner.Labels.Role && (skewed || outlived)
}

func overhang(outer, inner *node) int64 {
	return max(outer.Start-inner.Start, inner.End()-Reach(outer.Observation), 0)
}

// misfit ranks a place: any that truly holds the part comes before any that does not.
func misfit(outer, inner *node) int64 {
	if over := overhang(outer, inner); over > 0 {
		return Longest + min(over, abs(inner.Start-outer.Start))
	}
	return Reach(outer.Observation) - outer.Start - max(inner.Duration, 0)
}

func abs(n int64) int64 { return max(n, -n) }

// mayAdopt keeps apart what one reporter saw twice, and what the trace shows to
// be another tool's own call.
func mayAdopt(hop, part *node) bool {
	backwards := part.Labels.Role == observation.Client && hop.Labels.Role != observation.Client && part.Labels.Source != hop.Labels.Source
	if backwards || (part.Labels.Traits | hop.Labels.Traits).Has(observation.Untimed) {
		return false
	}
	// Two servers that a gateway asked at the same time.
	if h, p := hop.Labels, part.Labels; h.Role == observation.Server && p.Role == h.Role && h.Emitter == p.Emitter && h.ServerFrom >= observation.FromName && p.ServerFrom == h.ServerFrom && h.Server != p.Server {
		return false
	}
	root := hop.root()
	if part.parent != nil && !part.parent.isDetail() && part.parent != root.parent || root.reporter() == part.reporter() {
		return false
	}
	if descends(root.parent, part) {
		return false
	}
	for outer := hop.outer; outer != nil; outer = outer.outer {
		if part.isSeenBy(outer.reporter()) {
			return false
		}
	}
	return !hop.any(func(n *node) bool { return part.isSeenBy(n.reporter()) })
}

func (n *node) isSeenBy(r reporter) bool {
	return n.any(func(n *node) bool { return n.reporter() == r })
}

func (n *node) any(is func(*node) bool) bool {
	return is(n) || slices.ContainsFunc(n.inner, func(inner *node) bool { return inner.any(is) })
}

// A matching gives each attempt at a call at most one part. An attempt is an
// unbranched run of hops, named by its outermost.
type matching struct {
	places map[*node][]*node
	taken  map[*node]placement
}

type placement struct{ hop, part *node }

func (n *node) attempt() *node {
	for n.outer != nil && len(n.outer.inner) == 1 {
		n = n.outer
	}
	return n
}

// placeAll returns the parts that found no place. The closest fits go first, and a
// later part displaces an earlier one only if it must.
func (m *matching) placeAll(parts []*node) []*node {
	closest := func(part *node) int64 {
		if len(m.places[part]) == 0 {
			return 0
		}
		return misfit(m.places[part][0], part)
	}
	slices.SortStableFunc(parts, func(a, b *node) int { return cmp.Compare(closest(a), closest(b)) })
	var left []*node
	for _, part := range parts {
		if len(m.places[part]) == 0 || !m.place(part, map[*node]bool{}) {
			left = append(left, part)
		}
	}
	return left
}

// place finds part a free attempt, or else frees one by moving its holder.
func (m *matching) place(part *node, tried map[*node]bool) bool {
	for _, displace := range [...]bool{false, true} {
		for _, hop := range m.places[part] {
			attempt := hop.attempt()
			holder, held := m.taken[attempt]
			if held != displace || tried[attempt] {
				continue
			}
			tried[attempt] = true
			if !held || m.place(holder.part, tried) {
				m.taken[attempt] = placement{hop, part}
				return true
			}
		}
	}
	return false
}
