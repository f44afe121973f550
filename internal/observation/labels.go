package observation

import (
	"fmt"
	"strconv"
	"strings"
)

// Labels are the parts of an observation that repeat. Observations share them
// by pointer, and they are stored as one dictionary-coded string.
type Labels struct {
	// Source is the reporter: the service name, behind its ingest token's name if any.
	Source string
	// Emitter is the software that the telemetry was recognised as coming from.
	Emitter string
	Signal  Signal
	Role    Role
	Traits  Traits
	// Weight is how many calls a sampled observation stands for.
	Weight float64
	Names
	ServerFrom ServerFrom
	// Keys names the keys of a record that is Unread or Tentative, and Profile is the configuration that would count it.
	Keys, Profile string
}

// A Signal is the form in which an observation arrived.
type Signal string

// The signals.
const (
	Span  Signal = "span"
	Event Signal = "event"
	Log   Signal = "log"
)

// A Role is where a reporter stands on a call's path. The values are stored.
type Role uint8

// The roles, from the outside in.
const (
	Client Role = iota
	Gateway
	Server
	// Detail is no hop. It can explain a call that failed, and nothing more.
	Detail
)

// Traits qualify an observation. The bits are stored.
type Traits uint32

// The traits.
const (
	// Blind means that a tool result with isError would have looked like a success.
	Blind Traits = 1 << iota
	// Forwards means that the span passes on its parent's call, perhaps renamed.
	Forwards
	// Outbound tells a reporter's client spans from its server spans.
	Outbound
	// Untimed means that Start is the time of arrival, and that the sender gave an
	// id or a span, so a copy or the span itself may lie in any other bucket.
	Untimed
	// Uncounted means that the gateway is counted by its other signal.
	Uncounted
	// FailuresOnly and Complete are the config's word on whether a source reports
	// its successes. With neither, spans and access logs do, and events may.
	FailuresOnly
	Complete
	// Vague means that the evidence is a label which any real cause outranks.
	Vague
	// Joins means that the span only links two hops, and is no call without them.
	// It does not know their method.
	Joins
	// Unproven means that the reporter counts as Blind until it has shown a tool error.
	Unproven
	// ToolError means that the failure is one that a Blind reporter would have missed.
	ToolError
	// Tentative means that an agent ran a tool, and only another hop can tell that it was over MCP.
	Tentative
	// Unread marks a Detail that looked like a tool call and was not understood.
	Unread
	// Echo means that another span of the same process counts the call, perhaps in another trace.
	Echo
	// OfTask means that the observation is filed under a task's id, with how that task ended.
	OfTask
	// Deferred means that the call only made a task, and is counted under that.
	Deferred
	// MayOmit means that nothing is known of this log, so it may hold only failures, as events may.
	MayOmit
)

// Has reports whether any of the given traits is set.
func (t Traits) Has(traits Traits) bool { return t&traits != 0 }

// ServerFrom says how good a name for the server is. The values are stored.
type ServerFrom uint8

// From worst to best. A gateway's name for a backend beats the backend's own,
// because it is the only one present when the backend is down.
const (
	FromID ServerFrom = iota
	FromService
	FromHost
	FromName
	FromRoute
)

// Labels are encoded as fields between tabs, since names hold no control characters:
//
//	source emitter signal <placed dimensions> role traits server-from weight <name=value>*
//
// Later dimensions go by name, so a reader can pass over one that it does not know.
const (
	placedDimensions = 8
	numbersAt        = 3 + placedDimensions
	namedAt          = numbersAt + 4
)

// String encodes the labels.
func (l *Labels) String() string {
	fields := []string{l.Source, l.Emitter, string(l.Signal)}
	for _, d := range Dimensions[:placedDimensions] {
		fields = append(fields, *d.Of(&l.Names))
	}
	fields = append(fields, strconv.Itoa(int(l.Role)), strconv.Itoa(int(l.Traits)), strconv.Itoa(int(l.ServerFrom)), strconv.FormatFloat(l.Weight, 'g', -1, 64))
	for _, d := range Dimensions[placedDimensions:] {
		if name := *d.Of(&l.Names); name != "" {
			fields = append(fields, d.Name+"="+name)
		}
	}
	if l.Keys != "" {
		fields = append(fields, "keys="+l.Keys, "profile="+l.Profile)
	}
	return strings.Join(fields, "\t")
}

// ParseLabels is the inverse of String.
func ParseLabels(s string) (*Labels, error) {
	f := strings.Split(s, "\t")
	if len(f) < namedAt {
		return nil, fmt.Errorf("labels have %d fields, want at least %d", len(f), namedAt)
	}
	var numbers [4]float64
	for i, field := range f[numbersAt:namedAt] {
		var err error
		if numbers[i], err = strconv.ParseFloat(field, 64); err != nil {
			return nil, fmt.Errorf("labels: %w", err)
		}
	}
	l := &Labels{
		Source: f[0], Emitter: f[1], Signal: Signal(f[2]),
		Role: Role(numbers[0]), Traits: Traits(numbers[1]), ServerFrom: ServerFrom(numbers[2]), Weight: numbers[3],
	}
	for i, name := range f[3:numbersAt] {
		*Dimensions[i].Of(&l.Names) = name
	}
	for _, field := range f[namedAt:] {
		dimension, name, _ := strings.Cut(field, "=")
		switch d := DimensionNamed(dimension); {
		case d != nil:
			*d.Of(&l.Names) = name
		case dimension == "keys":
			l.Keys = name
		case dimension == "profile":
			l.Profile = name
		}
	}
	return l, nil
}

// MayOmitSuccesses reports whether only the source's history can tell if it
// reports successes too.
func (l *Labels) MayOmitSuccesses() bool {
	return (l.Signal == Event || l.Traits.Has(MayOmit)) && !l.Traits.Has(FailuresOnly|Complete)
}

// Voice names who must show a tool error to end being Unproven: one emitter, on one side of one source.
func (l *Labels) Voice() string {
	if l.Traits.Has(Outbound) {
		return l.Source + " " + l.Emitter + " out"
	}
	return l.Source + " " + l.Emitter + " in"
}

// Service returns a source's name without that of its ingest token.
func Service(source string) string {
	if _, service, ok := strings.Cut(source, "/"); ok {
		return service
	}
	return source
}
