package calls

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcp-faultline/faultline/internal/observation"
)

// A witness is an observation of a failure that no retry has cleared.
type witness struct {
	*observation.Observation
	depth int
}

// maxWitnesses bounds the work for a call, should a faulty sender give everything one id.
const maxWitnesses = 256

func (a *Assembler) describe(c *Call, root *node) {
	from := len(a.listed)
	a.witness = a.witness[:0]
	a.listHops(root, 0)
	hopsEnd := len(a.listed)
	c.Root, c.Hops = root.Observation, a.listed[from:hopsEnd:hopsEnd]
	a.listMembers(root)
	c.Members = a.listed[hopsEnd:len(a.listed):len(a.listed)]
	c.name()
	for sender := root.sender; sender != nil; sender = sender.outer {
		c.Absorbed = true
		c.Complete(&sender.Labels.Names)
		c.Tenant = cmp.Or(c.Tenant, sender.Tenant)
		c.Caller = cmp.Or(c.Caller, sender.Caller)
	}
	c.weigh()
	if slices.ContainsFunc(a.witness, func(w witness) bool { return w.Labels.Role != observation.Detail }) {
		c.Cause = a.decide(c)
	}
}

// listHops walks a call from the outside in, leaving out attempts that a retry cleared.
func (a *Assembler) listHops(n *node, depth int) {
	for i, o := range n.all {
		if i > 0 && o.Origin == n.all[i-1].Origin {
			continue
		}
		if o.Labels.Role != observation.Detail {
			a.listed = append(a.listed, o)
		}
		// Evidence gets half the places, so that it cannot crowd out the hops.
		if o.Failed() && len(a.witness) < maxWitnesses && (o.Labels.Role != observation.Detail || len(a.witness) < maxWitnesses/2) {
			a.witness = append(a.witness, witness{o, depth})
		}
	}
	slices.SortFunc(n.inner, func(a, b *node) int { return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.Span, b.Span)) })
	for i, inner := range n.inner {
		later := n.inner[i+1 : min(len(n.inner), i+maxDepth)]
		if !slices.ContainsFunc(later, inner.clearedBy) {
			a.listHops(inner, depth+1)
		}
	}
}

func (a *Assembler) listMembers(n *node) {
	a.listed = append(a.listed, n.all...)
	for _, inner := range n.inner {
		a.listMembers(inner)
	}
}

// clearedBy reports whether a sibling is a later attempt that succeeded. A gateway's
// span beside the server's is the same attempt, whatever their clocks say.
func (n *node) clearedBy(sibling *node) bool {
	if sibling.isDetail() || sibling.Labels.Traits.Has(observation.Joins) || sibling.paired || n.paired || sibling.Start <= n.Start || sibling.Start < n.End()-min(clockJitter, n.Duration/2) {
		return false
	}
	alike := n.reporter() == sibling.reporter() || n.Labels.Role == sibling.Labels.Role && n.Labels.Emitter == sibling.Labels.Emitter
	return (alike || n.isDetail() && n.outer.Labels.Role != observation.Server) && n.any((*node).failed) && !sibling.any((*node).sawFailure)
}

func (n *node) failed() bool { return slices.ContainsFunc(n.all, (*observation.Observation).Failed) }

func (n *node) sawFailure() bool {
	return slices.ContainsFunc(n.all, func(o *observation.Observation) bool { return o.Failed() && o.Labels.Role != observation.Detail })
}

// name takes each dimension from the hop that knows it best.
func (c *Call) name() {
	c.Reporter, c.Names, c.Caller = c.Root, c.Root.Labels.Names, c.Root.Caller
	c.Tenant = c.Root.TenantName()
	serverFrom, toolFromGateway := c.Root.Labels.ServerFrom, c.Root.Labels.Role == observation.Gateway && c.Tool != ""
	for i, hop := range c.Hops[1:] {
		l := hop.Labels
		// A gateway that takes a prefix off a tool's name has routed by it.
		if l.Traits.Has(observation.Forwards) && (c.Server == "" || serverFrom < observation.FromRoute) {
			if prefix := prefixOf(c.Hops[i].Labels.Tool, l.Tool); prefix != "" {
				c.Server, serverFrom = prefix, observation.FromName
			}
		}
		if c.Gateway == "" && l.Gateway != "" {
			c.Gateway, c.Reporter = l.Gateway, hop
		}
		// A span that only joins may be on either side.
		ofCaller := l.Traits.Has(observation.Joins) && l.Source == c.Root.Labels.Source
		if l.Server != "" && !ofCaller && (c.Server == "" || l.ServerFrom >= serverFrom) {
			c.Server, serverFrom = l.Server, l.ServerFrom
		}
		// The gateway's name for a tool is there even when the server is down.
		if l.Tool != "" && (!toolFromGateway || strings.HasSuffix(c.Tool, "__"+l.Tool)) {
			c.Tool, toolFromGateway = l.Tool, l.Role == observation.Gateway
		}
		server := c.Server
		c.Complete(&l.Names)
		c.Server, c.Tenant = server, cmp.Or(c.Tenant, hop.Tenant)
		if c.Caller == "" || observation.IsSession(c.Caller) && hop.Caller != "" && !observation.IsSession(hop.Caller) {
			c.Caller = hop.Caller
		}
	}
}

func (c *Call) weigh() {
	var spans, lines, spansUncounted, linesUncounted, sighted, overMCP bool
	var all observation.Traits
	for _, hop := range c.Hops {
		l := hop.Labels
		isSpan, uncounted := l.Signal == observation.Span, l.Traits.Has(observation.Uncounted)
		if l.Traits.Has(observation.Joins) {
			continue
		}
		all |= l.Traits
		sighted = sighted || !l.Traits.Has(observation.Blind|observation.Unproven)
		overMCP = overMCP || !l.Traits.Has(observation.Tentative)
		if uncounted {
			spansUncounted, linesUncounted = spansUncounted || isSpan, linesUncounted || !isSpan
			continue
		}
		spans, lines = spans || isSpan, lines || !isSpan
		c.Weight = smallest(c.Weight, l.Weight)
		switch {
		case l.MayOmitSuccesses():
			c.EventSource = l.Source
		case !l.Traits.Has(observation.FailuresOnly):
			c.RatedWeight = smallest(c.RatedWeight, l.Weight)
		}
	}
	// Through a gateway, a call counts only if the gateway's counting signal has it.
	c.Counted = (spans || lines) && (lines || !spansUncounted) && (spans || !linesUncounted)
	c.Unproven = !sighted && all.Has(observation.Unproven)
	c.Blind = !sighted && !c.Unproven
	c.Unread = !overMCP && all.Has(observation.Tentative)
	if c.Unread || all.Has(observation.Deferred) || all.Has(observation.Echo) && c.onlyEchoes() {
		c.Counted = false
	}
}

// smallest treats zero as not yet set.
func smallest(soFar, weight float64) float64 {
	if soFar == 0 {
		return weight
	}
	return min(soFar, weight)
}
