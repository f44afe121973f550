package queue

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/mcp-faultline/faultline/internal/erasure"
)

// A DeadLetter is a message, or part of one, that could not be stored.
type DeadLetter struct {
	Sequence uint64    `json:"sequence"`
	Time     time.Time `json:"time"`
	Subject  string    `json:"subject"`
	Reason   string    `json:"reason"`
	Data     []byte    `json:"data"`
}

// Bury keeps data for someone to look at. Burying the same id again soon after keeps one copy.
func (q *Queue) Bury(ctx context.Context, id, subject string, data []byte, reason error) error {
	forgotten := q.Settings().Forgotten
	if data = forgotten.Scrub(data); forgotten.Mentioned([]byte(reason.Error())) {
		reason = errors.New("the reason named a forgotten tenant or user")
	}
	letter := nats.NewMsg(deadSubject)
	letter.Header.Set("Faultline-Subject", subject)
	letter.Header.Set("Faultline-Reason", fmt.Sprintf("%.500s", strings.Join(strings.Fields(reason.Error()), " ")))
	letter.Data = data[:min(len(data), int(q.conn.MaxPayload())-4096)]
	_, err := q.js.PublishMsg(ctx, letter, jetstream.WithMsgID(id))
	if full, ok := errors.AsType[*jetstream.APIError](err); ok && strings.Contains(full.Description, "maximum bytes") {
		// What can never be stored must not hold up what can.
		slog.Error("the dead-letter stream is full, so this is dropped", "subject", subject, "reason", reason)
		now := time.Now().Unix()
		q.claims.add(Claim{newClaimID(), Contents{First: now, Last: now}, "it could not be stored, and the dead-letter stream was full"})
		return nil
	}
	return err
}

// DeadLetters calls each for the letters that are there now, oldest first.
func (q *Queue) DeadLetters(ctx context.Context, each func(DeadLetter) error) error {
	stream, err := q.js.Stream(ctx, deadStream)
	if err != nil {
		return err
	}
	for next, last := uint64(1), stream.CachedInfo().State.LastSeq; next <= last; {
		m, err := stream.GetMsg(ctx, next, jetstream.WithGetMsgSubject(deadSubject))
		if errors.Is(err, jetstream.ErrMsgNotFound) || err == nil && m.Sequence > last {
			return nil
		}
		if err != nil {
			return err
		}
		if err := each(DeadLetter{m.Sequence, m.Time, m.Header.Get("Faultline-Subject"), m.Header.Get("Faultline-Reason"), m.Data}); err != nil {
			return err
		}
		next = m.Sequence + 1
	}
	return nil
}

// ReplayDeadLetters queues again the letters that are there now. One that still cannot be stored comes back.
func (q *Queue) ReplayDeadLetters(ctx context.Context) (replayed int, err error) {
	stream, err := q.js.Stream(ctx, deadStream)
	if err != nil {
		return 0, err
	}
	err = q.DeadLetters(ctx, func(letter DeadLetter) error {
		if len(letter.Data) == 0 {
			return nil // Only the reason was kept.
		}
		id := fmt.Sprint("replay ", letter.Time.UnixNano(), letter.Sequence)
		if _, err := q.js.Publish(ctx, letter.Subject, letter.Data, jetstream.WithMsgID(id)); err != nil {
			return err
		}
		replayed++
		return stream.SecureDeleteMsg(ctx, letter.Sequence)
	})
	return replayed, err
}

// Names reports whether the letter holds anything of a forgotten tenant's or user's.
func (letter DeadLetter) Names(forgotten *erasure.List) bool {
	return forgotten.Mentioned([]byte(letter.Reason)) || !bytes.Equal(forgotten.Scrub(letter.Data), letter.Data)
}

// ScrubDeadLetters overwrites the letters that name a forgotten tenant or user, and buries again what else they hold.
func (q *Queue) ScrubDeadLetters(ctx context.Context) error {
	stream, err := q.js.Stream(ctx, deadStream)
	if err != nil {
		return err
	}
	forgotten := q.Settings().Forgotten
	return q.DeadLetters(ctx, func(letter DeadLetter) error {
		if !letter.Names(forgotten) {
			return nil
		}
		if len(forgotten.Scrub(letter.Data)) > 0 {
			id := fmt.Sprint("scrubbed ", letter.Time.UnixNano(), letter.Sequence)
			if err := q.Bury(ctx, id, letter.Subject, letter.Data, errors.New(letter.Reason)); err != nil {
				return err
			}
		}
		return stream.SecureDeleteMsg(ctx, letter.Sequence)
	})
}

// Identify names a message, the same on every delivery, and says when it was published.
func Identify(m jetstream.Msg) (id string, published time.Time, err error) {
	meta, err := m.Metadata()
	if err != nil {
		return "", time.Time{}, err
	}
	return fmt.Sprint(meta.Stream, " ", meta.Sequence.Stream, " ", meta.Timestamp.UnixNano()), meta.Timestamp, nil
}
