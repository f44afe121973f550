package calls

import (
	"cmp"
	"slices"

	"github.com/mcp-faultline/faultline/internal/observation"
)

// LineSkew is how far apart a gateway's span and its log line for one call may
// start, in microseconds.
const LineSkew = 1e6

// IsLine reports whether o is a log line or event that names no span. Only time and
// names can tell whether a span is about the same call.
func IsLine(o *observation.Observation) bool {
	return o.Span == 0 && o.Labels.Signal != observation.Span && o.Labels.Role != observation.Detail
}

// SameGateway reports whether a span and a line come from one gateway and are
// about one tool, which a line may not name. An access log rarely gives the name that its spans go by.
func SameGateway(span, line *observation.Labels) bool {
	agree := func(a, b string) bool { return a == b || a == "" || b == "" }
	if span.Method != line.Method || span.Tool != line.Tool && line.Tool != "" || !agree(span.Environment, line.Environment) {
		return false
	}
	if span.ServerFrom == observation.FromRoute && !agree(span.Server, line.Server) {
		return false
	}
	if line.Signal == observation.Event || line.Traits.Has(observation.MayOmit) {
		return span.Source == line.Source && (span.Tool == line.Tool || line.Signal != observation.Event)
	}
	namedByService := span.Gateway == observation.Service(span.Source)
	// An agent's events and its spans have different profiles.
	if line.Role == observation.Client {
		return span.Source == line.Source
	}
	return span.Emitter == line.Emitter && (namedByService || line.Gateway == line.Emitter || span.Gateway == line.Gateway)
}

// A Twin is a call known from spans, whose gateway also has a line for it.
type Twin struct {
	Call
	// Span is the gateway's own hop.
	Span *observation.Observation
	// CountsAlone is true of a failure that the log may have left out. It is counted if no line takes it.
	CountsAlone bool
	// Weighs is true where the log has only failures. The rates are then the spans', and so is the weight of the line that takes it.
	Weighs bool
}

// MergeTwins gives each twin's evidence to the line that started closest to it,
// one to one. A line that knows of a failure is kept for a twin that does too.
func MergeTwins(lines []Call, twins []Twin) {
	slices.SortFunc(lines, func(a, b Call) int {
		return cmp.Or(cmp.Compare(a.Root.Start, b.Root.Start), cmp.Compare(a.Root.Origin, b.Root.Origin))
	})
	slices.SortFunc(twins, func(a, b Twin) int {
		return cmp.Or(cmp.Compare(a.Span.Start, b.Span.Start), cmp.Compare(a.Span.Span, b.Span.Span))
	})
	taken := make([]bool, len(lines))
	for t := range twins {
		twin := &twins[t]
		at, _ := slices.BinarySearchFunc(lines, twin.Span.Start, func(c Call, start int64) int { return cmp.Compare(c.Root.Start, start) })
		best, bestGap := -1, int64(0)
		for i := max(0, at-64); i < min(len(lines), at+64); i++ {
			line := lines[i].Root
			gap := abs(line.Start - twin.Span.Start)
			if taken[i] || gap > LineSkew+max(twin.Span.Duration, 0) || !SameGateway(twin.Span.Labels, line.Labels) {
				continue
			}
			if line.Failed() != twin.Span.Failed() {
				gap += LineSkew
			}
			if best < 0 || gap < bestGap {
				best, bestGap = i, gap
			}
		}
		if twin.Counted = best < 0 && twin.CountsAlone; best >= 0 {
			taken[best] = true
			line := &lines[best]
			if line.Absorb(&twin.Call); twin.Weighs {
				line.Weight, line.RatedWeight, line.EventSource = twin.Weight, twin.RatedWeight, twin.EventSource
			}
		}
	}
}

// Detach returns a copy of c that stays valid after the next Assemble.
func (c *Call) Detach() Call {
	own := func(o *observation.Observation) *observation.Observation { return new(*o) }
	d := *c
	d.Root, d.Reporter, d.Members, d.Hops = own(c.Root), own(c.Reporter), nil, nil
	for _, hop := range c.Hops {
		d.Hops = append(d.Hops, own(hop))
	}
	if d.Cause != nil {
		d.Cause = new(*c.Cause)
		d.Cause.Witness = own(d.Cause.Witness)
	}
	return d
}
