// Package ingest receives OTLP and events, reduces them to redacted observations,
// and publishes those to NATS.
//
// A sender is acknowledged only once JetStream has its data. Until then it gets an
// answer that OTLP clients retry, and an identity on every observation makes the
// retry harmless. A bad item is refused by name, and the good ones beside it are kept.
package ingest

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/ingest/emitter"
	"github.com/mcp-faultline/faultline/ingest/jsonstream"
	"github.com/mcp-faultline/faultline/internal/metrics"
	"github.com/mcp-faultline/faultline/internal/queue"
	"github.com/mcp-faultline/faultline/internal/redact"
)

// Limits on what senders may ask of one process.
const (
	// MaxBodyBytes applies after decompression.
	MaxBodyBytes = jsonstream.MaxBytes
	MaxItems     = 200_000
	// MaxRequests and maxHeldBytes limit what is in flight.
	MaxRequests  = 512
	maxHeldBytes = 3 * MaxBodyBytes
	// MaxAhead is how far in the future a sender's clock may be.
	MaxAhead = time.Hour
)

// Options configure a Receiver.
type Options struct {
	Queue    *queue.Queue
	Metrics  *metrics.Metrics
	Redactor *redact.Redactor
	Config   Config
	// Classifier, if set, turns evidence into a verdict at once, so that no message text is stored.
	Classifier *classify.Classifier
	// MaxAge is the age at which data is refused. Zero takes data of any time.
	MaxAge time.Duration
}

// A Receiver is safe for concurrent use.
type Receiver struct {
	Options
	sealedBefore atomic.Int64
	policy       atomic.Pointer[Policy]
	requests     *semaphore.Weighted
	heldBytes    *semaphore.Weighted
	// decoding limits how many requests are being turned into observations, which can take several times their size.
	decoding *semaphore.Weighted
	batches  sync.Pool
	retries  retries
	// wrongPaths keeps the log from filling with one exporter's mistake.
	wrongPaths rate.Sometimes
	// unreadSources caps a label of the metrics.
	unreadSources cappedNames
	// watch, if set, is told of each record that was read.
	watch func(*batch, *emitter.Report)
}

// NewReceiver returns a receiver that listens on nothing yet.
func NewReceiver(o Options) *Receiver {
	r := &Receiver{
		Options: o, requests: semaphore.NewWeighted(MaxRequests), wrongPaths: rate.Sometimes{Interval: time.Minute},
		heldBytes: semaphore.NewWeighted(maxHeldBytes), decoding: semaphore.NewWeighted(MaxBodyBytes),
	}
	r.Follow(Policy{Redactor: o.Redactor, Classifier: o.Classifier})
	return r
}

// Seal makes the receiver refuse data from before t, whose counts are final.
func (r *Receiver) Seal(t time.Time) { r.sealedBefore.Store(max(0, t.Unix())) }

// A Format is what a request's body holds.
type Format int

// The formats.
const (
	TracesProtobuf Format = iota
	TracesJSON
	LogsProtobuf
	LogsJSON
	Events
)

// A Request is one body to take in.
type Request struct {
	Format Format
	Body   []byte
	// Sender is the name of the token that it came with, if any.
	Sender string
}

// A Result says what became of a request's items.
type Result struct {
	Accepted int `json:"accepted"`
	// Ignored items are sound, but not about MCP.
	Ignored  int `json:"ignored"`
	Rejected int `json:"rejected"`
	// Unread items look like tool calls, and were not understood.
	Unread int `json:"unread,omitempty"`
	// Zoneless items had a time without a zone, which was taken for UTC.
	Zoneless int `json:"zoneless,omitempty"`
	// Errors describes the first rejected items.
	Errors []ItemError `json:"errors,omitempty"`
}

func (r Result) items() int { return r.Accepted + r.Unread + r.Ignored + r.Rejected }

// An ItemError names a rejected item by its place in the request, from 1.
type ItemError struct {
	Item  int    `json:"item"`
	Line  int    `json:"line,omitempty"`
	Error string `json:"error"`
}

// maxErrors keeps answers small.
const maxErrors = 20

// Message sums up the rejected items for an OTLP answer.
func (r Result) Message() string {
	texts := make([]string, len(r.Errors))
	for i, e := range r.Errors {
		texts[i] = fmt.Sprintf("item %d: %s", e.Item, e.Error)
	}
	if more := r.Rejected - len(r.Errors); more > 0 {
		texts = append(texts, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(texts, "; ")
}

// A Refusal is why a whole request was not taken.
type Refusal struct {
	Reason Reason
	Err    error
}

func (r *Refusal) Error() string { return r.Err.Error() }

// IsTemporary reports whether err is a refusal after which the request should be sent again.
func IsTemporary(err error) bool {
	refusal, ok := errors.AsType[*Refusal](err)
	return ok && (refusal.Reason == QueueAway || refusal.Reason == Busy)
}

// A Reason is a kind of refusal, as the metrics name it.
type Reason string

// Senders retry only the last two.
const (
	Unauthorized Reason = "unauthorized"
	UnknownPath  Reason = "unknown_path"
	Unsupported  Reason = "unsupported"
	Undecodable  Reason = "undecodable"
	TooLarge     Reason = "too_large"
	Busy         Reason = "busy"
	QueueAway    Reason = "queue_unavailable"
)

var (
	errTooLarge = &Refusal{TooLarge, fmt.Errorf("the body is larger than the limit of %d MiB after decompression; send smaller batches", MaxBodyBytes>>20)}
	errTooMany  = &Refusal{TooLarge, fmt.Errorf("the request has more than the limit of %d items; send smaller batches", MaxItems)}
	errBusy     = &Refusal{Busy, errors.New("too many requests are in flight; retry shortly")}
)

// Accept stores a request's good items. An error is a *Refusal.
func (r *Receiver) Accept(ctx context.Context, request Request) (Result, error) {
	if request.Format != Events {
		return r.accept(ctx, request, arrival{at: time.Now()})
	}
	arrived := r.retries.arrive(request, time.Now())
	result, err := r.accept(ctx, request, arrived)
	if IsTemporary(err) {
		r.retries.expect(request, arrived)
	}
	return result, err
}

func (r *Receiver) accept(ctx context.Context, request Request, arrived arrival) (Result, error) {
	p, err := r.decode(ctx, request, arrived)
	if err != nil {
		return Result{}, err
	}
	return p.result, r.publish(ctx, p)
}

func (r *Receiver) decode(ctx context.Context, request Request, arrived arrival) (parcel, error) {
	size := int64(min(len(request.Body), MaxBodyBytes))
	if request.Format != TracesProtobuf && request.Format != LogsProtobuf {
		size = min(16*size, MaxBodyBytes) // JSON is decoded into a tree.
	}
	if err := r.decoding.Acquire(ctx, size); err != nil {
		return parcel{}, errBusy
	}
	defer r.decoding.Release(size)
	b := r.newBatch(request.Sender, arrived.at)
	defer r.batches.Put(b)
	if err := b.read(request, arrived.id); err != nil {
		return parcel{}, &Refusal{Undecodable, errors.New(printable(err))}
	}
	if b.items() > MaxItems {
		return parcel{}, errTooMany
	}
	return b.pack(), nil
}

// printable makes an error safe to send back: it may quote the input.
func printable(err error) string { return strings.ToValidUTF8(redact.Text(err.Error()), "?") }
