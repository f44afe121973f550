package calls

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcp-faultline/faultline/internal/observation"
)

// maxDepth bounds walks up a trace, which a faulty sender can make circular.
const maxDepth = 64

// link joins each hop to its parent span, where that is the same call.
func (a *Assembler) link() {
	for i := range a.nodes {
		n := &a.nodes[i]
		at, found := slices.BinarySearchFunc(a.nodes, n.Parent, func(n node, span uint64) int { return cmp.Compare(n.Span, span) })
		if found && n.Parent != 0 && near(n.Observation, a.nodes[at].Observation) && !descends(&a.nodes[at], n) && !isStray(n, &a.nodes[at]) {
			n.parent = &a.nodes[at]
		}
	}
	// A nameless client span belongs with the span that answered it, not with a
	// tool above that made the call. So names travel outward before any linking.
	for i := range a.nodes {
		if n := &a.nodes[i]; n.Labels.Method != "" && !n.isDetail() {
			for p, depth := n.parent, 0; p != nil && depth < maxDepth && p.tool == "" && sameMethod(p, n); p, depth = p.parent, depth+1 {
				p.method, p.tool = n.method, n.tool
			}
		}
	}
	for i := range a.nodes {
		if n := &a.nodes[i]; n.parent != nil && !n.isDetail() && !n.parent.isDetail() && continues(n.parent, n) {
			n.parent.adopt(n)
		}
	}
}

// isStray reports whether a process's outgoing span names a parent of its own that had ended. A connection
// that outlives a request keeps that request's context.
func isStray(n, parent *node) bool {
	return n.Start > parent.End()+clockJitter && parent.Duration != observation.NoDuration && n.Labels.Source == parent.Labels.Source &&
		n.Labels.Traits.Has(observation.Outbound) && !parent.Labels.Traits.Has(observation.Outbound) && !n.isDetail()
}

// descends reports whether n is, or may be, at or below ancestor.
func descends(n, ancestor *node) bool {
	for depth := 0; n != nil; n, depth = n.parent, depth+1 {
		if n == ancestor || depth == maxDepth {
			return true
		}
	}
	return false
}

// continues reports whether inner can be a later hop of outer's call.
func continues(outer, inner *node) bool {
	if !sameMethod(outer, inner) {
		return false
	}
	if inner.method == "" && outer.Labels.Role == observation.Server && !inner.Labels.Traits.Has(observation.Joins) {
		return false // Some request of the tool's own was refused, which the tool may have survived.
	}
	if inner.Labels.Traits.Has(observation.Forwards) && inner.Labels.Source == outer.Labels.Source {
		return true
	}
	if sameTool(outer.tool, inner.tool, inner.Labels.Server) || sameTool(inner.tool, outer.tool, outer.Labels.Server) {
		return true
	}
	// Within one process, an agent or a gateway takes off the prefix that it put on. A server's tool may be calling another.
	prefix := prefixOf(outer.tool, inner.tool)
	return prefix != "" && inner.Labels.Source == outer.Labels.Source && (outer.Labels.Role != observation.Server || outer.tool[len(prefix)] != '_')
}

// prefixOf returns what stands before tool and a separator in long. Some gateways turn underscores into dashes.
func prefixOf(long, tool string) string {
	at := len(long) - len(tool)
	if tool == "" || at < 2 || !strings.Contains(separators, long[at-1:at]) || long[at:] != tool && long[at:] != strings.ReplaceAll(tool, "_", "-") {
		return ""
	}
	return strings.TrimRight(long[:at], separators)
}

const separators = "_-./:"

func sameMethod(a, b *node) bool { return a.method == b.method || a.method == "" || b.method == "" }

// sameTool reports whether long is tool, perhaps behind a gateway's prefix. A single
// separator needs the server's name before it: batch_search may well call search.
func sameTool(long, tool, server string) bool {
	prefix, ok := strings.CutSuffix(long, tool)
	if !ok || tool == "" {
		return tool == ""
	}
	if prefix == "" || strings.HasSuffix(prefix, "__") {
		return true
	}
	separator, ok := strings.CutPrefix(prefix, server)
	return ok && server != "" && len(separator) == 1 && strings.Contains(separators, separator)
}

// attachDetails gives each piece of evidence to the hop that it is about.
func (a *Assembler) attachDetails() {
	var hops []*node
	for i := range a.nodes {
		detail := &a.nodes[i]
		if !detail.isDetail() || !detail.failed() {
			continue
		}
		top := detail
		for top.parent != nil && top.isDetail() {
			top = top.parent
		}
		if top.isDetail() {
			if hops == nil {
				hops = a.hopsByStart()
			}
			top = soleHopAround(top, hops)
		}
		if top != nil {
			top.adopt(detail)
		}
	}
}

// soleHopAround places evidence whose way up the trace was not kept. It must lie
// inside exactly one call, and come from that call's server or from beyond it.
func soleHopAround(detail *node, hops []*node) *node {
	var found *node
	for _, hop := range startingNear(hops, detail.Start) {
		root := hop.root()
		fromCaller := root.Labels.Role == observation.Client && root.Labels.Source == detail.Labels.Source
		beside := detail.Parent != 0 && detail.Parent == root.Parent
		if fromCaller || beside || overhang(hop, detail) > clockJitter || !near(hop.Observation, detail.Observation) {
			continue
		}
		if found != nil && found.root() != root {
			return nil
		}
		found = hop
	}
	return found
}

func (n *node) root() *node {
	for n.outer != nil {
		n = n.outer
	}
	return n
}

func (a *Assembler) hopsByStart() []*node {
	hops := make([]*node, 0, len(a.nodes))
	for i := range a.nodes {
		if !a.nodes[i].isDetail() {
			hops = append(hops, &a.nodes[i])
		}
	}
	slices.SortStableFunc(hops, func(a, b *node) int { return cmp.Compare(a.Start, b.Start) })
	return hops
}

// eachWay is how many hops startingNear takes on either side.
const eachWay = 256

// startingNear bounds a search by time, so that a huge trace costs no more for each span.
func startingNear(hops []*node, start int64) []*node {
	at, _ := slices.BinarySearchFunc(hops, start, func(n *node, start int64) int { return cmp.Compare(n.Start, start) })
	return hops[max(0, at-eachWay):min(len(hops), at+eachWay)]
}
