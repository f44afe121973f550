package queue

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/mcp-faultline/faultline/internal/pause"
)

// streams returns the configuration of each, the events' first.
func (q *Queue) streams() []jetstream.StreamConfig {
	// A full stream refuses what is new, so that nothing acknowledged is ever pushed out.
	stream := func(name, subject string, maxBytes int64) jetstream.StreamConfig {
		return jetstream.StreamConfig{
			Name: name, Subjects: []string{subject}, MaxBytes: maxBytes, Replicas: q.replicas,
			Retention: jetstream.WorkQueuePolicy, Discard: jetstream.DiscardNew,
		}
	}
	events := stream(EventsStream, EventsSubject, q.maxBytes/4)
	if q.Settings().NoText.Value {
		// Raw events cannot be redacted first.
		events.Storage, events.MaxBytes = jetstream.MemoryStorage, min(events.MaxBytes, 64<<20)
	}
	dead := stream(deadStream, deadSubject, max(q.maxBytes/8, 4<<20))
	dead.Retention, dead.MaxAge = jetstream.LimitsPolicy, 30*24*time.Hour
	claims := stream(claimsStream, claimsSubject, max(q.maxBytes/16, 4<<20))
	claims.Retention, claims.Discard, claims.MaxAge = jetstream.LimitsPolicy, jetstream.DiscardOld, ClaimLife
	return []jetstream.StreamConfig{events, stream(ObservationsStream, ObservationsSubject, q.maxBytes), dead, claims}
}

// setUp brings the settings and the streams in line with this process's options.
func (q *Queue) setUp(ctx context.Context, o Options) error {
	if _, err := q.js.CreateOrUpdateKeyValue(ctx, q.stateConfig()); err != nil {
		return err
	}
	settings, err := q.Share(ctx, o.Known)
	if err == nil && o.NoText != nil && *o.NoText != settings.NoText.Value {
		_, err = q.Share(ctx, Settings{NoText: Dated[bool]{*o.NoText, After(settings.NoText.Set)}})
	}
	if err != nil {
		return err
	}
	inboxes := map[string]**Inbox{EventsStream: &q.Events, ObservationsStream: &q.Observations}
	for _, config := range q.streams() {
		if err := q.dropIfStoredDifferently(ctx, &config); err != nil {
			return err
		}
		if inbox := inboxes[config.Name]; inbox != nil {
			*inbox, err = q.createInbox(ctx, config)
		} else {
			_, err = q.js.CreateOrUpdateStream(ctx, config)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (q *Queue) stateConfig() jetstream.KeyValueConfig {
	return jetstream.KeyValueConfig{Bucket: stateBucket, Replicas: q.replicas}
}

// dropIfStoredDifferently makes way for a stream, since JetStream cannot move one between disk and
// memory. While events wait in the old one it stays, and want is changed to match it.
func (q *Queue) dropIfStoredDifferently(ctx context.Context, want *jetstream.StreamConfig) error {
	stream, err := q.js.Stream(ctx, want.Name)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		return nil
	}
	if err != nil || stream.CachedInfo().Config.Storage == want.Storage {
		return err
	}
	found := stream.CachedInfo()
	if found.State.Msgs == 0 {
		// First it stops taking events, so that none is acknowledged and then deleted.
		found.Config.Subjects = []string{"faultline.closed"}
		if stream, err = q.js.UpdateStream(ctx, found.Config); err != nil {
			return err
		}
		if found = stream.CachedInfo(); found.State.Msgs == 0 {
			return q.js.DeleteStream(ctx, want.Name)
		}
	}
	*want = found.Config
	return nil
}

// Keep follows the installation's settings, files the claims of what was published, and makes
// again whatever NATS has lost, until ctx ends. It calls changed with each change of the settings.
func (q *Queue) Keep(ctx context.Context, changed func()) {
	known := q.Settings()
	var checked time.Time
	for pause.Beat(ctx, time.Second) {
		turn, cancel := context.WithTimeout(ctx, 10*time.Second)
		settings, err := q.Share(turn)
		err = errors.Join(err, q.fileClaims(turn))
		if settings != known {
			known, checked = settings, time.Time{}
			changed()
		}
		if q.conn.IsConnected() && (err != nil || time.Since(checked) > 5*time.Second) {
			if checked, err = time.Now(), q.restore(turn); err != nil && ctx.Err() == nil {
				slog.Warn("checking the streams failed, and will be tried again", "error", err)
			}
		}
		cancel()
	}
}

// restore leaves alone the sizes of what is there, so that processes with different flags do not fight.
func (q *Queue) restore(ctx context.Context) error {
	_, err := q.js.KeyValue(ctx, stateBucket)
	if errors.Is(err, jetstream.ErrBucketNotFound) {
		slog.Warn("NATS has come back empty, so the streams and the settings are made again")
		_, err = q.js.CreateOrUpdateKeyValue(ctx, q.stateConfig())
	}
	if err == nil {
		_, err = q.Share(ctx)
	}
	if err != nil {
		return err
	}
	for _, config := range q.streams() {
		if err := q.dropIfStoredDifferently(ctx, &config); err != nil {
			return err
		}
		switch _, err = q.js.Stream(ctx, config.Name); {
		case !errors.Is(err, jetstream.ErrStreamNotFound):
		case config.Retention == jetstream.WorkQueuePolicy:
			_, err = q.createInbox(ctx, config)
		default:
			_, err = q.js.CreateOrUpdateStream(ctx, config)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
