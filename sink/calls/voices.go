package calls

import (
	"slices"
	"strings"

	"github.com/mcp-faultline/faultline/internal/observation"
)

// Awaits lists, between tabs, the voices of which one must show a tool error before this call's success is believed.
func (c *Call) Awaits() string {
	if c.Cause != nil {
		return ""
	}
	return c.SuccessAwaits()
}

// SuccessAwaits is what Awaits would be, had the call succeeded.
func (c *Call) SuccessAwaits() string {
	if !c.Unproven || c.Method != "tools/call" {
		return ""
	}
	if len(c.Hops)+len(c.absorbed) == 1 {
		return c.Root.Labels.Voice()
	}
	var voices []string
	for _, hop := range slices.Concat(c.Hops, c.absorbed) {
		if hop.Labels.Traits.Has(observation.Unproven) {
			voices = append(voices, hop.Labels.Voice())
		}
	}
	slices.Sort(voices)
	return strings.Join(slices.Compact(voices), "\t")
}

// onlyEchoes reports whether the call lacks the span that counts for a process whose echo it has.
func (c *Call) onlyEchoes() bool {
	return slices.ContainsFunc(c.Hops, func(echo *observation.Observation) bool {
		return echo.Labels.Traits.Has(observation.Echo) && !slices.ContainsFunc(c.Hops, func(o *observation.Observation) bool {
			return o.Labels.Source == echo.Labels.Source && !o.Labels.Traits.Has(observation.Echo)
		})
	})
}

// hearOneVoice settles what the other calls of a trace say of each. Where an agent's tools are seen to
// reach MCP, those that do not are its own. And where a gateway reports, its SDK's loose spans only repeat it.
func (a *Assembler) hearOneVoice() {
	var agents, gateways map[string]string
	note := func(sources *map[string]string, l *observation.Labels) {
		if *sources == nil {
			*sources = map[string]string{}
		}
		(*sources)[l.Source] = l.Emitter
	}
	for i := range a.calls {
		for _, hop := range a.calls[i].Hops {
			switch l := hop.Labels; {
			case !a.calls[i].Counted:
			case l.Role == observation.Client:
				note(&agents, l)
			case l.Role == observation.Gateway && !l.Traits.Has(observation.Echo) && l.Method == "tools/call":
				note(&gateways, l)
			}
		}
	}
	for i := range a.calls {
		c := &a.calls[i]
		l := c.Root.Labels
		if _, reachesMCP := agents[l.Source]; c.Unread && l.Traits.Has(observation.Tentative) && reachesMCP {
			c.Hops = nil
		} else if voice := gateways[l.Source]; voice != "" && l.Role == observation.Client && c.Gateway == "" && voice != l.Emitter && l.Method == "tools/call" {
			c.Counted = false
		}
	}
	a.calls = slices.DeleteFunc(a.calls, func(c Call) bool { return c.Hops == nil })
}

// splitFanOuts makes a call for each server of a request that a gateway sent to several, such as initialize.
// The gateway's own hops stay with a server that failed, if one did.
func (a *Assembler) splitFanOuts() {
	for i := range a.nodes {
		n := &a.nodes[i]
		if len(n.inner) < 2 || n.method == "tools/call" || n.method == "" {
			continue
		}
		kept := n.inner[max(0, slices.IndexFunc(n.inner, func(branch *node) bool { return branch.any((*node).failed) }))]
		n.inner = slices.DeleteFunc(n.inner, func(branch *node) bool {
			ours, theirs := kept.Labels, branch.Labels
			if ours.Emitter != theirs.Emitter || ours.Server == theirs.Server || ours.Server == "" || theirs.Server == "" {
				return false
			}
			branch.outer, branch.sender = nil, n
			return true
		})
	}
}
