package notify_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	nats "github.com/nats-io/nats-server/v2/server"
	"github.com/tidwall/gjson"

	"github.com/mcp-faultline/faultline/dashboards/alerts"
	"github.com/mcp-faultline/faultline/dashboards/alerts/notify"
	"github.com/mcp-faultline/faultline/ingest"
	"github.com/mcp-faultline/faultline/internal/server"
	"github.com/mcp-faultline/faultline/internal/server/pipeline"
	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
)

func TestServersTakeTurnsAndNoReceiverWaitsForAnother(t *testing.T) {
	t.Parallel()
	bus, err := nats.NewServer(&nats.Options{Host: "127.0.0.1", Port: nats.RANDOM_PORT, JetStream: true, StoreDir: t.TempDir(), NoSigs: true})
	stacktest.Must(t, err)
	bus.Start()
	t.Cleanup(bus.Shutdown)
	bus.ReadyForConnections(minute)
	database, _ := stacktest.Database(t)
	var gaveUp atomic.Bool
	stuck := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
		gaveUp.Store(true)
	}))
	t.Cleanup(stuck.Close)
	pulse := newHook(t)
	start := func(h *hook) *stacktest.Stack {
		return stacktest.Start(t, func(o *server.Options) {
			o.NATS.URL, o.ClickHouse.URL = bus.ClientURL(), database
			o.Config.Alerts.Receivers = []alerts.Receiver{{Type: alerts.Webhook, URL: stuck.URL}, {Type: alerts.Webhook, URL: h.URL}}
			o.Config.Alerts.Heartbeat = &alerts.Receiver{Type: alerts.Webhook, URL: pulse.URL}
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

	page := firstHook.next(t).Get("alerts.0")
	if gaveUp.Load() {
		t.Error("the page waited for the receiver before it")
	}
	if beat := pulse.next(t); beat.Get("commonLabels.alertname").Str != "Heartbeat" {
		t.Errorf("the heartbeat is %s", beat)
	}
	if text := page.Get("annotations.description").Str; page.Get("labels.server").Str != oddName || !strings.Contains(text, "20 calls") || !strings.Contains(text, "17 seconds") {
		t.Errorf("paged with %s", page)
	}
	if runbook := get(t, page.Get("annotations.runbook_url").Str); !strings.Contains(runbook, "<h1>RateLimitSpike</h1>") {
		t.Errorf("the runbook is %q", runbook)
	}
	await := func(url, path string) {
		t.Helper()
		for deadline := time.Now().Add(2 * minute); gjson.Get(get(t, url), path).Str != page.Get("startsAt").Str; time.Sleep(100 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatalf("%s has %s", url, get(t, url))
			}
		}
	}
	await(first.UIURL+"/api/v1/alerts/history", "alerts.0.started")
	other := start(secondHook)
	await(other.UIURL+"/api/v1/alerts", "0.startsAt")
	if len(secondHook.posts) > 0 {
		t.Error("the second server notifies too")
	}
	first.Stop()
	again := secondHook.next(t).Get("alerts.0")
	for _, path := range []string{"status", "fingerprint", "startsAt"} {
		if again.Get(path).Str != page.Get(path).Str {
			t.Errorf("after taking over, it sent %s", again)
		}
	}
}

func TestTheWeeklyReportGoesOnce(t *testing.T) {
	s := stacktest.Start(t, func(o *server.Options) { o.Roles = pipeline.Roles{Ingest: true} })
	h := newHook(t)
	weekly := notify.Weekly{
		Receiver: receiver(t, alerts.Webhook, h.URL), Schedule: alerts.Schedule{Day: "Monday", At: "09:00", Timezone: "Europe/Madrid"}, Sent: s.Queue.Value("weekly"),
		Write: func(_ context.Context, until time.Time) (alerts.Alert, error) {
			return alerts.WeeklyReport.Alert("http://ui", until, nil, "The week", ""), nil
		},
	}
	f := func(now time.Duration, want string) {
		t.Helper()
		var processes sync.WaitGroup
		for range 3 {
			processes.Go(func() {
				if err := weekly.Send(t.Context(), epoch.Add(now)); err != nil && h.refuse.Load() == 0 {
					t.Error(err)
				}
			})
		}
		processes.Wait()
		var got string
		for len(h.posts) > 0 {
			got += (<-h.posts).Get("alerts.0.startsAt").Str
		}
		if got != want {
			t.Errorf("at %v: got %q, want %q", now, got, want)
		}
	}
	f(8*hour-second, "")
	h.refuse.Store(http.StatusBadGateway)
	f(8*hour, "")
	h.refuse.Store(0)
	f(9*hour, "2025-03-03T08:00:00Z")
	f(10*hour, "")
	// Summer time has begun.
	f(28*24*hour+7*hour, "2025-03-31T07:00:00Z")
}
