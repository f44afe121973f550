package notify_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	nats "github.com/nats-io/nats-server/v2/server"
	"github.com/tidwall/gjson"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/dashboards/alerts"
	"github.com/mcp-faultline/faultline/dashboards/alerts/notify"
	"github.com/mcp-faultline/faultline/ingest"
	"github.com/mcp-faultline/faultline/internal/server"
	"github.com/mcp-faultline/faultline/internal/server/pipeline"
	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
)

func TestNotKnowingResolvesNothing(t *testing.T) {
	w := simulate(t, 1, 0, []flow{every(5*second, "s", classify.OK, 0, noon), every(5*second, "s", classify.RateLimited, noon, 13*hour)})
	// With no worker, what is sent stays queued.
	s := stacktest.Start(t, func(o *server.Options) { o.Roles = pipeline.Roles{Ingest: true} })
	e := notify.NewEvaluator(w.reader.Conn, s.Queue, &w.config, "http://ui")
	spike := alerts.Find("RateLimitSpike")
	f := func(now time.Time, want string) {
		t.Helper()
		for _, rule := range []*alerts.Rule{alerts.BacklogGrowing, spike, alerts.SourceSilent, alerts.EvaluationFailing} {
			_ = e.Check(t.Context(), rule, now)
		}
		var got []string
		for _, alert := range e.Firing() {
			got = append(got, alert.Labels["alertname"])
		}
		if strings.Join(got, " ") != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	f(epoch.Add(noon+2*minute), "RateLimitSpike")
	f(epoch.Add(14*hour), "SourceSilent")
	f(epoch.Add(noon+2*minute), "RateLimitSpike")
	f(epoch.Add(noon+3*minute), "RateLimitSpike")
	if got := e.Firing()[0].StartsAt; !got.Equal(epoch.Add(noon + 2*minute)) {
		t.Errorf("its start moved to %v", got)
	}

	s.Send(ingest.Events, `{"http_status": 500}`)
	backlog, err := s.Queue.Backlog(t.Context())
	stacktest.Must(t, err)
	f(backlog.Oldest.Add(90*second), "RateLimitSpike")
	w.reader.Close()
	f(backlog.Oldest.Add(3*minute), "RateLimitSpike BacklogGrowing")
	f(backlog.Oldest.Add(5*minute), "RateLimitSpike BacklogGrowing EvaluationFailing")
}

func TestUnsettledBucketsAreABacklog(t *testing.T) {
	w := simulate(t, 1, 0, []flow{every(hour, "s", classify.OK, 0, hour)})
	s := stacktest.Start(t, func(o *server.Options) { o.Roles = pipeline.Roles{Ingest: true} })
	e := notify.NewEvaluator(w.reader.Conn, s.Queue, &w.config, "http://ui")
	f := func(now time.Duration, buckets, pending, want int) {
		t.Helper()
		stacktest.Must(t, w.store.Conn.Exec(t.Context(), "INSERT INTO marks (grain, bucket, pending) SELECT 5, 5 * number, ? FROM numbers(?)", pending, buckets))
		stacktest.Must(t, e.Check(t.Context(), alerts.BacklogGrowing, epoch.Add(now)))
		if got := e.Firing(); len(got) != want {
			t.Errorf("at %v: %v", now, got)
		}
	}
	f(0, 1000, 1, 0)
	f(2*minute, 0, 1, 0)
	f(3*minute, 0, 1, 1)
	f(4*minute, 500, -1, 0)
}

func TestOneOfTwoServersNotifies(t *testing.T) {
	bus, err := nats.NewServer(&nats.Options{Host: "127.0.0.1", Port: nats.RANDOM_PORT, JetStream: true, StoreDir: t.TempDir(), NoSigs: true})
	stacktest.Must(t, err)
	bus.Start()
	t.Cleanup(bus.Shutdown)
	bus.ReadyForConnections(minute)
	database, _ := stacktest.Database(t)
	start := func(h *hook) *stacktest.Stack {
		return stacktest.Start(t, func(o *server.Options) {
			o.NATS.URL, o.ClickHouse.URL = bus.ClientURL(), database
			o.Config.Alerts.Receivers = []alerts.Receiver{{Type: alerts.Webhook, URL: h.URL}}
		})
	}
	firstHook, secondHook := newHook(t), newHook(t)
	first := start(firstHook)
	if got := get(t, first.UIURL+"/api/v1/alerts"); got != "[]\n" {
		t.Errorf("with no data, the alerts are %q", got)
	}
	for range 20 {
		first.Send(ingest.Events, fmt.Sprintf(`{"server": %q, "time": %d, "http_status": 429, "headers": {"Retry-After": "17"}}`, oddName, time.Now().Unix()-10))
	}
	first.Settle()
	other := start(secondHook)

	page := firstHook.next(t).Get("alerts.0")
	if text := page.Get("annotations.description").Str; page.Get("labels.server").Str != oddName || !strings.Contains(text, "20 calls") || !strings.Contains(text, "17 seconds") {
		t.Errorf("paged with %s", page)
	}
	if runbook := get(t, page.Get("annotations.runbook_url").Str); !strings.Contains(runbook, "<h1>RateLimitSpike</h1>") {
		t.Errorf("the runbook is %q", runbook)
	}
	if listed := get(t, other.UIURL+"/api/v1/alerts"); gjson.Get(listed, "0.labels").Raw != page.Get("labels").Raw || len(secondHook.posts) > 0 {
		t.Errorf("the second server lists %s, and has sent %d", listed, len(secondHook.posts))
	}
	first.Stop()
	if again := secondHook.next(t).Get("alerts.0"); again.Get("fingerprint").Str != page.Get("fingerprint").Str {
		t.Errorf("after taking over, it sent %s", again)
	}
}
