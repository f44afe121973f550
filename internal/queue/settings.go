package queue

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/mcp-faultline/faultline/internal/erasure"
	"github.com/mcp-faultline/faultline/internal/pause"
)

// Settings belong to the installation, and not to one process. Any two copies merge to the same
// result in any order, so whoever still has one puts it back when NATS comes back empty.
type Settings struct {
	// PseudonymKey is the oldest that anyone knows, since the most was stored under that.
	PseudonymKey Dated[string] `json:"pseudonym_key,omitzero"`
	// NoText keeps message text off every disk. The latest word holds, as it does on each subject of Erasures.
	NoText   Dated[bool]     `json:"no_text,omitzero"`
	Erasures []erasure.Order `json:"erasures,omitempty"`

	// Forgotten follows from Erasures.
	Forgotten *erasure.List `json:"-"`
}

// Dated is a value, and when it was set.
type Dated[T any] struct {
	Value T         `json:"value"`
	Set   time.Time `json:"set"`
}

// Merge returns the settings that follow from both.
func (s Settings) Merge(other Settings) Settings {
	if key := other.PseudonymKey; key.Value != "" && (s.PseudonymKey.Value == "" || key.Set.Before(s.PseudonymKey.Set)) {
		s.PseudonymKey = key
	}
	if other.NoText.Set.After(s.NoText.Set) {
		s.NoText = other.NoText
	}
	s.Erasures = slices.Concat(s.Erasures, other.Erasures)
	slices.SortStableFunc(s.Erasures, func(a, b erasure.Order) int {
		return cmp.Or(cmp.Compare(a.Column, b.Column), cmp.Compare(a.Hash, b.Hash), b.Changed.Compare(a.Changed))
	})
	s.Erasures = slices.CompactFunc(s.Erasures, func(a, b erasure.Order) bool { return a.Subject == b.Subject })
	s.Forgotten = erasure.NewList(s.Erasures...)
	return s
}

// Order returns the latest word on a subject, or a zero one.
func (s *Settings) Order(subject erasure.Subject) erasure.Order {
	if i := slices.IndexFunc(s.Erasures, func(o erasure.Order) bool { return o.Subject == subject }); i >= 0 {
		return s.Erasures[i]
	}
	return erasure.Order{}
}

// After is the time for a change that must win over one made at t, perhaps by a clock that is ahead.
func After(t time.Time) time.Time {
	if now := time.Now().UTC().Round(time.Millisecond); now.After(t) {
		return now
	}
	return t.Add(time.Millisecond)
}

// sharedSettings is this process's copy.
type sharedSettings struct {
	mu      sync.Mutex
	current *Settings
	encoded []byte
}

// Settings returns them as they were last read. The pointer changes only when they do.
func (q *Queue) Settings() *Settings {
	q.settings.mu.Lock()
	defer q.settings.mu.Unlock()
	return q.settings.current
}

// Share merges this process's settings, NATS's and any changes, and leaves the result in both places.
func (q *Queue) Share(ctx context.Context, changes ...Settings) (settings *Settings, err error) {
	err = pause.Backoff{First: 20 * time.Millisecond, Longest: 200 * time.Millisecond, Patience: 3 * time.Second}.Retry(ctx, func() (bool, error) {
		err := q.share(ctx, changes)
		return errors.Is(err, ErrReplaced), err
	})
	if err != nil {
		err = fmt.Errorf("the installation's settings in NATS: %w", err)
	}
	return q.Settings(), err
}

func (q *Queue) share(ctx context.Context, changes []Settings) error {
	value := q.Value("settings")
	text, revision, err := value.Load(ctx)
	var stored Settings
	if err == nil && revision == 0 {
		stored, err = q.firstSettings(ctx)
	}
	if err != nil {
		return err
	}
	q.settings.mu.Lock()
	ours, unchanged := *q.settings.current, bytes.Equal(text, q.settings.encoded)
	q.settings.mu.Unlock()
	if revision != 0 {
		if unchanged && len(changes) == 0 {
			return nil
		}
		if err := json.Unmarshal(text, &stored); err != nil {
			return err
		}
	}
	for _, other := range append([]Settings{ours}, changes...) {
		stored = stored.Merge(other)
	}
	merged, err := json.Marshal(stored)
	if err == nil && !bytes.Equal(merged, text) {
		_, err = value.Store(ctx, merged, revision)
	}
	if err != nil {
		return err
	}
	q.settings.mu.Lock()
	defer q.settings.mu.Unlock()
	if !bytes.Equal(merged, q.settings.encoded) {
		q.settings.current, q.settings.encoded = new(stored.Merge(*q.settings.current)), merged
	}
	return nil
}

// firstSettings are those of a new installation, or what one of queue format 1 had.
func (q *Queue) firstSettings(ctx context.Context) (Settings, error) {
	state, err := q.js.KeyValue(ctx, stateBucket)
	if err != nil {
		return Settings{}, err
	}
	s := Settings{PseudonymKey: Dated[string]{rand.Text(), After(q.Settings().PseudonymKey.Set)}}
	switch entry, err := state.Get(ctx, "pseudonym-key"); {
	case err == nil:
		s.PseudonymKey = Dated[string]{string(entry.Value()), entry.Created().UTC()}
	case !errors.Is(err, jetstream.ErrKeyNotFound):
		return s, err
	}
	if events, err := q.js.Stream(ctx, EventsStream); err == nil && events.CachedInfo().Config.Storage == jetstream.MemoryStorage {
		s.NoText = Dated[bool]{true, events.CachedInfo().Created}
	}
	return s, nil
}
