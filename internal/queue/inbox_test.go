package queue

import (
	"context"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

func TestAMessageThatWasAcknowledgedButNotRemovedIsDeliveredAgain(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes seconds")
	}
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	server, err := StartEmbedded(EmbeddedOptions{Dir: t.TempDir()})
	must(err)
	defer server.Stop()
	q, err := Open(t.Context(), Options{Embedded: server, MaxBytes: 1 << 20})
	must(err)
	defer q.Close()
	// Without work-queue retention, an acknowledgement leaves the message where it is.
	inbox, err := q.createInbox(t.Context(), jetstream.StreamConfig{Name: "STICKY", Subjects: []string{"sticky"}})
	must(err)
	_, err = q.js.Publish(t.Context(), "sticky", []byte("kept"))
	must(err)

	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	deliveries := 0
	inbox.Consume(ctx, Batching{}, func(context.Context, []jetstream.Msg) error {
		if deliveries++; deliveries == 2 {
			cancel()
		}
		return nil
	})
	if deliveries != 2 {
		t.Errorf("%d deliveries, want 2", deliveries)
	}
}
