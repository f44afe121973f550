package ingest

import (
	"context"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/bits"
	"strings"
	"time"
	"unsafe"

	"github.com/cespare/xxhash/v2"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/ingest/emitter"
	"github.com/mcp-faultline/faultline/ingest/otlp"
	"github.com/mcp-faultline/faultline/internal/erasure"
	"github.com/mcp-faultline/faultline/internal/observation"
	"github.com/mcp-faultline/faultline/internal/queue"
	"github.com/mcp-faultline/faultline/internal/redact"
)

// A batch turns one request into observations. Batches are pooled, and with them
// their labels and buffers, so that a successful span allocates nothing.
type batch struct {
	*Receiver
	*Policy
	contents       queue.Contents
	stubs          erasure.Stubs
	sender         string
	now            time.Time
	oldest, newest int64
	signal         observation.Signal
	result         Result
	refused        map[string]int
	encoder        observation.Encoder
	labels         map[string]*observation.Labels
	people         map[string]string
	reader         *emitter.Reader
	report         emitter.Report
	unread         map[string]int
	names          observation.Names
	key, failure   []byte
	caller         []byte
}

func (r *Receiver) newBatch(sender string, now time.Time) *batch {
	b, ok := r.batches.Get().(*batch)
	if !ok {
		b = &batch{Receiver: r, refused: map[string]int{}, labels: map[string]*observation.Labels{}, people: map[string]string{}, unread: map[string]int{}}
		b.reader = emitter.NewReader(&r.Config.Config)
	}
	if policy := r.policy.Load(); policy != b.Policy {
		b.Policy = policy
		clear(b.labels) // They hold pseudonyms.
		clear(b.people)
	}
	b.encoder.Chunks()
	b.contents, b.stubs = queue.Contents{}, erasure.Stubs{}
	clear(b.refused)
	clear(b.unread)
	b.sender, b.result = sender, Result{}
	b.arriveAt(now)
	return b
}

func (b *batch) arriveAt(now time.Time) {
	// Without a limit, what ClickHouse's DateTime holds with a day to spare.
	b.now, b.oldest, b.newest = now, 86400e6, (math.MaxUint32-86400)*1e6
	if b.MaxAge > 0 {
		b.oldest = max(b.oldest, now.Add(-b.MaxAge).UnixMicro(), b.sealedBefore.Load()*1e6)
		b.newest = now.Add(MaxAhead).UnixMicro()
	}
}

func (b *batch) read(request Request, bodyID string) error {
	switch request.Format {
	case TracesProtobuf:
		return b.readSpans(request.Body)
	case LogsProtobuf:
		return b.readLogs(request.Body)
	case TracesJSON:
		return b.readJSON(request.Body, otlp.TraceSignal, b.readSpans)
	case LogsJSON:
		return b.readJSON(request.Body, otlp.LogSignal, b.readLogs)
	}
	return b.readEvents(request.Body, bodyID, nil)
}

func (b *batch) items() int { return b.result.items() }

// A parcel is what a batch has made. It waits for the queue's fsync by itself, so that the next request can have the batch.
type parcel struct {
	chunks          [][]byte
	contents        queue.Contents
	signal          observation.Signal
	result          Result
	refused, unread map[string]int
}

func (b *batch) pack() parcel {
	return parcel{b.encoder.Chunks(), b.contents, b.signal, b.result, maps.Clone(b.refused), maps.Clone(b.unread)}
}

func (r *Receiver) publish(ctx context.Context, p parcel) error {
	if err := r.Queue.Publish(ctx, p.chunks, p.contents); err != nil {
		return &Refusal{QueueAway, err}
	}
	r.Metrics.Received.Add(string(p.signal), p.result.items())
	r.Metrics.Dropped.Add("not_mcp", p.result.Ignored)
	for reason, n := range p.refused {
		r.Metrics.Refused.Add(reason, n)
	}
	for source, n := range p.unread {
		r.Metrics.Unread.Add(r.unreadSources.admit(source), n)
	}
	return nil
}

// A timeError is an item's time being out of bounds.
type timeError struct {
	error
	reason string
}

// reject records the fate of the next item. line is 0 where there are no lines.
func (b *batch) reject(line int, err error) {
	reason := "invalid"
	if timing, ok := errors.AsType[timeError](err); ok {
		reason = timing.reason
	}
	b.refused[reason]++
	b.result.Rejected++
	if len(b.result.Errors) < maxErrors {
		b.result.Errors = append(b.result.Errors, ItemError{b.items(), line, printable(err)})
	}
}

// add records the fate of the next item, if it can be kept.
func (b *batch) add(o *observation.Observation, r *emitter.Report, traceID []byte) error {
	var err error
	if strings.Contains(r.Evidence.Response, `"taskId"`) {
		err = b.encodeTask(*o, *r, traceID)
	} else {
		err = b.encode(o, r, traceID)
	}
	if err != nil {
		return err
	}
	if r.Traits.Has(observation.Unread) {
		b.result.Unread++
		b.unread[o.Labels.Source]++
	} else {
		b.result.Accepted++
	}
	return nil
}

// encode completes o from the report and encodes it.
func (b *batch) encode(o *observation.Observation, r *emitter.Report, traceID []byte) error {
	if o.Start < b.oldest || o.Start > b.newest {
		stamp := func(micros int64) string { return time.UnixMicro(micros).UTC().Format(time.RFC3339) }
		if o.Start < b.oldest {
			return timeError{fmt.Errorf("its time, %s, is before %s, the oldest that retention allows", stamp(o.Start), stamp(b.oldest)), "too_old"}
		}
		return timeError{fmt.Errorf("its time, %s, is in the future; check the sender's clock", stamp(o.Start)), "in_future"}
	}
	// The encoder copies what these point to before it is reused.
	if o.Tenant = r.Tenant; o.Tenant != "" {
		o.Tenant = b.usualName(o.Tenant)
	}
	if r.User != "" {
		o.Caller = b.usualName(r.User)
	} else if r.Session != "" {
		// A session id is a credential of sorts, and only its identity is needed.
		var sum [8]byte
		binary.BigEndian.PutUint64(sum[:], xxhash.Sum64String(r.Session))
		b.caller = hex.AppendEncode(append(b.caller[:0], observation.SessionPrefix...), sum[:6])
		o.Caller = unsafe.String(unsafe.SliceData(b.caller), len(b.caller))
	}
	o.Arguments = b.Redactor.Arguments(r.Arguments)
	if r.Evidence.Failed {
		failure := observation.Failure{Evidence: redact.Evidence(r.Evidence)}
		copy(failure.TraceID[:], traceID)
		if b.Classifier != nil {
			failure.Verdict = withoutText(b.Classifier.Classify(o.Situate(failure.Evidence, &o.Labels.Names)))
		}
		b.failure = failure.Append(b.failure[:0])
		if len(b.failure) > maxFailureBytes {
			return fmt.Errorf("its evidence is larger than the limit of %d KiB even when trimmed", maxFailureBytes>>10)
		}
		o.Failure = unsafe.String(unsafe.SliceData(b.failure), len(b.failure))
	}
	if b.Forgotten.Covers(o) {
		*o = b.stubs.Of(o)
		b.Metrics.Dropped.Add("forgotten", 1)
	}
	b.contents.Include(o.Start / 1e6)
	b.encoder.Add(o)
	return nil
}

// maxFailureBytes keeps every chunk under NATS's payload limit.
const maxFailureBytes = 128 << 10

// withoutText keeps what was decided and drops all that is quoted from the error.
func withoutText(v classify.Verdict) *classify.Verdict {
	d := v.Details
	for _, quoted := range append(d.Fields, d.RequestID, d.RequiredScope, d.RequiredAddon) {
		if quoted != "" && strings.Contains(v.Hint, quoted) {
			v.Hint = v.Category.Advice()
		}
	}
	v.Message, v.Template, v.Details = "", "", classify.Details{IdempotentReplay: d.IdempotentReplay}
	return &v
}

// origin hashes the parts of an observation's identity that are not its span.
func origin(l *observation.Labels, id string) uint64 {
	return xxhash.Sum64String(l.Source) ^ bits.RotateLeft64(xxhash.Sum64String(id), 21) ^ uint64(l.Signal[0])
}
