package web_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/ingest"
	"github.com/mcp-faultline/faultline/internal/correction"
	"github.com/mcp-faultline/faultline/internal/query"
	"github.com/mcp-faultline/faultline/internal/server"
	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
)

const (
	writeToken = "writing"
	requestID  = "req_8f3a2c91d07e"
	traceID    = "4bf92f3577b34da6a3ce929d0e0e4736"
)

// A world is a server with a few minutes of failures:
// on crm, 4 timeouts by 2 users in 2 versions and a 429; on files, 60 and 1 of two errors that nothing knows.
type world struct {
	*stacktest.Stack
	t *testing.T
}

func newWorld(t *testing.T, changes ...func(*server.Options)) world {
	t.Helper()
	w := world{stacktest.Start(t, append(changes, func(o *server.Options) {
		o.TraceURL, o.PanelTimeout = viewer+"{trace_id}?span={span_id}", time.Minute
	})...), t}
	const slow = `"server":"crm","tool":"search","tenant":"acme","client":"ide","credential":"key-1","duration_ms":30000,"error":"Request timed out after `
	w.send(slow+`30 seconds","user":"ann","version":"1.0"`, slow+`31 seconds","user":"ann","version":"1.1"`, slow+`32 seconds","user":"bob","version":"1.1"`,
		slow+`33 seconds","user":"bob","version":"1.1","trace_id":"`+traceID+`","span_id":"00f067aa0ba902b7","headers":{"X-Request-Id":"`+requestID+`"}`,
		`"server":"crm","credential":"key-1","http_status":429`, fmt.Sprintf(`"server":"files","error":%q`, "zorp "+hostile+strings.Repeat("x", 150)))
	var events []string
	for range 60 {
		events = append(events, `"server":"files","client":"batch","error":"E-PLUM"`)
	}
	w.send(events...)
	return w
}

// send stores events a second apart, five minutes ago.
func (w world) send(members ...string) {
	w.t.Helper()
	var events []string
	for i, m := range members {
		events = append(events, fmt.Sprintf(`{"time":%d,%s}`, time.Now().Unix()-300+int64(i), m))
	}
	w.Send(ingest.Events, strings.Join(events, "\n"))
	w.Settle()
}

// latest returns the newest failure that a word finds.
func (w world) latest(word string) query.Failure {
	w.t.Helper()
	found, err := query.Searcher{Conn: w.Store.Conn}.Find(w.t.Context(), query.Search{Terms: []string{word}, Limit: 1})
	stacktest.Must(w.t, err)
	return found.Failures[0]
}

// review stores a language model's answer for the problem that a word finds.
func (w world) review(word string, category classify.Category) {
	w.t.Helper()
	f := w.latest(word)
	stacktest.Must(w.t, w.Store.Correct(w.t.Context(), correction.Correction{
		Problem: f.Problem, Server: f.Server, ByModel: true, Change: correction.Change{Category: category, Author: "tiny-model"},
	}))
	stacktest.Must(w.t, w.Store.Conn.Exec(w.t.Context(), "INSERT INTO reviews (problem, event, text) VALUES ("+query.QuoteAll([]string{f.Problem, "answered", hostile})+")"))
}
