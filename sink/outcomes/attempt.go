package outcomes

import (
	"cmp"
	"encoding/binary"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/mcp-faultline/faultline/internal/observation"
	"github.com/mcp-faultline/faultline/sink/calls"
)

// A state is a failure's outcome or, if it is unjudged, the reason. The values are stored.
type state string

const (
	recovered  state = "recovered"
	gaveUp     state = "gave_up"
	notRetried state = "not_retried"

	waiting      state = "waiting"
	noCaller     state = "no_caller"
	noTool       state = "no_tool"
	sampled      state = "sampled"
	blind        state = "blind"
	failuresOnly state = "failures_only"
	longCall     state = "long_call"
)

// A retry starts within patience of a failure's end, or of the end of its stated wait, and within longestWindow in all.
const (
	patience      = 10 * time.Minute
	longestWindow = time.Hour
	// longestCall bounds how far back a failure can have started whose window is still open.
	longestCall = time.Hour
)

// An Attempt is what the settler stores beside a failure, for the judge.
type Attempt struct {
	// Key is the same for calls that can be each other's retries, or byNames, or zero if none can be found.
	Key       uint64
	Arguments uint32
	// Doubt says why the outcome may not be told.
	Doubt string
	// EventSource is that of the call, if nothing else shows that successes are reported.
	EventSource string
	// Awaits is what a success on the same path would await before it is believed.
	Awaits string
}

// byNames is stored for a key that ClickHouse can work out from the rest of the row, as the column chain.
const byNames = 1

// AttemptOf describes a failed call.
func AttemptOf(c *calls.Call) Attempt {
	a := Attempt{Key: byNames, Arguments: argumentsOf(c), Awaits: c.SuccessAwaits()}
	if c.Caller == "" {
		a.Key = keyOf(c)
	}
	if c.RatedWeight == 0 {
		a.EventSource = c.EventSource
	}
	var doubt state
	switch {
	case c.Caller == "" && c.Cause.TraceID == [16]byte{}:
		a.Key, doubt = 0, noCaller
	case c.Tool == "" && (c.Method == "" || c.Method == toolsCall):
		a.Key, doubt = 0, noTool
	case c.Root.Duration > longestCall.Microseconds():
		a.Key, doubt = 0, longCall
	case c.Weight != 1:
		doubt = sampled
	case c.RatedWeight == 0 && c.EventSource == "":
		doubt = failuresOnly
	case isBlind(c):
		doubt = blind
	// A trace that began with this call stands for no caller: a retry would have begun another.
	case c.Caller == "" && c.Root.Labels.Signal == observation.Span && c.Root.Parent == 0:
		doubt = noCaller
	}
	a.Doubt = string(doubt)
	return a
}

const toolsCall = "tools/call"

func isBlind(c *calls.Call) bool { return c.Blind && c.Method == toolsCall }

// keyOf includes the tenant, since one user id in two tenants is two people.
func keyOf(c *calls.Call) uint64 {
	key := make([]byte, 0, 256)
	for _, name := range [...]string{c.Tenant, c.Server, cmp.Or(c.Tool, c.Method), c.Caller} {
		key = append(append(key, name...), 0)
	}
	if c.Caller == "" {
		key = binary.LittleEndian.AppendUint64(key, c.Root.Trace)
	}
	return max(byNames+1, xxhash.Sum64(key))
}

// argumentsOf prefers the outermost hop's, which are the caller's own.
func argumentsOf(c *calls.Call) uint32 {
	for _, hop := range c.Hops {
		if hop.Arguments != 0 {
			return hop.Arguments
		}
	}
	return 0
}
