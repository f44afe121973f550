package ingest_test

import (
	"bytes"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/mcp-faultline/faultline/ingest"
	"github.com/mcp-faultline/faultline/internal/observation"
	"github.com/mcp-faultline/faultline/internal/query"
	"github.com/mcp-faultline/faultline/internal/queue"
	"github.com/mcp-faultline/faultline/internal/server"
	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
	"github.com/mcp-faultline/faultline/internal/testing/workload"
)

const everything = "failures(since = '2020-01-01', until = now() + 60)"

// held returns all that is in the files of a server without a worker. Queued messages are compressed there, so it adds their chunks.
func held(t *testing.T, s *stacktest.Stack, dir string) (all []byte) {
	backlog, err := s.Queue.Backlog(t.Context())
	stacktest.Must(t, err)
	reading, done := context.WithTimeout(t.Context(), time.Minute)
	defer done()
	s.Queue.Observations.Consume(reading, queue.Batching{Bytes: 1 << 20, Linger: time.Second}, func(_ context.Context, messages []jetstream.Msg) error {
		for _, m := range messages {
			all, err = observation.AppendChunks(all, m.Data())
			stacktest.Must(t, err)
			backlog.Messages--
		}
		done()
		return reading.Err() // They stay queued.
	})
	if backlog.Messages != 0 {
		t.Fatalf("%d messages were not read", backlog.Messages)
	}
	stacktest.Must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			text, _ := os.ReadFile(path) // NATS may have removed it meanwhile.
			all = append(all, text...)
		}
		return nil
	}))
	return all
}

func publish(t *testing.T, s *stacktest.Stack, bodies ...string) {
	conn, err := nats.Connect(s.NATSServer.Addr().String())
	stacktest.Must(t, err)
	defer conn.Close()
	js, err := jetstream.New(conn)
	stacktest.Must(t, err)
	for _, body := range bodies {
		_, err := js.Publish(t.Context(), queue.EventsSubject, []byte(body))
		stacktest.Must(t, err)
	}
}

func TestSecretsArgumentsAndResultsNeverReachTheQueue(t *testing.T) {
	t.Parallel()
	// With no worker, what was published stays on disk.
	var dir string
	s := stacktest.Start(t, func(o *server.Options) { o.Roles.Worker, o.Roles.UI, dir = false, false, o.DataDir })
	key := "pl_key_" + "q8Zr41LmN0pXc7Vb2Ty9"
	failed, fine := workload.ToolCall(1, 1, "find", time.Now()), workload.ToolCall(2, 1, "find", time.Now())
	failed.Message = "the lighthouse refused " + key
	failed.Attrs["gen_ai.tool.call.arguments"], failed.Attrs["user.id"] = "private-argument", "ana@corp.test"
	fine.Attrs["gen_ai.tool.call.result"], fine.Attrs["mcp.session.id"] = "private-result", "private-session"
	s.SendSpans(failed, fine)
	s.Send(ingest.Events, `{"http_status":401,"credential":"`+key+`","headers":{"Authorization":"Bearer private-token","Set-Cookie":"private-cookie"}}
		{"response":{"content":[{"type":"text","text":"private-result"}]}}`)

	stored := held(t, s, dir)
	if !bytes.Contains(stored, []byte("the lighthouse refused")) {
		t.Fatal("the queue's files were not found")
	}
	for _, secret := range []string{key, "ana@corp.test", "private-"} {
		if bytes.Contains(stored, []byte(secret)) {
			t.Errorf("%s is in the queue", secret)
		}
	}
}

func TestNoTextKeepsMessagesOffEveryDisk(t *testing.T) {
	t.Parallel()
	var first server.Options
	s := stacktest.Start(t, func(o *server.Options) {
		o.Roles.Worker, o.Roles.UI, o.NoText, o.NATSServer.Addr = false, false, true, "127.0.0.1:0"
		first = *o
	})
	const event = `{"error":"the lighthouse says: rate limit exceeded, retry in 9s"}`
	s.Send(ingest.Events, event)
	publish(t, s, event, `{"error":"lighthouse","time":"lighthouse"}`)
	for backlog := (queue.Backlog{}); backlog.DeadLetters == 0 || backlog.Messages != 2; time.Sleep(20 * time.Millisecond) {
		var err error
		backlog, err = s.Queue.Backlog(t.Context())
		stacktest.Must(t, err)
	}
	if stored := held(t, s, first.DataDir); bytes.Contains(stored, []byte("lighthouse")) || !bytes.Contains(stored, []byte("rate_limited")) {
		t.Error("the queue must hold the verdict and not the text")
	}
	s.Stop()

	s = stacktest.Start(t, func(o *server.Options) { o.DataDir, o.NoText = first.DataDir, true })
	s.Want(query.Scope{}, 2, stacktest.Causes{"rate_limited": 2})
	if got := stacktest.Rows(t, s.Store, "SELECT DISTINCT message || template, retry_after_seconds FROM "+everything); got != "9" {
		t.Errorf("got %q, want no text and the wait", got)
	}
}

func TestNamesAreBoundedAndPeopleStayApart(t *testing.T) {
	t.Parallel()
	s := stacktest.Start(t)
	long := strings.Repeat("é", 500)
	s.Send(ingest.Events, `{"http_status":429,"user":"ana@corp.test","tool":"`+long+`a"}{"http_status":429,"user":"bo@corp.test","tool":"`+long+`b"}
		{"http_status":429,"user":"ana@corp.test","tool":"tab\there"}`)
	s.Settle()
	got := stacktest.Rows(t, s.Store, "SELECT uniqExact(caller), countIf(caller LIKE '%@%'), uniqExact(tool), max(length(tool)) <= 128, min(isValidUTF8(tool)) FROM "+everything)
	if got != "2 0 3 1 1" {
		t.Errorf("got %s", got)
	}
}

func TestEventsOnNATS(t *testing.T) {
	t.Parallel()
	s := stacktest.Start(t, func(o *server.Options) { o.NATSServer.Addr = "127.0.0.1:0" })
	key := "pl_key_" + "q8Zr41LmN0pXc7Vb2Ty9"
	publish(t, s, `{"http_status":429}`, `{"http_status":429}`, `{"id":"a","http_status":402}`, `{"id":"a","http_status":402}`,
		`{"http_status":404}`+"\n"+`{"note":"`+key+`","session_id":"private","arguments":{"q":"private"},"headers":{"X-Payment":"private"}}`)
	s.Want(query.Scope{}, 4, stacktest.Causes{"rate_limited": 2, "payment_required": 1, "not_found": 1})
	var letters []string
	stacktest.Must(t, s.Queue.DeadLetters(t.Context(), func(letter queue.DeadLetter) error {
		letters = append(letters, letter.Reason+" "+string(letter.Data))
		return nil
	}))
	if len(letters) != 1 || strings.Contains(letters[0], key) || strings.Contains(letters[0], "private") {
		t.Fatalf("dead letters: %q", letters)
	}
	wantAll(t, letters[0], "item 2 (line 2)", "needs one of", `"note"`)
}
