// Package calls turns the observations of one trace into calls. It is pure: the
// same observations give the same calls, in any order and however often repeated.
//
// Nothing links two observations that are more than Margin apart, so the calls
// of a bucket can be found from the observations around it.
package calls

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/internal/observation"
)

// Limits on how far apart the observations of one call may be, in microseconds.
const (
	// Margin is the clock skew tolerated between a span and its parent.
	Margin = 30e6
	// Longest is how far into a span its children are looked for.
	Longest = 15 * 60e6
	// PairingSkew is the clock skew tolerated where only time links two spans.
	PairingSkew = 250e3
)

// Reach is the latest time at which a child of o can start, skew aside.
func Reach(o *observation.Observation) int64 { return min(o.End(), o.Start+Longest) }

// A Call is one request, as all who saw it describe it together.
type Call struct {
	// Root is the outermost hop. It gives the call its time and duration.
	Root *observation.Observation
	// Hops runs from the outside in. Members adds resends and attached evidence.
	Hops, Members []*observation.Observation
	// Reporter is the hop that the call is credited to: its gateway, if it has one.
	Reporter *observation.Observation
	observation.Names
	Caller string

	// Counted is false where another signal counts this call, or it is no call at all.
	Counted bool
	// Weight is how many calls this one stands for. RatedWeight is the same for
	// rates, and so leaves out sources that are not known to report successes.
	Weight, RatedWeight float64
	// EventSource names a source whose history decides whether Weight counts in rates.
	EventSource string
	// Blind is true if no hop would have seen a tool error.
	Blind bool
	// Unproven is true if the only hops that might have seen one have yet to show that they can.
	Unproven bool
	// Unread is true of a record that looked like a tool call, and that nothing shows to be one over MCP.
	Unread bool
	// Absorbed is true if the call knows more than its own hops say: from another signal, or from the hop that fanned it out.
	Absorbed bool
	absorbed []*observation.Observation

	// Cause is nil for a success.
	Cause *Cause
}

// A Cause is why a call failed, and who said so.
type Cause struct {
	classify.Verdict
	TraceID [16]byte
	Witness *observation.Observation
	depth   int
}

// A Judge classifies what a failed observation saw of the named call.
type Judge func(o *observation.Observation, call *observation.Names) Cause

// An Assembler reuses its memory from one trace to the next.
type Assembler struct {
	Judge Judge

	nodes   []node
	roots   []*node
	sorted  []*observation.Observation
	listed  []*observation.Observation
	calls   []Call
	witness []witness
	causes  []Cause
}

// Assemble returns the calls of one trace. They point into trace, and are valid
// until the next call of Assemble.
func (a *Assembler) Assemble(trace []observation.Observation) []Call {
	a.calls, a.listed, a.causes = a.calls[:0], a.listed[:0], a.causes[:0]
	a.group(trace)
	if len(a.nodes) > 1 {
		a.link()
		a.pair()
		a.splitFanOuts()
		a.attachDetails()
	}
	for i := range a.nodes {
		switch n := &a.nodes[i]; {
		case n.Labels.Traits.Has(observation.Unread) && (n.parent == nil || n.parent.isDetail()):
			a.calls = append(a.calls, Call{Root: n.Observation, Reporter: n.Observation, Hops: n.all[:1], Members: n.all, Unread: true})
		case n.outer == nil && !n.isDetail():
			a.calls = append(a.calls, Call{})
			a.describe(&a.calls[len(a.calls)-1], n)
		}
	}
	if len(a.calls) > 1 {
		a.hearOneVoice()
	}
	return a.calls
}

// A node is one span with whatever names it, or one event with its resends.
type node struct {
	// The first of all, and the span itself if that has arrived.
	*observation.Observation
	all []*observation.Observation
	// method and tool are the node's own or, where it names none, its child's.
	method, tool string
	// parent is the span's parent. outer is the hop around it in the same call.
	parent, outer *node
	inner         []*node
	// paired means that only time ties the node to outer.
	paired bool
	// sender is the hop that passed the request on to this server and to others.
	sender *node
}

func (n *node) isDetail() bool { return n.Labels.Role == observation.Detail }

func (n *node) adopt(inner *node) {
	inner.outer = n
	n.inner = append(n.inner, inner)
}

// group makes the nodes, ordered by span id.
func (a *Assembler) group(trace []observation.Observation) {
	a.sorted, a.nodes = a.sorted[:0], a.nodes[:0]
	for i := range trace {
		a.sorted = append(a.sorted, &trace[i])
	}
	slices.SortFunc(a.sorted, compareObservations)
	for rest := a.sorted; len(rest) > 0; {
		size := 1
		for size < len(rest) && sameNode(rest[0], rest[size]) {
			size++
		}
		if size > 1 {
			size = keepOneTool(rest[:size])
		}
		a.nodes = append(a.nodes, node{Observation: rest[0], all: rest[:size], method: rest[0].Labels.Method, tool: rest[0].Labels.Tool})
		rest = rest[size:]
	}
}

// compareObservations puts a span before what names it, and a first copy before its resends.
func compareObservations(a, b *observation.Observation) int {
	if a.Span != b.Span {
		return cmp.Compare(a.Span, b.Span)
	}
	standing := func(o *observation.Observation) int {
		switch {
		case o.Labels.Role == observation.Detail:
			return 3
		case o.Labels.Traits.Has(observation.OfTask) && o.Failed():
			return 2
		case o.Labels.Signal != observation.Span:
			return 1
		}
		return 0
	}
	return cmp.Or(cmp.Compare(standing(a), standing(b)), strings.Compare(a.Labels.Tool, b.Labels.Tool)*min(standing(a), 1),
		cmp.Compare(a.Origin, b.Origin), cmp.Compare(a.Start, b.Start), strings.Compare(b.Failure, a.Failure))
}

func sameNode(first, o *observation.Observation) bool {
	return near(first, o) && first.Span == o.Span && (o.Span != 0 || first.Origin == o.Origin)
}

// keepOneTool returns how many of the observations that name one span are about one call, and moves those
// to the front. Events about different tools may all name a span of the agent's, and are then a call each.
func keepOneTool(all []*observation.Observation) int {
	var tool string
	several := false
	for _, o := range all {
		if o.Labels.Signal == observation.Span || o.Labels.Tool == "" {
			continue
		}
		several = several || tool != "" && tool != o.Labels.Tool
		tool = cmp.Or(tool, o.Labels.Tool)
	}
	if !several {
		return len(all)
	}
	tool = cmp.Or(all[0].Labels.Tool, tool)
	apart := func(o *observation.Observation) bool {
		l := o.Labels
		return l.Signal != observation.Span && !sameTool(tool, l.Tool, l.Server) && !sameTool(l.Tool, tool, all[0].Labels.Server)
	}
	kept := slices.DeleteFunc(slices.Clone(all), apart)
	others := slices.DeleteFunc(slices.Clone(all), func(o *observation.Observation) bool { return !apart(o) })
	copy(all[copy(all, kept):], others)
	return len(kept)
}

func near(a, b *observation.Observation) bool {
	return (a.Labels.Traits | b.Labels.Traits).Has(observation.Untimed) || a.Start <= Reach(b)+Margin && b.Start <= Reach(a)+Margin
}
