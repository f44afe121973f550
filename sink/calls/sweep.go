package calls

import (
	"cmp"
	"maps"
	"slices"
)

// sweep places a crowd of parts, for which a search among the nearest hops would miss places. Taken in
// order of their start, each gets the hop that ends first of those that hold it, which places as many as can be.
// It returns the rest.
func (m *matching) sweep(parts, hops []*node) []*node {
	slices.SortStableFunc(parts, func(a, b *node) int { return cmp.Compare(a.Start, b.Start) })
	// A failure belongs with a failure, unless that leaves more calls in halves.
	taken, left := sweepOnce(parts, hops, true)
	if len(left) > 0 {
		if anyhow, fewer := sweepOnce(parts, hops, false); len(fewer) < len(left) {
			taken, left = anyhow, fewer
		}
	}
	maps.Copy(m.taken, taken)
	return left
}

// maxTries bounds the hops that are tried for one part.
const maxTries = 4096

func sweepOnce(parts, hops []*node, alikeFirst bool) (taken map[*node]placement, left []*node) {
	taken = map[*node]placement{}
	endingFrom := func(open []*node, end int64) int {
		at, _ := slices.BinarySearchFunc(open, end, func(n *node, end int64) int { return cmp.Compare(Reach(n.Observation), end) })
		return at
	}
	var open []*node // Those that have started, by their end.
	for _, part := range parts {
		for ; len(hops) > 0 && hops[0].Start <= part.Start+clockJitter; hops = hops[1:] {
			if hop := hops[0]; hop.root().reporter() != part.reporter() {
				open = slices.Insert(open, endingFrom(open, Reach(hop.Observation)), hop)
			}
		}
		best := -1
		from := endingFrom(open, part.End()-clockJitter)
		for i := from; i < min(len(open), from+maxTries); i++ {
			hop := open[i]
			if _, held := taken[hop.attempt()]; held || best >= 0 && hop.failed() != part.failed() || !holds(hop, part) || !continues(hop, part) || !mayAdopt(hop, part) {
				continue
			}
			if best = i; !alikeFirst || hop.failed() == part.failed() {
				break
			}
		}
		if best < 0 {
			left = append(left, part)
			continue
		}
		taken[open[best].attempt()] = placement{open[best], part}
		open = slices.Delete(open, best, best+1)
	}
	return taken, left
}
