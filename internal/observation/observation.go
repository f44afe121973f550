// Package observation defines what Faultline keeps of one span, event or log
// record, and how that is encoded in the queue and in ClickHouse.
package observation

import (
	"cmp"
	"strings"
	"time"

	"github.com/mcp-faultline/faultline/classify"
)

// An Observation is one reporter's view of one call. Several may describe the
// same call, and the same one may be stored twice; settling sorts that out.
type Observation struct {
	// Trace groups the observations that may belong together. It is a hash of the
	// trace id or, where there is none, of the observation's own identity.
	Trace uint64
	// Span is the span that this observation is, or names. Zero means none.
	Span   uint64
	Parent uint64
	// Origin is a hash of the source, the signal and any event id. Trace, Span and
	// Origin together are the identity: a second copy is a resend.
	Origin uint64
	// Start is in Unix microseconds.
	Start int64
	// Duration is in microseconds, or NoDuration.
	Duration int64
	// Arguments is a keyed hash of the call's arguments, or zero if they are not known.
	Arguments uint32
	Labels    *Labels
	// Tenant stands apart from the labels, whose number it would multiply. Read it with TenantName.
	Tenant string
	// Caller is the user or, failing that, a hash of the session.
	Caller string
	// Failure is an encoded Failure, and empty if this reporter saw none. It stays
	// encoded until settling, which is the only step that reads it.
	Failure string
}

// NoDuration is the Duration of an event that states none.
const NoDuration = -1

// TenantName also finds the tenant of what the first release stored, which has it among the labels.
func (o *Observation) TenantName() string { return cmp.Or(o.Tenant, o.Labels.Tenant) }

// End is in Unix microseconds.
func (o *Observation) End() int64 { return o.Start + max(o.Duration, 0) }

// Failed reports whether this reporter saw a failure.
func (o *Observation) Failed() bool { return o.Failure != "" }

// A Bucket is the unit of settling, named by its start in Unix seconds.
type Bucket uint32

// BucketSeconds is short so that settling live traffic rereads little.
const BucketSeconds = 5

// Bucket returns the bucket in which the observation starts.
func (o *Observation) Bucket() Bucket {
	return Bucket(o.Start / 1e6 / BucketSeconds * BucketSeconds)
}

// BucketAt returns the bucket that holds t, or the first one if t is before 1970.
func BucketAt(t time.Time) Bucket { return Bucket(max(t.Unix(), 0) / BucketSeconds * BucketSeconds) }

// Time returns the bucket's start.
func (b Bucket) Time() time.Time { return time.Unix(int64(b), 0).UTC() }

// Hour returns the first bucket of b's hour.
func (b Bucket) Hour() Bucket { return b / 3600 * 3600 }

// A Failure is what is kept of a failed observation, already redacted.
type Failure struct {
	TraceID [16]byte
	// Evidence lacks the server, tool, method and time, which the call supplies.
	Evidence classify.Evidence
	// Verdict replaces Evidence where message text must not be stored.
	Verdict *classify.Verdict
}

// SessionPrefix starts a Caller that stands for a session rather than a user.
const SessionPrefix = "session:"

// IsSession reports whether a Caller stands for a session.
func IsSession(caller string) bool { return strings.HasPrefix(caller, SessionPrefix) }

// Situate returns o's stored evidence with what its call supplies.
func (o *Observation) Situate(e classify.Evidence, call *Names) classify.Evidence {
	e.Server, e.Tool, e.Method = call.Server, call.Tool, call.Method
	e.Time = time.UnixMicro(o.Start)
	if o.Labels.Signal != Event {
		e.Time = time.UnixMicro(o.End()) // A stated deadline counts from the answer.
	}
	return e
}
