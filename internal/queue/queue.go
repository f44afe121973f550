// Package queue is Faultline's use of NATS JetStream: the streams, publishing with
// shared fsyncs, dead letters, and the little state that processes share.
package queue

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/mcp-faultline/faultline/internal/pause"
)

// Subjects. Gateways publish on EventsSubject; the others are Faultline's own.
const (
	EventsSubject       = "faultline.events"
	ObservationsSubject = "faultline.observations"
	deadSubject         = "faultline.dead"
	claimsSubject       = "faultline.claims"
)

// Stream names.
const (
	EventsStream       = "FAULTLINE_EVENTS"
	ObservationsStream = "FAULTLINE_OBSERVATIONS"
	deadStream         = "FAULTLINE_DEAD"
	claimsStream       = "FAULTLINE_CLAIMS"
)

// ackWait is how soon a dead worker's messages go to another. A living one keeps its own.
const ackWait = 5 * time.Second

// Options say how to reach NATS and how large the streams are.
type Options struct {
	// URL lists NATS servers. Embedded is used instead, if it is set.
	URL      string
	Embedded *Embedded
	// CredentialsFile is a NATS .creds file. A user and password, or a token, go in the URL.
	CredentialsFile string
	TLS             *tls.Config
	Replicas        int
	// MaxBytes limits the observations waiting. Raw events get a quarter as much again.
	MaxBytes int64
	// NoText, if set, changes that setting of the installation's.
	NoText *bool
	// Known is a copy of the settings that was kept elsewhere.
	Known Settings
	// AsFound leaves the streams alone. Such a queue can be looked at, but has no inboxes.
	AsFound bool
}

// A Queue is a connection to NATS, with the streams in place.
type Queue struct {
	// Events holds what gateways published. Observations holds what ingest made of everything.
	Events, Observations *Inbox

	conn      *nats.Conn
	js        jetstream.JetStream
	replicas  int
	embedded  *Embedded
	maxBytes  int64
	state     atomic.Pointer[jetstream.KeyValue]
	publisher publisher
	settings  sharedSettings
	claims    claims
}

// Open connects and creates what is missing. The connection heals by itself afterwards.
func Open(ctx context.Context, o Options) (*Queue, error) {
	options := []nats.Option{
		nats.Name("faultline"), nats.MaxReconnects(-1), nats.ReconnectWait(250 * time.Millisecond),
		nats.PingInterval(5 * time.Second),
		// A publish made while NATS is away must fail, not be stored after its sender was told so.
		nats.ReconnectBufSize(-1),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { slog.Warn("NATS", "error", err) }),
	}
	if o.Embedded != nil {
		options = append(options, o.Embedded.clientOptions()...)
	}
	if o.CredentialsFile != "" {
		options = append(options, nats.UserCredentials(o.CredentialsFile))
	}
	if o.TLS != nil {
		options = append(options, nats.Secure(o.TLS))
	}
	conn, err := nats.Connect(o.URL, options...)
	if err != nil {
		if urlErr, ok := errors.AsType[*url.Error](err); ok {
			err = urlErr.Err // The rest quotes the URL, password and all.
		}
		return nil, fmt.Errorf("connecting to NATS: %w", err)
	}
	q := &Queue{conn: conn, embedded: o.Embedded, replicas: max(o.Replicas, 1), maxBytes: o.MaxBytes}
	q.settings.current = &Settings{}
	if q.js, err = jetstream.New(conn); err == nil && !o.AsFound {
		err = q.setUp(ctx, o)
	}
	if err != nil {
		conn.Close()
		return nil, fmt.Errorf("setting up JetStream: %w", err)
	}
	return q, nil
}

// IsStarting reports whether Open failed because JetStream has no leader yet.
func IsStarting(err error) bool {
	api, ok := errors.AsType[*jetstream.APIError](err)
	return ok && (api.Code == http.StatusServiceUnavailable || strings.Contains(api.Description, "peers")) || errors.Is(err, context.DeadlineExceeded)
}

// Close sends what is buffered and ends the connection.
func (q *Queue) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	_ = q.fileClaims(ctx)
	_ = q.conn.FlushTimeout(time.Second)
	q.conn.Close()
}

// A Backlog is what is waiting in the streams.
type Backlog struct {
	Messages, Bytes, DeadLetters uint64
	// Oldest is when the longest-waiting message was published, or zero.
	Oldest time.Time
	// Fill is the share of the observations' byte limit that is in use.
	Fill float64
}

// Backlog asks JetStream what is waiting.
func (q *Queue) Backlog(ctx context.Context) (Backlog, error) {
	var b Backlog
	// Events first: one that moves on meanwhile is then seen twice rather than not at all.
	for _, name := range []string{EventsStream, ObservationsStream, deadStream} {
		stream, err := q.js.Stream(ctx, name)
		if err != nil {
			return b, fmt.Errorf("NATS stream %s: %w", name, err)
		}
		info := stream.CachedInfo()
		if name == deadStream {
			b.DeadLetters = info.State.Msgs
			break
		}
		b.Messages, b.Bytes = b.Messages+info.State.Msgs, b.Bytes+info.State.Bytes
		b.Fill = float64(info.State.Bytes) / float64(info.Config.MaxBytes)
		if info.State.Msgs > 0 && (b.Oldest.IsZero() || info.State.FirstTime.Before(b.Oldest)) {
			b.Oldest = info.State.FirstTime
		}
	}
	return b, nil
}

// Turnover returns once all that is queued now has been stored, and has left NATS's files.
func (q *Queue) Turnover(ctx context.Context) error {
	for _, name := range []string{EventsStream, ObservationsStream} {
		var last uint64
		err := q.await(ctx, name, func(state jetstream.StreamState) bool {
			last = min(cmp.Or(last, state.LastSeq), state.LastSeq)
			return state.Msgs == 0 || state.FirstSeq > last
		})
		if err != nil {
			return err
		}
	}
	// JetStream deletes a file when none of its messages is left, which under steady traffic
	// is not before it is full. So senders wait a moment. Other processes' may still keep it.
	q.publisher.sending.Lock()
	defer q.publisher.sending.Unlock()
	moment, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	err := q.await(moment, ObservationsStream, func(state jetstream.StreamState) bool { return state.Msgs == 0 })
	if !q.alone() {
		return ctx.Err()
	}
	return err
}

func (q *Queue) await(ctx context.Context, name string, done func(jetstream.StreamState) bool) error {
	for {
		stream, err := q.js.Stream(ctx, name)
		if err != nil || done(stream.CachedInfo().State) {
			return err
		}
		pause.For(ctx, 100*time.Millisecond)
	}
}
