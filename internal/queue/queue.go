// Package queue is Faultline's use of NATS JetStream: the streams, publishing with
// shared fsyncs, dead letters, and the little state that processes share.
package queue

import (
	"context"
	"crypto/rand"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/mcp-faultline/faultline/internal/pause"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// Subjects. Gateways publish on EventsSubject; the others are Faultline's own.
const (
	EventsSubject       = "faultline.events"
	ObservationsSubject = "faultline.observations"
	deadSubject         = "faultline.dead"
)

// Stream names.
const (
	EventsStream       = "FAULTLINE_EVENTS"
	ObservationsStream = "FAULTLINE_OBSERVATIONS"
	deadStream         = "FAULTLINE_DEAD"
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
	// EventsInMemory keeps raw events, which Faultline cannot redact first, off the disk.
	EventsInMemory bool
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
	state     jetstream.KeyValue
	publisher publisher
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
	q := &Queue{conn: conn, embedded: o.Embedded, replicas: max(o.Replicas, 1)}
	if q.js, err = jetstream.New(conn); err == nil && !o.AsFound {
		err = q.createStreams(ctx, o)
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

func (q *Queue) createStreams(ctx context.Context, o Options) (err error) {
	// A full stream refuses what is new, so that nothing acknowledged is ever pushed out.
	stream := func(name, subject string, maxBytes int64) jetstream.StreamConfig {
		return jetstream.StreamConfig{
			Name: name, Subjects: []string{subject}, MaxBytes: maxBytes, Replicas: q.replicas,
			Retention: jetstream.WorkQueuePolicy, Discard: jetstream.DiscardNew,
		}
	}
	events := stream(EventsStream, EventsSubject, o.MaxBytes/4)
	if o.EventsInMemory {
		events.Storage, events.MaxBytes = jetstream.MemoryStorage, min(events.MaxBytes, 64<<20)
	}
	if err := q.dropIfStoredDifferently(ctx, events); err != nil {
		return err
	}
	if q.Events, err = q.createInbox(ctx, events); err != nil {
		return err
	}
	if q.Observations, err = q.createInbox(ctx, stream(ObservationsStream, ObservationsSubject, o.MaxBytes)); err != nil {
		return err
	}
	dead := stream(deadStream, deadSubject, max(o.MaxBytes/8, 4<<20))
	dead.Retention, dead.MaxAge = jetstream.LimitsPolicy, 30*24*time.Hour
	if _, err = q.js.CreateOrUpdateStream(ctx, dead); err != nil {
		return err
	}
	q.state, err = q.js.CreateOrUpdateKeyValue(ctx, jetstream.KeyValueConfig{Bucket: "FAULTLINE_STATE", Replicas: q.replicas})
	return err
}

// dropIfStoredDifferently makes way for a stream, since JetStream cannot move one between disk and memory.
func (q *Queue) dropIfStoredDifferently(ctx context.Context, want jetstream.StreamConfig) error {
	stream, err := q.js.Stream(ctx, want.Name)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		return nil
	}
	if err != nil || stream.CachedInfo().Config.Storage == want.Storage {
		return err
	}
	if waiting := stream.CachedInfo().State.Msgs; waiting > 0 {
		return fmt.Errorf("%d events are waiting in %s; let them drain before changing --no-text", waiting, want.Name)
	}
	return q.js.DeleteStream(ctx, want.Name)
}

// Close sends what is buffered and ends the connection.
func (q *Queue) Close() {
	_ = q.conn.FlushTimeout(time.Second)
	q.conn.Close()
}

// PseudonymKey returns the key that all of this queue's processes make pseudonyms with.
func (q *Queue) PseudonymKey(ctx context.Context) ([]byte, error) {
	const key = "pseudonym-key"
	if _, err := q.state.Create(ctx, key, []byte(rand.Text())); err != nil && !errors.Is(err, jetstream.ErrKeyExists) {
		return nil, err
	}
	for {
		entry, err := q.state.Get(ctx, key)
		if err == nil {
			return entry.Value(), nil
		}
		// On a cluster, the replica that answers may not have it yet.
		if !errors.Is(err, jetstream.ErrKeyNotFound) || !pause.For(ctx, 100*time.Millisecond) {
			return nil, fmt.Errorf("reading the pseudonym key: %w", err)
		}
	}
}

const sealKey = "sealed-before"

// ShareSeal tells ingest, which has no database, how far retention has come.
func (q *Queue) ShareSeal(ctx context.Context, sealedBefore time.Time) error {
	_, err := q.state.PutString(ctx, sealKey, sealedBefore.Format(time.RFC3339))
	return err
}

// SealedBefore returns the time last shared, or zero.
func (q *Queue) SealedBefore(ctx context.Context) (time.Time, error) {
	entry, err := q.state.Get(ctx, sealKey)
	if errors.Is(err, jetstream.ErrKeyNotFound) {
		return time.Time{}, nil
	}
	if err != nil {
		return time.Time{}, err
	}
	return time.Parse(time.RFC3339, string(entry.Value()))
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
