package calls

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcp-faultline/faultline/internal/observation"
)

const (
	// StrayLag is how far apart a stray and its caller may start, in microseconds.
	StrayLag = 2e6
	// nearestCallers bounds how many are ranked on each side of a stray, since a busy tool has many within StrayLag.
	nearestCallers = 32
	// maxStrayBytes bounds the evidence that is held. Strays beyond it count by themselves.
	maxStrayBytes = 128 << 20
)

// IsTap reports whether the labels are those of faultline tap.
func IsTap(l *observation.Labels) bool { return l.Emitter == "tap" }

// A Route is what a stray and its caller must agree on.
type Route struct{ environment, method, tool string }

// RouteOf returns the route of a tap's span.
func RouteOf(tap *observation.Labels) Route { return Route{tap.Environment, tap.Method, tap.Tool} }

// TakenBy reports whether outer is a client or a gateway that may have sent a call this way.
func (r Route) TakenBy(outer *observation.Labels) bool {
	return outer.Role < observation.Server && !outer.Traits.Has(observation.Untimed|observation.Joins) && outer.Method == r.method &&
		!contradict(outer.Environment, r.environment) && (outer.Tool == "" || sameTool(outer.Tool, r.tool, outer.Server))
}

func contradict(a, b string) bool { return a != b && a != "" && b != "" }

// Strays finds the callers of the tap's spans that were sent no trace context, or that
// of an Echo. Only time can show which call, in another trace, such a span belongs to.
type Strays struct {
	strays, callers []observation.Observation
	bytes           int
	// moved holds the strays that have a caller, and homes the same by their caller's trace.
	moved map[spanID]bool
	homes map[uint64][]strayPair
}

type spanID struct{ trace, span uint64 }

type strayPair struct {
	caller, stray *observation.Observation
	misfit        int64
}

// Add takes a trace's observations of the tap and of those who may call it.
func (s *Strays) Add(trace []observation.Observation) {
	slices.SortFunc(trace, func(a, b observation.Observation) int { return compareObservations(&a, &b) })
	echoes, passedOn := map[uint64]bool{}, map[uint64]bool{}
	for _, o := range trace {
		if o.Labels.Traits.Has(observation.Echo) {
			echoes[o.Span] = true
		} else if !IsTap(o.Labels) {
			passedOn[o.Parent] = true
		}
	}
	isStray := func(o observation.Observation) bool { return o.Parent == 0 || echoes[o.Parent] }
	// linked holds the methods whose context did reach the tap.
	linked := map[string]bool{}
	for _, o := range trace {
		if IsTap(o.Labels) && !isStray(o) {
			linked[o.Labels.Method] = true
		}
	}
	for i, o := range trace {
		switch {
		case i > 0 && sameNode(&trace[i-1], &o), echoes[o.Span], linked[o.Labels.Method]:
		case IsTap(o.Labels):
			if s.bytes += len(o.Failure); s.bytes < maxStrayBytes {
				s.strays = append(s.strays, o)
			}
		case o.Span == 0 || !passedOn[o.Span]: // Only a call's innermost hop can take a stray.
			o.Failure = strings.Clone(o.Failure[:min(len(o.Failure), 1)]) // Only whether it failed matters.
			s.callers = append(s.callers, o)
		}
	}
}

// Match pairs what was added one to one, the closest fits first.
func (s *Strays) Match() {
	slices.SortFunc(s.callers, func(a, b observation.Observation) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.Trace, b.Trace), cmp.Compare(a.Span, b.Span))
	})
	callersOf := map[Route][]*observation.Observation{}
	var pairs []strayPair
	for i := range s.strays {
		stray := &s.strays[i]
		route := RouteOf(stray.Labels)
		callers, known := callersOf[route]
		if !known {
			for i := range s.callers {
				if route.TakenBy(s.callers[i].Labels) {
					callers = append(callers, &s.callers[i])
				}
			}
			callersOf[route] = callers
		}
		at, _ := slices.BinarySearchFunc(callers, stray.Start, func(o *observation.Observation, start int64) int { return cmp.Compare(o.Start, start) })
		for _, caller := range callers[max(0, at-nearestCallers):min(len(callers), at+nearestCallers)] {
			if misfit, fits := strayFit(caller, stray); fits {
				pairs = append(pairs, strayPair{caller, stray, misfit})
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b strayPair) int {
		return cmp.Or(cmp.Compare(a.misfit, b.misfit), cmp.Compare(a.stray.Trace, b.stray.Trace), cmp.Compare(a.stray.Span, b.stray.Span))
	})
	s.moved, s.homes = map[spanID]bool{}, map[uint64][]strayPair{}
	taken := map[*observation.Observation]bool{}
	for _, p := range pairs {
		if id := (spanID{p.stray.Trace, p.stray.Span}); !taken[p.caller] && !s.moved[id] {
			taken[p.caller], s.moved[id] = true, true
			s.homes[p.caller.Trace] = append(s.homes[p.caller.Trace], p)
		}
	}
}

// strayFit allows for clock skew only where both give the server one name. Otherwise two
// servers with a tool of one name could be mixed up, so the stray must lie inside its caller.
func strayFit(caller, stray *observation.Observation) (misfit int64, fits bool) {
	skew := int64(PairingSkew)
	if caller.Labels.Server != stray.Labels.Server {
		skew, misfit = max(clockJitter, min(skew, stray.Duration/2)), StrayLag
	}
	lag, lead := stray.Start-caller.Start, caller.End()-stray.End()
	if lag < -skew || lag > StrayLag || stray.Start > caller.End()+skew {
		return 0, false
	}
	if lead >= -skew && lead <= PairingSkew+skew && stray.Duration <= caller.Duration+clockJitter {
		// Skew moves both ends alike, so the durations say more than the starts.
		return misfit + abs(lag) + 4*abs(lag+lead), true
	}
	// The server may work on after its caller has given up.
	return Longest + misfit + abs(lag), caller.Failed() && lead < 0 && caller.Duration > PairingSkew
}

// Rehome returns the trace without its strays that have a caller, and with the strays that it called.
func (s *Strays) Rehome(trace []observation.Observation) []observation.Observation {
	if len(s.moved) == 0 {
		return trace
	}
	called := s.homes[trace[0].Trace]
	trace = slices.DeleteFunc(slices.Clone(trace), func(o observation.Observation) bool { return s.moved[spanID{o.Trace, o.Span}] })
	for _, p := range called {
		// A long trace is read in parts.
		if !slices.ContainsFunc(trace, func(o observation.Observation) bool { return o.Span == p.caller.Span && o.Origin == p.caller.Origin }) {
			continue
		}
		stray := *p.stray
		if stray.Parent = p.caller.Span; stray.Parent == 0 {
			// A log line has no span to be the parent, and pairs with what it holds in time.
			stray.Start, stray.Duration = p.caller.Start, p.caller.Duration
		}
		trace = append(trace, stray)
	}
	return trace
}
